"""A rule: a small tree of words or phrases, with constraints on its nodes and links (thesis 4.3.4)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

Unit = Literal["words", "phrases"]
# An arc is a dependency in either direction. Two phrases are near when they share a sentence, within reach.
Link = Literal["arc", "near"]

MAX_NODES = 12


class Constraint(NamedTuple):
    """A fact about a node, or about its link to its parent, that must or must not hold."""

    node: int
    fact: str  # `kind` or `kind=value`; facts.py lists the kinds
    required: bool = True

    @property
    def kind(self) -> str:
        return self.fact.partition("=")[0]

    @property
    def value(self) -> str:
        return self.fact.partition("=")[2]


@dataclass(frozen=True, slots=True)
class Node:
    role: str = ""  # empty for a node that only connects others
    parent: int = -1
    link: Link = "arc"
    # A phrase must have one of these labels, if any are named. Words give the first to the phrase that they form.
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Rule:
    """The nodes are in depth-first order, so the first is the root and a parent comes before its children."""

    type: str
    unit: Unit
    nodes: tuple[Node, ...]
    constraints: frozenset[Constraint] = frozenset()

    @property
    def roles(self) -> dict[str, list[int]]:
        """The nodes that fill each role, with the roles in alphabetical order."""
        names = sorted({node.role for node in self.nodes if node.role})
        return {name: [number for number, node in enumerate(self.nodes) if node.role == name] for name in names}

    @property
    def role_labels(self) -> dict[str, str]:
        return {node.role: node.labels[0] for node in self.nodes if node.role and node.labels}

    def children(self, parent: int) -> list[int]:
        return [number for number, node in enumerate(self.nodes) if node.parent == parent]

    def constraints_on(self, node: int) -> list[Constraint]:
        """Required facts first."""
        return sorted((c for c in self.constraints if c.node == node), key=lambda c: (not c.required, c.fact))

    def constrained(self, constraints: Iterable[Constraint]) -> "Rule":
        return Rule(self.type, self.unit, self.nodes, frozenset(constraints))

    def most_general(self) -> "Rule":
        return self.constrained(())

    def toggled(self, constraint: Constraint) -> "Rule":
        opposite = constraint._replace(required=not constraint.required)
        return self.constrained((self.constraints ^ {constraint}) - {opposite})

    def labelled(self, node: int, labels: Iterable[str]) -> "Rule":
        nodes = list(self.nodes)
        nodes[node] = replace(nodes[node], labels=tuple(sorted(labels)))
        return replace(self, nodes=tuple(nodes))

    def tidied(self) -> "Rule":
        """The same rule, with `label=` constraints folded into the labels of their nodes."""
        rule = self
        for constraint in self.constraints:
            labels = rule.nodes[constraint.node].labels
            if constraint.kind == "label" and self.unit == "phrases":
                kept = [label for label in labels if (label == constraint.value) == constraint.required]
                if kept:
                    rule = rule.labelled(constraint.node, kept).toggled(constraint)
        return rule
