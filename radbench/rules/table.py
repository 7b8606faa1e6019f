"""All alignments of one rule structure, with each fact as a column of bits over them.

Testing a candidate rule is then an AND of its columns and a count of the bits that are left.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radbench.rules.facts import holds
from radbench.rules.index import Mask
from radbench.rules.matching import alignments, codes_of
from radbench.rules.rule import Constraint, Rule
from radbench.rules.structures import Example, Examples
from radbench.rules.vocabulary import Vocabulary


def packed(mask: Mask) -> NDArray[np.uint64]:
    """The last axis as 64-bit words."""
    data = np.packbits(mask, axis=-1, bitorder="little")
    words = np.zeros((*data.shape[:-1], -(-data.shape[-1] // 8) * 8), np.uint8)
    words[..., : data.shape[-1]] = data
    return words.view(np.uint64)


class Table:
    """Several alignments may stand for one relation, which must count once.

    They lie side by side, followed by a spare bit. Adding ones to the whole run carries into the spare
    bit exactly when any of them is set, so one addition turns alignments into relations.
    """

    def __init__(self, structure: Rule, examples: Examples, vocabulary: Vocabulary) -> None:
        self.structure, self.nodes, self.vocabulary = structure, examples.nodes, vocabulary
        rows = alignments(structure, examples.index)
        codes, numbers = codes_of(structure, rows), examples.numbers(structure, rows)
        order = np.lexsort((codes, numbers < 0))  # tagged relations first
        self.rows, self.example, codes = rows[order], numbers[order], codes[order]
        self.right: Mask = self.example >= 0
        self.relation = np.cumsum(np.concatenate(([False], codes[1:] != codes[:-1])))[: len(rows)]
        self._repeats = len(rows) > 0 and self.relation[-1] + 1 < len(rows)
        self._places = np.arange(len(rows)) + (self.relation if self._repeats else 0)
        self.everything = self.bits(np.ones(len(rows), bool))
        self.tagged = self.relations(self.bits(self.right))
        self.facts = vocabulary.facts(structure, self.rows[self.right])
        self._columns: dict[Constraint, int] = {}
        self._words: dict[Constraint, NDArray[np.uint64]] = {}

    def bits(self, mask: Mask) -> int:
        if self._repeats:
            spread = np.zeros(self._places[-1] + 1, bool)
            spread[self._places] = mask
            mask = spread
        return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")

    def relations(self, bits: int) -> int:
        """One bit for each relation that has any of these alignments."""
        return (bits + self.everything) & ~self.everything if self._repeats else bits

    def truth(self, node: int, fact: str, rows: Any = slice(None)) -> Mask:
        return holds(self.nodes, fact, self.rows[rows, node], self.rows[rows, self.structure.nodes[node].parent])

    def column(self, constraint: Constraint) -> int:
        if (bits := self._columns.get(constraint)) is None:
            bits = self.bits(self.truth(constraint.node, constraint.fact) == constraint.required)
            self._columns[constraint] = bits
        return bits

    def words(self, constraint: Constraint) -> NDArray[np.uint64]:
        """A constraint's column in the form of `matrix`."""
        if constraint not in self._words:
            self._words[constraint] = packed(self.truth(constraint.node, constraint.fact) == constraint.required)
        return self._words[constraint]

    def among(self, examples: Mask) -> Mask:
        """The alignments that stand for one of these examples."""
        return self.right & examples[self.example]

    @cached_property
    def _right_truths(self) -> Mask:
        """For each fact, its truth on each alignment of a tagged relation."""
        tagged = slice(int(self.right.sum()))
        truths = [self.truth(node, fact, tagged) for node, fact in self.facts]
        return np.array(truths, bool).reshape(len(self.facts), tagged.stop)

    @cached_property
    def may_forbid(self) -> Mask:
        return np.array([self.vocabulary.may_forbid(fact) for _, fact in self.facts], bool)

    def truths_of(self, seed: Example) -> Mask:
        row = (self.rows[: self._right_truths.shape[1]] == seed.row).all(axis=1).argmax()
        return self._right_truths[:, row]

    def most_specific(self, seed: Example) -> list[Constraint]:
        truths = self.truths_of(seed)
        return [Constraint(*self.facts[n], bool(truths[n])) for n in np.flatnonzero(truths | self.may_forbid).tolist()]

    @cached_property
    def matrix(self) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
        """The facts that tell any two alignments apart, and their columns, for trying them all at once."""
        columns, everything = {}, packed(np.ones(len(self.rows), bool))
        constant = {everything.tobytes(), np.zeros_like(everything).tobytes()}
        for number, (node, fact) in enumerate(self.facts):
            column = packed(self.truth(node, fact))
            if column.tobytes() not in constant:
                columns[number] = column
        matrix = np.array(list(columns.values()), np.uint64).reshape(len(columns), len(everything))
        return np.array(list(columns), np.intp), np.ascontiguousarray(matrix.T)
