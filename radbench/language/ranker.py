"""Ranks each word's candidates in context: a log-linear model over hashed features.

As in Yuret and Türe's disambiguator, the evidence is the words and word endings in a window of five, and weights are
shared by all analyses with the same tag, which beats the sparseness of whole analyses.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from radbench.language.analyser import shape_of
from radbench.language.analysis import Analysis, Inflection
from radbench.language.treebank import GoldSentence
from radbench.text.folding import fold

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

SIZE = 1 << 20
_COST_WEIGHT = 0.5
_LESSON_SENTENCES = 32
_AGREED_ON = ("NOUN", "PRON", "PROPN", "VERB")  # treebanks draw the other classes each in its own way
_MIX = 1_000_003
_FORM, _LAST2, _LAST3, _SHAPE, _TAG, _CHOICES, _LEMMA, _UPOS, _IS_VERB, _IS_GENITIVE = range(10)
_EDGE = (0,) * 10  # the traits of the places before and after a sentence
# A context feature joins one or more (offset, trait) pairs.
_CONTEXT = (
    (),
    *(((offset, trait),) for offset in (-2, -1, 0, 1, 2) for trait in (_FORM, _TAG, _CHOICES)),
    *(((offset, _LAST2),) for offset in (-1, 0, 1)),
    ((0, _LAST3),),
    ((1, _LEMMA),),
    ((0, _SHAPE), (-1, _SHAPE)),
    ((0, _SHAPE), (1, _SHAPE)),
    ((-1, _TAG), (1, _TAG)),
    ((-2, _TAG), (-1, _TAG)),
    ((1, _TAG), (2, _TAG)),
    ((0, _FORM), (-1, _TAG)),
    ((0, _FORM), (1, _TAG)),
    ((0, _CHOICES), (-1, _TAG)),
    ((0, _CHOICES), (1, _TAG)),
)
_TAG_FEATS = ("Case", "Person[psor]", "VerbForm", "Number", "Voice")


def hashed(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def short_tag(inflection: Inflection) -> str:
    """The part of speech and the features that matter to the neighbours."""
    return inflection.upos + "".join(inflection.feats.get(name, "-") for name in _TAG_FEATS)


class Word(NamedTuple):
    """A word's candidates with their features, which do not depend on context and so are worked out once."""

    form: str  # in lower case
    candidates: tuple[Analysis, ...]
    traits: tuple[int, ...]
    features: Ints  # a row for each candidate: three tags to join with the context, then features of its own

    @classmethod
    def of(cls, word: str, form: str, candidates: tuple[Analysis, ...]) -> "Word":
        best, shape = candidates[0], shape_of(word)
        tags = [short_tag(candidate.inflection) for candidate in candidates]
        choices = " ".join(sorted({tag for tag, c in zip(tags, candidates, strict=True) if c.cost < best.cost + 3}))
        traits = [hashed(text) for text in (form, form[-2:], form[-3:], shape, tags[0], choices, best.lemma, best.upos)]
        traits += [best.upos == "VERB", best.inflection.feats.get("Case") == "Gen"]
        rows = []
        for rank, (tag, candidate) in enumerate(zip(tags, candidates, strict=True)):
            feats, text, known = candidate.inflection.feats, candidate.inflection.text, candidate.known
            names = (tag, candidate.upos, f"c{feats.get('Case')}{feats.get('Person[psor]')}", text, f"r{rank}")
            joined = f"d{round(candidate.cost - best.cost)}{known}", f"k{known}{shape}{candidate.upos}"
            lexical = f"l{candidate.lemma}{candidate.upos}", f"w{form}{candidate.text}", f"o{candidate.lemma}"
            rows.append([hashed(name) for name in (*names, *joined, *lexical)])
        return cls(form, candidates, tuple(traits), np.array(rows, dtype=np.int64))


class Choices(NamedTuple):
    """The candidates of many words, laid end to end."""

    features: NDArray[np.int32]
    prior: Floats
    starts: Ints  # where each word's candidates begin


def choices_in(sentences: Sequence[Sequence[Word]]) -> Choices:
    """There must be at least one word."""
    padded: list[tuple[int, ...]] = [_EDGE, _EDGE]
    places: list[int] = []
    for sentence in sentences:
        places += range(len(padded), len(padded) + len(sentence))
        padded += [*(word.traits for word in sentence), _EDGE, _EDGE]
    traits, at = np.array(padded, dtype=np.int64), np.array(places)
    columns = []
    for template in _CONTEXT:
        column = np.zeros(len(at), dtype=np.int64)
        for offset, trait in template:
            column = column * _MIX + traits[at + offset, trait]
        columns.append(column)
    # Case answers to words that may be far away: the next verb, and a genitive before.
    everywhere, outside = np.arange(len(traits)), traits[:, _SHAPE] == 0
    stops = np.where(outside | (traits[:, _IS_VERB] > 0), everywhere, len(traits) - 1)
    verb = np.minimum.accumulate(stops[::-1])[::-1][at + 1]
    owner = np.maximum.accumulate(np.where(outside | (traits[:, _IS_GENITIVE] > 0), everywhere, 0))[at - 1]
    columns += [traits[verb, _LEMMA], traits[verb, _TAG], np.minimum(verb - at, 5) * traits[verb, _IS_VERB]]
    columns.append(np.minimum(at - owner, 6) * traits[owner, _IS_GENITIVE])
    context = np.stack(columns, axis=1) * _MIX + np.arange(len(columns)) * 7919

    words = [word for sentence in sentences for word in sentence]
    counts = np.array([len(word.candidates) for word in words])
    own = np.concatenate([word.features for word in words])
    context = np.repeat((context ^ (context >> 24)) % SIZE, counts, axis=0).astype(np.int32)
    own_places = (own % SIZE).astype(np.int32)
    features = np.hstack([*(context ^ own_places[:, [tag]] for tag in range(3)), own_places[:, 3:]])
    costs = np.array([c.cost - word.candidates[0].cost for word in words for c in word.candidates], dtype=np.float32)
    return Choices(features, costs * np.float32(-_COST_WEIGHT), np.cumsum(counts) - counts)


