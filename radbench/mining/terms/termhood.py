"""The default ranking: how often a phrase stands free, times how much its words belong to the field.

The C-value alone puts `control group` above every rare disease. Most terms are rare, so their words must tell.
"""

from collections import Counter
from functools import cache
from math import log, log1p

from radbench.language.lexicon import read_roots
from radbench.mining.terms.counting import Candidate, Counts, Key
from radbench.mining.terms.general import General
from radbench.text.folding import fold

_PLAIN, _UNUSUAL, _ACRONYM, _MEDICAL = 0.1, 0.65, 0.7, 1.0
_DEFINED, _UNFINISHED, _CHANCE = 1.5, 0.5, 0.7
_COMMON = 1e-4  # a word with this share of general text is half as telling as one that is not found there


def termhoods(counts: Counts, general: General) -> dict[Key, float]:
    grammar, folder = counts.grammar, counts.pack.folder
    listed = read_roots(folder / "radiology.txt") if folder and (folder / "radiology.txt").exists() else ()
    roots = {fold(root.lemma) for root in listed if root.pos in ("NOUN", "ADJ")}

    @cache
    def telling(word: str) -> float:
        """From 0 to 1: how sure it is that a word belongs to the field."""
        lemma = counts.lemmas[word]
        folded = fold(lemma)
        if folded in grammar.plain:
            return _PLAIN
        if folded in grammar.medical or grammar.medical_shape.search(folded):
            return _MEDICAL
        if not lemma[1:].islower() and len(lemma) > 1:
            return _ACRONYM
        share = general.words.get(word, 0) / max(general.size, 1)
        return max(_PLAIN, (_MEDICAL if folded in roots else _UNUSUAL) / (1 + share / _COMMON))

    def score(key: Key, candidate: Candidate) -> float:
        weights = [telling(word) for word in key]
        words = (max(weights) + weights[0] + weights[-1]) / 3
        if candidate.defined:
            words = _DEFINED * max(words, _ACRONYM)
        return words * _evidence(candidate, len(key)) * (1 + log(candidate.reports or 1) / 10)

    return {key: score(key, candidate) for key, candidate in counts.candidates.items()}


def _evidence(candidate: Candidate, length: int) -> float:
    """How well the counts show that these words are a unit, and not a piece of one or a chance meeting."""
    extensions: Counter[tuple[Key, Key]] = Counter()
    for (before, after), count in candidate.containers.items():
        extensions[before[-1:], ()] += count * bool(before)
        extensions[(), after[:1]] += count * bool(after)
    free = candidate.frequency - max(extensions.values(), default=0)
    if length == 1:
        return 1 + log1p(free + min(candidate.frequency / 4, 2)) / 2
    # `focal airspace` goes on in several ways, but never ends a phrase.
    unfinished = sum(count for (_, after), count in candidate.containers.items() if after)
    ends = 1 if unfinished < 0.95 * candidate.frequency else _UNFINISHED
    return (1 + log1p(free)) * ends * (1 if free > 1 else _CHANCE ** (length - 1))
