"""Where results go, all or nothing: a file, a folder or standard output."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from radbench.document import Finding, Report, Scheme, default_scheme
from radbench.errors import RadbenchError
from radbench.files import replacing
from radbench.paths import home

# In a folder of exported files: which files the export wrote, and what of each report they cannot hold.
MANIFEST = ".radbench-export.json"
_OUTPUTS_REMEMBERED = 500


@dataclass(frozen=True, slots=True)
class Context:
    """What a writer may need besides the reports."""

    scheme: Scheme = field(default_factory=default_scheme)
    findings: Callable[[Report], Sequence[Finding]] | None = None  # the rows of the findings table


@contextmanager
def text_output(out: Path | None, encoding: str = "utf-8") -> Iterator[TextIO]:
    if out is None:
        yield sys.stdout
        return
    with replacing(out) as draft, draft.open("w", encoding=encoding, newline="") as file:
        yield file


def manifest_of(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        if isinstance(manifest := json.loads((folder / MANIFEST).read_bytes()), dict):
            return manifest
    return {}


def exported_files(folder: Path) -> list[Path]:
    """The files of the earlier export in a folder, if there is one."""
    paths = (folder / str(name) for name in manifest_of(folder).get("files", ()))
    return [path for path in paths if path.is_file() and path.resolve().is_relative_to(folder.resolve())]


@contextmanager
def folder_output(out: Path) -> Iterator[Path]:
    """A folder to fill, whose files replace the earlier export in `out` if the block ends well. Others stay."""
    target = out.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    try:
        if out.exists() and not out.is_dir():
            raise RadbenchError(f"{out}: this is a file, and the export needs a folder")
        draft.mkdir()
        yield draft
        names = [path.relative_to(draft).as_posix() for path in sorted(draft.rglob("*")) if path.is_file()]
        earlier = {*exported_files(target), target / MANIFEST}
        if foreign := [name for name in names if (target / name).exists() and target / name not in earlier]:
            raise RadbenchError(f"{out / foreign[0]}: no export wrote this, so it stays; choose another folder")
        (draft / MANIFEST).write_text(json.dumps(manifest_of(draft) | {"files": names}), encoding="utf-8")
        if not target.exists():
            draft.rename(target)
            return
        for name in dict.fromkeys([MANIFEST, *names]):
            (target / name).parent.mkdir(exist_ok=True)
            earlier.discard((draft / name).replace(target / name))
        for path in earlier:
            path.unlink()
    except OSError as error:
        raise RadbenchError(f"{out}: cannot be written: {error.strerror}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


class EarlierOutputs:
    """The results that were written inside an input folder. Unless changed since, they are not inputs there."""

    def __init__(self) -> None:
        self._file = home() / "outputs.json"
        self._marks: dict[str, int] = {}
        with suppress(OSError, ValueError, TypeError):
            self._marks = dict(json.loads(self._file.read_bytes()))

    def __contains__(self, path: Path) -> bool:
        return bool(self._marks) and (mark := self._marks.get(str(path.resolve()))) is not None and mark == _mark(path)

    def remember(self, out: Path) -> None:
        marks = [*self._marks.items(), (str(out.resolve()), _mark(out))][-_OUTPUTS_REMEMBERED:]
        with suppress(OSError, RadbenchError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._file) as draft:
                draft.write_text(json.dumps(marks), encoding="utf-8")


def _mark(path: Path) -> int:
    files = exported_files(path) if path.is_dir() else [path] if path.exists() else []
    return max((file.stat().st_mtime_ns for file in files), default=0)
