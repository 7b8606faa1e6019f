"""The phrase tagger: a CRF whose scores are the mean of a linear model's and a recurrent network's.

The linear half remembers terms exactly and learns from a few sentences; the network generalises from many.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from radbench.extraction.network.chain import best_tags, tag_probabilities
from radbench.extraction.network.layers import (
    Floats,
    Ints,
    Keys,
    Network,
    Table,
    Weights,
    kept,
    lessons,
    ranges,
    widened,
)
from radbench.extraction.network.packing import Packing
from radbench.extraction.network.reader import Reader
from radbench.extraction.passages import Mention, Passage
from radbench.extraction.words import Words, features, shifted
from radbench.language.pack import LanguagePack
from radbench.progress import Progress, silent

# Tag 0 is outside any phrase. Label n has the tags 4n + 1 to 4n + 4.
_BEGIN, _INSIDE, _END, _SINGLE = range(1, 5)
_FORBIDDEN = -60.0
_WIDTH, _MEMORY = 64, 80
_CONTEXT = (
    *(f"{name}{offset:+}" for name in ("word", "term", "form", "end3", "shape") for offset in (-1, 1)),
    *(f"{name}{offset:+}" for name in ("term", "pos") for offset in (-2, 2)),
    *("term-1 term", "term term+1", "term form+1", "form term+1", "term-1 form", "form-1 term", "term form"),
    *("form-1 form", "form form+1", "pos-1 form pos+1", "form form+1 pos+2", "pos-2 form-1 form"),
    *("end2 end2+1", "end2-1 end2", "start4 start4+1", "start4-1 start4", "shape shape+1", "shape-1 shape"),
)
_CASED_CONTEXT = (
    *("shape term+1", "term-1 shape", "end3 term+1", "term-1 end3"),
    *("shape term+2", "term-1 term+1", "term+1 term+2", "term-2 term-1"),
)
_RATE, _TABLE_RATE = 0.004, 0.1
_DROPOUT, _OWN_DROPOUT, _CONTEXT_DROPOUT = 0.3, 0.25, 0.3


class PhraseTagger(Network):
    def __init__(self, cased: bool = False, seed: int = 0) -> None:
        self.cased = cased
        self.labels: list[str] = []
        self._random = np.random.default_rng(seed)
        self.linear = Table(1)
        self.embedding = Table(_WIDTH)
        self.reader = Reader(_WIDTH, _MEMORY, self._random)
        self.output = Weights(np.zeros((2 * _MEMORY, 1)))
        self.transitions = Weights(np.zeros((1, 1)))

    def fit(
        self,
        passages: Sequence[Passage],
        pack: LanguagePack,
        progress: Progress = silent,
        rehearsal: Sequence[Passage] = (),
    ) -> Self:
        """Go on from the present weights. `rehearsal` is what they were trained on, so that it is not forgotten."""
        known, goes_on = self.transitions.value.shape[0], bool(self.labels)
        self._add_labels(sorted({m.label for passage in passages for m in passage.mentions} - set(self.labels)))
        examples = [*passages, *rehearsal]
        words = Words([passage.words for passage in examples], pack, self.cased)
        context, own = _context_features(words), _own_features(words)[:, words.types]
        self.linear.grow(context, 1, 0, self._random)
        self.embedding.grow(own, 2, 0 if goes_on else 0.1, self._random)
        context_rows, own_rows = self.linear.rows(context), self.embedding.rows(own)
        tags = np.concatenate([self._tags(passage) for passage in examples])
        # The rehearsed sentences say nothing about labels that came later.
        is_rehearsed = np.repeat(np.arange(len(examples)) >= len(passages), words.sizes)
        unjudged = is_rehearsed[:, None] & (np.arange(len(self.transitions.value)) >= known)
        epochs = 5 if goes_on else max(20, min(40, 8000 // len(examples)))
        for batch, done in lessons(words.sizes, epochs, min(32, 4 + len(examples) // 50), self._random):
            progress(done, "Learning phrases")
            places = ranges(words.starts[batch], words.sizes[batch])
            lesson = (context_rows[:, places], own_rows[:, places], tags[places], unjudged[places], words.sizes[batch])
            self._learn(*lesson, pace=min(1, 2 * (1 - done)) * (0.4 if goes_on else 1))
        self.linear.prune(0.05)
        return self

    def _learn(self, context: Ints, own: Ints, tags: Ints, unjudged: Any, sizes: Ints, pace: float) -> None:
        """Each half learns to do the job alone: trained as a sum, the linear one would leave the other idle."""
        random, count = self._random, len(tags)
        context = context * (random.random(context.shape) > _CONTEXT_DROPOUT)
        own = own * (random.random(own.shape) > _OWN_DROPOUT)
        word_mask, state_mask = kept((count, _WIDTH), _DROPOUT, random), kept((count, 2 * _MEMORY), _DROPOUT, random)
        reading = self.reader(self.embedding(own) * word_mask, Packing(sizes))
        states = reading.output * state_mask
        halves = np.stack([self.linear(context), states @ self.output.value]) + np.float32(_FORBIDDEN) * unjudged
        both_sizes, both_tags = np.tile(sizes, 2), np.tile(tags, 2)
        packing = Packing(both_sizes)
        scores = self._with_edges(halves.reshape(2 * count, -1), both_sizes)
        errors, moves = tag_probabilities(scores, self._moves(), packing)
        errors[np.arange(2 * count), both_tags] -= 1
        packed_tags = both_tags[packing.forwards]
        np.subtract.at(moves, (packed_tags[packing.previous], packed_tags[packing.later]), 1)
        self.transitions.learn(moves, 0.01 * pace)
        self.linear.learn(context, errors[:count], _TABLE_RATE * pace, damping=0.01)
        to_words = reading.learn((errors[count:] @ self.output.value.T) * state_mask, _RATE * pace)
        self.output.learn(states.T @ errors[count:], 2 * _RATE * pace)
        self.embedding.learn(own, to_words * word_mask, _TABLE_RATE * pace)

    def predict(self, passages: Sequence[Passage], pack: LanguagePack) -> list[tuple[Mention, ...]]:
        """The phrases of each passage. Those that it already has are kept, and given a label if they lack one."""
        if not self.labels or not passages:
            return [passage.mentions for passage in passages]
        words = Words([passage.words for passage in passages], pack, self.cased)
        packing = Packing(words.sizes)
        linear, deep = self._halves(words, packing)
        scores = self._with_edges((linear + deep) / 2, words.sizes)
        for start, passage in zip(words.starts.tolist(), passages, strict=True):
            if passage.mentions:
                self._pin(scores[start : start + len(passage.words)], passage.mentions)
        tags = best_tags(scores, self._moves(), packing)
        certainty = tag_probabilities(scores, self._moves(), packing)[0][np.arange(len(tags)), tags].tolist()
        kinds = np.where(tags > 0, (tags - 1) % 4 + 1, 0)
        firsts = np.flatnonzero((kinds == _BEGIN) | (kinds == _SINGLE))
        afters = np.flatnonzero((kinds == _END) | (kinds == _SINGLE)) + 1
        sentences = np.searchsorted(words.starts, firsts, side="right") - 1
        found: list[list[Mention]] = [[] for _ in passages]
        columns = (sentences, words.starts[sentences], firsts, afters, (tags[firsts] - 1) // 4)
        for sentence, start, first, after, label in zip(*(column.tolist() for column in columns), strict=True):
            found[sentence].append(
                Mention(first - start, after - start, self.labels[label], min(certainty[first:after]))
            )
        return [_around(passage.mentions, mentions) for passage, mentions in zip(passages, found, strict=True)]

    def disagreement(self, passages: Sequence[Passage], pack: LanguagePack) -> list[float]:
        """For each passage, the number of words on which the two halves are expected to differ."""
        if not self.labels or not passages:
            return [0.0] * len(passages)
        words = Words([passage.words for passage in passages], pack, self.cased)
        packing = Packing(words.sizes)
        linear, deep = (
            tag_probabilities(self._with_edges(half, words.sizes), self._moves(), packing)[0]
            for half in self._halves(words, packing)
        )
        differences: list[float] = np.add.reduceat(1 - (linear * deep).sum(axis=1), words.starts).tolist()
        return differences

    def _halves(self, words: Words, packing: Packing) -> tuple[Floats, Floats]:
        vectors = self.embedding(self.embedding.rows(_own_features(words)))[words.types]
        deep = self.reader(vectors, packing).output @ self.output.value
        return self.linear(self.linear.rows(_context_features(words))), deep

    def _add_labels(self, labels: list[str]) -> None:
        extra = 4 * len(labels)
        self.labels = self.labels + labels
        self.linear.values = widened(self.linear.values, extra)
        self.output = Weights(widened(self.output.value, extra))
        self.transitions = Weights(widened(widened(self.transitions.value, extra), extra, axis=0))

    def _kinds(self) -> Ints:
        return np.array([0] + [_BEGIN, _INSIDE, _END, _SINGLE] * len(self.labels))

    def _moves(self) -> Floats:
        """The transition scores, with those ruled out that would break a phrase."""
        kinds = self._kinds()
        label = (np.arange(len(kinds)) - 1) // 4
        is_open, continues = (kinds == _BEGIN) | (kinds == _INSIDE), (kinds == _INSIDE) | (kinds == _END)
        allowed = np.where(is_open[:, None], continues & (label[:, None] == label), ~continues)
        return np.where(allowed, self.transitions.value, np.float32(10 * _FORBIDDEN))

    def _with_edges(self, scores: Floats, sizes: Ints) -> Floats:
        """No phrase runs over the edge of its sentence."""
        kinds, ends = self._kinds(), np.cumsum(sizes)
        scores[ends - sizes] += 4 * _FORBIDDEN * ((kinds == _INSIDE) | (kinds == _END))
        scores[ends - 1] += 4 * _FORBIDDEN * ((kinds == _BEGIN) | (kinds == _INSIDE))
        return scores

    def _tags(self, passage: Passage) -> Ints:
        tags = np.zeros(len(passage.words), np.intp)
        for mention in _longest(passage.mentions):
            tags[mention.first : mention.after] = 4 * self.labels.index(mention.label) + _pattern(mention)
        return tags

    def _pin(self, scores: Floats, mentions: Sequence[Mention]) -> None:
        """Make the given phrases certain, so that the rest are found around them."""
        kinds = self._kinds()
        for mention in _longest(mentions):
            allowed = kinds == _pattern(mention)[:, None]
            if mention.label in self.labels:
                allowed &= (np.arange(len(kinds)) - 1) // 4 == self.labels.index(mention.label)
            scores[mention.first : mention.after] += _FORBIDDEN * ~allowed

    def settings(self) -> dict[str, Any]:
        return {"cased": self.cased, "labels": self.labels}

    @classmethod
    def restored(cls, settings: Mapping[str, Any], arrays: Mapping[str, Any], seed: int = 0) -> Self:
        tagger = cls(settings["cased"], seed)
        tagger._add_labels(list(settings["labels"]))
        tagger.restore(arrays)
        return tagger


def _pattern(mention: Mention) -> Ints:
    size = mention.after - mention.first
    return np.array([_SINGLE] if size == 1 else [_BEGIN, *[_INSIDE] * (size - 2), _END])


def _longest(mentions: Sequence[Mention]) -> list[Mention]:
    """Of phrases that overlap, a row of tags can hold only one."""
    taken: set[int] = set()
    chosen = []
    for mention in sorted(mentions, key=lambda m: m.first - m.after):
        if taken.isdisjoint(range(mention.first, mention.after)):
            taken.update(range(mention.first, mention.after))
            chosen.append(mention)
    return chosen


def _around(given: Sequence[Mention], found: list[Mention]) -> tuple[Mention, ...]:
    """The given mentions in their order, then the found ones that do not touch them."""
    if not given:
        return tuple(found)
    labels = {place: mention.label for mention in found for place in range(mention.first, mention.after)}
    taken = {place for mention in given for place in range(mention.first, mention.after)}
    labelled = (m if m.label else m._replace(label=labels.get(m.after - 1, "")) for m in given)
    return (*labelled, *(m for m in found if taken.isdisjoint(range(m.first, m.after))))


def _own_features(words: Words) -> Keys:
    return features(words.names, dict(zip(words.names, words.profiles, strict=True)))


def _context_features(words: Words) -> Keys:
    templates = (*words.names, *_CONTEXT, *(_CASED_CONTEXT if words.cased else ()))
    columns = {name: words[name] for name in words.names}
    for name in {name for template in templates for name in template.split()} - columns.keys():
        columns[name] = shifted(columns[name[:-2]], int(name[-2:]), words.sizes)
    return features(templates, columns)
