"""Scoring models, methods and annotators."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from radbench.api.extraction import Model, extractor_for
from radbench.api.inputs import Inputs, reports_in
from radbench.errors import RadbenchError
from radbench.evaluation.agreement import Agreement, agreement
from radbench.evaluation.folds import Given, cross_validate, evaluate_model, gold_reports
from radbench.evaluation.scores import Evaluation
from radbench.extraction.extractor import Extractor
from radbench.progress import Progress, silent
from radbench.rules.settings import RuleSettings


def evaluate(
    inputs: Inputs,
    model: Model = None,
    folds: int | None = None,
    method: str | None = None,
    given: Collection[Given] = (),
    seed: int = 0,
    from_scratch: bool = False,
    settings: RuleSettings | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score a model (the built-in one by default), or with `folds` cross-validate a method; 0 leaves one out."""
    if model is not None and folds is not None:
        raise RadbenchError("give either a model to score or a number of folds, not both")
    if folds is None and (from_scratch or settings not in (None, RuleSettings())):
        raise RadbenchError("--from-scratch and --set say how to train, so they need --folds")
    gold = gold_reports(reports_in(inputs))
    if folds is None:
        return evaluate_model(extractor_for(model, method), gold, given)
    untrained = partial(Extractor, method or "auto", seed, from_scratch, settings)
    return cross_validate(untrained, gold, folds, given, seed, progress)


def thesis(
    inputs: Inputs, folds: int = 10, seed: int = 0, rare: int = 1, progress: Progress = silent
) -> Iterator[dict[str, Any]]:
    """Rerun the thesis's Tests 0 to 7 from scratch, yielding each row as it is ready."""
    from radbench.evaluation.thesis_tests import thesis_tests

    return thesis_tests(gold_reports(reports_in(inputs)), folds, seed, rare, progress)


def agree(first: Inputs, second: Inputs) -> Agreement:
    """Agreement between two annotations of the same reports, paired by id."""
    return agreement(reports_in(first), reports_in(second))
