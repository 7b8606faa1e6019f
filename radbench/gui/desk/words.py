"""Moving through a report by words, letters and tags."""

import unicodedata
from bisect import bisect_left, bisect_right

from radbench.document import Span
from radbench.graphs.concepts import TagRef
from radbench.gui.desk.open_report import OpenReport


def _spans_near(state: OpenReport, offset: int) -> list[Span]:
    """The words of the sentence at an offset and of its two neighbours."""
    index = state.index_at(offset)
    sentences = (state.report.sentences or ())[max(index - 1, 0) : index + 2]
    return [(token.start, token.end) for sentence in sentences for token in sentence.tokens]


def word_at(state: OpenReport, offset: int) -> Span | None:
    return next((span for span in _spans_near(state, offset) if span[0] <= offset < span[1]), None)


def step_word(state: OpenReport, step: int) -> None:
    start, end = state.selection.span
    spans = _spans_near(state, start)
    index = bisect_left(spans, end, key=lambda span: span[0]) if step > 0 else bisect_left(spans, (start, 0)) - 1
    if 0 <= index < len(spans):
        state.select_words(*spans[index])


def extend_by_word(state: OpenReport, step: int) -> None:
    """Grow the selection by a word at its end, or going left at its start."""
    start, end = state.selection.span
    spans = _spans_near(state, end if step > 0 else start)
    index = bisect_right(spans, end, key=lambda span: span[1]) if step > 0 else bisect_left(spans, (start, 0)) - 1
    if 0 <= index < len(spans):
        state.select_words(min(start, spans[index][0]), max(end, spans[index][1]))


def move_edge(state: OpenReport, edge: int, step: int) -> None:
    """Move the selection's start (0) or end (1) by a letter. A letter keeps its combining marks."""
    text, span = state.report.text, list(state.selection.span)
    span[edge] += step
    while 0 < span[edge] < len(text) and unicodedata.combining(text[span[edge]]):
        span[edge] += step
    if 0 <= span[0] < span[1] <= len(text):
        state.select_span(*span)


def sentence_tags(state: OpenReport) -> list[TagRef]:
    """The current sentence's phrases and then its relations."""
    group = state.group
    phrases: list[TagRef] = [("phrase", p.id) for p in group.phrases if state.index_at(p.start) == state.index]
    return phrases + [("relation", relation.id) for relation in group.relations]


def step_tag(state: OpenReport, step: int, kind: str) -> None:
    """Go round the sentence's phrases or its relations. From a sentence that has none, go to the next that has."""
    others = range(state.index, len(state.groups) if step > 0 else -1, step)
    having = (n for n in others if (state.groups[n].phrases if kind == "phrase" else state.groups[n].relations))
    if (number := next(having, state.index)) != state.index:
        state.select_sentence(number)
    tags, selection = [tag for tag in sentence_tags(state) if tag[0] == kind], state.selection
    if not tags:
        return
    if selection.tag in tags:
        index = tags.index(selection.tag) + step
    elif kind == "phrase":
        index = sum(state.phrases[name].start < selection.span[0] for _, name in tags) - (step < 0)
    else:
        index = -(step < 0)
    state.select_tag(tags[index % len(tags)])
