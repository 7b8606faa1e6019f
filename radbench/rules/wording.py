"""A rule in plain words. The wording of each interface language is a file in resources/rules."""

import json
from collections.abc import Callable

from radbench.language.analysis import glosses
from radbench.paths import RESOURCES
from radbench.rules.facts import LINK_FACTS, LISTED
from radbench.rules.rule import Constraint, Rule


class Wording:
    """`name` puts the scheme's labels, types and roles in words."""

    def __init__(self, lang: str = "en", name: Callable[[str], str] = str) -> None:
        self.name, self._glosses = name, glosses(lang)
        self._words: dict[str, str] = json.loads((RESOURCES / "rules" / f"{lang}.json").read_text(encoding="utf-8"))

    def node(self, rule: Rule, number: int) -> str:
        role = rule.nodes[number].role
        if not role:
            return self._words["connector"].format(number=number + 1)
        fellows = rule.roles[role]
        if len(fellows) == 1:
            return self.name(role)
        return self._words["word of"].format(role=self.name(role), number=fellows.index(number) + 1)

    def labels(self, labels: tuple[str, ...]) -> str:
        return self._words["or"].join(map(self.name, labels))

    def _tag(self, tag: str) -> str:
        if tag == LISTED:
            return self._words[LISTED]
        gloss = self._glosses.get(tag) or self._glosses.get(tag.upper())
        return f"{tag} ({gloss})" if gloss and gloss.lower() != tag.lower() else tag

    def predicate(self, rule: Rule, constraint: Constraint) -> str:
        """What a constraint says of its node, such as `has Loc (in)`."""
        kind, value, second = constraint.kind, constraint.value, ""
        if kind == "over_both":
            value, second = map(self.name, value.partition("/")[::2])
        elif kind in ("over_with", "over_without"):
            label, _, tag = value.rpartition("/")
            value, second = self.name(label), self._tag(tag)
        elif kind.endswith("label"):
            value = self.labels(tuple(value.split("|")))
        elif kind.endswith("tag"):
            value = self._tag(value)
        sign = "+" if constraint.required else "-"
        wording = self._words.get(sign + constraint.fact) or self._words[sign + kind]
        return wording.format(value=value, second=second, parent=self._parent(rule, constraint.node))

    def _parent(self, rule: Rule, number: int) -> str:
        return f"“{self.node(rule, max(rule.nodes[number].parent, 0))}”"

    def link(self, rule: Rule, number: int) -> str:
        return self._words[rule.nodes[number].link].format(parent=self._parent(rule, number))

    def condition(self, rule: Rule, number: int, predicates: list[str]) -> str:
        joined = self._words["and"].join(filter(None, (", ".join(predicates[:-1]), predicates[-1])))
        return self._words["condition"].format(subject=f"“{self.node(rule, number)}”", predicates=joined)

    def constraint(self, rule: Rule, constraint: Constraint) -> str:
        return self.condition(rule, constraint.node, [self.predicate(rule, constraint)])

    def sentence(self, rule: Rule) -> str:
        conditions = []
        for number, node in enumerate(rule.nodes):
            constraints = rule.constraints_on(number)
            predicates = [self.predicate(rule, c) for c in constraints if c.kind not in LINK_FACTS]
            if node.labels and rule.unit == "phrases":
                predicates.insert(0, self._words["+label"].format(value=self.labels(node.labels)))
            on_link = [c for c in constraints if c.kind in LINK_FACTS]
            if number and not any(c.fact in ("before", "dependent", "governor") for c in on_link):
                predicates.append(self.link(rule, number))
            predicates += [self.predicate(rule, c) for c in sorted(on_link, key=lambda c: c.fact != "before")]
            anything = self._words["any word" if rule.unit == "words" or not node.role else "any phrase"]
            conditions.append(self.condition(rule, number, predicates or [anything]))
        return self._words["sentence"].format(type=self.name(rule.type), conditions="; ".join(conditions))
