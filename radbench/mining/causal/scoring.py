"""How surely a sentence states a cause, and by which patterns."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from radbench.document import Span
from radbench.mining.causal.dictionary import Pattern
from radbench.mining.causal.paths import Tree
from radbench.mining.causal.seeds import aside_share, listed_words
from radbench.mining.causal.wording import companions, lacks_a_side, signs

_BY_WORDING = 0.7  # a match without the path
_ONE_SIDED = 0.3
_UNSTATED = 0.15
_AGAINST = 0.7
_STATING = ("root", "conj", "ccomp", "xcomp", "parataxis")


class Hit(NamedTuple):
    path: str  # of the pattern
    wording: str
    strength: float  # negative if it speaks against a cause
    words: tuple[Span, ...]  # the first is the telling word
    nouns: tuple[Span, ...] = ()  # X and Y, if the whole path was found


@dataclass(frozen=True, slots=True)
class Scored:
    id: str  # of the report
    span: Span
    sentence: str
    lang: str
    score: float
    hits: tuple[Hit, ...]  # the strongest first; their offsets count from the start of the sentence

    @property
    def pattern(self) -> Hit | None:
        """The one that speaks most for a cause."""
        return self.hits[0] if self.hits and self.hits[0].strength > 0 else None


@dataclass(frozen=True, slots=True)
class Causes:
    sentences: list[Scored]  # best first
    patterns: list[Pattern]


class Matcher:
    """The patterns of one language."""

    def __init__(self, patterns: Iterable[Pattern], lang: str) -> None:
        self._by_path = {pattern.path: pattern for pattern in patterns if pattern.lang == lang}
        self._by_sign: dict[str, list[Pattern]] = defaultdict(list)
        for pattern in self._by_path.values():
            if pattern.cue and pattern.similarity is None:
                self._by_sign[pattern.cue[0]].append(pattern)
        self._unstating, self._aside = listed_words(lang, "unstated"), aside_share(lang)

    def hits(self, tree: Tree) -> tuple[Hit, ...]:
        """The strongest first, and each pattern once at a word."""
        found = sorted(self._matches(tree), key=lambda hit: -abs(hit.strength))
        best = {(hit.path, hit.words[0]): hit for hit in reversed(found)}
        return tuple(sorted(best.values(), key=lambda hit: -hit.strength))

    def _matches(self, tree: Tree) -> Iterator[Hit]:
        def hit(pattern: Pattern, share: float, words: Iterable[int], nouns: Iterable[int] = ()) -> Hit:
            spans = (tuple((tree.tokens[n].start, tree.tokens[n].end) for n in group) for group in (words, nouns))
            return Hit(pattern.path, pattern.wording, round(pattern.weight * share, 4), *spans)

        for link in tree.links():
            if pattern := self._by_path.get(link.path):
                standing = self._standing(tree, link.words[0] if link.words else link.x)
                yield hit(pattern, standing, tree.places(link) or [link.x], (link.x, link.y))
        for place in range(len(tree.tokens)):
            for pattern in (pattern for sign in signs(tree, place) for pattern in self._by_sign.get(sign, ())):
                if (others := companions(tree, place, pattern.cue)) is not None:
                    share = _ONE_SIDED if lacks_a_side(tree, place, pattern.cue) else _BY_WORDING
                    yield hit(pattern, share * self._standing(tree, place), (place, *others))

    def _standing(self, tree: Tree, place: int) -> float:
        """Whether the sentence states what this word says, mentions it in passing, or only asks about it."""
        above = list(tree.ancestors(place))
        governors = [tree.heads[word] for word in above[:-1] if tree.relations[word] not in ("conj", "parataxis")]
        governors += (child for word in above for child in tree.below(word, "aux", "mark"))
        if any(tree.lemmas[word] in self._unstating for word in governors):
            return _UNSTATED
        return 1 if all(tree.relations[word] in _STATING for word in above) else self._aside


def score(hits: Iterable[Hit], pruned: Collection[str] = ()) -> float:
    """From 0 to 1. Each word counts once, by its strongest pattern, and each further one adds to the certainty."""
    kept = [hit for hit in hits if hit.path not in pruned]
    # `has` speaks against a cause, but not in `has an effect on`.
    taken = {word for hit in kept if hit.strength > 0 for word in hit.words[1:]}
    used: set[Span] = set()
    strengths = [0.0]
    for hit in sorted(kept, key=lambda hit: -abs(hit.strength)):
        if used.isdisjoint(hit.words) and (hit.strength > 0 or hit.words[0] not in taken):
            used.update(hit.words)
            strengths.append(hit.strength)
    doubt = prod(1 - strength for strength in strengths if strength > 0)
    return round((1 - doubt) * (1 + _AGAINST * min(strengths)), 4)
