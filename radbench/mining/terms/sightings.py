"""A line of a concordance: some words with what stands before and after them in their sentence."""

from typing import NamedTuple

from radbench.document import Report, Span

_REACH = 90  # characters on each side


class Sighting(NamedTuple):
    report: str
    span: Span
    before: str
    words: str
    after: str


def sighting(report: Report, span: Span, sentence: Span) -> Sighting:
    start, end = span
    pieces = (max(sentence[0], start - _REACH), start), span, (end, min(sentence[1], end + _REACH))
    before, words, after = (" ".join(report.text[left:right].split()) for left, right in pieces)
    return Sighting(report.id, span, before, words, after)
