"""Groups tokens into sentences."""

import re
from typing import NamedTuple

from radbench.text.conventions import conventions
from radbench.text.folding import fold
from radbench.text.tokens import Span, token_spans

_STOPS = frozenset(".!?…")
_TRAILERS = _STOPS | frozenset(")]\"'”’")
_LIST_MARKER = re.compile(r"[-–•*·▪●]+|\(\d\d?\)|\d\d?(\.(?!\d)|\)| ?-(?! ?\d))")
_LINE_BREAK = re.compile(r"\r*\n|[\n\r\v\f\u2028\u2029]")
# A remark in brackets that follows the full stop still belongs to the sentence: `izlendi.(kist?)`.
_AFTERTHOUGHT = re.compile(r" ?\([^()\n]{1,120}\? ?\)")
# A form's answer may stand on the line below its question: `Efüzyon:` and `Yok.`
_SHORT_ANSWER = re.compile(r"[^\W\d]{2,20}( [^\W\d]{2,20})?(\.|\s*$|[ \t]*[\r\n])")
_LONGEST_SENTENCE = 500  # tokens; work on a sentence grows faster than its length, so text without stops is cut


class _Layout(NamedTuple):
    width: int
    is_wrapped: bool  # some line starts with a small letter

    @classmethod
    def of(cls, text: str) -> "_Layout":
        lines = text.splitlines()
        return cls(max(map(len, lines)), any(line.lstrip()[:1].islower() for line in lines[1:]))


def sentence_tokens(text: str, start: int = 0, end: int | None = None) -> list[list[Span]]:
    """The token spans of each sentence between `start` and `end`."""
    spans = token_spans(text, start, end)
    sentences: list[list[Span]] = []
    first, stop, depth, layout = 0, "", 0, None
    for index, (left, right) in enumerate(spans):
        word = text[left:right]
        if index > first:
            gap = text[spans[index - 1][1] : left]
            breaks = len(_LINE_BREAK.findall(gap)) if gap not in (" ", "") else 0
            if stop and word[0].islower() and _is_no_full_stop(text, spans[max(index - 2, 0)], spans[index - 1]):
                ends = False
            elif breaks:
                layout = layout or _Layout.of(text[start:end])
                ends = bool(stop) or _line_ends_sentence(text, spans[index - 1], (left, right), breaks, layout)
            else:
                ends = bool(stop) and _stop_ends_sentence(text, stop, word, spans[index - 1][1], depth)
            if ends or index - first == _LONGEST_SENTENCE:
                sentences.append(spans[first:index])
                first, depth = index, 0
        if word in _STOPS:
            numbers_a_list = index == first + 1 and text[slice(*spans[first])].isdigit()
            stop = "" if numbers_a_list else word if stop != "." else stop
        elif word not in _TRAILERS:
            stop = ""
        depth = depth + 1 if word == "(" else max(depth - (word == ")"), 0)
    return [*sentences, spans[first:]] if spans else []


def without_list_marker(text: str, tokens: list[Span]) -> list[Span]:
    """A sentence's tokens, less the bullet or number that it starts with."""
    marker = _LIST_MARKER.match(text, tokens[0][0])
    if not marker or not any(end == marker.end() for _, end in tokens):
        return tokens
    rest = [token for token in tokens if token[0] >= marker.end()]
    is_ordinal = marker[0].endswith(".") and len(rest) == len(tokens) - 1
    return tokens if is_ordinal or not rest else rest


def _is_no_full_stop(text: str, before: Span, stop: Span) -> bool:
    """Whether it is the dot of `5 mm.` or the last of an ellipsis."""
    word = fold(text[slice(*before)])
    unit = word.lstrip("0123456789.,x")
    return text[slice(*stop)] == "…" or word == "." or unit in conventions().closing_abbreviations


def _stop_ends_sentence(text: str, stop: str, word: str, after_stop: int, depth: int) -> bool:
    if word in _TRAILERS or word in ",;" or _AFTERTHOUGHT.match(text, after_stop):
        return False
    if stop != "?":
        return True
    # Question marks also hedge single words: `(kist? abse?) izlendi`.
    return depth == 0 and word[0].isupper() and (text[after_stop - 1] == "?" or not word.isupper())


def _line_ends_sentence(text: str, before: Span, after: Span, breaks: int, layout: _Layout) -> bool:
    """Tells a line that was ended on purpose, with no full stop, from one that was wrapped."""
    last, word = text[slice(*before)], text[slice(*after)]
    if last == ":":
        return breaks > 1 or not _SHORT_ANSWER.match(text, after[0])
    is_joined = last in ",(" or fold(last) in conventions().connectives
    goes_on = is_joined or not word[0].isupper()
    line = text[max(before[1] - layout.width, 0) : before[1]].splitlines()[-1]
    filled = (len(line) + len(word)) / layout.width  # had the word stayed on the line
    if _LIST_MARKER.match(text, after[0]):
        is_ordinal = word.endswith(".")  # `3. ventrikül` may just happen to start a line
        return not (is_ordinal and breaks == 1 and (is_joined or (layout.is_wrapped and filled >= 0.85)))
    if breaks > 1:
        # Text copied from a PDF or a message may have an empty line after each.
        return not (breaks == 2 and goes_on and layout.is_wrapped and filled >= 0.85)
    if goes_on:
        return False
    if word.isalpha() and (len(word) == 1 or not word.isupper()):
        return not (layout.is_wrapped and filled >= 1)
    return filled < 0.85 and not any(map(str.isdigit, word))
