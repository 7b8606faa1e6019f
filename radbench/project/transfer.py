"""Imports and merges as background jobs. The window keeps the project open, and makes no edits meanwhile."""

from collections.abc import Sequence
from pathlib import Path

from radbench.errors import RadbenchError
from radbench.progress import Progress, part, silent
from radbench.project import backups, teamwork
from radbench.project.importing import Imported
from radbench.project.project import Project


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
