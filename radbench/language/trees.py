"""Dependency trees: the best one under a matrix of scores, and one that keeps the arcs that were given."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from radbench.language.analysis import Analysis

Arc = tuple[int, str]  # the head, counted from 1 with 0 for the root, and the relation
_NEVER = -1e9


def best_tree(scores: NDArray[np.float32]) -> list[int]:
    """The heads of the best tree with one root. `scores[d, h]` is for word d under h, and place 0 is the root."""
    matrix = scores.astype(np.float64)
    np.fill_diagonal(matrix, _NEVER)
    heads = matrix.argmax(axis=1).tolist()
    heads[0] = 0
    if heads.count(0) != 2 or _cycle(heads):
        # When every arc from the root costs more than any tree can gain, the best tree has only one.
        matrix[:, 0] -= len(matrix) * (np.ptp(scores) + 1.0)
        heads = _chu_liu_edmonds(matrix)
    return list(heads[1:])


def _cycle(heads: list[int]) -> list[int]:
    walked_from = [0] * len(heads)
    for start in range(1, len(heads)):
        word, path = start, []
        while word and not walked_from[word]:
            walked_from[word] = start
            path.append(word)
            word = heads[word]
        if word and walked_from[word] == start:
            return path[path.index(word) :]
    return []


def _chu_liu_edmonds(matrix: NDArray[np.float64]) -> list[int]:
    heads: list[int] = matrix.argmax(axis=1).tolist()
    heads[0] = 0
    cycle = _cycle(heads)
    if not cycle:
        return heads
    # Shrink the cycle to one last word, solve that, and open the cycle where the answer enters it.
    rest = sorted(set(range(len(heads))).difference(cycle))
    leaving = matrix[cycle][:, rest] - matrix[cycle, [heads[word] for word in cycle]][:, None]
    under = matrix[rest][:, cycle]
    shrunk = np.full((len(rest) + 1, len(rest) + 1), -np.inf)
    shrunk[:-1, :-1], shrunk[-1, :-1], shrunk[:-1, -1] = matrix[rest][:, rest], leaving.max(axis=0), under.max(axis=1)
    *outer, entry = _chu_liu_edmonds(shrunk)
    for place, head in enumerate(outer):
        heads[rest[place]] = rest[head] if head < len(rest) else cycle[under[place].argmax()]
    heads[cycle[leaving[:, entry].argmax()]] = rest[entry]
    return heads


def chain(analyses: Sequence[Analysis]) -> list[Arc]:
    """The tree of a pack without a parser: each word under the next, and punctuation under the last."""
    words = [place for place, analysis in enumerate(analyses, 1) if analysis.upos != "PUNCT"] or [len(analyses)]
    arcs = {word: (head, "dep" if head else "root") for word, head in zip(words, [*words[1:], 0], strict=True)}
    return [arcs.get(place, (words[-1], "punct")) for place in range(1, len(analyses) + 1)]


def around(given: Sequence[int | None], guessed: Sequence[Arc]) -> list[Arc]:
    """A tree with the given heads, and the guessed ones wherever they make no cycle and no second root."""
    top = list(range(len(given) + 1))  # union-find: each word leads to the topmost word above it so far

    def topmost(word: int) -> int:
        while top[word] != word:
            top[word] = top[top[word]]
            word = top[word]
        return word

    heads = list(given)
    for word, head in enumerate(given, 1):
        if head:
            top[topmost(word)] = topmost(head)
    for word, (head, _) in enumerate(guessed, 1):
        if heads[word - 1] is None and head and topmost(head) != word:
            heads[word - 1], top[word] = head, topmost(head)
    loose = [word for word, head in enumerate(heads, 1) if head is None]
    root = heads.index(0) + 1 if 0 in heads else next((w for w in loose if guessed[w - 1][0] == 0), [*loose, 0][0])
    for word in loose:
        heads[word - 1] = 0 if word == root else root
    return [
        arc if arc[0] == head else (head or 0, "dep" if head else "root")
        for head, arc in zip(heads, guessed, strict=True)
    ]


# What each relation looks for in its head, by part of speech of the inflectional group, in order of preference.
_NOMINAL = ("Noun", "Propn", "Pron", "Num")
_LANDS_ON: dict[str, tuple[tuple[str, ...], ...]] = {}
_LANDS_ON |= dict.fromkeys(("amod", "det", "nummod", "nmod", "acl", "flat"), (_NOMINAL,))
_LANDS_ON |= dict.fromkeys(("nsubj", "csubj", "obj", "iobj", "ccomp", "xcomp", "advcl"), (("Verb",),))
_LANDS_ON |= dict.fromkeys(("obl", "advmod"), (("Verb",), ("Adj",)))
_LANDS_ON |= {"compound": (("Verb",), _NOMINAL)}


def landing_group(deprel: str, head: Analysis) -> int:
    """The inflectional group of `head`, from 1, that such an arc lands on.

    In `kalın duvarlı` the adjective describes the noun `duvar`, and in `bası oluşturan` the object belongs to the verb
    inside the participle. Arcs that concern the word as a whole land on its last group.
    """
    if not any(suffix.opens for suffix in head.inflection.suffixes):
        return 1
    root, *derived = head.groups
    # An inflected adjective, as in `distalindeki`, stands for a noun.
    kinds = ["Noun" if root.pos == "Adj" and root.tags else root.pos, *(group.pos for group in derived)]
    for wanted in _LANDS_ON.get(deprel.partition(":")[0], ()):
        if places := [place for place, kind in enumerate(kinds, 1) if kind in wanted]:
            return places[-1]
    return len(kinds)
