"""Putting reports into a project, merging copies of it, and its backups."""

from itertools import groupby
from pathlib import Path

from radbench.api.inputs import Input, Inputs, listed
from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.formats.reading import read_reports
from radbench.formats.source import ReadOptions
from radbench.progress import Progress, silent
from radbench.project import backups, transfer
from radbench.project.database import SUFFIX
from radbench.project.importing import Imported
from radbench.project.project import Project

_SMALL_FILE = 100_000  # bytes


def import_(
    project: str | Path, inputs: Inputs, progress: Progress = silent, column: str | None = None
) -> tuple[Imported, list[str]]:
    """Add reports and their annotations, creating the project if need be.

    Each file is taken whole or not at all. Returns what was taken, and a message for each file that was not.
    """
    path, total, errors = Path(project), Imported(), list[str]()
    if path.suffix != SUFFIX:
        raise RadbenchError(f"{path}: the name of a project ends in {SUFFIX}")
    inputs, is_new = listed(inputs), not path.exists()
    if isinstance(inputs, list) and len(inputs) == 1 and (fault := _fault_of(inputs[0], column)):
        return total, [fault]
    with Project(path, create=True) as opened:
        for in_memory, sources in groupby(inputs, key=lambda source: isinstance(source, Report)):
            if in_memory:
                total += opened.add(source for source in sources if isinstance(source, Report))
            else:
                imported, refused = transfer.import_paths(
                    opened, [Path(str(source)) for source in sources], ReadOptions(column), progress
                )
                total, errors = total + imported, errors + refused
    if is_new and errors and not total.added:
        path.unlink()
    elif total.added or total.merged:
        backups.back_up_if_due(path)
    return total, errors


def _fault_of(source: Input, column: str | None) -> str | None:
    """Why a small file cannot be read. Asked first, since even opening a project for writing changes its bytes."""
    if isinstance(source, Report) or (path := Path(source)).suffix == SUFFIX:
        return None
    try:
        if not path.exists() or (path.is_file() and path.stat().st_size <= _SMALL_FILE):
            list(read_reports([path], ReadOptions(column)))
    except RadbenchError as error:
        return str(error)
    return None


def merge(project: str | Path, copies: list[str | Path], progress: Progress = silent) -> tuple[Imported, list[str]]:
    """Take in other doctors' copies of the project, overwriting nothing. Returns as `import_` does."""
    with Project(project) as opened:
        return transfer.merge_copies(opened, [Path(copy) for copy in copies], progress)


def backup(project: str | Path) -> list[backups.Backup]:
    """Back the project up now. Returns all its backups, newest first."""
    Project(project, read_only=True).close()
    backups.back_up(Path(project))
    return backups.backups(Path(project))


def restore(project: str | Path, backup: str | Path | None = None) -> Path | None:
    """Put a backup, by default the last good one, in the project's place. Returns where the old file was put."""
    path = Path(project)
    named = (each for each in backups.backups(path) if each.path.name == Path(backup or "").name)
    chosen = next(named, None) if backup else backups.last_good(path)
    if chosen is None:
        raise RadbenchError(
            f"{path}: there is no {'such' if backup else 'good'} backup in {backups.backup_folder(path)}"
        )
    return backups.restore(path, chosen)
