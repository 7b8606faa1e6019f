"""What every operation takes: files, folders, projects, or reports that are already in memory."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from radbench.document import Report
from radbench.formats.reading import read_reports
from radbench.formats.source import ReadOptions
from radbench.text.detect import language_code

Input = str | Path | Report
Inputs = Input | Iterable[Input]


def listed(inputs: Inputs) -> Iterable[Input]:
    return [inputs] if isinstance(inputs, str | Path | Report) else inputs


def is_project(path: Path) -> bool:
    return path.suffix == ".radbench"


def paths_in(inputs: Inputs) -> list[Path]:
    """The files and folders among the inputs. A stream is not looked at, as that would use it up."""
    sources = listed(inputs)
    return [Path(each) for each in sources if not isinstance(each, Report)] if isinstance(sources, Collection) else []


def reports_in(inputs: Inputs, options: ReadOptions | None = None) -> Iterator[Report]:
    """A string is a path; text goes in as `Report(id, text)`. A bad file among several is left out with a warning."""
    given = (source if isinstance(source, Report) else Path(source) for source in listed(inputs))
    for are_files, sources in groupby(given, lambda source: isinstance(source, Path) and not is_project(source)):
        if are_files:
            # Together, so that files of the same name get different ids.
            yield from read_reports([source for source in sources if isinstance(source, Path)], options)
            continue
        for source in sources:
            if isinstance(source, Report):
                yield source
            else:
                from radbench.project.project import Project

                with Project(source, read_only=True) as project:
                    yield from project.reports()


def in_language(reports: Iterable[Report], lang: str | None) -> Iterator[Report]:
    """`lang` is for the reports that do not state theirs."""
    return (replace(report, lang=language_code(lang)) if lang and not report.lang else report for report in reports)
