"""What every operation takes: files, folders, projects, or reports that are already in memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from radbench.document import Report
from radbench.formats.reading import read_reports

Input = str | Path | Report
Inputs = Input | Iterable[Input]


def listed(inputs: Inputs) -> Iterable[Input]:
    return [inputs] if isinstance(inputs, str | Path | Report) else inputs


def reports_in(inputs: Inputs) -> Iterator[Report]:
    """A string is a path; text goes in as `Report(id, text)`."""
    for source in listed(inputs):
        if isinstance(source, Report):
            yield source
        elif Path(source).suffix == ".radbench":
            from radbench.project.project import Project

            with Project(Path(source), read_only=True) as project:
                yield from project.reports()
        else:
            yield from read_reports([Path(source)])
