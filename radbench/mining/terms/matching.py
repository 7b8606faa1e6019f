"""Finds a term in a vocabulary although its words are inflected or spelled a little differently."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from radbench.document import Code
from radbench.mining.codes import Vocabulary
from radbench.text.folding import folded_words

Kind = Literal["exact", "approximate", "nested"]

_KINDS: tuple[Kind, ...] = ("exact", "approximate", "nested")
_SIMILAR = 0.86
_SHORTEST_VARIABLE = 4  # shorter words and codes must be the same
_CANDIDATES = 60
_KEPT = 5


class Match(NamedTuple):
    code: Code
    kind: Kind  # `nested`: the vocabulary's term has more words
    similarity: float


@lru_cache(maxsize=1 << 16)
def similarity(one: str, other: str) -> float:
    """From 0 to 1: a Levenshtein measure in which an edit costs less the nearer it is to the end of the word."""
    longest = max(len(one), len(other))
    if min(len(one), len(other)) < _SHORTEST_VARIABLE or not (one + other).isalpha():
        return float(one == other)
    costs = [0, *range(longest, 0, -1)]
    previous = [sum(costs[: column + 1]) for column in range(len(other) + 1)]
    for row, letter in enumerate(one, 1):
        current = [previous[0] + costs[row]]
        for column, rival in enumerate(other, 1):
            cost = costs[max(row, column)]
            current.append(
                min(previous[column] + cost, current[-1] + cost, previous[column - 1] + cost * (letter != rival))
            )
        previous = current
    return 1 - previous[-1] / sum(costs)


def _match(forms: Sequence[Sequence[str]], code: Code) -> Match | None:
    """Each word of the term, in one of its forms, needs a similar word of its own in the vocabulary's term."""
    left, worst = folded_words(code.term), 1.0
    is_exact = any(list(words) == left for words in zip(*forms, strict=True))
    for variants in forms:
        best, word = max(((similarity(form, word), word) for form in variants for word in left), default=(0.0, ""))
        if best < _SIMILAR:
            return None
        left.remove(word)
        worst = min(worst, best)
    return Match(code, "exact" if is_exact else "nested" if left else "approximate", round(worst, 3))


def matches(written: str, base: str, vocabularies: Iterable[Vocabulary]) -> tuple[Match, ...]:
    """The concepts for a term as written and in its base form: exact ones, then approximate, then nested."""
    words, lemmas = folded_words(written), folded_words(base)
    forms = list(zip(words, lemmas if len(lemmas) == len(words) else words, strict=True))
    # Words that differ in their first half are never similar, so the index of beginnings finds all candidates.
    beginnings = " ".join(lemma[: max(_SHORTEST_VARIABLE, len(lemma) // 2)] for _, lemma in forms)
    found: dict[tuple[str, str], Match] = {}
    for vocabulary in vocabularies if forms else ():
        queries = dict.fromkeys((" ".join(words), " ".join(lemmas), beginnings))
        codes = dict.fromkeys(code for query in queries for code in vocabulary.search(query, _CANDIDATES))
        for match in sorted(filter(None, (_match(forms, code) for code in codes)), key=_order):
            found.setdefault((match.code.system, match.code.code), match)
    return tuple(sorted(found.values(), key=_order)[:_KEPT])


def _order(match: Match) -> tuple[int, float, int]:
    return _KINDS.index(match.kind), -match.similarity, len(match.code.term)
