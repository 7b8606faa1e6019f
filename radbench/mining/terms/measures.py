"""The C-value and the NC-value."""

from collections import Counter
from collections.abc import Collection, Mapping
from math import log2

from radbench.mining.terms.counting import Candidate, Key

ONE_WORD = 0.1  # stands for the logarithm of the length, which would give every single word 0
CONTEXT_TERMS = 300  # the best terms, whose neighbours weigh in the NC-value


def context_count(containers: Collection[tuple[Key, Key]], contexts: str = "sides") -> int:
    """In how many contexts a phrase is nested, given what each longer phrase has to its left and right.

    `phrases` counts the longer phrases, `words` the words next to it, and `sides` those of its more varied side.
    """
    if contexts == "phrases":
        return len(containers)
    left = {before[-1] for before, _ in containers if before}
    right = {after[0] for _, after in containers if after}
    return len(left | right) if contexts == "words" else max(len(left), len(right))


def free_frequency(candidate: Candidate, contexts: str = "sides") -> float:
    """The frequency, less the share that a typical longer phrase accounts for."""
    if not candidate.nested:
        return candidate.frequency
    return candidate.frequency - candidate.nested / context_count(candidate.containers, contexts)


def c_values(candidates: Mapping[Key, Candidate], contexts: str = "sides") -> dict[Key, float]:
    return {key: (log2(len(key)) or ONE_WORD) * free_frequency(each, contexts) for key, each in candidates.items()}


def nc_values(candidates: Mapping[Key, Candidate], contexts: str = "sides") -> dict[Key, float]:
    """A term gains from standing next to the words that the best terms stand next to."""
    values = c_values(candidates, contexts)
    best = sorted(values, key=values.__getitem__, reverse=True)[:CONTEXT_TERMS]
    terms_met = Counter(word for key in best for word in candidates[key].neighbours)

    def company(candidate: Candidate) -> float:
        return sum(count * terms_met[word] for word, count in candidate.neighbours.items()) / len(best)

    return {key: 0.8 * value + 0.2 * company(candidates[key]) for key, value in values.items()}
