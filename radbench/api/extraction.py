"""Extracting and training."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from radbench.api.inputs import Inputs, reports_in
from radbench.document import Report
from radbench.extraction.extractor import Extractor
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
    inputs: Inputs, model: Model = None, method: str | None = None, lang: str | None = None, syntax: bool = False
) -> Iterator[Report]:
    """The reports in order, each with the layers that it lacked. `lang` is for reports that do not state theirs."""
    reports = (replace(report, lang=lang) if lang and not report.lang else report for report in reports_in(inputs))
    return extractor_for(model, method).extract(reports, syntax)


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
    model = Extractor(method, seed, from_scratch, settings).fit(reports_in(inputs), progress)
    if out is not None:
        model.save(out)
    return model
