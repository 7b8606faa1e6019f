"""Extracting and training."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from radbench.api.archive import Output, write_extracted
from radbench.api.inputs import Inputs, in_language, listed, paths_in, reports_in
from radbench.archive.counting import expected_reports
from radbench.archive.running import Run
from radbench.archive.work import Wanted
from radbench.extraction.extractor import Extractor
from radbench.formats.folders import guarding
from radbench.formats.source import ReadOptions
from radbench.progress import Progress, silent
from radbench.rules.settings import RuleSettings

Model = Extractor | str | Path | None


def extractor_for(model: Model, method: str | None = None) -> Extractor:
    """The model in a model file or a project, or the built-in one. Without `method`, the one it was trained for."""
    if model is None:
        return Extractor.builtin(method or "auto")
    if not isinstance(model, Extractor):
        model = _project_model(Path(model)) if Path(model).suffix == ".radbench" else Extractor.load(model)
    return model.with_method(method) if method else model


def _project_model(path: Path) -> Extractor:
    from radbench.project.models import Models
    from radbench.project.project import Project

    with Project(path, read_only=True) as project:
        return Models(project).extractor()


def extract(
    inputs: Inputs,
    model: Model = None,
    method: str | None = None,
    lang: str | None = None,
    syntax: bool = False,
    *,
    out: str | Path | None = None,
    to: str | None = None,
    keep_identifiers: bool = False,
    column: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    tell: Callable[[str], object] = lambda notice: None,
    progress: Progress = silent,
) -> Any:
    """The reports in order, each with the layers that it lacked. `lang` is for reports that do not state theirs.

    Without `out` and `to`, this gives an iterator of reports. With either, it writes them as the command does, and
    returns an `Extracted` with the counts; an interrupted call with `out` goes on where it stopped when repeated.
    `jobs` is the number of processes, 0 for every core. `scheduler` is the address of a Dask cluster.
    """
    inputs = listed(inputs)
    reports = in_language(reports_in(inputs, ReadOptions(column, skip_bad_reports=True)), lang)
    expected = partial(expected_reports, inputs)
    run = Run(extractor_for(model, method), Wanted(syntax), jobs, scheduler, progress=progress, expected=expected)
    if out is None and to is None:
        return run.reports(reports)
    output, paths = Output(None if out is None else Path(out), to or "jsonl", keep_identifiers, tell), paths_in(inputs)
    with guarding(output.path, [*paths, *([Path(model)] if isinstance(model, str | Path) else [])]):
        return write_extracted(run, reports, output, paths)


def train(
    inputs: Inputs,
    out: str | Path | None = None,
    method: str = "auto",
    seed: int = 0,
    from_scratch: bool = False,
    settings: RuleSettings | None = None,
    progress: Progress = silent,
) -> Extractor:
    """Learn from whichever layers are confirmed, and save the model to `out` if that is given."""
    with guarding(None if out is None else Path(out), paths_in(inputs)):
        model = Extractor(method, seed, from_scratch, settings).fit(reports_in(inputs), progress)
        if out is not None:
            model.save(out)
    return model
