"""Exporting the annotations that are there, and writing what `extract` has found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

from radbench.api.inputs import Inputs, is_project, listed, paths_in, reports_in
from radbench.document import Finding, Report, default_scheme
from radbench.formats.data_card import Agreements
from radbench.formats.exporting import Exported, ExportOptions, export_reports, masking
from radbench.formats.folders import guarding
from radbench.formats.losses import features
from radbench.formats.outputs import Context
from radbench.formats.source import ReadOptions
from radbench.progress import Progress, silent


def export(
    inputs: Inputs,
    out: str | Path | None = None,
    to: str = "jsonl",
    keep_identifiers: bool = False,
    split: Sequence[float] | None = None,
    card: bool = False,
    seed: int = 0,
    column: str | None = None,
    tell: Callable[[str], object] = lambda notice: None,
    progress: Progress = silent,
) -> Exported:
    """Write the reports with their annotations, predicting nothing. `tell` hears of the format's losses first.

    Identifiers are masked unless kept. With `split` (the shares of train, dev and test) or `card`, `out` is a folder.
    """
    inputs, target = listed(inputs), None if out is None else Path(out)
    paths = paths_in(inputs)
    options = ExportOptions(
        to, keep_identifiers, tuple(split) if split else None, seed, card, _agreements(paths) if card else {}
    )
    with guarding(target, paths):
        reports = _with_progress(reports_in(inputs, ReadOptions(column)), paths, progress)
        return export_reports(reports, target, options, context_for(paths), tell)


def export_project(path: Path, out: Path, options: ExportOptions, progress: Progress = silent) -> Exported:
    """`export` as the window's background job."""
    return export(path, out, options.to, options.keep_identifiers, options.split, options.card, progress=progress)


def survey(path: Path, progress: Progress = silent) -> Exported:
    """What an export of a project would mask, and the counts from which any format's losses follow."""
    result = Exported()
    for report in masking(_with_progress(reports_in(path), [path], progress), result):
        result.reports += 1
        result.features.update(features(report))
    return result


def context_for(paths: Sequence[Path]) -> Context:
    """The scheme of the first project among the inputs, and the findings as its names for things need them."""
    scheme, rename = default_scheme(), None
    if path := next(filter(is_project, paths), None):
        from radbench.project.project import Project
        from radbench.project.schemes import model_names

        with Project(path, read_only=True) as project:
            scheme, rename = project.scheme, model_names(project).apply

    def rows(report: Report) -> list[Finding]:
        from radbench.extraction.findings import findings

        return findings(rename(report) if rename else report)

    return Context(scheme, rows)


def _with_progress(reports: Iterable[Report], paths: Sequence[Path], progress: Progress) -> Iterator[Report]:
    total = 0
    if progress is not silent and len(paths) == 1 and is_project(paths[0]):
        from radbench.project.project import Project

        with Project(paths[0], read_only=True) as project:
            total = len(project)
    for number, report in enumerate(reports):
        progress(min(number / total, 1) if total else 0, "Exporting")
        yield report


def _agreements(paths: Sequence[Path]) -> Agreements:
    found = {}
    for path in filter(is_project, paths):
        from radbench.project import teamwork, transfer
        from radbench.project.project import Project

        with Project(path, read_only=True) as project:
            names = teamwork.annotators(project)
        for first, second in combinations(names, 2):
            if (figures := transfer.measure_agreement(path, first, second, blind_only=False))["reports"]:
                found[first, second] = figures
    return found
