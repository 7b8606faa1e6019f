"""Sorts terms into the labels of a scheme, as Antony and Mahalakshmi's integrated classifier does."""

from typing import NamedTuple

SURE = 0.8  # the paper's threshold for entering the dictionary


class Entry(NamedTuple):
    term: str
    lang: str
    label: str  # empty for a term that has none of the scheme's labels
    confidence: float
    frequency: int
    svm: str  # the label that each of the two classifiers gives alone
    tree: str
    tagged: bool  # whether the label is that of confirmed tags of this very term

    @property
    def is_sure(self) -> bool:
        return bool(self.label) and self.confidence >= SURE
