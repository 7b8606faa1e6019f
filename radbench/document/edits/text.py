"""Edits of the text itself, under which every annotation follows its words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TypeVar

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from radbench.document.edits.common import editable, overlap, placed, repointed, trimmed
from radbench.document.edits.reviewing import unconfirm
from radbench.document.edits.tokens import TOKEN_LAYERS, spliced, token_annotation
from radbench.document.report import Identifier, Phrase, Report, Review, Section, Sentence, Span, TagKey, Token
from radbench.errors import RadbenchError
from radbench.text.identifiers import find_identifiers
from radbench.text.tokens import token_spans

Stretch = TypeVar("Stretch", Section, Review, Identifier)

_WORD_OR_OTHER = re.compile(r"\w+|\W")


def mend_text(report: Report, start: int, end: int, replacement: str) -> Report:
    """Replace a stretch of the text. A tag goes only if none of its words is left."""
    if not 0 <= start <= end <= len(report.text):
        raise RadbenchError("the stretch to mend does not lie in the text")
    mended = retext(report, report.text[:start] + replacement + report.text[end:])
    if mended.identifiers is None:
        return mended
    # A reviewed list says nothing about the words that were typed since.
    found = (Identifier(*each) for each in find_identifiers(mended.text))
    typed = [each for each in found if mended.text[each.start : each.end] not in report.text]
    return set_identifiers(mended, [*mended.identifiers, *typed])


def retext(report: Report, text: str) -> Report:
    """Carry the annotations over to another version of the text, word by word."""
    if text == report.text:
        return report
    if not text.strip():
        raise RadbenchError("a report cannot be left without text")
    report = editable(report)
    for start, end, replacement in reversed(_differences(report.text, text)):
        report = _Mend(start, end, replacement, report.text[:start] + replacement + report.text[end:]).apply(report)
    return report


def followed(span: Span, old: str, new: str) -> Span:
    """Where a stretch of the old text lies in the new."""
    for start, end, replacement in reversed(_differences(old, new)):
        mend = _Mend(start, end, replacement, old[:start] + replacement + old[end:])
        left, right = mend.moved(old, span)
        span, old = (left, max(left, right)), mend.text
    return span


def set_identifiers(report: Report, identifiers: Iterable[Identifier]) -> Report:
    """Store the corrected list of what identifies a person; exports then mask exactly these."""
    ordered = tuple(sorted(set(identifiers), key=lambda found: (found.start, found.end, found.kind)))
    if not all(0 <= found.start < found.end <= len(report.text) for found in ordered):
        raise RadbenchError("an identifier does not lie in the text")
    return replace(report, identifiers=ordered)


def set_sections(report: Report, sections: Iterable[Section]) -> Report:
    return replace(report, sections=tuple(sorted(sections, key=lambda section: section.start)))


def _differences(old: str, new: str) -> list[tuple[int, int, str]]:
    """The stretches of `old` to replace. Whole words are aligned first, then the letters of a changed word."""
    # Only the lines that differ are cut into words.
    head = old.rfind("\n", 0, Prefix.similarity(old, new)) + 1
    line_end = old.find("\n", len(old) - Postfix.similarity(old[head:], new[head:]))
    tail = 0 if line_end < 0 else len(old) - line_end
    old_words, new_words = (_WORD_OR_OTHER.findall(text, head, len(text) - tail) for text in (old, new))
    offsets = list(accumulate(map(len, old_words), initial=head))
    found: list[tuple[int, int, str]] = []
    for block in Levenshtein.opcodes(old_words, new_words):
        if block.tag == "equal":
            continue
        start, replacement = offsets[block.src_start], "".join(new_words[block.dest_start : block.dest_end])
        if found and found[-1][1] == start:
            start, _, earlier = found.pop()
            replacement = earlier + replacement
        found.append((start, offsets[block.src_end], replacement))
    return found


@dataclass(frozen=True)
class _Mend:
    start: int
    end: int
    replacement: str
    text: str  # the whole text afterwards

    @property
    def shift(self) -> int:
        return len(self.replacement) - (self.end - self.start)

    def apply(self, report: Report) -> Report:
        moved = {phrase.id: self._phrase(report.text, phrase) for phrase in report.phrases or ()}
        report = repointed(report, {name: None for name, phrase in moved.items() if phrase is None})
        mended = replace(
            report,
            text=self.text,
            phrases=report.phrases and tuple(phrase for phrase in moved.values() if phrase),
            sections=self._stretches(report.text, report.sections),
            reviewed=self._stretches(report.text, report.reviewed),
            identifiers=self._stretches(report.text, report.identifiers),
            rejected=tuple(self._key(report.text, key) for key in report.rejected),
        )
        return mended if report.sentences is None else self._with_sentences(mended, report.sentences)

    def moved(self, old: str, span: Span) -> Span:
        return self._place(old, span[0], is_start=True), self._place(old, span[1], is_start=False)

    def _place(self, old: str, offset: int, is_start: bool) -> int:
        if offset < self.start or (offset == self.start and (self.start < self.end or not is_start)):
            return offset
        if offset >= self.end:
            return offset + self.shift
        # A boundary inside a changed word, as of a part-word phrase, follows its letter.
        inner = offset - self.start
        for block in Levenshtein.opcodes(old[self.start : self.end], self.replacement):
            if block.src_start <= inner < block.src_end if is_start else block.src_start < inner <= block.src_end:
                return self.start + min(block.dest_start + inner - block.src_start, block.dest_end)
        return self.start

    def _phrase(self, old: str, phrase: Phrase) -> Phrase | None:
        if phrase.end <= self.start and not phrase.cue:
            return phrase
        if phrase.start > self.end and not phrase.cue and not phrase.fragments:
            return replace(phrase, start=phrase.start + self.shift, end=phrase.end + self.shift)
        pieces = [trimmed(self.text, self.moved(old, span)) for span in phrase.spans]
        if not (pieces := [(start, end) for start, end in pieces if start < end]):
            return None
        cue = phrase.cue and self.moved(old, phrase.cue)
        return replace(placed(phrase, pieces), cue=cue if cue and cue[0] < cue[1] else None)

    def _key(self, old: str, key: TagKey) -> TagKey:
        parts = ((role, *trimmed(self.text, self.moved(old, (start, end)))) for role, start, end in key.parts)
        return TagKey(key.kind, tuple(parts))

    def _stretches(self, old: str, stretches: tuple[Stretch, ...] | None) -> tuple[Stretch, ...] | None:
        moved = ((stretch, self.moved(old, (stretch.start, stretch.end))) for stretch in stretches or ())
        return stretches and tuple(replace(item, start=start, end=end) for item, (start, end) in moved if start < end)

    def _moved(self, tokens: Iterable[Token]) -> tuple[Token, ...]:
        shift = self.shift  # `replace` would take three times as long, for every token of the report
        return tuple(Token(token.start + shift, token.end + shift, *token_annotation(token)) for token in tokens)

    def _with_sentences(self, report: Report, sentences: Sequence[Sentence]) -> Report:
        """Only the tokens that the change touches are cut anew, so picks and arcs elsewhere stay."""
        before = [sentence for sentence in sentences if sentence.end < self.start]
        touched = [sentence for sentence in sentences if sentence.end >= self.start and sentence.start <= self.end]
        after = [
            Sentence(s.start + self.shift, s.end + self.shift, self._moved(s.tokens), s.extra)
            for s in sentences
            if s.start > self.end
        ]
        tokens: list[Token] = []
        for sentence in touched:
            shift = len(tokens)
            tokens += (replace(t, head=t.head + shift) if t.head and shift else t for t in sentence.tokens)
        first = sum(token.end <= self.start for token in tokens)
        last = max(first, sum(token.start < self.end for token in tokens))
        start = min([self.start, *(token.start for token in tokens[first:last])])
        end = max([self.end, *(token.end for token in tokens[first:last])]) + self.shift
        # Words that the change glues together become one token.
        if first and tokens[first - 1].end == start and self.text[start - 1 : start + 1].isalnum():
            first, start = first - 1, tokens[first - 1].start
        if last < len(tokens) and tokens[last].start + self.shift == end and self.text[end - 1 : end + 1].isalnum():
            last, end = last + 1, tokens[last].end + self.shift
        fresh = [Token(*span) for span in token_spans(self.text, start, end)]
        cut = spliced((*tokens[:last], *self._moved(tokens[last:])), first, last, fresh)
        if not cut:
            return replace(report, sentences=(*before, *after))
        whole = Sentence(cut[0].start, cut[-1].end, cut, touched[0].extra if len(touched) == 1 else None)
        report = replace(report, sentences=(*before, whole, *after))
        if len(touched) == 1:
            report = replace(report, reviewed=report.reviewed and tuple(_grown(r, whole) for r in report.reviewed))
        return unconfirm(report, (whole.start, whole.end), TOKEN_LAYERS) if fresh or last > first else report


def _grown(review: Review, sentence: Sentence) -> Review:
    """A word added at either end of a confirmed sentence leaves it confirmed."""
    if not overlap((review.start, review.end), (sentence.start, sentence.end)):
        return review
    return Review(min(review.start, sentence.start), max(review.end, sentence.end), review.layers)
