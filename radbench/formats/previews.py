"""The first rows of the tables among some files, for a person to choose the column of reports in."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from radbench.errors import RadbenchError
from radbench.formats.folders import input_files
from radbench.formats.patients import is_stored
from radbench.formats.reading import READERS
from radbench.progress import Progress, silent

_ROWS, _CHARACTERS = 30, 200
_MOST_TABLES = 50  # in the others the column is found, as on the command line


@dataclass(frozen=True, slots=True)
class Preview:
    path: Path
    headings: list[str]
    rows: list[list[str]]
    found: list[int]  # the columns that seem to hold the reports
    dropped: list[int]  # those that identify the patient, and are not stored


def is_table(path: Path) -> bool:
    return READERS.get(path.suffix.lower()) == "tables"


def previews(paths: Sequence[Path], progress: Progress = silent) -> list[Preview]:
    """A file that cannot be read has none: its import will say why."""
    from radbench.formats.tables import tables

    found = []
    files = list(filter(is_table, input_files(paths)))[:_MOST_TABLES]
    for number, path in enumerate(files):
        progress(number / len(files), "Reading")
        with suppress(RadbenchError, OSError):
            filled = (table for table in tables(path) if table.sample)
            if table := max(filled, key=lambda table: table.rank(), default=None):
                width = len(table.headings)
                rows = [[cell[:_CHARACTERS] for cell in [*cells, *[""] * width][:width]] for _, cells in table.sample]
                dropped = [
                    column
                    for column, heading in enumerate(table.headings)
                    if not table.has_headings or not all(is_stored(heading, row[column]) for row in rows)
                ]
                found.append(Preview(path, table.headings, rows[:_ROWS], table.report_columns(), dropped))
    return found
