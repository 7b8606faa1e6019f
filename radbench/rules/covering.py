"""The `rules` method: the covering learner of thesis 4.3.4, and the rules that it has learned."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from typing import Any, Self

from radbench.document import Report
from radbench.progress import Progress, silent
from radbench.rules.facts import FROM_PARSE
from radbench.rules.index import Index
from radbench.rules.learned import LearnedRule, sentence_mark
from radbench.rules.matching import Match, matches
from radbench.rules.notation import chosen_rules
from radbench.rules.settings import RuleSettings
from radbench.rules.suggestions import Proposal, batches, suggested_in
from radbench.rules.training import Training


class CoveringLearner:
    def __init__(self, settings: RuleSettings | None = None, seed: int = 0) -> None:
        self.settings, self.seed = settings or RuleSettings(), seed
        self.rules: list[LearnedRule] = []
        self.examples = 0
        self.curve: list[tuple[int, int]] = []  # examples covered and errors made, after each rule
        self.trained_on: frozenset[int] = frozenset()  # the marks of the training sentences

    def fit(self, reports: Iterable[Report], progress: Progress = silent) -> Self:
        index = Index(reports)
        training = Training(index, self.settings, self.seed)
        self.rules = training.run(progress)
        self.examples, self.curve = len(training.numbers), training.curve(self.rules)
        self.trained_on = frozenset(sentence_mark(index, number) for number in range(len(index.entries)))
        return self

    def extend(self, other: Self) -> None:
        """Add the rules that were learned apart for other relation types."""
        covered, errors = self.curve[-1] if self.curve else (0, 0)
        self.rules = sorted(self.rules + [rule for rule in other.rules if rule.history], key=lambda rule: rule.disabled)
        self.curve += [(covered + more, errors + wrong) for more, wrong in other.curve]
        self.examples += other.examples

    @property
    def needs_parse(self) -> bool:
        return any(
            any(node.link == "arc" for node in learned.rule.nodes[1:])
            or any(constraint.kind in FROM_PARSE for constraint in learned.rule.constraints)
            for learned in self.rules
        )

    def proposals(self, index: Index) -> dict[Match, Proposal]:
        """What the rules find, each relation with its rules, the most reliable first."""
        found: dict[Match, Proposal] = {}
        for learned in sorted(self.rules, key=lambda learned: -learned.score):
            for match in () if learned.disabled else matches(learned.rule, index):
                if match not in found:
                    found[match] = Proposal(learned.score, learned.rule.role_labels)
                found[match].evidence.append(learned.text)
        return found

    def predict(self, report: Report) -> Report:
        return next(self.predict_many([report]))

    def predict_many(self, reports: Iterable[Report]) -> Iterator[Report]:
        """Many times faster than one report at a time."""
        for index in batches(reports):
            yield from suggested_in(index, self.proposals(index))

    def with_choices(self, settings: RuleSettings, lang: str) -> Self:
        """This model with the rules that other settings pin and disable, without learning again."""
        changed = copy(self)
        changed.settings = replace(self.settings, pinned=settings.pinned, disabled=settings.disabled)
        kept, barred = chosen_rules(settings.pinned, lang), chosen_rules(settings.disabled, lang)
        rules = {learned.rule: learned for learned in self.rules if learned.history or learned.rule in kept + barred}
        rules |= {rule: LearnedRule(rule) for rule in kept + barred if rule not in rules}
        changed.rules = [
            replace(learned, pinned=rule in kept and rule not in barred, disabled=rule in barred)
            for rule, learned in rules.items()
        ]
        return changed

    def to_json(self) -> dict[str, Any]:
        return {
            "settings": self.settings.to_json(),
            "seed": self.seed,
            "rules": [rule.to_json() for rule in self.rules],
            "examples": self.examples,
            "curve": self.curve,
            "trained_on": sorted(self.trained_on),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        learner = cls(RuleSettings.from_json(data["settings"]), data["seed"])
        learner.rules = [LearnedRule.from_json(rule) for rule in data["rules"]]
        learner.examples, learner.curve = data["examples"], list(map(tuple, data["curve"]))
        learner.trained_on = frozenset(data["trained_on"])
        return learner
