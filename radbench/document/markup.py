"""The bracket markup in which the corpus and many tests are written.

[1 Dalakta|A] [2 kist|F-] yok.
loc 1>2
"""

import re
from collections.abc import Iterator

from radbench.document.report import Assertion, Phrase, Relation, Report
from radbench.document.scheme import default_scheme
from radbench.errors import RadbenchError
from radbench.paths import RESOURCES

_MARKED = re.compile(r"\[(?P<number>\d+) (?P<words>[^][|]+)\|(?P<mark>[AQPMD]|F(?P<sign>[-+?]))]")
_LINK = re.compile(r"(?P<short>\w+) (?P<sources>\d+(?:,\d+)?)>(?P<target>\d+)")
_LABELS = {"A": "anatomy", "F": "finding", "Q": "qualifier", "P": "position", "M": "amount", "D": "dimension"}
_SIGNS: dict[str, Assertion] = {"+": "present", "-": "absent", "?": "uncertain"}
_TYPES = {"loc": "location", "mod": "modifier", "pos": "locative_modifier", "meas": "measurement"}
_TYPES |= {"own": "possession", "sug": "suggests", "cause": "cause"}


def from_markup(marked: str, links: str = "-", lang: str | None = None, id: str = "marked") -> Report:
    phrases, removed = [], 0
    for match in _MARKED.finditer(marked):
        start, size = match.start() - removed, len(match["words"])
        label, assertion = _LABELS[match["mark"][0]], _SIGNS.get(match["sign"])
        phrases.append(Phrase(f"p{match['number']}", start, start + size, label, assertion))
        removed += len(match[0]) - size
    written = [link.strip() for link in links.split(";") if link.strip(" -")]
    relations = tuple(_relation(f"r{number}", link) for number, link in enumerate(written, 1))
    return Report(id, _MARKED.sub(r"\g<words>", marked), lang, phrases=tuple(phrases), relations=relations)


def _relation(name: str, written: str) -> Relation:
    link = _LINK.fullmatch(written)
    kind = link and default_scheme().relation_type(_TYPES.get(link["short"], ""))
    if not link or not kind:
        raise RadbenchError(f"cannot read the relation {written!r}")
    *source_roles, target_role = (role.name for role in kind.roles)
    args = {role: f"p{number}" for role, number in zip(source_roles, link["sources"].split(","), strict=False)}
    return Relation(name, kind.name, args | {target_role: f"p{link['target']}"})


def corpus(lang: str) -> Iterator[Report]:
    """The project's own model-labelled sentences, one report each."""
    for path in sorted((RESOURCES / "corpus" / lang).glob("*.txt")):
        for number, block in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n"), 1):
            marked, links = block.split("\n")
            yield from_markup(marked, links, lang, f"{lang}-{path.stem}-{number}")
