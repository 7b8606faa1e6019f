"""Turns reports into trees. Parsing is most of the time, so each distinct sentence is parsed once."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, TypeVar

from radbench.document import Report, Sentence, Span, Token
from radbench.document.segmentation import language_of, outline
from radbench.language.pack import LanguagePack, analysed
from radbench.mining.causal.paths import Tree

T = TypeVar("T")
Packs = Mapping[str, LanguagePack] | None

# Figures in brackets say nothing of causes, and mislead the parser.
_FIGURES = re.compile(r"[(\[][^()\[\]]{0,80}\d[^()\[\]]{0,80}[)\]]")
_LONGEST_ASIDE = 3  # real words in a bracket that is dropped


class Line(NamedTuple):
    """A sentence apart from its report. Offsets count from its start."""

    lang: str
    text: str
    spans: tuple[Span, ...]
    given: tuple[Token, ...] | None = None  # where a file or a person has given analyses or arcs

    @property
    def key(self) -> tuple[str, str, str]:
        return self.lang, self.text, repr(self.given) if self.given else ""


def lines(report: Report) -> Iterator[tuple[Span, Line]]:
    lang, (_, sentences) = language_of(report), outline(report)
    for number, spans in enumerate(sentences):
        if not spans:
            continue
        start, end = spans[0][0], spans[-1][1]
        text, own = report.text[start:end], [(left - start, right - start) for left, right in spans]
        tokens = report.sentences[number].tokens if report.sentences else ()
        if any(token.lemma or token.head is not None for token in tokens):
            given = tuple(replace(token, start=span[0], end=span[1]) for token, span in zip(tokens, own, strict=True))
            yield (start, end), Line(lang, text, tuple(own), given)
        else:
            yield (start, end), Line(lang, text, tuple(_without_figures(text, own) or own))


def _without_figures(text: str, spans: list[Span]) -> list[Span]:
    hidden = bytearray(len(text))
    for match in _FIGURES.finditer(text):
        if sum(word.isalpha() and len(word) > 3 for word in match[0][1:-1].split()) <= _LONGEST_ASIDE:
            hidden[match.start() : match.end()] = b"\1" * len(match[0])
    return [span for span in spans if not hidden[span[0]]]


def trees(batch: Sequence[Line], packs: Packs = None) -> Iterator[Tree]:
    def as_report(line: Line) -> Report:
        sentence = Sentence(0, len(line.text), line.given or tuple(Token(*span) for span in line.spans))
        return Report("", line.text, line.lang, sections=(), sentences=(sentence,))

    for line, report in zip(batch, analysed(map(as_report, batch), packs=packs), strict=True):
        for sentence in report.sentences or ():
            yield Tree(sentence.words(line.text), sentence.tokens, line.lang)


def in_batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
