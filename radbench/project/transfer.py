"""Imports and merges as background jobs. The window keeps the project open, and makes no edits meanwhile."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.evaluation.agreement import Agreement
from radbench.formats.folders import sources
from radbench.formats.reading import read_file
from radbench.formats.source import ReadOptions, Source
from radbench.progress import Progress, part, silent
from radbench.project import backups, teamwork
from radbench.project.database import SUFFIX, DiskFault
from radbench.project.importing import Imported, Importer
from radbench.project.known_ids import KnownIds
from radbench.project.project import Project

_SECONDS_IN_A_TRANSACTION = 1


def import_files(
    path: Path, files: Sequence[Path], options: ReadOptions | None = None, progress: Progress = silent
) -> tuple[Imported, list[str]]:
    with Project(path, helping=True) as project:
        return import_paths(project, files, options, progress)


def import_paths(
    project: Project, paths: Sequence[Path], options: ReadOptions | None = None, progress: Progress = silent
) -> tuple[Imported, list[str]]:
    """What came of the files that could be read, each taken whole; and a message for each of the others."""
    total, errors, present = Imported(), [], []
    for path in paths:
        if path.exists():
            present.append(path)
        else:
            errors.append(f"{path}: there is no such file")
    try:
        waiting = deque(sources(present, options or ReadOptions()))
    except RadbenchError as error:
        return total, [*errors, str(error)]
    count, known = len(waiting), KnownIds(project)
    while waiting:
        # Many small files share a transaction, each in a savepoint: waiting for the disk takes longer than reading one.
        deadline = time.monotonic() + _SECONDS_IN_A_TRANSACTION
        with project.file.transaction():
            while waiting and time.monotonic() < deadline:
                share = (count - len(waiting)) / count, (count - len(waiting) + 1) / count
                try:
                    total += _import_source(project, waiting.popleft(), known, part(progress, *share))
                except RadbenchError as error:
                    if isinstance(error, DiskFault) or not project.file.db.conn.in_transaction:
                        raise
                    errors.append(str(error))
    project.imported(total)
    return total, errors


def _import_source(project: Project, source: Source, known: KnownIds, progress: Progress) -> Imported:
    if source.path.suffix == SUFFIX:
        return teamwork.merge(project, source.path, progress)

    def reports() -> Iterator[Report]:
        size, read = max(source.path.stat().st_size, 1), 0
        for report in read_file(source):
            # A guess: only the reader knows how far into the file it is.
            progress(min(read / size, 1), "Importing")
            read += len(report.text)
            yield known.resolved(report)

    with project.file.transaction():
        return Importer(project.store, project.scheme).add_all(reports())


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


def measure_agreement(
    path: Path, first: str, second: str, blind_only: bool, progress: Progress = silent
) -> dict[str, Any]:
    """The agreement of two doctors whose copies were merged, on their own versions from before the merge."""
    agreement = Agreement()
    with Project(path, read_only=True) as project:
        for ours, theirs in teamwork.paired_readings(project, first, second):
            if not blind_only or project.is_blind(ours.id):
                agreement.add(ours, theirs)
    return agreement.to_json()
