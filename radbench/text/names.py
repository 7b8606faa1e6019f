"""Finds people's names: after a label or a title, before a suffix such as `Bey` or `MD`, and by lists of names."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from radbench.text.identifier_lists import cues, report_words


class Found(NamedTuple):
    start: int
    end: int
    kind: str


class _Word(NamedTuple):
    start: int
    end: int
    key: str
    is_capital: bool


# `O'Neil` and `Smith-Jones` are one word; the suffix of `Yılmaz'ın` is no part of it.
WORD = re.compile(r"(?:[OoDd]'(?=[^\W\d_]{3}))?[^\W\d_]+(?:-[^\W\d_a-z][^\W\d_]+)*")
_CAPITALS = re.compile(r"(?<![\w'])([A-Z][^\W\d_]+)(?=[ ,^]+[A-Z])")
_GAP = re.compile(r"[ ^]{1,2}|\. ?")
_OWNING = re.compile(r"'(?!s\b)[a-z]")
_MOST_WORDS = 4
_STEM = 6  # letters
_PARTICLES = frozenset({"van", "von", "der", "de", "da", "al", "el", "bin"})


@cache
def _stems() -> frozenset[str]:
    return frozenset(word[:_STEM] for word in report_words())


def _is_like_a_report_word(word: str) -> bool:
    return word[:_STEM] in _stems()


class Names:
    """`plain` is the text without accents, and `key` the same in small letters."""

    def __init__(self, plain: str, key: str) -> None:
        self._plain, self._key, self._cues = plain, key, cues()

    def after(self, position: int, kind: str, is_sure: bool) -> Iterator[Found]:
        """The name that starts here. `is_sure` means that nothing else could, so it may be any word in any case."""
        words: list[_Word] = []
        while len(words) < _MOST_WORDS and (word := self._word_at(position)) and self._fits(word, words, is_sure):
            words.append(word)
            if len(words) == 1 and self._plain.startswith(",", word.end) and self._is_surname_first(word, is_sure):
                position = word.end + 1 + self._plain.startswith(", ", word.end)
            elif (gap := _GAP.match(self._plain, word.end)) and (gap[0][0] != "." or self._is_shortened(word)):
                position = gap.end()
            else:
                break
        while words and not words[-1].is_capital and words[-1].key in _PARTICLES:
            words.pop()
        if len(words) > 1 or (words and len(words[0].key) > 1):
            yield Found(words[0].start, words[-1].end, kind)

    def before(self, position: int, kind: str, most: int) -> Iterator[Found]:
        """The name of at most `most` words that ends here."""
        words: list[_Word] = []
        for match in reversed(list(WORD.finditer(self._plain, max(position - 80, 0), position))):
            word = self._word(match)
            gap = self._plain[word.end : words[0].start if words else position]
            is_joined = gap == " " or (gap in (". ", ".") and len(word.key) == 1) or (not words and len(gap) < 4)
            is_ordinary = word.key in report_words() and not self._is_listed(word) and len(word.key) > 1
            if not is_joined or not word.is_capital or word.key in self._cues.not_names or is_ordinary:
                break
            words.insert(0, word)
            if len(words) == most:
                break
        if words and any(len(word.key) > 2 for word in words):
            yield Found(words[0].start, words[-1].end, kind)

    def titled(self) -> Iterator[Found]:
        titles = self._cues.titles
        for match in re.finditer(rf"\b({'|'.join(titles)})\b(\. ?\n?| |\.? {{2}})(?=[^\W\d])", self._plain):
            word = self._word_at(match.end())
            is_sure = match[1].lower() == "dr" and "." in match[2] and word is not None and self._is_listed(word)
            yield from self.after(match.end(), titles[match[1]], is_sure)

    def listed(self) -> Iterator[Found]:
        """The names that nothing announces, less those of diseases: `Dandy Walker malformation`."""
        for found in self._capitalised():
            following = WORD.match(self._key, found.end + 1)
            if not following or following[0] not in self._cues.eponym_nouns:
                yield found

    def _capitalised(self) -> Iterator[Found]:
        """Two capitalised words, of which the first is a known given name or the second a known surname."""
        given, surnames = self._cues.given_names, self._cues.surnames
        for match in _CAPITALS.finditer(self._plain):
            first = match[1].lower()
            following = WORD.search(self._plain, match.end())
            second = following[0].lower() if following else ""
            is_turned = self._plain[match.end()] in ",^"  # `Smith, John`
            name, surname = (second, first) if is_turned else (first, second)
            has_name, has_surname = name in given, surname in surnames or surname.endswith("oglu")
            if not has_name and not has_surname:
                # Any term may be in title case; only a name is written `Zerya AKBAŞ` or `Zerya Akbaş'ın`.
                is_marked = following and (following[0].isupper() or _OWNING.match(self._key, following.end()))
                is_pair = is_marked and not is_turned and match[1].istitle() and len(first) > 2 and len(second) > 4
                if is_pair and not _is_like_a_report_word(first) and not _is_like_a_report_word(second):
                    yield from (found for found in self.after(match.start(), "name", False) if found.end > match.end())
                continue
            # Many names are ordinary words too, as `Taş` and `Mark` are: then both halves must be known.
            is_plain_name = has_name and match[1].istitle() and not is_turned and name not in report_words()
            is_ordinary = not is_plain_name and (first in report_words() or second in report_words())
            if (has_name and has_surname) or not (is_ordinary or (is_turned and not has_name)):
                for found in self.after(match.start(), "name", is_sure=has_name and has_surname):
                    if found.end > match.end():
                        yield found

    def repeated(self, names: Iterable[tuple[str, str]], any_case: bool) -> Iterator[Found]:
        """Wherever a word of a known name stands. One that is an ordinary word too must stand beside another."""
        kinds = {word: kind for name, kind in names for word in WORD.findall(name) if word not in self._cues.not_names}
        if not kinds:
            return
        words = [self._word(match) for match in WORD.finditer(self._plain) if match[0].lower() in kinds]
        for index, word in enumerate(words):
            neighbours = (other for other in words[max(index - 1, 0) : index + 2] if other.key != word.key)
            is_beside = any(max(word.start - other.end, other.start - word.end) <= 2 for other in neighbours)
            is_telling = len(word.key) > 2 and word.key not in report_words() and (any_case or word.is_capital)
            if is_telling or (is_beside and (any_case or word.is_capital)):
                yield Found(word.start, word.end, kinds[word.key])

    def stands_out(self, name: Found) -> bool:
        """Whether it is two or more words whose capitals are their own, not those of the whole line."""
        return " " in self._key[name.start : name.end] and not self._plain[max(name.start - 4, 0) : name.end].isupper()

    def _word(self, match: re.Match[str]) -> _Word:
        return _Word(match.start(), match.end(), self._key[match.start() : match.end()], match[0][0].isupper())

    def _word_at(self, position: int) -> _Word | None:
        match = WORD.match(self._plain, position)
        is_word = (
            match
            and match[0] != "X" * max(len(match[0]), 2)
            and not self._plain[match.end() : match.end() + 1].isdigit()
        )
        return self._word(match) if match and is_word else None

    def _is_listed(self, word: _Word) -> bool:
        return word.key in self._cues.given_names or word.key in self._cues.surnames

    def _is_surname(self, word: _Word | None) -> bool:
        if word is None or not word.is_capital or word.key in self._cues.not_names:
            return False
        return self._is_listed(word) or (len(word.key) > 3 and not _is_like_a_report_word(word.key))

    def _is_shortened(self, word: _Word) -> bool:
        return len(word.key) == 1 and word.is_capital

    def _is_surname_first(self, word: _Word, is_sure: bool) -> bool:
        following = WORD.search(self._plain, word.end, word.end + 30)
        return is_sure or (following is not None and following[0].lower() in self._cues.given_names)

    def _fits(self, word: _Word, before: list[_Word], is_sure: bool) -> bool:
        if word.key in self._cues.not_names or re.match(r" ?:", self._plain[word.end : word.end + 2]):
            return False
        if (
            not word.is_capital
            and not (before and word.key in _PARTICLES)
            and (not is_sure or any(w.is_capital for w in before))
        ):
            return False
        if self._plain.startswith(("T.C", "TC "), word.start):
            return False
        if len(word.key) == 1:
            return word.is_capital and (self._plain.startswith(".", word.end) or 0 < len(before) < 3)
        if self._is_listed(word) or word.key not in report_words():
            return word.is_capital or len(before) < 2 or self._is_listed(word)
        # An ordinary word is a name only where one is due: after a sure cue, or beside another name.
        if not before:
            return is_sure or (word.is_capital and self._is_surname(self._word_at(word.end + 1)))
        is_due = all(other.key in self._cues.given_names or len(other.key) == 1 for other in before)
        ends_line = self._plain[word.end : word.end + 2].strip(" ")[:1] in ("", "\r", "\n", "\t")
        return word.is_capital and (((is_due or is_sure) and len(before) == 1) or (ends_line and len(before) < 3))
