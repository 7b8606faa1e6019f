"""Analysed sentences as flat arrays, so that a rule is tried on all of them at once."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from radbench.document import Phrase, Relation, Report, Sentence
from radbench.document.review import tags_by_sentence
from radbench.errors import RadbenchError
from radbench.language.analysis import morpheme_tags
from radbench.rules.rule import Unit
from radbench.text.folding import lower

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
V = TypeVar("V", bound=Hashable)

# How many phrases apart two phrases may be and still count as near.
REACH = 16
# Each node of a rule multiplies its alignments, and beyond this they would fill the memory.
MAX_ALIGNMENTS = 10_000_000
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class Coded(Generic[V]):
    """A value for each item, stored as small numbers."""

    def __init__(self, values: Iterable[V]) -> None:
        self.numbers: dict[V, int] = {}
        self.codes = np.array([self.numbers.setdefault(value, len(self.numbers)) for value in values], np.intp)
        self.values = list(self.numbers)

    def equal(self, value: V) -> Mask:
        return np.equal(self.codes, self.numbers.get(value, -1))

    def where(self, test: Callable[[V], bool]) -> Mask:
        return np.array([test(value) for value in self.values], bool)[self.codes]

    def counts(self, items: Ints | Mask | slice = slice(None)) -> dict[V, int]:
        counted = np.bincount(self.codes[items])
        return {self.values[code]: int(counted[code]) for code in np.flatnonzero(counted)}


class Entry(NamedTuple):
    """One sentence of the index, with the tags that lie inside it."""

    report: int
    sentence: Sentence
    phrases: list[Phrase]
    relations: list[Relation]


@lru_cache(maxsize=65_536)
def root_key(lemma: str, lang: str) -> str:
    """Rules see every number as 0: its value says nothing of a relation, and could identify a patient."""
    return _NUMBER.sub("0", lower(lemma, lang))


class Index:
    """Tokens are numbered through all the sentences."""

    def __init__(self, reports: Iterable[Report]) -> None:
        self.reports = list(reports)
        self.entries = [
            Entry(number, *tags)
            for number, report in enumerate(self.reports)
            for tags in tags_by_sentence(report)
            if tags[0].tokens
        ]
        self.tokens = [token for entry in self.entries for token in entry.sentence.tokens]
        sizes = np.array([len(entry.sentence.tokens) for entry in self.entries], np.intp)
        self.bounds = np.concatenate(([0], np.cumsum(sizes)))
        self.sentence = np.repeat(np.arange(len(sizes)), sizes)
        heads = np.array([token.head or 0 for token in self.tokens], np.intp)
        self.head = np.where(heads > 0, self.bounds[self.sentence] + heads - 1, -1)
        self.deprel = Coded(token.deprel or "" for token in self.tokens)
        self.tags = Coded(morpheme_tags(token) for token in self.tokens)
        self.root = Coded(
            root_key(token.lemma or token.form or report.text[token.start : token.end], report.lang or "")
            for entry in self.entries
            for report in (self.reports[entry.report],)
            for token in entry.sentence.tokens
        )
        self._nodes: dict[Unit, Nodes] = {}

    def nodes(self, unit: Unit) -> "Nodes":
        if unit not in self._nodes:
            self._nodes[unit] = Nodes(self, unit)
        return self._nodes[unit]

    @cached_property
    def is_predicate(self) -> Mask:
        """For each token: is it the verb of a clause, and not a participle or verbal noun inside one?"""
        verbs = self.tags.where(lambda tags: not tags.isdisjoint(("Verb", "Aux", "Cop")))
        for number in np.flatnonzero(verbs).tolist():
            verbs[number] = (self.tokens[number].feats or {}).get("VerbForm", "Fin") in ("Fin", "Conv")
        return verbs

    @cached_property
    def depth(self) -> Ints:
        depth, above = np.zeros(len(self.head), np.intp), self.head
        for _ in range(len(self.head)):  # bounded, so that a cycle cannot hang it
            if not (below_root := above >= 0).any():
                break
            depth += below_root
            above = np.where(below_root, self.head[above], -1)
        return depth


class Nodes:
    """What a rule's nodes can stand on, in text order: every word, or every phrase and each word outside them."""

    def __init__(self, index: Index, unit: Unit) -> None:
        self.index, self.unit = index, unit
        count = len(index.tokens)
        tagged = list(self._phrase_tokens()) if unit == "phrases" else []
        self.loose = np.ones(count, bool)  # for each token: is it outside every phrase?
        for first, last, _ in tagged:
            self.loose[first : last + 1] = False
        words = np.flatnonzero(self.loose)
        first_tokens = np.concatenate((np.array([t[0] for t in tagged], np.intp), words))
        last_tokens = np.concatenate((np.array([t[1] for t in tagged], np.intp), words))
        order = np.lexsort((-last_tokens, first_tokens))
        self.first, self.last = first_tokens[order], last_tokens[order]
        self.phrase = [tagged[place][2] if place < len(tagged) else None for place in order.tolist()]
        self.is_phrase: Mask = order < len(tagged)
        self.phrases = np.flatnonzero(self.is_phrase)
        self.rank: Ints = np.cumsum(self.is_phrase) - self.is_phrase  # how many phrases come before
        self.sentence = index.sentence[self.first]
        self.label = Coded(phrase.label if phrase else None for phrase in self.phrase)
        self.cache: dict[Hashable, Any] = {}  # for facts.py

    def __len__(self) -> int:
        return len(self.first)

    def _phrase_tokens(self) -> Iterable[tuple[int, int, Phrase]]:
        for offset, entry in zip(self.index.bounds.tolist(), self.index.entries, strict=False):
            starts = [token.start for token in entry.sentence.tokens]
            ends = [token.end for token in entry.sentence.tokens]
            for phrase in entry.phrases:
                first, last = bisect_right(ends, phrase.start), bisect_left(starts, phrase.end) - 1
                if first <= last:
                    yield offset + first, offset + last, phrase

    @cached_property
    def spans(self) -> Ints:
        """The start and end of each node in its report's text."""
        tokens = self.index.tokens
        tags = [phrase or tokens[first] for phrase, first in zip(self.phrase, self.first.tolist(), strict=True)]
        return np.array([(tag.start, tag.end) for tag in tags], np.intp).reshape(-1, 2)

    @cached_property
    def top(self) -> Ints:
        """The token of each node that stands highest in the dependency tree."""
        owners, tokens = expand(self.first, self.last + 1)
        order = np.lexsort((-tokens, self.index.depth[tokens], owners))
        return tokens[order][np.searchsorted(owners, np.arange(len(self)))]

    @cached_property
    def head(self) -> Ints:
        """The node that each node depends on, or -1. A token of overlapping phrases belongs to the later one."""
        owners, tokens = expand(self.first, self.last + 1)
        owner = np.full(len(self.index.tokens) + 1, -1, np.intp)
        np.maximum.at(owner, tokens, owners)
        return owner[self.index.head[self.top]]

    @cached_property
    def _arcs(self) -> tuple[Ints, Ints]:
        dependents = np.flatnonzero(self.head >= 0)
        sources = np.concatenate((dependents, self.head[dependents]))
        targets = np.concatenate((self.head[dependents], dependents))
        order = np.lexsort((targets, sources))
        return np.searchsorted(sources[order], np.arange(len(self) + 1)), targets[order]

    @cached_property
    def _phrase_bounds(self) -> Ints:
        return np.searchsorted(self.sentence[self.phrases], np.arange(len(self.index.entries) + 1))

    def linked(self, nodes: Ints, link: str) -> tuple[Ints, Ints]:
        """Every neighbour of the given nodes, each with the position in `nodes` that it came from."""
        if link == "arc":
            starts, targets = self._arcs
            origins, places = _within_limit(starts[nodes], starts[nodes + 1])
            return origins, targets[places]
        sentence, rank = self.sentence[nodes], self.rank[nodes]
        low = np.maximum(self._phrase_bounds[sentence], rank - REACH)
        origins, places = _within_limit(low, np.minimum(self._phrase_bounds[sentence + 1], rank + REACH + 1))
        return origins, self.phrases[places]


def _within_limit(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    if (ends - starts).sum() > MAX_ALIGNMENTS:
        raise RadbenchError("A rule fits the sentences in too many ways. Give it fewer nodes, or more constraints.")
    return expand(starts, ends)


def expand(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """All the numbers of several ranges, each with the position of its range."""
    sizes = ends - starts
    origins = np.arange(len(sizes)).repeat(sizes)
    return origins, np.arange(len(origins)) + (ends - sizes.cumsum())[origins]
