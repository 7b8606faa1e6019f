"""Reads a list of synonyms, abbreviations, parts and kinds. The notation is explained in docs/search.md."""

import re
from dataclasses import dataclass, field
from functools import cache

from radbench.errors import RadbenchError
from radbench.paths import RESOURCES
from radbench.text.folding import folded_words

ANATOMY = ("sites", "parts")
SIDES = ("left", "right", "both")
MEANINGFUL = (*ANATOMY, "positions", "findings", "qualities")
GRAMMAR = ("near", "and", "or", "clause ends", "denials", "doubts", "suppositions", "fillers")
# These are lists of their own, so their words may also be terms.
SEPARATE = ("above", "below", "endings")
KINDS = (*MEANINGFUL, *SIDES, *GRAMMAR, *SEPARATE)

LONGEST_LIST = 500_000  # characters
_LONGEST_TERM = 8  # words


@dataclass(frozen=True, slots=True)
class Implication:
    given: tuple[str, ...]
    unless: tuple[str, ...]
    implied: tuple[str, ...]


@dataclass(slots=True)
class SynonymList:
    """Terms as they were written. A group's kind is empty where its list has no heading."""

    groups: list[tuple[str, list[str]]] = field(default_factory=list)
    implications: list[Implication] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)

    def __add__(self, other: "SynonymList") -> "SynonymList":
        return SynonymList(
            self.groups + other.groups, self.implications + other.implications, self.dropped + other.dropped
        )


@cache
def shipped_lists() -> dict[str, str]:
    """The text of each language's list."""
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted((RESOURCES / "search").glob("*.txt"))}


def read_synonyms(text: str, name: str = "the synonyms") -> SynonymList:
    if len(text) > LONGEST_LIST:
        raise RadbenchError(f"{name}: the list is longer than {LONGEST_LIST:,} characters")
    found, kind = SynonymList(), ""
    for number, written in enumerate(text.splitlines(), 1):
        line = written.partition("#")[0].strip()
        try:
            if line.startswith("["):
                kind = line.strip("[] ")
                if kind not in KINDS:
                    raise ValueError(f"a heading is one of {', '.join(KINDS)}")
            elif line.startswith("-"):
                found.dropped += _terms(line[1:], ",")
            elif line:
                _read_line(line, kind, found)
        except ValueError as error:
            raise RadbenchError(f"{name}, line {number}: {error}") from None
    return found


def _read_line(line: str, kind: str, found: SynonymList) -> None:
    subjects, *rest = line.split("<")
    if len(rest) > 1 or (rest and re.search("[=,]", rest[0])):
        raise ValueError("after < come only terms joined by +")
    implied = _terms(rest[0], "+") if rest else ()
    for subject in subjects.split(","):
        sides = [_condition(side) for side in subject.split("=")]
        names = [given[0] for given, unless in sides if len(given) == 1 and not unless]
        combined = [(given, unless) for given, unless in sides if len(given) > 1 or unless]
        if not names and not implied:
            raise ValueError("terms joined by + need a name before =, or what they imply after <")
        if names:
            found.groups.append((kind, names))
        for given, unless in combined:
            found.implications.append(Implication(given, unless, (names[0],) if names else implied))
            if names:
                found.implications.append(Implication((names[0],), (), given))
        if names and implied:
            found.implications.append(Implication((names[0],), (), implied))


def _condition(written: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    given, _, unless = written.partition(" - ")
    return _terms(given, "+"), _terms(unless, " - ") if unless else ()


def _terms(written: str, separator: str) -> tuple[str, ...]:
    terms = tuple(term.strip() for term in written.split(separator))
    if not all(0 < len(folded_words(term)) <= _LONGEST_TERM for term in terms):
        raise ValueError(f"each term has one to {_LONGEST_TERM} words")
    return terms
