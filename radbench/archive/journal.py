"""The finished batches of a job, kept beside its output until it ends, so that a second run goes on from there."""

import glob
import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from radbench.archive.work import Batch, Outcome, Wanted
from radbench.errors import Interrupted, RadbenchError
from radbench.extraction.extractor import Extractor
from radbench.extraction.knowledge import MODELS
from radbench.formats.json_files import json_line

_TABLE = "create table if not exists batches (key text primary key, job text, lines blob, facts text)"


class Journal:
    """A batch is known by its content and the job's settings, so one whose input has changed is never reused.

    It holds the reports as the output will: masked, if that is masked.
    """

    def __init__(self, path: Path, job: str) -> None:
        self._job = job
        path.touch(0o600)
        self._file = sqlite3.connect(path, timeout=0, isolation_level=None)
        try:
            # The lock is held from the first write to the end, which keeps a second run off the same output.
            self._file.executescript("pragma locking_mode = exclusive; pragma journal_mode = truncate;")
            self._file.executescript(f"pragma secure_delete = on; begin exclusive; {_TABLE}; commit;")
            self._file.execute("delete from batches where job != ?", [job])
        except sqlite3.Error:
            self._file.close()
            raise

    def key(self, batch: Batch) -> str:
        return hashlib.sha256("".join(map(json_line, batch.reports)).encode(errors="surrogatepass")).hexdigest()

    def find(self, key: str) -> Outcome | None:
        with suppress(sqlite3.Error):
            for lines, facts in self._file.execute("select lines, facts from batches where key = ?", [key]):
                return Outcome(packed_lines=lines, **json.loads(facts))
        return None

    def keep(self, key: str, outcome: Outcome) -> None:
        facts = json.dumps({"size": outcome.size, "identifiers": outcome.identifiers, "warnings": outcome.warnings})
        with suppress(sqlite3.Error):  # the output itself may still fit on the disk
            self._file.execute(
                "replace into batches values (?, ?, ?, ?)", [key, self._job, outcome.packed_lines, facts]
            )

    def is_empty(self) -> bool:
        with suppress(sqlite3.Error):
            return not self._file.execute("select 1 from batches limit 1").fetchone()
        return True

    def close(self) -> None:
        self._file.close()


def journal_path(out: Path) -> Path:
    target = out.resolve()
    return target.with_name(f".{target.name[:100]}.resume")


@contextmanager
def journal_for(out: Path | None, extractor: Extractor, wanted: Wanted) -> Iterator[Journal | None]:
    """It outlives the block only after an interruption. There is none for a stream, which cannot be taken back."""
    is_stream = out is None or (out.exists() and not out.is_file() and not out.is_dir())
    journal = None if out is None or is_stream else _opened(out, _job(extractor, wanted))
    if out is None or journal is None:
        yield None
        return
    # A second run that fails, say on a share that is not mounted yet, must not cost the work of the first.
    is_kept = not journal.is_empty()
    try:
        yield journal
        is_kept = False
    except (KeyboardInterrupt, Interrupted) as stop:
        if is_kept := not journal.is_empty():
            stop.add_note("The same command goes on from here.")
        raise
    finally:
        journal.close()
        if not is_kept:
            _remove(journal_path(out))


def _job(extractor: Extractor, wanted: Wanted) -> str:
    # The built-in models keep their name from release to release.
    installed = sorted((path.name, path.stat().st_mtime_ns) for path in MODELS.glob("*.model"))
    return json.dumps([extractor.version, extractor.method, wanted.syntax, wanted.masked, installed])


def _opened(out: Path, job: str) -> Journal | None:
    path = journal_path(out)
    for _ in range(2):
        try:
            journal = Journal(path, job)
        except OSError:
            return None  # the writer says what is wrong with the place
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise RadbenchError(f"{out}: another radbench is writing this now") from None
            _remove(path)  # it is damaged, or this file system cannot hold one
        else:
            _remove_drafts(path)
            return journal
    return None


def _remove(path: Path) -> None:
    for file in (path, path.with_name(f"{path.name}-journal")):
        with suppress(OSError):
            file.unlink()


def _remove_drafts(path: Path) -> None:
    """What a killed run had written of the output."""
    import shutil

    for draft in path.parent.glob(f"{glob.escape(path.stem)}.[0-9]*.part"):
        if draft.name.removeprefix(f"{path.stem}.").removesuffix(".part").isdigit():
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
