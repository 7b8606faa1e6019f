"""Choosing one rule's constraints: the thesis's two-level annealing (Figure 4.12), and a greedy start for it."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from random import Random
from typing import Any, NamedTuple

import numpy as np

from radbench.rules.facts import LINK_FACTS
from radbench.rules.index import Mask
from radbench.rules.rule import Constraint
from radbench.rules.settings import RuleSettings
from radbench.rules.structures import Example
from radbench.rules.table import Table, packed

_MAX_GROWN = 10
_DISALLOWED = float("inf")


class Step(NamedTuple):
    """The state of the search after an iteration that changed it."""

    iteration: int
    level: int  # 0 while growing, 1 for the links, 2 for the nodes
    right: int
    wrong: int
    constraints: int
    error: float
    best_error: float


class Search:
    """The search in one table, given the examples that no rule covers yet."""

    def __init__(self, table: Table, uncovered: Mask, settings: RuleSettings) -> None:
        self.table, self.settings = table, settings
        wanted = table.among(uncovered)
        self._wanted = table.relations(table.bits(wanted))
        self._wanted_words, self._wrong_words = packed(wanted), packed(~table.right)

    def matching(self, constraints: Iterable[Constraint]) -> int:
        bits = self.table.everything
        for constraint in constraints:
            bits &= self.table.column(constraint)
        return bits

    def counts(self, bits: int) -> tuple[int, int]:
        found = self.table.relations(bits)
        right = (found & self.table.tagged).bit_count()
        return right, found.bit_count() - right

    def error(self, bits: int, size: int) -> float:
        settings, found = self.settings, self.table.relations(bits)
        total = found.bit_count()
        wrong = total - (found & self.table.tagged).bit_count()
        if settings.disallow_zero_errors and not wrong:
            return _DISALLOWED
        if settings.objective == "error_rate":
            return wrong / total
        return settings.error_cost * wrong + settings.constraint_cost * size - (found & self._wanted).bit_count()

    def grow(self, seed: Example) -> tuple[float, list[Constraint]]:
        """Add the seed's most informative constraint until nothing wrong is left, then drop those that do not pay."""
        table = self.table
        numbers, matrix = table.matrix
        truths = table.truths_of(seed)[numbers]
        barred = ~(truths | table.may_forbid[numbers])
        # A rule always keeps its seed's word order: one that does not is hard to read, and right only by luck.
        near = [(n, node.parent) for n, node in enumerate(table.structure.nodes) if node.link == "near"]
        chosen = [Constraint(n, "before", seed.row[n] < seed.row[parent]) for n, parent in near]
        fixed, ordered = len(chosen), ~np.zeros_like(self._wrong_words)
        for constraint in chosen:
            ordered &= table.words(constraint)
        wanted, wrong = self._wanted_words & ordered, self._wrong_words & ordered

        def left(words: Any) -> tuple[Any, int]:
            live = np.flatnonzero(words)
            total = int(np.bitwise_count(words).sum())
            having = np.bitwise_count(matrix[live] & words[live, None]).sum(axis=0, dtype=np.int32)
            return np.where(truths, having, total - having), total

        while len(numbers) and len(chosen) < _MAX_GROWN and wrong.any():
            (rights, right), (wrongs, errors) = left(wanted), left(wrong)
            gains = rights * (np.log((rights + 1e-9) / (rights + wrongs + 1)) - np.log(right / (right + errors + 1)))
            gains[barred] = 0
            if gains[best := int(gains.argmax())] <= 1e-6:
                break
            column = matrix[:, best] if truths[best] else ~matrix[:, best]
            wanted, wrong = wanted & column, wrong & column
            chosen.append(Constraint(*table.facts[int(numbers[best])], bool(truths[best])))
        return self._pruned(chosen, fixed)

    def _pruned(self, chosen: list[Constraint], fixed: int) -> tuple[float, list[Constraint]]:
        def scored(constraints: list[Constraint]) -> tuple[float, list[Constraint]]:
            return self.error(self.matching(constraints), len(constraints)), constraints

        best = min((scored(chosen[:size]) for size in range(fixed, len(chosen) + 1)), key=lambda pair: pair[0])
        while len(kept := best[1]) > fixed:
            options = (scored(kept[:n] + kept[n + 1 :]) for n in range(fixed, len(kept)))
            shorter = min(options, key=lambda pair: pair[0])
            if shorter[0] > best[0]:
                break
            best = shorter
        return best

    def learn(
        self, specific: list[Constraint], start: list[Constraint] | None, random: Random
    ) -> tuple[list[Constraint], list[Step]]:
        """Anneal the constraints on links, then those on nodes. Without a start, begin as the thesis does."""
        on_links = [c for c in specific if c.kind in LINK_FACTS and (start is None or c.fact != "before")]
        on_nodes = [c for c in specific if c.kind not in LINK_FACTS]
        size, trace = len(self.table.structure.nodes), list[Step]()
        for count in range(len(start or ())):
            bits = self.matching((start or [])[:count])
            error = self.error(bits, count)
            trace.append(Step(count, 0, *self.counts(bits), count, error, error))
        rule = self._anneal(on_links if start is None else start, on_links, 1, 10 * size, 10, 2, random, trace)
        return self._anneal(rule, on_nodes, 2, 50 * size, 100, self.settings.branching, random, trace), trace

    def _anneal(
        self,
        rule: list[Constraint],
        pool: list[Constraint],
        level: int,
        iterations: int,
        patience: int,
        branching: int,
        random: Random,
        trace: list[Step],
    ) -> list[Constraint]:
        """Only the constraints of the pool change. `active` holds their positions in it, in order."""
        places = {constraint: place for place, constraint in enumerate(pool)}
        fixed = [constraint for constraint in rule if constraint not in places]
        active = sorted(places[constraint] for constraint in rule if constraint in places)
        base, column = self.matching(fixed), self.table.column

        def matching(chosen: list[int], without: int = -1) -> int:
            bits = base
            for place in chosen:
                if place != without:
                    bits &= column(pool[place])
            return bits

        bits = matching(active)
        cost = best_cost = self.error(bits, len(fixed) + len(active)), len(fixed) + len(active)
        best, waited, first = list(active), 0, trace[-1].iteration + 1 if trace else 0
        trace.append(Step(first, level, *self.counts(bits), cost[1], cost[0], cost[0]))
        for iteration in range(first + 1, first + iterations + 1):
            before, generalise = cost, random.random() >= 0.5
            choices = len(active) if generalise else len(pool) - len(active)
            if choices:
                size, tried = cost[1] + (-1 if generalise else 1), []
                for _ in range(branching):
                    pick = int(random.random() * choices)
                    place = active[pick] if generalise else _nth_absent(pick, active)
                    candidate = matching(active, place) if generalise else bits & column(pool[place])
                    tried.append((self.error(candidate, size), place, candidate))
                lowest = min(tried)[0]
                tied = [option for option in tried if option[0] == lowest]
                _, place, candidate = tied[int(random.random() * len(tied))]
                chance = self.settings.acceptance if (lowest, size) < cost else 1 - self.settings.acceptance
                # A disallowed rule is never entered, though the search may have to find its way out of one.
                if random.random() < chance and (lowest != _DISALLOWED or cost[0] == _DISALLOWED):
                    bits, cost = candidate, (lowest, size)
                    if generalise:
                        del active[bisect_left(active, place)]
                    else:
                        insort(active, place)
            waited += 1
            if cost < best_cost:
                best, best_cost, waited = list(active), cost, 0
            elif waited > patience:
                active, cost, waited, bits = list(best), best_cost, 0, matching(best)
            if cost[0] != before[0] or iteration == first + iterations:
                trace.append(Step(iteration, level, *self.counts(bits), cost[1], cost[0], best_cost[0]))
        return fixed + [pool[place] for place in best]


def _nth_absent(number: int, present: list[int]) -> int:
    for place in present:
        if place > number:
            break
        number += 1
    return number
