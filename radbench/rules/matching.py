"""Laying a rule over every sentence of an index."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from radbench.document import TagKey
from radbench.rules.facts import LINK_FACTS, holds, label_mask, node_mask
from radbench.rules.index import Index, Ints, Mask, Nodes
from radbench.rules.rule import Constraint, Rule


class Match(NamedTuple):
    """A relation in one sentence of an index."""

    sentence: int
    key: TagKey


def alignments(rule: Rule, index: Index, sentences: Mask | None = None) -> Ints:
    """One row for each way in which the rule fits, holding the node under each of the rule's nodes."""
    nodes = index.nodes(rule.unit)
    roots = _allowed(rule, 0, nodes)
    rows = np.flatnonzero(roots if sentences is None else roots & sentences[nodes.sentence])[:, None]
    for number, node in enumerate(rule.nodes[1:], 1):
        if not len(rows):
            return np.empty((0, len(rule.nodes)), np.intp)
        origins, found = nodes.linked(rows[:, node.parent], node.link)
        fits = _allowed(rule, number, nodes)[found]
        rows, found = rows[origins[fits]], found[fits]
        fits = (rows != found[:, None]).all(axis=1)
        if rule.unit == "words" and node.role:
            # The words of one role form a phrase, so they stand side by side.
            fellows = rule.roles[node.role]
            for earlier in fellows[: fellows.index(number)]:
                fits &= np.abs(rows[:, earlier] - found) < len(fellows)
        for constraint in rule.constraints:
            if constraint.node == number and constraint.kind in LINK_FACTS:
                fits &= holds(nodes, constraint.fact, found, rows[:, node.parent]) == constraint.required
        rows = np.concatenate((rows[fits], found[fits, None]), axis=1)
    return rows


def _allowed(rule: Rule, number: int, nodes: Nodes) -> Mask:
    node = rule.nodes[number]
    is_phrase = rule.unit == "phrases" and (node.role or node.labels)
    mask = label_mask(nodes, node.labels) if is_phrase else np.ones(len(nodes), bool)
    for constraint in rule.constraints:
        if constraint.node == number and constraint.kind not in LINK_FACTS:
            mask = mask & (node_mask(nodes, constraint.fact) == constraint.required)
    return mask


def satisfied(rule: Rule, constraint: Constraint, index: Index, rows: Ints) -> Mask:
    """Which of some alignments of the rule's structure meet one constraint."""
    own, parents = rows[:, constraint.node], rows[:, rule.nodes[constraint.node].parent]
    return np.equal(holds(index.nodes(rule.unit), constraint.fact, own, parents), constraint.required)


def role_spans(rule: Rule, index: Index, rows: Ints) -> dict[str, tuple[Ints, Ints]]:
    """Where each role starts and ends in each alignment."""
    spans = index.nodes(rule.unit).spans
    return {
        role: (spans[rows[:, slots].min(axis=1), 0], spans[rows[:, slots].max(axis=1), 1])
        for role, slots in rule.roles.items()
    }


def relations_of(rule: Rule, index: Index, rows: Ints) -> list[Match]:
    """The relation that each alignment stands for."""
    if not len(rows):
        return []
    nodes = index.nodes(rule.unit)
    parts = []
    for role, (starts, ends) in role_spans(rule, index, rows).items():
        parts.append([(role, start, end) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])
    keys = (TagKey(rule.type, spans) for spans in zip(*parts, strict=True))
    return list(map(Match, nodes.sentence[rows[:, 0]].tolist(), keys))


def matches(rule: Rule, index: Index) -> list[Match]:
    """Each relation that the rule finds, once."""
    return list(dict.fromkeys(relations_of(rule, index, alignments(rule, index))))


def relation_codes(fillers: Iterable[Ints]) -> Ints:
    """One number for each relation, from the first node of each of its roles, to compare many at once."""
    codes: Ints | int = 0
    for nodes in fillers:
        codes = codes * 0x2545F4914F6CDD1D + nodes
    return np.asarray(codes, np.intp)


def codes_of(rule: Rule, rows: Ints) -> Ints:
    return relation_codes(rows[:, slots].min(axis=1) for slots in rule.roles.values())
