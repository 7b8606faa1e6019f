"""The covering loop: pick an example that no rule covers, learn a rule from it, and go on until none is left."""

from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np

from radbench.document import TagKey
from radbench.progress import Progress
from radbench.rules.index import Index
from radbench.rules.learned import History, LearnedRule, sentence_mark
from radbench.rules.matching import Match, matches
from radbench.rules.notation import chosen_rules, rule_text
from radbench.rules.rule import Constraint, Rule
from radbench.rules.search import Search, Step
from radbench.rules.settings import RuleSettings
from radbench.rules.structures import Example, Examples
from radbench.rules.table import Table
from radbench.rules.vocabulary import Vocabulary

# A rule that shares this much of its matches with a disabled one is that rule in other words.
_SAME_RULE = 0.8
_MANY_EXAMPLES = 50


class Training:
    def __init__(self, index: Index, settings: RuleSettings, seed: int) -> None:
        self.index, self.settings, self.random = index, settings, Random(seed)
        self.examples = Examples(index, settings)
        self.vocabulary = Vocabulary(self.examples.nodes, settings)
        self.numbers = {example.match: number for number, example in enumerate(self.examples.all)}
        self.uncovered = np.ones(len(self.numbers), bool)
        self.seeds = np.array([example.structure is not None for example in self.examples.all], bool)
        self.found: dict[Rule, set[Match]] = {}
        self.rules: list[LearnedRule] = []
        self._tables: dict[Rule, Table] = {}

    def run(self, progress: Progress) -> list[LearnedRule]:
        settings = self.settings
        self.examples.warn_of_unusable()
        if settings.min_structure > 1:
            self.seeds &= self.examples.in_common_structures(settings.min_structure)
        lang = next((report.lang for report in self.index.reports if report.lang), "")
        disabled = chosen_rules(settings.disabled, lang)
        self.rules += [LearnedRule(rule, disabled=True) for rule in disabled]
        for rule in chosen_rules(settings.pinned, lang):
            if rule not in disabled:
                self.rules.append(LearnedRule(rule, pinned=True))
                self._cover(rule)
        while len(waiting := np.flatnonzero(self.seeds & self.uncovered)):
            progress(1 - len(waiting) / len(self.seeds), "Learning rules")
            if learned := self._learn_one(waiting.tolist()):
                if any(self._alike(learned.rule, rule) for rule in disabled):
                    self.seeds[self._right(learned.rule)] = False
                    continue
                self._cover(learned.rule)
                self.rules.append(learned)
        self.rules = [rule for rule in self._counted() if rule.history is None or self._passes(rule)]
        if settings.objective == "gain":
            self._drop_redundant()
        progress(1, "Learning rules")
        return sorted(self._counted(), key=lambda rule: rule.disabled)

    def matches(self, rule: Rule) -> set[Match]:
        if rule not in self.found:
            self.found[rule] = set(matches(rule, self.index))
        return self.found[rule]

    def table(self, example: Example) -> Table:
        assert example.structure
        if example.structure not in self._tables:
            self._tables[example.structure] = Table(example.structure, self.examples, self.vocabulary)
        return self._tables[example.structure]

    def _right(self, rule: Rule) -> list[int]:
        return [self.numbers[match] for match in self.matches(rule) if match in self.numbers]

    def _cover(self, rule: Rule) -> None:
        self.uncovered[self._right(rule)] = False

    def _alike(self, one: Rule, other: Rule) -> bool:
        ours, theirs = self.matches(one), self.matches(other)
        return len(ours & theirs) >= _SAME_RULE * len(ours | theirs)

    def _learn_one(self, waiting: list[int]) -> LearnedRule | None:
        settings, examples = self.settings, self.examples.all
        number = waiting[int(self.random.random() * len(waiting))]
        table = self.table(examples[number])
        search, start = Search(table, self.uncovered, settings), None
        if settings.greedy_start:
            rivals = [n for n in waiting if n != number and examples[n].structure == table.structure]
            tried = [number, *self.random.sample(rivals, min(len(rivals), settings.seeds_per_rule - 1))]
            grown = {n: search.grow(examples[n]) for n in tried}
            number = min(grown, key=lambda n: grown[n][0])
            error, start = grown[number]
            if settings.objective == "gain" and error >= self._worth(start):
                self.seeds[tried] = False
                return None
        self.seeds[number] = False
        seed = examples[number]
        specific = table.most_specific(seed)
        constraints, trace = search.learn(specific, start, self.random)
        rule = self._finished(seed, constraints)
        return LearnedRule(rule, history=self._history(seed, specific, constraints, trace))

    def rule_from(self, match: Match) -> Rule | None:
        """The best rule that covers one tagged relation, or None if no rule can express it."""
        seed = self.examples.all[self.numbers[match]] if match in self.numbers else None
        if not seed or not seed.structure:
            return None
        table = self.table(seed)
        search = Search(table, self.uncovered, self.settings)
        start = search.grow(seed)[1] if self.settings.greedy_start else None
        return self._finished(seed, search.learn(table.most_specific(seed), start, self.random)[0])

    def _worth(self, constraints: list[Constraint]) -> float:
        """A rule must do better than this error. With few examples, one example has to be enough."""
        return 0.0 if len(self.numbers) >= _MANY_EXAMPLES else self.settings.constraint_cost * len(constraints)

    def _finished(self, seed: Example, constraints: list[Constraint]) -> Rule:
        assert seed.structure
        return seed.labelled(seed.structure.constrained(constraints)).tidied()

    def _history(
        self, seed: Example, specific: list[Constraint], learned: list[Constraint], trace: list[Step]
    ) -> History:
        # The words around the seed would spell out much of its sentence, and the absent facts run to hundreds.
        shown = [c for c in specific if c.kind == "tag" or (c.required and not c.kind.endswith("_word"))]
        offset = self.index.entries[seed.match.sentence].sentence.start
        parts = tuple((role, start - offset, end - offset) for role, start, end in seed.match.key.parts)
        text = rule_text(self._finished(seed, shown + learned))
        mark = sentence_mark(self.index, seed.match.sentence)
        return History(mark, TagKey(seed.relation.type, parts), text, tuple(trace))

    def _passes(self, rule: LearnedRule) -> bool:
        """The filters of thesis 4.3.6.5."""
        minimum = self.settings.min_cover
        if self.settings.objective == "gain":  # the first example of a type must already give a rule
            minimum = min(minimum, sum(example.relation.type == rule.rule.type for example in self.examples.all))
        return rule.covered >= minimum and rule.errors <= self.settings.max_error * (rule.covered + rule.errors)

    def _finders(self) -> Counter[Match]:
        return Counter(match for rule in self.rules if not rule.disabled for match in self.matches(rule.rule))

    def _counted(self) -> list[LearnedRule]:
        finders, counted = self._finders(), []
        for rule in self.rules:
            found = self.matches(rule.rule)
            right = [match for match in found if match in self.numbers]
            unique = sum(finders[match] == (not rule.disabled) for match in right)
            counted.append(replace(rule, covered=len(right), errors=len(found) - len(right), unique=unique))
        return counted

    def _drop_redundant(self) -> None:
        """Later rules often take over the work of earlier ones, which then add only their errors."""
        finders = self._finders()
        for rule in sorted((rule for rule in self.rules if rule.history), key=lambda rule: rule.covered):
            alone = [match in self.numbers for match in self.matches(rule.rule) if finders[match] == 1]
            if sum(alone) <= len(alone) - sum(alone):
                self.rules.remove(rule)
                finders.subtract(self.matches(rule.rule))

    def curve(self, rules: list[LearnedRule]) -> list[tuple[int, int]]:
        """The tagged relations covered, and the errors made, by the first rule, the first two, and so on."""
        seen: set[Match] = set()
        points, right = [], 0
        for rule in rules:
            if not rule.disabled:
                right += sum(match in self.numbers for match in self.matches(rule.rule) - seen)
                seen |= self.matches(rule.rule)
                points.append((right, len(seen) - right))
        return points
