"""A sentence as the learners see it: words, and tags counted in words. Equal sentences are equal values."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from radbench.document import Phrase, Report, Span
from radbench.document.review import tags_by_sentence


class Mention(NamedTuple):
    """A phrase over the words from `first` up to, not including, `after`."""

    first: int
    after: int
    label: str
    score: float = 1.0


class Link(NamedTuple):
    """A relation; each role names a mention by its place in the passage."""

    type: str
    args: tuple[tuple[str, int], ...]
    score: float = 1.0
    evidence: tuple[str, ...] = ()


class Passage(NamedTuple):
    words: tuple[str, ...]
    mentions: tuple[Mention, ...] = ()
    links: tuple[Link, ...] = ()


def mentions_over(tokens: Sequence[Span], phrases: Iterable[Phrase]) -> tuple[Mention, ...]:
    """Each phrase as the whole words that it touches."""
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    mentions = []
    for phrase in phrases:
        first = min(bisect_right(ends, phrase.start), len(tokens) - 1)
        mentions.append(Mention(first, max(bisect_left(starts, phrase.end), first + 1), phrase.label))
    return tuple(mentions)


def passages(reports: Iterable[Report]) -> Iterator[Passage]:
    """The sentences of segmented reports, with their tags."""
    for report in reports:
        for sentence, phrases, relations in tags_by_sentence(report):
            if not sentence.tokens:
                continue
            place = {phrase.id: index for index, phrase in enumerate(phrases)}
            links = (Link(r.type, tuple((role, place[name]) for role, name in r.args.items())) for r in relations)
            tokens = [(token.start, token.end) for token in sentence.tokens]
            yield Passage(tuple(sentence.words(report.text)), mentions_over(tokens, phrases), tuple(links))
