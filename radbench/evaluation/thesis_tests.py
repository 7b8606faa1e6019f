"""Reruns the thesis's Tests 0 to 7 on any gold: the like of its Tables 5.16 (given parses) and 5.19 (automatic)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from radbench.document import Report
from radbench.document.review import has_layer
from radbench.evaluation.folds import Given, cross_validate, evaluate_model
from radbench.evaluation.scores import Score
from radbench.extraction.extractor import Extractor
from radbench.language.pack import analysed
from radbench.progress import Progress, part, silent
from radbench.rules.settings import THESIS, THESIS_TESTS
from radbench.rules.structures import without_rare_structures


def thesis_tests(
    gold: Sequence[Report], folds: int = 10, seed: int = 0, rare: int = 1, progress: Progress = silent
) -> Iterator[dict[str, Any]]:
    """One row for each test, kind of parse and minimum cover.

    With `rare` above 1, relations whose structure has fewer examples are taken out of the test data too. The thesis
    does that, and it flatters every score.
    """
    if rare > 1:
        kept = without_rare_structures(analysed(gold), THESIS, rare)
        gold = [replace(report, relations=filtered.relations) for report, filtered in zip(gold, kept, strict=True)]
    parses: dict[str, tuple[Given, ...]] = {"automatic": ()}
    if any(has_layer(report, "dependencies") for report in gold):
        parses = {"given": ("parses",), **parses}
    runs = [
        (name, test, parse, cover)
        for parse in parses
        for name, test in THESIS_TESTS.items()
        for cover in ((1, 2) if test.method == "rules" else (None,))
    ]
    for number, (name, test, parse, cover) in enumerate(runs):
        settings = replace(test.settings, min_cover=cover or test.settings.min_cover)
        untrained = partial(Extractor, test.method, seed, True, settings)
        step = part(progress, number / len(runs), (number + 1) / len(runs))
        if test.method == "templates":
            evaluation = evaluate_model(untrained(), gold, parses[parse])
        else:
            evaluation = cross_validate(untrained, gold, folds, parses[parse], seed, step)
        row = {"test": name, "title": test.title, "parses": parse, "min_cover": cover}
        yield row | Score.of(evaluation.headline).to_json()
