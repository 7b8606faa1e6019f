"""Compares predictions with gold. A relation matches only with the same type, roles and exact spans."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from radbench.document import Report, TagKey, phrase_key, relation_key
from radbench.document.review import Confirmed
from radbench.errors import RadbenchError
from radbench.evaluation.chunks import ChunkScores, count_figures

THESIS_TYPES = frozenset({"location", "modifier", "locative_modifier", "measurement"})
_RESAMPLES = 1000


class Outcome(NamedTuple):
    """One relation that is in the gold, in the predictions, or in both."""

    report: str
    key: TagKey
    is_gold: bool
    is_predicted: bool
    score: float | None = None
    touching: int = 0  # how many of its phrases touch a gold relation of the scored types

    @property
    def is_right(self) -> bool:
        return self.is_gold and self.is_predicted


class Score(NamedTuple):
    """A wrong prediction counts always (cwa), if one of its phrases touches the gold (cca), or if two do (cra)."""

    right: int
    missed: int
    wrong_cwa: int
    wrong_cca: int
    wrong_cra: int

    @classmethod
    def of(cls, outcomes: Collection[Outcome]) -> "Score":
        wrong = [outcome.touching for outcome in outcomes if not outcome.is_gold]
        right = sum(outcome.is_right for outcome in outcomes)
        touching_once, touching_twice = (sum(count >= least for count in wrong) for least in (1, 2))
        return cls(right, len(outcomes) - right - len(wrong), len(wrong), touching_once, touching_twice)

    @property
    def f1(self) -> float:
        return ratio(2 * self.right, 2 * self.right + self.missed + self.wrong_cwa)

    def to_json(self) -> dict[str, Any]:
        return {
            "relations": self.right + self.missed,
            "recall": ratio(self.right, self.right + self.missed),
            "precision_cwa": ratio(self.right, self.right + self.wrong_cwa),
            "precision_cca": ratio(self.right, self.right + self.wrong_cca),
            "precision_cra": ratio(self.right, self.right + self.wrong_cra),
            "f1": self.f1,
        } | self._asdict()


def ratio(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0.0


def scored_types(gold: Iterable[Report]) -> frozenset[str] | None:
    """Under the default scheme the headline counts the thesis's four types; under any other, all."""
    counts = Counter(relation.type in THESIS_TYPES for report in gold for relation in report.relations or ())
    return THESIS_TYPES if counts[True] > counts[False] else None


@dataclass
class Evaluation:
    """Grows by one report at a time. Only the confirmed parts of the gold count."""

    types: Collection[str] | None = None  # those of the headline; None for all
    outcomes: list[Outcome] = field(default_factory=list)
    phrases: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by label
    assertions: Counter[tuple[str, str]] = field(default_factory=Counter)  # gold and predicted
    reports: list[str] = field(default_factory=list)
    chunks: ChunkScores = field(default_factory=ChunkScores)

    def add(self, gold: Report, predicted: Report) -> None:
        if gold.text != predicted.text:
            raise RadbenchError(f"report {gold.id}: the two texts differ, so their offsets cannot be compared")
        self.reports.append(gold.id)
        self.outcomes += self._outcomes(gold, predicted)
        self.chunks.add(gold, predicted)
        confirmed = Confirmed(gold, "phrases")
        true, found = (
            {phrase_key(p): p for p in report.phrases or () if (p.start, p.end) in confirmed}
            for report in (gold, predicted)
        )
        for key in true.keys() | found.keys():
            self.phrases[key.kind]["missed" if key not in found else "right" if key in true else "wrong"] += 1
            if key in true and key in found and (assertion := true[key].assertion):
                self.assertions[assertion, found[key].assertion or "none"] += 1

    def _outcomes(self, gold: Report, predicted: Report) -> Iterator[Outcome]:
        confirmed = Confirmed(gold, "relations")
        true, found = _relation_scores(gold, confirmed), _relation_scores(predicted, confirmed)
        tagged = bytearray(len(gold.text))
        for _, start, end in (part for key in true if self._counts(key.kind) for part in key.parts):
            tagged[start:end] = b"\1" * (end - start)
        for key in true | found:
            touching = sum(any(tagged[start:end]) for _, start, end in key.parts)
            yield Outcome(gold.id, key, key in true, key in found, found.get(key), touching)

    def _counts(self, kind: str) -> bool:
        return self.types is None or kind in self.types

    @property
    def headline(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if self._counts(outcome.key.kind)]

    def by_type(self) -> dict[str, list[Outcome]]:
        groups = defaultdict(list)
        for outcome in self.outcomes:
            groups[outcome.key.kind].append(outcome)
        return dict(sorted(groups.items()))

    def interval(self, outcomes: Iterable[Outcome], seed: int = 0) -> tuple[float, float]:
        """The 95% bootstrap interval of F1, resampling whole reports."""
        place = {name: number for number, name in enumerate(dict.fromkeys(self.reports))}
        counts = np.zeros((max(len(place), 1), 2))
        for outcome in outcomes:
            counts[place[outcome.report]] += 2 * outcome.is_right, outcome.is_gold + outcome.is_predicted
        random = np.random.default_rng(seed)
        sums = np.array([counts[random.integers(len(counts), size=len(counts))].sum(axis=0) for _ in range(_RESAMPLES)])
        low, high = np.quantile(sums[:, 0] / np.maximum(sums[:, 1], 1), (0.025, 0.975)).round(4).tolist()
        return low, high

    def to_json(self) -> dict[str, Any]:
        def figures(outcomes: list[Outcome]) -> dict[str, Any]:
            return Score.of(outcomes).to_json() | {"f1_interval": self.interval(outcomes)}

        def phrase_f1(counts: Counter[str]) -> float:
            return ratio(2 * counts["right"], counts["right"] + counts.total())

        agreeing = sum(count for (true, found), count in self.assertions.items() if true == found)
        return figures(self.headline) | {
            "phrase_f1": phrase_f1(sum(self.phrases.values(), Counter[str]())),
            "assertion_accuracy": ratio(agreeing, self.assertions.total()),
            "reports": len(self.reports),
            "scored_types": sorted(self.by_type() if self.types is None else self.types),
            "by_type": {kind: figures(outcomes) for kind, outcomes in self.by_type().items()},
            "phrase_f1_by_label": {label: phrase_f1(counts) for label, counts in sorted(self.phrases.items())},
            "phrases_by_label": {label: count_figures(counts) for label, counts in sorted(self.phrases.items())},
            **self.chunks.to_json(),
        }


def _relation_scores(report: Report, confirmed: Confirmed) -> dict[TagKey, float | None]:
    phrases = report.phrases_by_id()
    scores = {relation_key(relation, phrases): relation.score for relation in report.relations or ()}
    return {key: score for key, score in scores.items() if all(part[1:] in confirmed for part in key.parts)}
