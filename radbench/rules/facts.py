"""The facts that a constraint can ask about, each worked out for many nodes or links at once.

A phrase has the root and the morphemes of its last word, which carries the suffixes of the whole.
"""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from radbench.rules.index import Ints, Mask, Nodes

# A tag that no analyser gives: a comma or a conjunction follows.
LISTED = "Listed"
_CACHED_ARRAYS = 512


def _cached(nodes: Nodes, key: Hashable, compute: Callable[[], Any]) -> Any:
    if (found := nodes.cache.get(key)) is None:
        if len(nodes.cache) >= _CACHED_ARRAYS:
            nodes.cache.clear()
        found = nodes.cache[key] = compute()
    return found


def _tagged(nodes: Nodes, tag: str) -> Mask:
    """For each token."""
    index = nodes.index
    if tag == LISTED:
        joins = index.root.equal(",") | index.root.equal("/") | _tagged(nodes, "Cconj")
        return _token_at(nodes, joins, np.arange(len(joins)), 1)
    mask: Mask = _cached(nodes, ("token", tag), lambda: index.tags.where(lambda tags: tag in tags))
    return mask


def _token_at(nodes: Nodes, mask: Mask, tokens: Ints, step: int) -> Mask:
    sentence = nodes.index.sentence
    beside = np.clip(tokens + step, 0, len(sentence) - 1)
    result: Mask = mask[beside] & (sentence[beside] == sentence[tokens]) & (beside != tokens)
    return result


def _phrase_at(nodes: Nodes, label: str, ranks: Ints) -> Mask:
    if not len(nodes.phrases):
        return np.zeros(len(nodes), bool)
    beside = nodes.phrases[np.clip(ranks, 0, len(nodes.phrases) - 1)]
    exists = (ranks >= 0) & (ranks < len(nodes.phrases)) & (nodes.sentence[beside] == nodes.sentence)
    result: Mask = exists & nodes.label.equal(label)[beside]
    return result


NODE_FACTS: dict[str, Callable[[Nodes, str], Mask]] = {
    "label": lambda n, value: n.label.equal(value),
    "tag": lambda n, value: _tagged(n, value)[n.last],
    "root": lambda n, value: n.index.root.equal(value)[n.last],
    "suffix": lambda n, value: n.index.root.where(lambda root: root.endswith(value))[n.last],
    "function": lambda n, value: n.index.deprel.equal(value)[n.top],
    "previous_word": lambda n, value: _token_at(n, n.index.root.equal(value), n.first, -1),
    "next_word": lambda n, value: _token_at(n, n.index.root.equal(value), n.last, 1),
    "previous_tag": lambda n, value: _token_at(n, _tagged(n, value), n.first, -1),
    "next_tag": lambda n, value: _token_at(n, _tagged(n, value), n.last, 1),
    "previous_label": lambda n, value: _phrase_at(n, value, n.rank - 1),
    "next_label": lambda n, value: _phrase_at(n, value, n.rank + n.is_phrase),
}


def node_mask(nodes: Nodes, fact: str) -> Mask:
    kind, _, value = fact.partition("=")
    mask: Mask = _cached(nodes, fact, lambda: NODE_FACTS[kind](nodes, value))
    return mask


def label_mask(nodes: Nodes, labels: tuple[str, ...]) -> Mask:
    """The phrases that have one of the labels; all phrases if none is named."""
    mask: Mask = _cached(nodes, ("labels", labels), lambda: nodes.label.where(labels.__contains__))
    return mask if labels else nodes.is_phrase


def _phrases_like(nodes: Nodes, value: str, has_tag: bool) -> Mask:
    label, _, tag = value.rpartition("/")
    result: Mask = nodes.label.equal(label) & (node_mask(nodes, f"tag={tag}") == has_tag)
    return result


# Facts of the form "something lies between the two": which nodes count as that something.
_BETWEEN: dict[str, Callable[[Nodes, str], Mask]] = {
    "over_label": lambda n, value: n.label.equal(value),
    "over_word": lambda n, value: node_mask(n, f"root={value}") & ~n.is_phrase,
    "over_tag": lambda n, value: node_mask(n, f"tag={value}") & ~n.is_phrase,
    "over_clause": lambda n, _: n.index.is_predicate[n.last],
    "over_with": lambda n, value: _phrases_like(n, value, True),
    "over_without": lambda n, value: _phrases_like(n, value, False),
}


