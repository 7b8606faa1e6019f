"""The cues and the lists of names under `resources/identifiers`, for all languages at once since reports mix them."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache

from radbench.paths import RESOURCES
from radbench.text.conventions import conventions
from radbench.text.folding import fold

_FOLDER = RESOURCES / "identifiers"


@dataclass(frozen=True)
class Cues:
    """Words and patterns are folded; titles keep their case."""

    fields: dict[str, str]  # kind of field -> what it is called
    patterns: dict[str, str]
    titles: dict[str, str]  # title -> kind of identifier
    months: str
    things: frozenset[str]
    not_names: frozenset[str]
    eponym_nouns: frozenset[str]
    given_names: frozenset[str]
    surnames: frozenset[str]


@cache
def cues() -> Cues:
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(_FOLDER.glob("??.toml"))]

    def words(name: str) -> list[str]:
        return [word for file in files for word in file.get(name, "").split()]

    def joined(patterns: list[str | None]) -> str:
        return "|".join(filter(None, patterns)).replace(" ", r"[ ._/-]{0,3}")

    def listed(name: str) -> frozenset[str]:
        return frozenset(fold((_FOLDER / name).read_text(encoding="utf-8").partition("\n")[2]).split())

    titles = dict.fromkeys(words("doctor_titles"), "doctor") | dict.fromkeys(words("person_titles"), "patient")
    titles |= {title.upper(): kind for title, kind in titles.items() if title not in words("only_as_written")}
    names = {name for file in files for name in file if name.endswith(("_suffixes", "_prefixes", "_phrases"))}
    headings = {heading.split()[0] for heading in conventions().headings}
    return Cues(
        fields={kind: joined([file["fields"].get(kind) for file in files]) for kind in files[0]["fields"]},
        patterns={name: joined([file.get(name) for file in files]) for name in names},
        titles=titles | {"dr": "doctor"},
        months="|".join(words("months")),
        things=frozenset(words("things")),
        not_names=frozenset(
            {*words("not_names"), *words("eponym_nouns"), *headings, *conventions().examinations, *map(fold, titles)}
        ),
        eponym_nouns=frozenset(words("eponym_nouns")),
        given_names=listed("given_names.txt"),
        surnames=listed("surnames.txt"),
    )


@cache
def report_words() -> frozenset[str]:
    """The ordinary words of reports: those that the corpus has in small letters, which leaves eponyms out."""
    texts = (path.read_text(encoding="utf-8") for path in (RESOURCES / "corpus").glob("*/*.txt"))
    words = {word for text in texts for word in re.findall(r"[^\W\d_]{2,}", text)}
    return frozenset(fold(word) for word in words if word.islower())


@lru_cache(maxsize=1024)
def field_kind(heading: str) -> str | None:
    """Which identifier a column or a key of the metadata holds, going by its name: `HastaAdı`, `patient_id`."""
    key = re.sub(r"[^a-z#]+", " ", fold(re.sub(r"\(.*?\)", "", heading))).strip()
    return next((kind for kind, pattern in cues().fields.items() if re.fullmatch(pattern, key)), None)
