"""Scores phrases as Bashyam and Taira do: each word's class of five (their Table II), and each phrase (Table III)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from radbench.document import Phrase, Report, Span
from radbench.document.review import Confirmed
from radbench.document.segmentation import outline
from radbench.extraction.anatomy import whole_phrases
from radbench.extraction.passages import mentions_over

CLASSES = "BIESO"


def count_figures(counts: Counter[str]) -> dict[str, Any]:
    """From the counts of what was `right`, `wrong` and `missed`."""
    right, wrong, missed = counts["right"], counts["wrong"], counts["missed"]
    shares = {"precision": (right, right + wrong), "recall": (right, right + missed)}
    shares["f1"] = 2 * right, 2 * right + wrong + missed
    rates = {name: round(part / whole, 4) if whole else 0.0 for name, (part, whole) in shares.items()}
    return {"gold": right + missed, "right": right, "wrong": wrong, "missed": missed} | rates


@dataclass
class Tally:
    """Counts by class, of items that each have one true and one predicted class."""

    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, true: str, predicted: str, is_right: bool = True) -> None:
        if true == predicted and is_right:
            self.counts[true]["right"] += 1
        else:
            self.counts[true]["missed"] += 1
            self.counts[predicted]["wrong"] += 1


@dataclass
class ChunkScores:
    classes: Tally = field(default_factory=Tally)
    whole: Counter[str] = field(default_factory=Counter)

    def add(self, gold: Report, predicted: Report) -> None:
        confirmed = Confirmed(gold, "phrases")
        tokens = [token for sentence in outline(gold)[1] for token in sentence if token in confirmed]
        true, found = (
            _classes(tokens, (p for p in report.phrases or () if (p.start, p.end) in confirmed))
            for report in (gold, predicted)
        )
        for (true_class, true_label), (found_class, found_label) in zip(true, found, strict=True):
            self.classes.add(true_class, found_class, true_label == found_label)
        wanted, joined = (
            {(w.start, w.end) for w in whole_phrases(report) if (w.start, w.end) in confirmed}
            for report in (gold, predicted)
        )
        self.whole.update(right=len(wanted & joined), wrong=len(joined - wanted), missed=len(wanted - joined))

    def to_json(self) -> dict[str, Any]:
        counts = self.classes.counts
        by_class = {name: count_figures(counts[name]) for name in CLASSES}
        return {
            "word_classes": by_class | {"all": count_figures(sum(counts.values(), Counter[str]()))},
            "whole_anatomy": count_figures(self.whole),
        }


def _classes(tokens: Sequence[Span], phrases: Iterable[Phrase]) -> list[tuple[str, str]]:
    """Each word's class and label. Of phrases that overlap, the longer one counts."""
    classes = [("O", "")] * len(tokens)
    for first, after, label, _ in sorted(mentions_over(tokens, phrases) if tokens else (), key=lambda m: m[1] - m[0]):
        pattern = "S" if after - first == 1 else f"B{'I' * (after - first - 2)}E"
        classes[first:after] = [(name, label) for name in pattern]
    return classes