class Ranker:
    def __init__(self, weights: Floats | None = None) -> None:
        self.weights = np.zeros(SIZE, dtype=np.float32) if weights is None else weights

    def scores(self, sentences: Sequence[Sequence[Word]]) -> list[list[float]]:
        """For each word, in one run over all the sentences, the scores of its candidates."""
        if not any(sentences):
            return []
        choices = choices_in(sentences)
        scores, starts = self._score(choices).tolist(), choices.starts.tolist()
        return [scores[start:end] for start, end in zip(starts, [*starts[1:], len(scores)], strict=True)]

    def _score(self, choices: Choices) -> Floats:
        scores: Floats = self.weights[choices.features].sum(axis=1) + choices.prior
        return scores

    def trained(self, lessons: Sequence[tuple[Choices, Floats]], epochs: int = 4, rate: float = 0.05) -> "Ranker":
        """A ranker that goes on from this one, by AdaGrad on the likelihood of the right candidates.

        A lesson gives each candidate a weight: above zero for all that are right, and zero throughout for a word
        that teaches nothing.
        """
        ranker, squares = Ranker(self.weights.copy()), np.full(SIZE, 0.3, dtype=np.float32)
        chance = np.random.default_rng(0)
        for _ in range(epochs):
            for number in chance.permutation(len(lessons)):
                choices, right = lessons[number]
                counts = np.diff(choices.starts, append=len(right))
                scores = ranker._score(choices)
                odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, choices.starts), counts)) + np.float32(
                    1e-12
                )
                gradient = _shares(odds, choices.starts, counts) - _shares(odds * (right > 0), choices.starts, counts)
                gradient *= np.repeat(np.maximum.reduceat(right, choices.starts), counts)
                active = np.abs(gradient) > 0.01
                places, inverse = np.unique(choices.features[active], return_inverse=True)
                sums = np.bincount(inverse.ravel(), np.repeat(gradient[active], choices.features.shape[1]))
                squares[places] += sums**2
                ranker.weights[places] -= rate * sums / np.sqrt(squares[places])
        return ranker


def _shares(odds: Floats, starts: Ints, counts: Ints) -> Floats:
    return (odds / np.repeat(np.add.reduceat(odds, starts) + 1e-30, counts)).astype(np.float32)


def picks_of(sentence: Sequence[Word], index: int) -> list[int]:
    """The contexts in which a person's pick for this word counts, narrowest first, as hashes that hold no text."""
    before = sentence[index - 1].traits if index else _EDGE
    after = sentence[index + 1].traits if index + 1 < len(sentence) else _EDGE
    contexts = (
        (before[_FORM], after[_FORM]),
        (before[_TAG], after[_FORM]),
        (before[_FORM], after[_TAG]),
        (before[_TAG], after[_TAG]),
        (None, after[_FORM]),
        (before[_FORM], None),
        (None, after[_TAG]),
        (None, after[_UPOS]),
    )
    return [hashed(f"{sentence[index].form}{context}") for context in contexts]


def agreement(candidate: Analysis, lemma: str | None, upos: str | None, feats: dict[str, str] | None) -> float:
    """How well a candidate fits what a treebank or a file says of the word."""
    score = 2.0 * (candidate.upos == upos)
    if lemma is not None:
        score += 3.0 * (fold(candidate.lemma) == fold(lemma)) + 0.3 * (candidate.lemma == lemma)
    if feats is not None:
        own = candidate.inflection.feats
        score += 3.0 * (own.get("Case", "Nom") == feats.get("Case", "Nom"))
        score += 2.0 * (own.get("Person[psor]") == feats.get("Person[psor]"))
        score += 2.0 * ((own.get("Polarity") == "Neg") == (feats.get("Polarity") == "Neg"))
        score += 0.5 * sum(own.get(name) == value for name, value in feats.items() if name != "Case")
        score += 0.5 * (own.get("VerbForm") == feats.get("VerbForm"))
    return score


def ranker_lessons(
    encoded: Sequence[Sequence[Word]], sentences: Sequence[GoldSentence]
) -> list[tuple[Choices, Floats]]:
    """The right candidates are those that agree most with the annotation."""
    pairs = [pair for pair in zip(encoded, sentences, strict=True) if any(word.upos for word in pair[1].words)]
    random.Random(0).shuffle(pairs)
    lessons = []
    for start in range(0, len(pairs), _LESSON_SENTENCES):
        batch, right = pairs[start : start + _LESSON_SENTENCES], []
        for words, sentence in batch:
            for word, gold in zip(words, sentence.words, strict=True):
                fits = [agreement(candidate, gold.lemma, gold.upos, gold.feats) for candidate in word.candidates]
                teaches = gold.upos in _AGREED_ON if sentence.style else bool(gold.upos)
                right += [min(sentence.weight, 1.0) * teaches * (fit == max(fits)) for fit in fits]
        lessons.append((choices_in([words for words, _ in batch]), np.array(right, dtype=np.float32)))
    return lessons
