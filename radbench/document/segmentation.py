"""Gives a report the language, sections, sentences and tokens that it lacks."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from radbench.document.report import Report, Section, SectionKind, Sentence, Span, Token
from radbench.text.detect import detect_language
from radbench.text.sections import report_parts
from radbench.text.sentences import sentence_tokens
from radbench.text.tokens import token_spans


def segmented(report: Report) -> Report:
    if report.lang and report.sections is not None and report.sentences and all(s.tokens for s in report.sentences):
        return report
    sections, spans = outline(report)
    made = (Sentence(tokens[0][0], tokens[-1][1], tuple(Token(*span) for span in tokens)) for tokens in spans)
    if report.sentences:
        made = (
            given if given.tokens else replace(given, tokens=tuple(Token(*span) for span in tokens))
            for given, tokens in zip(report.sentences, spans, strict=True)
        )
    return replace(report, lang=language_of(report), sections=sections, sentences=tuple(made))


def language_of(report: Report) -> str:
    return report.lang or detect_language(report.text)


def outline(report: Report) -> tuple[tuple[Section, ...], list[list[Span]]]:
    """The sections, and the token spans of each sentence: the report's own where it has them.

    This is `segmented` without a `Token` for each word, for callers that pass over a whole archive.
    """
    text = report.text
    parts = report_parts(text)
    sections = report.sections
    if sections is None:
        sections = tuple(Section(part.start, part.end, cast(SectionKind, part.kind)) for part in parts)
    if report.sentences:
        given = report.sentences
        return sections, [[(t.start, t.end) for t in s.tokens] or token_spans(text, s.start, s.end) for s in given]
    # A heading is a sentence of its own.
    cuts = {0, len(text), *(part.start for part in parts), *(part.body for part in parts)}
    cuts.update(section.start for section in sections)
    sentences = [tokens for start, end in pairwise(sorted(cuts)) for tokens in sentence_tokens(text, start, end)]
    return sections, _joined_under_phrases(sentences, report)


def _joined_under_phrases(sentences: list[list[Span]], report: Report) -> list[list[Span]]:
    """A tagged phrase is better evidence than a full stop: no sentence ends inside one."""
    if not report.phrases:
        return sentences
    inside = bytearray(len(report.text) + 1)
    for phrase in report.phrases:
        inside[phrase.start + 1 : phrase.end] = b"\1" * (phrase.end - phrase.start - 1)
    joined: list[list[Span]] = []
    for tokens in sentences:
        if joined and inside[tokens[0][0]]:
            joined[-1] += tokens
        else:
            joined.append(tokens)
    return joined


def section_at(report: Report, offset: int) -> SectionKind:
    return next((s.kind for s in report.sections or () if s.start <= offset < s.end), "findings")
