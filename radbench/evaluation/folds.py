"""Scores a model on gold reports, or a method by cross-validation."""

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from radbench.document import Report, Review, Sentence, Token
from radbench.document.review import Confirmed, reviews
from radbench.document.segmentation import segmented
from radbench.errors import RadbenchError
from radbench.evaluation.scores import Evaluation, scored_types
from radbench.extraction.extractor import Extractor
from radbench.progress import Progress, part, silent
from radbench.text.folding import fold

Given = Literal["phrases", "parses"]


def gold_reports(reports: Iterable[Report]) -> list[Report]:
    """The reports that have confirmed phrases or relations, segmented."""
    gold = [
        segmented(replace(report, reviewed=reviews(report)))
        for report in reports
        if any({"phrases", "relations"} & set(review.layers) for review in reviews(report))
    ]
    if not gold:
        raise RadbenchError("there is nothing to score against: no report has confirmed phrases or relations")
    return gold


def evaluate_model(
    model: Extractor, gold: Sequence[Report], given: Collection[Given] = (), into: Evaluation | None = None
) -> Evaluation:
    """The model sees the bare text, and of the gold only the layers named in `given`."""
    evaluation = into or Evaluation(scored_types(gold))
    for truth, predicted in zip(gold, model.extract(_bare(report, given) for report in gold), strict=True):
        evaluation.add(truth, predicted)
    return evaluation


def _bare(report: Report, given: Collection[Given]) -> Report:
    phrases = report.phrases if "phrases" in given else None
    return Report(
        report.id,
        report.text,
        report.lang,
        sentences=report.sentences if "parses" in given else None,
        phrases=phrases and tuple(replace(phrase, assertion=None, cue=None, attributes=None) for phrase in phrases),
    )


def cross_validate(
    untrained: Callable[[], Extractor],
    gold: Sequence[Report],
    folds: int,
    given: Collection[Given] = (),
    seed: int = 0,
    progress: Progress = silent,
    share: float = 1.0,
) -> Evaluation:
    """`folds` of 0 leaves one out at a time. A learning curve uses only a `share` of each training part."""
    evaluation = Evaluation(scored_types(gold))
    groups = _groups(gold, seed)
    count = folds or len(groups)
    for number, (training, test) in enumerate(_splits(groups, count)):
        training = [(_with_syntax_unconfirmed if "parses" in given else _without_syntax)(each) for each in training]
        model = untrained()
        step = part(progress, number / count, (number + 1) / count)
        model.fit(training[: max(round(share * len(training)), 1)], step, learners=model.deciding_learners)
        evaluate_model(model, test, given, evaluation)
    return evaluation


def splits(gold: Sequence[Report], folds: int, seed: int = 0) -> Iterator[tuple[list[Report], list[Report]]]:
    """Training and test parts. A patient's reports stay together, and no test sentence is left in the training part."""
    return _splits(_groups(gold, seed), folds)


def _groups(gold: Sequence[Report], seed: int) -> list[list[Report]]:
    by_patient: dict[tuple[str, str], list[Report]] = defaultdict(list)
    for report in gold:
        patient = report.meta.get("patient")
        by_patient[("patient", str(patient)) if patient else ("text", _key(report.text))].append(report)
    groups = list(by_patient.values())
    random.Random(seed).shuffle(groups)
    return groups


def _splits(groups: list[list[Report]], folds: int) -> Iterator[tuple[list[Report], list[Report]]]:
    if not 2 <= folds <= len(groups):
        have = f"{len(groups)} distinct annotated reports or patients"
        raise RadbenchError(f"cannot make {folds} folds: there must be at least 2, and the data has {have}")
    for number in range(folds):
        test = [report for group in groups[number::folds] for report in group]
        tested = {_key(report.text[s.start : s.end]) for report in test for s in report.sentences or ()}
        others = (report for place, group in enumerate(groups) if place % folds != number for report in group)
        yield [_unconfirming(report, tested) for report in others], test


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, "".join(map(fold, text.split()))))


def _unconfirming(report: Report, tested: set[str]) -> Report:
    """The report, with the sentences that also stand in the test part no longer confirmed."""
    sentences = report.sentences or ()
    kept = [sentence for sentence in sentences if _key(report.text[sentence.start : sentence.end]) not in tested]
    if len(kept) == len(sentences):
        return report
    confirmed = {layer: Confirmed(report, layer) for review in reviews(report) for layer in review.layers}
    spans = [(sentence.start, sentence.end) for sentence in kept]
    reviewed = (Review(*span, tuple(layer for layer in confirmed if span in confirmed[layer])) for span in spans)
    return (
        replace(report, sentences=tuple(kept), reviewed=tuple(reviewed)) if kept else Report(report.id, "", report.lang)
    )


def _with_syntax_unconfirmed(report: Report) -> Report:
    """Its trees are used but not learned from: the test part brings its own, and a parser takes long to train."""
    tags = {"phrases", "relations"}
    reviewed = (replace(each, layers=tuple(filter(tags.__contains__, each.layers))) for each in reviews(report))
    return replace(report, reviewed=tuple(reviewed))


def _without_syntax(report: Report) -> Report:
    def words_only(sentence: Sentence) -> Sentence:
        return Sentence(
            sentence.start, sentence.end, tuple(Token(t.start, t.end, form=t.form) for t in sentence.tokens)
        )

    return replace(report, sentences=report.sentences and tuple(map(words_only, report.sentences)))
