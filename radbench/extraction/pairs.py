"""Every pair of phrases that could be linked, and what the scorer may know about it.

A sentence is read as a row of units: each phrase is one unit, and so is each word outside the phrases.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radbench.extraction.network.layers import Hashes, Ints, Keys, ranges
from radbench.extraction.passages import Passage
from radbench.extraction.words import Words, features, hashed, mixed, shifted
from radbench.language.pack import LanguagePack

REACH = 30  # phrases; the cost of a sentence stays linear in its length

_WORD_COLUMNS = ("word", "term", "pos", "case", "form", "end2", "end3", "term_end2", "shape", "start4")
_UNIT_TEMPLATES = (
    *_WORD_COLUMNS,
    *("label", "label size", "label form", "label case", "label term", "opening", "label opening_pos"),
)
_STOPS = {
    "commas": (",",),
    "joins": ("CCONJ",),
    "brackets": ("(", ")"),
    "breaks": (";", ":"),
    "verbs": ("VERB", "VERBFin", "AUX", "AUXFin"),
    "converbs": ("VERBConv", "AUXConv"),
    "participles": ("VERBPart", "VERBGer"),
    "adpositions": ("ADP",),
}

# The features of a pair, under the reason that a user is shown for them. Each is also combined with both labels.
REASONS = {
    "the labels and order of the phrases": ("", "overlap"),
    "how near the phrases are": ("phrases_apart", "words_apart", "left.form phrases_apart", "right.form phrases_apart"),
    "the words of the phrases": (
        *("left.term", "right.term", "left.term right.term", "left.opening", "right.opening"),
        *("left.term right_rivals", "right.term right_rivals"),
    ),
    "the endings of the phrases": (
        *("left.form right.form", "left.end3 right_rivals", "right.end3 right_rivals"),
        *("left.case right.case left_rivals right_rivals", "left.case right.case left_twin right_twin"),
    ),
    "what stands between the phrases": (
        *("path", "path left.form right.form", "path right.next", "path left.previous", "path left.case right.case"),
        *("label_path", "label_path left.case right.case", "word_path", "others_between left.case"),
        *("first_gap_word right_rivals", "last_gap_word right_rivals", "first_gap_word last_gap_word"),
    ),
    "what stands around the phrases": (
        *("left.form left.next", "right.form right.next", "left.next right.previous"),
        *("left.next_word right_rivals", "right.next_word right_rivals", "right.previous_word right_rivals"),
        *("left.previous_word right_rivals", "right.previous_word left_rivals"),
        *("right.next right.after_next right_rivals", "left.next left.after_next right_rivals"),
    ),
    "commas and conjunctions": (
        "left.case right.case commas joins right_rivals",
        "left_rivals right_rivals commas joins",
    ),
    "clauses and brackets": (
        *("verbs converbs breaks brackets", "participles right_rivals left.case", "verbs converbs left_twin"),
        *("adpositions right_rivals left_rivals", "left.depth right.depth brackets"),
    ),
    "other phrases that could take the same role": (
        *("left_twin left.case after_left_rival", "right_rivals right.case after_right_rival"),
        *("right_rivals before_right_rival right.previous", "after_right_rival right_rival_form right.form"),
        *("left_rival_form left.form after_left_rival left_rivals", "right.is_last left.is_first right_rivals"),
    ),
}
_TEMPLATES = [f"labels {template}" for templates in REASONS.values() for template in templates]


class Pairs:
    """`left` and `right` are units, the left one first in the sentence. `mention` is a unit's place in its passage."""

    def __init__(self, passages: Sequence[Passage], pack: LanguagePack) -> None:
        words = Words([passage.words for passage in passages], pack, cased=False)
        rows = [_units(passage) for passage in passages]
        self.sizes = np.array([len(row) for row in rows], np.intp)
        self.starts: Ints = np.cumsum(self.sizes) - self.sizes
        self.passage: Ints = np.repeat(np.arange(len(rows)), self.sizes)
        first, after, self.mention, label = np.array([unit for row in rows for unit in row], np.intp).T
        self._first, self._last = first + words.starts[self.passage], after - 1 + words.starts[self.passage]
        self.units = {name: words[name][self._last] for name in _WORD_COLUMNS}
        self.units |= {"opening": words["term"][self._first], "opening_pos": words["pos"][self._first]}
        self.units |= {"label": label.astype(np.uint64), "size": _capped(after - first, 3)}
        phrases = np.flatnonzero(self.mention >= 0)
        later = (
            np.searchsorted(self.passage[phrases], self.passage[phrases], side="right") - np.arange(len(phrases)) - 1
        )
        self.left: Ints = np.repeat(phrases, later.clip(max=REACH))
        self.right: Ints = phrases[ranges(np.arange(len(phrases)) + 1, later.clip(max=REACH))]

    def keep(self, chosen: NDArray[Any]) -> None:
        self.left, self.right = self.left[chosen], self.right[chosen]

    def unit_features(self) -> Keys:
        return features(_UNIT_TEMPLATES, self.units)

    def pair_features(self) -> Keys:
        labels = mixed(0, (self.units["label"][self.left], self.units["label"][self.right]))
        return features(_TEMPLATES, self._columns() | {"labels": labels})

    def _columns(self) -> dict[str, Hashes]:
        left, right, units, is_phrase = self.left, self.right, self.units, self.mention >= 0
        label = units["label"]
        kind = np.where(is_phrase, mixed(0, (label, units["case"])), units["pos"])
        wording = np.where(is_phrase, label, units["word"])
        opened = np.cumsum((units["pos"] == hashed("(")).astype(np.intp) - (units["pos"] == hashed(")")))
        next_alike, previous_alike = self._neighbours(label)
        next_twin, previous_twin = self._neighbours(kind)
        around = {
            **{name: units[name] for name in ("term", "opening", "form", "case", "end3")},
            "next": shifted(kind, 1, self.sizes),
            "after_next": shifted(kind, 2, self.sizes),
            "previous": shifted(kind, -1, self.sizes),
            "next_word": shifted(wording, 1, self.sizes),
            "previous_word": shifted(wording, -1, self.sizes),
            "is_first": _capped(previous_alike < 0, 1),
            "is_last": _capped(next_alike < 0, 1),
            "depth": _capped(opened > np.concatenate([[0], opened])[self.starts][self.passage], 1),
        }
        columns = {f"left.{name}": column[left] for name, column in around.items()}
        columns |= {f"right.{name}": column[right] for name, column in around.items()}
        for name, marks in _STOPS.items():
            columns[name] = _capped(self._between(np.isin(units["pos"], [*map(hashed, marks)]) & ~is_phrase), 1)
        # A rival is a phrase between the two with the label of one of them; a twin has its case too.
        left_rival, right_rival = next_alike[left], previous_alike[right]
        has_left, has_right = (left_rival > 0) & (left_rival < right), right_rival > left
        second_left, second_right = next_alike[left_rival], previous_alike[right_rival]
        gaps = np.concatenate([np.flatnonzero(~is_phrase), [len(label) - 1]])
        first_gap, last_gap = gaps[np.searchsorted(gaps, left)], gaps[np.searchsorted(gaps, right) - 1]
        others = np.zeros(len(left), np.uint64)
        for value in np.unique(label[is_phrase]):
            others += value * (self._between(label == value) > 0)
        return columns | {
            "phrases_apart": _capped(self._between(is_phrase), 6),
            "words_apart": _capped(np.log2(np.maximum(self._first[right] - self._last[left], 1)) * 2, 10),
            "overlap": _capped(self._first[right] <= self._last[left], 1) + (self._last[right] <= self._last[left]),
            "path": self._path(kind, 5),
            "label_path": self._path(np.where(is_phrase, label, units["pos"]), 7),
            "word_path": self._path(wording, 5),
            "left_rivals": _capped(has_left, 1) + (has_left & (second_left > 0) & (second_left < right)),
            "right_rivals": _capped(has_right, 1) + (has_right & (second_right > left)),
            "left_twin": _capped((next_twin[left] > 0) & (next_twin[left] < right), 1),
            "right_twin": _capped(previous_twin[right] > left, 1),
            "after_left_rival": around["next"][left_rival] * has_left,
            "left_rival_form": units["form"][left_rival] * has_left,
            "after_right_rival": around["next_word"][right_rival] * has_right,
            "before_right_rival": around["previous"][right_rival] * has_right,
            "right_rival_form": units["form"][right_rival] * has_right,
            "first_gap_word": units["word"][first_gap] * (first_gap < right),
            "last_gap_word": units["word"][last_gap] * ((last_gap > left) & (last_gap < right)),
            "others_between": others,
        }

    def _between(self, counts: NDArray[Any]) -> Ints:
        total = np.cumsum(counts)
        between: Ints = total[self.right - 1] - total[self.left]
        return between

    def _neighbours(self, column: Hashes) -> tuple[Ints, Ints]:
        """For each unit, the next and the previous unit of its sentence with the same value, or -1."""
        order = np.lexsort((column, self.passage))
        earlier, later = order[:-1], order[1:]
        same = (column[earlier] == column[later]) & (self.passage[earlier] == self.passage[later])
        following, preceding = np.full(len(column), -1), np.full(len(column), -1)
        following[earlier[same]], preceding[later[same]] = later[same], earlier[same]
        return following, preceding

    def _path(self, column: Hashes, longest: int) -> Hashes:
        """The values between the two units, or 0 where there are more than `longest`."""
        steps = (
            column[np.minimum(self.left + n, self.right)] * (self.left + n < self.right) for n in range(1, longest + 1)
        )
        path: Hashes = mixed(1, steps) * (self.right - self.left <= longest + 1)
        return path


def _capped(counts: NDArray[Any], most: int) -> Hashes:
    capped: Hashes = np.minimum(counts, most).astype(np.uint64)
    return capped


def _units(passage: Passage) -> list[tuple[int, int, int, int]]:
    """First word, word after the last, place among the mentions (or -1), and label."""
    depth = [0] * (len(passage.words) + 1)
    units = []
    for place, mention in enumerate(passage.mentions):
        units.append((mention.first, mention.after, place, hashed(mention.label)))
        depth[mention.first] += 1
        depth[mention.after] -= 1
    units += [(word, word + 1, -1, 0) for word, covered in enumerate(accumulate(depth[:-1])) if not covered]
    return sorted(units)
