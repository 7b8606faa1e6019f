"""Train, dev and test parts that keep a patient's reports, and reports with the same text, on one side."""

import random
from collections.abc import Sequence
from hashlib import blake2b

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.text.folding import folded_words

PARTS = ("train", "dev", "test")


def parse_shares(written: str) -> tuple[float, ...]:
    """`80/10/10`, or `0.8,0.1,0.1`."""
    try:
        return checked_shares([float(share) for share in written.replace(",", "/").replace(":", "/").split("/")])
    except ValueError:
        return checked_shares(())


def checked_shares(shares: Sequence[float]) -> tuple[float, ...]:
    if len(shares) != len(PARTS) or not all(0 <= share < 1e9 for share in shares) or not sum(shares):
        raise RadbenchError("--split: give the shares of train, dev and test, such as 80/10/10")
    return tuple(share / sum(shares) for share in shares)


class Splitter:
    """Hears of each report in turn, and holds only a key for each text and patient."""

    def __init__(self) -> None:
        self._first_with: dict[object, int] = {}
        self._parent: list[int] = []

    def add(self, report: Report) -> None:
        number = len(self._parent)
        self._parent.append(number)
        keys: list[object] = [blake2b(" ".join(folded_words(report.text)).encode(), digest_size=12).digest()]
        keys += [str(patient)] if (patient := report.meta.get("patient")) else []
        for key in keys:
            self._parent[self._root(number)] = self._root(self._first_with.setdefault(key, number))

    def _root(self, number: int) -> int:
        while self._parent[number] != number:
            self._parent[number] = self._parent[self._parent[number]]
            number = self._parent[number]
        return number

    def parts(self, shares: Sequence[float], seed: int) -> list[str]:
        """The part of each report. The largest groups go first, each to the part that is furthest below its share."""
        groups: dict[int, list[int]] = {}
        for number in range(len(self._parent)):
            groups.setdefault(self._root(number), []).append(number)
        ordered = list(groups.values())
        random.Random(seed).shuffle(ordered)
        sizes = {part: 0 for part, share in zip(PARTS, shares, strict=True) if share}
        share_of, chosen = dict(zip(PARTS, shares, strict=True)), [""] * len(self._parent)
        for group in sorted(ordered, key=len, reverse=True):
            part = min(sizes, key=lambda part: (sizes[part] + len(group) / 2) / share_of[part])
            sizes[part] += len(group)
            for number in group:
                chosen[number] = part
        return chosen
