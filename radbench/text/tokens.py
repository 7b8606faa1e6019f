"""Cuts text into words, numbers and marks."""

import re

from radbench.text.conventions import conventions
from radbench.text.folding import fold

Span = tuple[int, int]

_LETTER = r"[\w\u0300-\u036f\u00ad\u0900-\u0963\u0966-\u0dff]"  # \w lacks accents and Indic vowel signs
_TOKEN = re.compile(
    rf"""
      (?P<ordinal>(?:\d\d?(?:-\d\d?)*|I{{2,3}}|IV)\.(?!\d))   # 3. ventrikül, 5-6. kosta
    | [ei]\.[ge]\. | [vV]\.[bB]\.
    | (?<=[a-z(]\ )\.\d+(?=\ ?[cm]m)                          # measuring .8 cm
    | (?<![^\s.:])\d\d?(?=-[A-ZÇĞİÖŞÜ][^\W\d]{{2}})            # the number of a list's item: 1-Solda
    | %?{_LETTER}+(?:
        (?: (?<=\d)[.,/×*](?=\d)                              # 1,5  6x4.5  1/3
          | ['’\-–‑]                                          # cm'ye  L3-4  1,5-2
        ){_LETTER}+
      )*(?:(?<=\d)%)?
    | [^\s\u200b\ufeff]
    """,
    re.VERBOSE,
)
_NEXT_WORD = re.compile(rf"\s*({_LETTER}+|\S)")


def token_spans(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    end = len(text) if end is None else end
    abbreviations = conventions().abbreviations
    spans: list[Span] = []
    for match in _TOKEN.finditer(text, start, end):
        left, right = match.span()
        if match.lastgroup and not _is_ordinal(text, right, end, not spans or _opens_item(text, spans[-1], left)):
            spans += [(left, right - 1), (right - 1, right)]
        elif text[left] == "." and spans and spans[-1][1] == left and fold(text[spans[-1][0] : left]) in abbreviations:
            spans[-1] = (spans[-1][0], right)
        else:
            spans.append((left, right))
    return spans


def _opens_item(text: str, before: Span, start: int) -> bool:
    return text[slice(*before)] in (".", ":") or "\n" in text[before[1] : start]


def _is_ordinal(text: str, after_stop: int, end: int, may_number_a_list: bool) -> bool:
    """Whether a number and a full stop count the next word, and neither end a sentence nor number a list's item."""
    following = _NEXT_WORD.match(text, after_stop, end)
    if not following:
        return False
    word = following[1]
    if word[0].isupper() and (may_number_a_list or not word.isupper() or len(word) == 1):
        return fold(word).startswith(conventions().counted_nouns)
    return "\n" not in following[0] or word[0].islower()
