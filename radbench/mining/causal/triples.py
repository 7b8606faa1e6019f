"""The triples of a corpus: which nouns fill the two slots of each path, and which paths are therefore alike."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Triple = tuple[str, str, str]  # a path, the noun in its slot X, and the noun in its slot Y
Floats = NDArray[np.float64]


class Triples:
    def __init__(self, counts: Counter[Triple], least_information: float = 0.0) -> None:
        """A filler counts for a slot only if its mutual information with the path exceeds `least_information`."""
        self.counts = counts
        self.paths = list(dict.fromkeys(path for path, _, _ in self.counts))
        self.rows = {path: row for row, path in enumerate(self.paths)}
        # One numbering for both slots, so that slot X of one path can be compared with slot Y of another.
        self._nouns = {noun: n for n, noun in enumerate(dict.fromkeys(w for triple in self.counts for w in triple[1:]))}
        rows, shape = [self.rows[path] for path, _, _ in self.counts], (len(self.paths), len(self._nouns))
        times = np.array(list(self.counts.values()), dtype=np.float64)
        self.frequencies = np.bincount(np.array(rows, dtype=np.int64), times, len(self.paths))
        self._slots = []
        for slot in (1, 2):
            fillers = sparse.coo_array((times, (rows, [self._nouns[t[slot]] for t in self.counts])), shape=shape)
            fillers.sum_duplicates()
            # Equation 1: log P(p, Slot, w) / (P(Slot) P(p | Slot) P(w | Slot)).
            chance = self.frequencies[fillers.row] * fillers.sum(axis=0)[fillers.col] / max(times.sum(), 1)
            fillers.data = np.log(fillers.data / chance)
            fillers.data[fillers.data <= least_information] = 0
            fillers.eliminate_zeros()
            self._slots.append(fillers.tocsr())

    def frequency(self, path: str) -> int:
        return int(self.frequencies[self.rows[path]]) if path in self.rows else 0

    def information(self, path: str, slot: str, noun: str) -> float:
        """The mutual information of a path and a noun in its slot `X` or `Y`."""
        if path not in self.rows or noun not in self._nouns:
            return 0.0
        return float(self._slots["XY".index(slot)][self.rows[path], self._nouns[noun]])

    def similarities(self, paths: Sequence[str], others: Sequence[str]) -> Floats:
        """Equation 3 for each of `paths` with each of `others`: the slots are paired straight or crosswise."""
        (x, y), (other_x, other_y) = (
            [slot[[self.rows[path] for path in chosen]] for slot in self._slots] for chosen in (paths, others)
        )
        straight = _slot_similarity(x, other_x) + _slot_similarity(y, other_y)
        crossed = _slot_similarity(x, other_y) + _slot_similarity(y, other_x)
        return np.maximum(straight, crossed) / 2

    def between(self, one: str, other: str) -> list[str]:
        """The paths that join these two nouns."""
        return list(dict.fromkeys(path for path, *nouns in self.counts if nouns in ([one, other], [other, one])))


def _slot_similarity(ones: sparse.csr_array, others: sparse.csr_array) -> Floats:
    """Equation 2: the share of the two slots' information that lies in the fillers that both have."""
    shared = (ones @ others.sign().T + ones.sign() @ others.T).toarray()
    whole = ones.sum(axis=1)[:, None] + others.sum(axis=1)[None, :]
    return np.asarray(shared / np.maximum(whole, 1e-9))
