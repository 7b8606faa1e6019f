"""Evaluation runs. Each keeps its settings, seed and a fingerprint of its data, so that it can be repeated."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal
from zlib import crc32

from radbench.document import Report, TagKey, phrase_key, relation_key
from radbench.document.edits.common import editable
from radbench.document.edits.suggestions import own_work
from radbench.document.review import confirmed_only
from radbench.document.segmentation import segmented
from radbench.evaluation.folds import Given, cross_validate, evaluate_model, gold_reports
from radbench.evaluation.scores import Evaluation, Outcome, Score
from radbench.extraction.extractor import Extractor
from radbench.language.pack import analysed
from radbench.progress import Progress, part, silent
from radbench.project.project import Project
from radbench.project.schemes import model_names
from radbench.project.store import now
from radbench.rules.inquiry import Inquiry, Sighting
from radbench.rules.matching import Match
from radbench.rules.settings import RuleSettings
from radbench.rules.structures import structure_coverage

# The outcomes behind each kind of figure.
Behind = Literal["right", "missed", "wrong_cwa", "wrong_cca", "wrong_cra", "errors"]

_LIST = "runs"
_SHARES = (0.1, 0.25, 0.5)
_CURVE_POINTS = 40
_SHOWN = 300


@dataclass(frozen=True)
class Plan:
    title: str
    method: str
    settings: RuleSettings = field(default_factory=RuleSettings)
    folds: int = 5  # 0 leaves one out
    seed: int = 0
    given: tuple[Given, ...] = ()
    from_scratch: bool = True
    learning_curve: bool = False


@dataclass(frozen=True)
class Run:
    plan: Plan
    time: str
    fingerprint: str
    figures: Mapping[str, Any]  # as `Evaluation.to_json` gives them
    learning: Sequence[tuple[float, float]]  # sentences, F1
    trade_off: Sequence[tuple[float, float]]  # recall, precision
    coverage: Sequence[tuple[int, int]]  # examples, and how many structures have that many
    number: int = 0

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"plan": vars(self.plan) | {"settings": self.plan.settings.to_json()}}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Run":
        plan = data["plan"] | {"settings": RuleSettings.from_json(data["plan"]["settings"])}
        return replace(cls(**data), plan=Plan(**plan | {"given": tuple(plan["given"])}))


class Runs:
    """The outcomes of a run name reports and offsets, and hold no text."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def all(self) -> list[Run]:
        return [Run.from_json(data) for data in self._project.setting(_LIST, [])]

    def add(self, run: Run, outcomes: Mapping[str, Any]) -> Run:
        stored = self._project.setting(_LIST, [])
        run = replace(run, number=max((data["number"] for data in stored), default=0) + 1)
        self._project.remember(f"run {run.number}", outcomes)
        self._project.remember(_LIST, [*stored, run.to_json()])
        return run

    def remove(self, number: int) -> None:
        self._project.remember(_LIST, [data for data in self._project.setting(_LIST, []) if data["number"] != number])
        self._project.remember(f"run {number}", None)


def _own(project: Project, report: Report) -> Report:
    return model_names(project).apply(own_work(editable(segmented(report))))


def _checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def fingerprint(gold: Sequence[Report]) -> str:
    """Changes with anything that could change a score, and not with who tagged it or when."""
    digest = hashlib.sha256()
    for report in gold:
        phrases = report.phrases_by_id()
        tags = [(phrase_key(phrase), phrase.assertion) for phrase in phrases.values()]
        relations = [relation_key(relation, phrases) for relation in report.relations or ()]
        tokens = [(t.start, t.end, t.analysis, t.head, t.deprel) for s in report.sentences or () for t in s.tokens]
        parts = report.text, report.lang, report.meta.get("patient"), report.reviewed, tokens
        digest.update(ascii((parts, sorted(map(ascii, tags + relations)))).encode())
    return digest.hexdigest()[:10]


