"""Imports and merges as background jobs. The window keeps the project open, and makes no edits meanwhile."""

from collections.abc import Sequence
from pathlib import Path

from radbench.errors import RadbenchError
from radbench.formats.reading import read_reports
from radbench.formats.writing import write_reports
from radbench.progress import Progress, part, silent
from radbench.project import backups, teamwork
from radbench.project.importing import Imported
from radbench.project.project import Project


def import_files(path: Path, files: Sequence[Path], progress: Progress = silent) -> tuple[Imported, list[str]]:
    """What came of the files that could be read, and a message for each of the others."""
    total, errors = Imported(), []
    with Project(path, helping=True) as project:
        for done, file in enumerate(files):
            progress(done / len(files), "importing")
            try:
                total += project.add(read_reports([file]))
            except RadbenchError as error:
                errors.append(str(error))
    return total, errors


def export_file(path: Path, out: Path, progress: Progress = silent) -> int:
    """Write the project as JSON Lines. Returns the number of reports."""
    if out.resolve() == path.resolve():
        raise RadbenchError(f"{out}: an export cannot replace its own project")
    with Project(path, read_only=True) as project:
        write_reports(project.reports(), out)
        return len(project)


def merge_copies(project: Project, copies: Sequence[Path], progress: Progress = silent) -> tuple[Imported, list[str]]:
    """What came of the copies that could be merged, and a message for each of the others."""
    total, errors = Imported(), []
    backups.back_up(project.path)
    for done, copy in enumerate(copies):
        try:
            total += teamwork.merge(project, copy, part(progress, done / len(copies), (done + 1) / len(copies)))
        except RadbenchError as error:
            errors.append(str(error))
    return total, errors


def merge_files(
    path: Path, copies: Sequence[Path], author: str, progress: Progress = silent
) -> tuple[Imported, list[str]]:
    with Project(path, helping=True, author=author) as project:
        return merge_copies(project, copies, progress)