def _next_of(nodes: Nodes, kind: str, value: str) -> Ints:
    """For each node, the next one of this sort. One place more stands for "none"."""

    def compute() -> Any:
        places = np.where(_BETWEEN[kind](nodes, value), np.arange(len(nodes)), len(nodes))
        later = np.concatenate((places[1:], [len(nodes)] * 2))
        return np.minimum.accumulate(later[::-1])[::-1].astype(np.int32)

    following: Ints = _cached(nodes, (kind, value), compute)
    return following


def _over(kind: str) -> Callable[[Nodes, str, Ints, Ints], Any]:
    return lambda nodes, value, a, b: _next_of(nodes, kind, value)[np.minimum(a, b)] < np.maximum(a, b)


def _over_both(nodes: Nodes, value: str, a: Ints, b: Ints) -> Any:
    earlier, _, later = value.partition("/")
    first = _next_of(nodes, "over_label", earlier)[np.minimum(a, b)]
    return _next_of(nodes, "over_label", later)[first] < np.maximum(a, b)


def _first_conjunct(nodes: Nodes) -> Ints:
    def compute() -> Any:
        first = np.where(node_mask(nodes, "function=conj") & (nodes.head >= 0), nodes.head, np.arange(len(nodes)))
        return first[first[first[first]]]  # some parsers chain the conjuncts

    conjunct: Ints = _cached(nodes, "conjunct", compute)
    return conjunct


def _attached(nodes: Nodes, _: str, a: Ints, b: Ints) -> Any:
    first = _first_conjunct(nodes)
    head = nodes.head[first[a]]
    return (head >= 0) & (first[head] == first[b])


def _below(nodes: Nodes, _: str, a: Ints, b: Ints) -> Any:
    found, above = np.zeros(len(a), bool), a
    for _level in range(4):
        above = np.where(above >= 0, nodes.head[above], -1)
        found |= above == b
    return found


def _dep(nodes: Nodes, value: str, a: Ints, b: Ints) -> Any:
    named = node_mask(nodes, f"function={value}")
    return (named[a] & (nodes.head[a] == b)) | (named[b] & (nodes.head[b] == a))


# Each takes the nodes `a` and their parents in the rule, `b`.
LINK_FACTS: dict[str, Callable[[Nodes, str, Ints, Ints], Any]] = {
    "dependent": lambda n, _, a, b: n.head[a] == b,
    "governor": lambda n, _, a, b: n.head[b] == a,
    "dep": _dep,
    "sibling": lambda n, _, a, b: (n.head[a] == n.head[b]) & (n.head[a] >= 0),
    "attached": _attached,
    "below": _below,
    "before": lambda n, _, a, b: a < b,
    "adjacent": lambda n, _, a, b: n.last[np.minimum(a, b)] + 1 == n.first[np.maximum(a, b)],
    "overlaps": lambda n, _, a, b: n.last[np.minimum(a, b)] >= n.first[np.maximum(a, b)],
    "gap": lambda n, value, a, b: np.abs(n.rank[a] - n.rank[b]) <= int(value) + 1,
    "over_both": _over_both,
    **{kind: _over(kind) for kind in _BETWEEN},
}
WITHOUT_VALUE = frozenset(
    {"dependent", "governor", "sibling", "attached", "below", "before", "adjacent", "overlaps", "over_clause"}
)
FROM_PARSE = frozenset({"dependent", "governor", "dep", "sibling", "attached", "below", "function"})


def holds(nodes: Nodes, fact: str, own: Ints, parents: Ints) -> Mask:
    """Whether the fact is true of each of the nodes `own`, or of its link to the matching one of `parents`."""
    kind, _, value = fact.partition("=")
    if kind in NODE_FACTS:
        return node_mask(nodes, fact)[own]
    result: Mask = LINK_FACTS[kind](nodes, value, own, parents)
    return result