def _trade_off(outcomes: Sequence[Outcome]) -> list[tuple[float, float]]:
    """Recall and precision as the lowest score that is accepted goes down."""
    gold = sum(outcome.is_gold for outcome in outcomes)
    predicted = sorted((o for o in outcomes if o.is_predicted), key=lambda outcome: -(outcome.score or 0))
    points, right = {}, 0
    for count, outcome in enumerate(predicted, 1):
        right += outcome.is_gold
        points[outcome.score] = round(right / max(gold, 1), 4), round(right / count, 4)
    curve = list(points.values())
    return curve[:: -max(len(curve) // _CURVE_POINTS, 1)][::-1]


def evaluate(path: Path, plan: Plan, progress: Progress = silent) -> tuple[Run, dict[str, Any]]:
    """Cross-validate on the project's confirmed sentences. Returns what `Runs.add` takes."""
    with Project(path, read_only=True) as project, project.file.snapshot():
        gold = gold_reports(_own(project, report) for report in project.worked_reports())
    untrained = partial(Extractor, plan.method, plan.seed, plan.from_scratch, plan.settings)
    learns = plan.method != "templates"
    shares = (*_SHARES, 1) if plan.learning_curve and learns else (1,)
    confirmed = list(confirmed_only(gold, "relations"))
    sentences = sum(len(report.sentences or ()) for report in confirmed) * (1 - 1 / (plan.folds or len(gold)))
    learning, done, evaluation = [], 0.0, Evaluation()
    for share in shares:
        step = part(progress, done / sum(shares), (done + share) / sum(shares))
        if learns:
            evaluation = cross_validate(untrained, gold, plan.folds, plan.given, plan.seed, step, share)
            learning.append((round(share * sentences), Score.of(evaluation.headline).f1))
        else:
            evaluation = evaluate_model(untrained(), gold, plan.given)
        done += share
    coverage: Counter[int] = Counter()
    if plan.method in ("rules", "svm"):
        coverage.update(structure_coverage(analysed(confirmed), plan.settings).values())
    figures, trade_off = evaluation.to_json(), _trade_off(evaluation.headline)
    run = Run(plan, now(), fingerprint(gold), figures, learning, trade_off, sorted(coverage.items()))
    outcomes = [(o.report, o.key.kind, o.key.parts, o.is_gold, o.is_predicted, o.touching) for o in evaluation.outcomes]
    return run, {"outcomes": outcomes, "texts": {report.id: _checksum(report.text) for report in gold}}


def _is_behind(figure: Behind, is_gold: bool, is_predicted: bool, touching: int) -> bool:
    if figure == "errors":
        return is_gold != is_predicted
    if figure in ("right", "missed"):
        return is_gold and is_predicted == (figure == "right")
    return not is_gold and touching >= ("wrong_cwa", "wrong_cca", "wrong_cra").index(figure)


def behind(
    path: Path, number: int, figure: Behind, types: Sequence[str], progress: Progress = silent
) -> tuple[int, list[tuple[bool, Sighting]]]:
    """How many relations lie behind a figure, and the first of them, each with whether the method found it.

    Reports that were since removed, or whose text was mended, are counted but cannot be shown.
    """
    with Project(path, read_only=True) as project, project.file.snapshot():
        stored = project.setting(f"run {number}", {"outcomes": []})
        chosen = [row for row in stored["outcomes"] if row[1] in types and _is_behind(figure, *row[3:])]
        names = dict.fromkeys(row[0] for row in chosen[:_SHOWN])
        reports = [_own(project, project.report(name)) for name in names if name in project]
    inquiry = Inquiry(analysed(report for report in reports if _checksum(report.text) == stored["texts"][report.id]))
    sentences: dict[str, list[int]] = {}
    for place, entry in enumerate(inquiry.index.entries):
        sentences.setdefault(inquiry.index.reports[entry.report].id, []).append(place)
    shown = []
    for name, kind, parts, _, is_predicted, _ in chosen[:_SHOWN]:
        for place in sentences.get(name, ()):
            sentence = inquiry.index.entries[place].sentence
            if all(sentence.start <= start and end <= sentence.end for _, start, end in parts):
                shown.append((is_predicted, inquiry.sighting(Match(place, TagKey(kind, tuple(map(tuple, parts)))))))
    return len(chosen), shown
