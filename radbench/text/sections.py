"""Cuts a report into title, clinical information, technique, comparison, findings and conclusion."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from radbench.text.conventions import conventions
from radbench.text.folding import fold
from radbench.text.sentences import sentence_tokens

_WORD = re.compile(r"[\w\u0300-\u036f]+")
_SHORT_LINE = re.compile(r"^[^\w\n]*(?:\d[.)] *)?(\w[\w\u0300-\u036f ]{2,30}?)(?:[^\w\n]*$|(?: -|;) )", re.MULTILINE)
_CAPITALS_BEFORE_SENTENCE = re.compile(r"\b[A-ZÇĞİÖŞÜ]{5,}(?= [A-ZÇĞİÖŞÜ][a-zçğıöşü])")
_TITLE_WORD = re.compile(r"\S+")
_LONGEST_TITLE = 14  # words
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
            headings.append(heading)
    opening = headings[0][0] if headings else len(text)
    title_end = _title_end(text, opening, is_followed=bool(headings))
    headings = [(0, 0, "title"), (title_end, title_end, "findings"), *headings]
    ends = [start for start, _, _ in headings[1:]] + [len(text)]
    parts = [
        part
        for (start, body, kind), end in zip(headings, ends, strict=True)
        if (part := _trimmed(text, Part(start, body, end, kind)))
    ]
    return parts if any(part.kind == "findings" for part in parts) else _with_unheaded_findings(text, parts)


def _trimmed(text: str, part: Part) -> Part | None:
    words = text[part.start : part.end]
    start, end = part.end - len(words.lstrip()), part.start + len(words.rstrip())
    return Part(start, min(max(part.body, start), end), end, part.kind) if start < end else None


def _headings(text: str) -> Iterator[tuple[int, int, str]]:
    kinds = conventions().headings
    for colon in re.finditer(":", text):
        line = text[max(colon.start() - 45, 0) : colon.start()].rpartition("\n")[2]
        offset = colon.start() - len(line)
        for word in list(_WORD.finditer(line))[-3:]:
            kind = kinds.get(" ".join(fold(line[word.start() :]).strip("* \t").split()))
            # In mid-sentence and in small letters, `bulgular:` is only a word.
            if kind and (word[0][0].isupper() or line[: word.start()].strip()[-1:] in ("", ".")):
                yield offset + word.start(), colon.end(), kind
                break
    for match in _SHORT_LINE.finditer(text):
        if match[1][0].isupper() and (kind := kinds.get(fold(match[1]))):
            yield match.start(), match.end(), kind
    for match in _CAPITALS_BEFORE_SENTENCE.finditer(text):
        if (kind := kinds.get(fold(match[0]))) in ("findings", "conclusion"):
            yield match.start(), match.end(), str(kind)


def _title_end(text: str, limit: int, is_followed: bool) -> int:
    """Where the title ends: at the last name of an examination in the opening words, or 0 if they are a sentence."""
    rules = conventions()
    end, in_capitals, previous_end = 0, True, 0
    for count, word in enumerate(_TITLE_WORD.finditer(text, 0, limit)):
        new_line = count > 0 and "\n" in text[previous_end : word.start()]
        starts_sentence = in_capitals and word[0][0].isupper() and not word[0].isupper()
        if end and (new_line or starts_sentence):
            return previous_end if new_line or end == previous_end else end
        key = fold(word[0]).strip(":,()")
        if count == _LONGEST_TITLE or key[-1:] in ".?" or rules.place.search(key) or rules.observation.match(key):
            return end if in_capitals and word[0].isupper() else 0
        in_capitals = in_capitals and word[0] == word[0].upper()
        previous_end = word.end()
        if key in rules.examinations:
            end = previous_end
    return limit if (end and (is_followed or end == previous_end)) or (is_followed and in_capitals) else 0


def _with_unheaded_findings(text: str, parts: list[Part]) -> list[Part]:
    """Findings often follow the technique or the clinical information with no heading of their own."""
    index = max((i for i, part in enumerate(parts) if part.kind in _PREAMBLE), default=None)
    if index is None:
        return parts
    part = parts[index]
    sentences = sentence_tokens(text, part.body, part.end)
    for previous, tokens in pairwise(sentences):
        start = tokens[0][0]
        if conventions().observation.search(fold(text[start : tokens[-1][1]])):
            halves = [part._replace(end=previous[-1][1]), Part(start, start, part.end, "findings")]
            return [*parts[:index], *halves, *parts[index + 1 :]]
    return parts
