"""Groups tokens into sentences."""

import re

from radbench.text.conventions import conventions
from radbench.text.folding import fold
from radbench.text.tokens import Span, token_spans

_STOPS = frozenset(".!?…")
_TRAILERS = _STOPS | frozenset(")]\"'”’")
_LIST_MARKER = re.compile(r"[-–•*·▪●]|\d\d?(\.(?!\d)|\)|-(?!\d))")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\u2028\u2029]")
# A remark in brackets that follows the full stop still belongs to the sentence: `izlendi.(kist?)`.
_AFTERTHOUGHT = re.compile(r" ?\([^()\n]{1,120}\? ?\)")


def sentence_tokens(text: str, start: int = 0, end: int | None = None) -> list[list[Span]]:
    """The token spans of each sentence between `start` and `end`."""
    spans = token_spans(text, start, end)
    sentences: list[list[Span]] = []
    first, stop, depth, width = 0, "", 0, 0
    for index, (left, right) in enumerate(spans):
        word = text[left:right]
        if index > first:
            gap = text[spans[index - 1][1] : left]
            breaks = len(_LINE_BREAK.findall(gap)) if gap not in (" ", "") else 0
            if breaks:
                width = width or max(map(len, text[start:end].splitlines()))
                ends = breaks > 1 or bool(stop) or _line_ends_sentence(text, spans[index - 1], (left, right), width)
            else:
                ends = bool(stop) and _stop_ends_sentence(text, stop, word, spans[index - 1][1], depth)
            if ends:
                sentences.append(spans[first:index])
                first, depth = index, 0
        if word in _STOPS:
            numbers_a_list = index == first + 1 and text[slice(*spans[first])].isdigit()
            stop = "" if numbers_a_list else word if stop != "." else stop
        elif word not in _TRAILERS:
            stop = ""
        depth = depth + 1 if word == "(" else max(depth - (word == ")"), 0)
    return [*sentences, spans[first:]] if spans else []


def _stop_ends_sentence(text: str, stop: str, word: str, after_stop: int, depth: int) -> bool:
    if word in _TRAILERS or word in ",;" or _AFTERTHOUGHT.match(text, after_stop):
        return False
    if stop != "?":
        return True
    # Question marks also hedge single words: `(kist? abse?) izlendi`.
    return depth == 0 and word[0].isupper() and (text[after_stop - 1] == "?" or not word.isupper())


def _line_ends_sentence(text: str, before: Span, after: Span, width: int) -> bool:
    """Tells a line that was ended on purpose, with no full stop, from one that was wrapped."""
    last, word = text[slice(*before)], text[slice(*after)]
    if last == ":" or _LIST_MARKER.match(text, after[0]):
        return True
    if last in ",(" or not word[0].isupper() or fold(last) in conventions().connectives:
        return False
    if word.isalpha() and (len(word) == 1 or not word.isupper()):
        return True
    line = text[max(before[1] - width, 0) : before[1]].splitlines()[-1]
    return len(line) + len(word) < 0.85 * width and not any(map(str.isdigit, word))
