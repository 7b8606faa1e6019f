"""Other tools count offsets in other ways. A phrase is never shifted silently: it is mended aloud, or refused."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from radbench.document import Span

Counting = Callable[[int], int]  # another tool's offset -> ours


def _counting(text: str, width: Callable[[int], int]) -> Counting:
    places = [index for index in range(len(text)) for _ in range(width(index))] + [len(text)]
    return lambda offset: places[offset] if 0 <= offset < len(places) else len(text) + 1


def from_utf16(text: str) -> Counting:
    return _counting(text, lambda index: 1 + (text[index] > "\uffff")) if max(text, default="") > "\uffff" else int


def to_utf16(text: str) -> Counting:
    wide = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]
    return lambda offset: offset + bisect_left(wide, offset)


def countings(text: str) -> Iterator[tuple[str, Counting]]:
    """The other ways in which this text may have been counted, each with its description."""
    has_crlf, has_wide = "\r\n" in text, max(text, default="") > "\uffff"

    def is_line_feed(index: int) -> bool:
        return index > 0 and text[index - 1 : index + 1] == "\r\n"

    if has_crlf:
        yield "CRLF as one character", _counting(text, lambda index: not is_line_feed(index))
    if has_wide:
        yield "an emoji as two characters", from_utf16(text)
    if has_crlf and has_wide:
        yield "CRLF as one and an emoji as two", _counting(text, lambda i: (text[i] > "\uffff") + (not is_line_feed(i)))
    if "\n" in text and not has_crlf:
        yield "each line end as two characters", _counting(text, lambda index: 1 + (text[index] == "\n"))
    if not unicodedata.is_normalized("NFC", text):
        yield "a letter and its accent as one", _counting(text, lambda index: not unicodedata.combining(text[index]))


def says(text: str, spans: Sequence[Span], quoted: str) -> bool:
    """Whether the spans hold the words that a file quotes for them."""
    if not all(0 <= start <= end <= len(text) for start, end in spans):
        return False
    found = " ".join(text[start:end] for start, end in spans)
    if found == quoted:
        return True
    found, quoted = (re.sub(r"(\s|\\n)+", " ", unicodedata.normalize("NFC", each)) for each in (found, quoted))
    return found.rstrip() == quoted.rstrip()


def fitting(text: str, quotes: Sequence[tuple[Sequence[Span], str]], warn: Callable[[str], None]) -> Counting:
    """The counting under which every quote is right. If there is none, ours: the caller names the first wrong one."""

    def fits(counting: Counting) -> bool:
        return all(says(text, [(counting(s), counting(e)) for s, e in spans], quoted) for spans, quoted in quotes)

    if not fits(int):
        for description, counting in (*countings(text), ("the byte order mark", lambda offset: offset - 1)):
            if fits(counting):
                warn(f"its offsets count {description}, and were corrected")
                return counting
    return int


def _ragged(text: str, start: int, end: int) -> int:
    """How many ends of a span are in a space or inside a word."""
    if not 0 <= start < end <= len(text):
        return 4
    cuts = sum(0 < place < len(text) and text[place - 1 : place + 1].isalnum() for place in (start, end))
    return cuts + text[start].isspace() + text[end - 1].isspace()


def likeliest(text: str, spans: Sequence[Span], warn: Callable[[str], None]) -> Counting:
    """For files that quote nothing: the counting under which the phrases are whole words."""

    def faults(counting: Counting) -> int:
        return sum(_ragged(text, counting(start), counting(end)) for start, end in spans)

    own = faults(int)
    others = [(faults(counting), description, counting) for description, counting in countings(text)] if own else []
    # Annotators do tag parts of words, so another counting must explain most of the faults to be believed.
    if others and 2 * (best := min(others, key=lambda other: other[0]))[0] < own:
        warn(f"its offsets count {best[1]}, and were corrected; check its phrases")
        return best[2]
    if others or any(text[start : start + 1].isspace() for start, _ in spans):
        warn("some phrases start or end in a space or inside a word, so their offsets may be wrong; check them")
    return int
