"""Noun-phrase grammars: a cascade of rules over parts of speech and features, read from resources/terms."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from radbench.document import Span
from radbench.errors import RadbenchError
from radbench.language.pack import LANGUAGE_CODE
from radbench.paths import RESOURCES
from radbench.text.folding import fold

FOLDER = RESOURCES / "terms"
LONGEST_TERM = 8  # words
Features = frozenset[tuple[str, str]]
_Chart = dict[tuple[str, int], set[tuple[int, Features]]]  # category and start -> end and features
_ELEMENT = re.compile(r'(\^?)(\w+|"[^"\s]+")(?:\(([^()\s]+)\))?([?*+]?)')
_PARTS_OF_SPEECH = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


class Shape(NamedTuple):
    """All that the rules see of a word. It has several sets of features where its form is ambiguous."""

    category: str
    readings: frozenset[Features]


class Element(NamedTuple):
    category: str
    wanted: tuple[tuple[str, frozenset[str]], ...]  # features with their allowed values; "-" is the lack of one
    leads: bool  # the leading elements agree with each other, and give the phrase their features
    optional: bool
    repeats: bool

    def allows(self, features: Features) -> bool:
        return all(dict(features).get(name, "-") in values for name, values in self.wanted)


class Parse(NamedTuple):
    """A longest phrase, and the phrases inside it as offsets from its start."""

    start: int
    end: int
    nested: tuple[Span, ...]


class Grammar:
    def __init__(self, data: Mapping[str, Any]) -> None:
        def words(name: str) -> frozenset[str]:
            return frozenset(map(fold, data.get(name, "").split()))

        self.rules = [rule for line in data["rules"] for rule in _read_rule(line)]
        self.agreeing = frozenset(data.get("agree", ()))
        elements = [element for _, body in self.rules for element in body]
        self.features = self.agreeing | {name for element in elements for name, _ in element.wanted}
        self.categories = frozenset(element.category for element in elements)
        defined = {*_PARTS_OF_SPEECH.split(), *data.get("classes", {})}
        for name, body in self.rules:
            if unknown := [e.category for e in body if e.category not in defined and e.category[0] != '"']:
                raise ValueError(f"a rule for {name} uses {unknown[0]}, which no earlier rule defines")
            defined.add(name)
        if "TERM" not in defined:
            raise ValueError("no rule defines TERM")
        self.classes = [(name, re.compile(pattern)) for name, pattern in data.get("classes", {}).items()]
        self.abbreviations = {fold(short): full for short, full in data.get("abbreviations", {}).items()}
        self.ignored, self.plain, self.medical = words("ignored"), words("plain"), words("medical")
        self.medical_shape = re.compile("|".join(data.get("medical_shapes", "").split()) or "(?!)")
        self.parses = lru_cache(maxsize=1 << 16)(self._parses)

    def _parses(self, run: tuple[Shape, ...]) -> tuple[Parse, ...]:
        """The longest phrases from left to right, each with every stretch of it that is a phrase too."""
        chart: _Chart = defaultdict(set)
        for place, shape in enumerate(run):
            chart[shape.category, place] = {(place + 1, features) for features in shape.readings}
        for name, body in self.rules:
            for start in range(len(run)):
                chart[name, start] |= self._matches(body, chart, start)
        ends = [sorted({end for end, _ in chart["TERM", start]}) for start in range(len(run))]
        found: list[Parse] = []
        for start, own in enumerate(ends):
            if own and (not found or start >= found[-1].end):
                inside = ((left, right) for left in range(start, own[-1]) for right in ends[left] if right <= own[-1])
                nested = tuple((a - start, b - start) for a, b in inside if b - a < own[-1] - start)
                found.append(Parse(start, own[-1], nested))
        return tuple(found)

    def _matches(self, body: Sequence[Element], chart: _Chart, start: int) -> set[tuple[int, Features]]:
        states: set[tuple[int, Features]] = {(start, frozenset())}
        for element in body:
            reached, frontier = set(states) if element.optional else set(), states
            while frontier:
                frontier = {
                    (end, held | features if element.leads else held)
                    for place, held in frontier
                    for end, features in chart.get((element.category, place), ())
                    if end - start <= LONGEST_TERM
                    and element.allows(features)
                    and (not element.leads or self._agree(held, features))
                }
                reached |= frontier
                if not element.repeats:
                    break
            if not (states := reached):
                break
        return {state for state in states if state[0] > start}

    def _agree(self, one: Features, other: Features) -> bool:
        values = dict(one)
        return all(values.get(name, value) == value for name, value in other if name in self.agreeing)


def _read_rule(line: str) -> Iterator[tuple[str, tuple[Element, ...]]]:
    name, arrow, alternatives = line.partition(" -> ")
    for alternative in alternatives.split(" | "):
        found = [_ELEMENT.fullmatch(written) for written in alternative.split()]
        if not arrow or not found or not all(found):
            raise ValueError(f"the rule {line!r} is not of the form NAME -> ADJ* ^NOUN(Case=Nom)")
        yield name.strip(), tuple(_element(*match.groups("")) for match in found if match)


def _element(leads: str, category: str, wanted: str, count: str) -> Element:
    pairs = (pair.partition("=") for pair in wanted.split(",") if pair)
    values = tuple((name, frozenset(allowed.split("/"))) for name, _, allowed in pairs)
    return Element(category, values, bool(leads), count in ("?", "*"), count in ("*", "+"))


def read_grammar(path: Path) -> Grammar:
    try:
        return Grammar(tomllib.loads(path.read_text(encoding="utf-8")))
    except OSError as error:
        raise RadbenchError(f"{path}: {error.strerror}") from None
    except KeyError:
        raise RadbenchError(f"{path}: a grammar needs a list named rules") from None
    except (ValueError, TypeError, AttributeError, re.error) as error:
        raise RadbenchError(f"{path}: not a grammar: {error}") from None


@cache
def grammar_for(lang: str) -> Grammar:
    """The language's own grammar, or else one that goes by parts of speech alone."""
    own = LANGUAGE_CODE.fullmatch(lang) and (FOLDER / f"{lang}.toml").exists()
    return read_grammar(FOLDER / (f"{lang}.toml" if own else "simple.toml"))
