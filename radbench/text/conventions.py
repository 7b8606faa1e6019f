"""How reports are written in each language: the lists under `resources/text`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from radbench.paths import RESOURCES
from radbench.text.folding import fold


@dataclass(frozen=True)
class Conventions:
    """The lists of all languages joined, since reports mix them. Words and patterns are folded."""

    headings: dict[str, str]  # heading -> kind of section
    abbreviations: frozenset[str]
    closing_abbreviations: frozenset[str]
    connectives: frozenset[str]
    examinations: frozenset[str]
    counted_nouns: tuple[str, ...]
    observation: re.Pattern[str]
    place: re.Pattern[str]
    paperwork: re.Pattern[str]
    markers: dict[str, re.Pattern[str]]  # language -> what gives it away


@cache
def conventions() -> Conventions:
    paths = sorted((RESOURCES / "text").glob("??.toml"), reverse=True)
    files = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}

    def words(name: str) -> list[str]:
        return [fold(word) for file in files.values() for word in file[name].split()]

    def pattern(name: str) -> re.Pattern[str]:
        return re.compile("|".join(file[name] for file in files.values()))

    sections = [section for file in files.values() for section in file["headings"].items()]
    return Conventions(
        headings={fold(heading): kind for kind, headings in sections for heading in headings},
        abbreviations=frozenset(words("abbreviations")),
        closing_abbreviations=frozenset(words("closing_abbreviations")),
        connectives=frozenset(words("connectives")),
        examinations=frozenset(words("examinations")),
        counted_nouns=tuple(words("counted_nouns")),
        observation=pattern("observation"),
        place=pattern("place"),
        paperwork=pattern("paperwork"),
        markers={lang: re.compile(file["markers"]) for lang, file in files.items()},
    )
