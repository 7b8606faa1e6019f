"""Cuts a report into title, clinical information, technique, comparison, findings and conclusion."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from radbench.text.conventions import conventions
from radbench.text.folding import fold, folded_words
from radbench.text.sentences import sentence_tokens

_WORD = re.compile(r"[\w\u0300-\u036f]+")
_SHORT_LINE = re.compile(
    r"^[^\w\n]*(?:\d[.)] *)?(\w[\w\u0300-\u036f ]{2,30}?)(?:[^\w\n]*$| [-–—] |; |\t)", re.MULTILINE
)
_CAPITALS_BEFORE_SENTENCE = re.compile(r"\b[A-ZÇĞİÖŞÜ]{5,}(?= [A-ZÇĞİÖŞÜ][a-zçğıöşü])")
_TITLE_WORD = re.compile(r"\S+")
_LONGEST_TITLE = 14  # words
_LONGEST_HEADING = 80  # characters, with the marks around it
_PREAMBLE = ("title", "clinical", "technique", "comparison")


class Part(NamedTuple):
    start: int
    body: int  # where the heading ends
    end: int
    kind: str


def report_parts(text: str) -> list[Part]:
    """The sections in order. Text under no heading is findings, after the title if there is one."""
    headings: list[tuple[int, int, str]] = []
    for heading in sorted(_headings(text), key=lambda found: (found[0], -found[1])):
        if not headings or heading[0] >= headings[-1][1]:
            # Further down, `Examination:` opens an account of what was done, not a title.
            is_late_title = heading[2] == "title" and conventions().observation.search(fold(text[: heading[0]][-300:]))
            headings.append((heading[0], heading[1], "technique") if is_late_title else heading)
    opening = headings[0][0] if headings else len(text)
    title_end = _title_end(text, opening)
    headings = [(0, 0, "title"), (title_end, title_end, "findings"), *headings]
    ends = [start for start, _, _ in headings[1:]] + [len(text)]
    parts = [
        part
        for (start, body, kind), end in zip(headings, ends, strict=True)
        if (part := _trimmed(text, Part(start, body, end, kind)))
    ]
    return parts if any(part.kind == "findings" for part in parts) else _with_unheaded_findings(text, parts)


def is_heading(sentence: str) -> bool:
    """Whether a sentence is a section's heading and no more, whatever number and marks stand around it."""
    return (
        len(sentence) <= _LONGEST_HEADING
        and " ".join(folded_words(sentence)).lstrip("0123456789 ") in conventions().headings
    )


def _trimmed(text: str, part: Part) -> Part | None:
    words = text[part.start : part.end]
    start, end = part.end - len(words.lstrip()), part.start + len(words.rstrip())
    return Part(start, min(max(part.body, start), end), end, part.kind) if start < end else None


def _headings(text: str) -> Iterator[tuple[int, int, str]]:
    kinds = conventions().headings
    text = text.replace("\r", "\n").replace("\xa0", " ")
    for colon in re.finditer("[:;]", text):
        line = text[max(colon.start() - 45, 0) : colon.start()].rpartition("\n")[2]
        offset = colon.start() - len(line)
        for word in list(_WORD.finditer(line))[-3:]:
            kind = kinds.get(" ".join(fold(line[word.start() :]).strip("* \t").split()))
            # In mid-sentence and in small letters, `bulgular:` is only a word.
            opens = word[0][0].isupper() or line[: word.start()].strip()[-1:] in ("", ".")
            if kind and (opens if colon[0] == ":" else word[0].isupper()):
                yield offset + word.start(), colon.end(), kind
                break
    for match in _SHORT_LINE.finditer(text):
        if match[1][0].isupper() and (kind := kinds.get(fold(match[1]))):
            yield match.start(), match.end(), kind
    for match in _CAPITALS_BEFORE_SENTENCE.finditer(text):
        if (kind := kinds.get(fold(match[0]))) in ("findings", "conclusion"):
            yield match.start(), match.end(), str(kind)


def _title_end(text: str, limit: int) -> int:
    """Where the title ends: after the last name of an examination in the opening words; 0 if they are a sentence."""
    rules = conventions()
    end, in_capitals, previous_end = 0, True, 0
    # A report all in capitals has no change of case to go by: there, a title holds no word of place.
    end_before_place: int | None = None
    for count, word in enumerate(_TITLE_WORD.finditer(text, 0, limit)):
        if end and "\n" in text[previous_end : word.start()]:
            return previous_end
        key = fold(word[0]).strip(":,()")
        if end and count > 1 and in_capitals and word[0] != word[0].upper() and key not in rules.examinations:
            return end
        in_capitals = in_capitals and word[0] == word[0].upper()
        if end_before_place is None and rules.place.search(key):
            end_before_place = end
        is_sentence = key.endswith((".", "?")) or rules.observation.match(key) or count == _LONGEST_TITLE
        if is_sentence or (end_before_place is not None and not in_capitals):
            return (end if end_before_place is None else end_before_place) if in_capitals else 0
        previous_end = word.end()
        if key in rules.examinations:
            end = previous_end
    return limit if end and limit < len(text) else 0


def _with_unheaded_findings(text: str, parts: list[Part]) -> list[Part]:
    """Findings often follow the technique or the clinical information with no heading of their own."""
    index = max((i for i, part in enumerate(parts) if part.kind in _PREAMBLE), default=None)
    if index is None:
        return parts
    part = parts[index]
    for number, tokens in enumerate(sentence_tokens(text, part.body, part.end)):
        if not conventions().observation.search(fold(text[tokens[0][0] : tokens[-1][1]])):
            continue
        # The clinical note may lack its full stop, and then only a capital shows where the findings begin.
        capitals = (start for start, end in tokens[1:] if text[start:end].istitle() and text[start:end].isalpha())
        if start := tokens[0][0] if number else next(capitals, 0):
            before = part._replace(end=part.start + len(text[part.start : start].rstrip()))
            return [*parts[:index], before, Part(start, start, part.end, "findings"), *parts[index + 1 :]]
    return parts
