"""The template language of thesis 4.2.2, and the file that groups templates by meaning. See docs/rules.md."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from radbench.rules.notation import NotationError
from radbench.text.folding import fold

Kind = Literal["any", "one", "number", "end", "word", "root", "prefix", "suffix", "morpheme"]

_WORD = re.compile(r"(?P<body>[^<>]+)(?:<(?P<role>[^<>]+)>)?")
_SPECIAL: dict[str, Kind] = {"...": "any", "[word]": "one", "[numb]": "number", "$": "end"}
_FORMS: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("suffix", re.compile(r'-"([^"]+)"')),
    ("prefix", re.compile(r'"([^"]+)"-')),
    ("word", re.compile(r'"([^"]+)"')),
    ("morpheme", re.compile(r'-([^"]+)')),
    ("root", re.compile(r'([^"]+)-')),
    ("word", re.compile(r'([^"]+)')),
)
_MAX_LENGTH = 200_000


@dataclass(frozen=True, slots=True)
class Test:
    kind: Kind
    values: tuple[str, ...] = ()  # alternatives


@dataclass(frozen=True, slots=True)
class Slot:
    """What one word of the sentence must be, and the endings that it must have."""

    test: Test
    endings: tuple[Test, ...] = ()
    role: str = ""

    @property
    def is_keyword(self) -> bool:
        return self.test.kind != "any"


@dataclass(frozen=True, slots=True)
class Template:
    meaning: str  # a relation type, `stop`, `skip` or `label NAME`
    text: str
    slots: tuple[Slot, ...]
    fallback: bool = False  # its string suffixes are only for words without an analysis


@dataclass(slots=True)
class TemplateFile:
    templates: list[Template] = field(default_factory=list)
    distributions: list[tuple[str, str]] = field(default_factory=list)  # a type, and the type of conjunctions
    chains: dict[str, tuple[str, str]] = field(default_factory=dict)  # a type, its qualifier and its head
    drop_leftovers: bool = False


def is_relation(meaning: str) -> bool:
    return meaning not in ("stop", "skip") and not meaning.startswith("label ")


def parse_templates(text: str) -> TemplateFile:
    if len(text) > _MAX_LENGTH:
        raise NotationError(text, _MAX_LENGTH, "the text may have at most {limit} characters", limit=_MAX_LENGTH)
    parsed, meaning = TemplateFile(), ""
    for line in re.finditer(r"(?m)^[^\S\n]*([^#\s].*)", text):
        written, start = line[1].rstrip(), line.start(1)
        if written.startswith("@"):
            if not (meaning := " ".join(written[1:].split())):
                raise NotationError(text, start + 1, "expected a relation type after @")
        elif not meaning:
            raise NotationError(text, start, "a template needs a heading above it, such as @location")
        elif meaning == "graph":
            _graph_rule(parsed, written.split(), text, start)
        else:
            parsed.templates.append(Template(meaning, written, _slots(written, meaning, text, start)))
    with_morphemes = {_outline(t) for t in parsed.templates if _has_ending(t, "morpheme")}
    parsed.templates = [
        replace(
            t, fallback=_has_ending(t, "suffix") and _outline(t) in with_morphemes and not _has_ending(t, "morpheme")
        )
        for t in parsed.templates
    ]
    return parsed


def _has_ending(template: Template, kind: Kind) -> bool:
    return any(ending.kind == kind for slot in template.slots for ending in slot.endings)


def _outline(template: Template) -> object:
    return template.meaning, tuple((slot.test, bool(slot.endings), slot.role) for slot in template.slots)


def _graph_rule(parsed: TemplateFile, words: list[str], text: str, start: int) -> None:
    match words:
        case ["distribute", kind, "over", conjunction]:
            parsed.distributions.append((kind, conjunction))
        case ["chain", kind, "from", qualifier, "to", head]:
            parsed.chains[kind] = qualifier, head
        case ["drop", "leftovers"]:
            parsed.drop_leftovers = True
        case _:
            forms = "'distribute TYPE over TYPE', 'chain TYPE from ROLE to ROLE', 'drop leftovers'"
            raise NotationError(text, start, "expected one of {forms}", forms=forms)


def _test(body: str) -> Test | None:
    if body in _SPECIAL:
        return Test(_SPECIAL[body])
    for kind, form in _FORMS:
        if found := form.fullmatch(body):
            values = found[1].split("|")
            return Test(kind, tuple(values if kind == "morpheme" else map(fold, values))) if all(values) else None
    return None


def _slots(written: str, meaning: str, text: str, offset: int) -> tuple[Slot, ...]:
    slots: list[Slot] = []
    for piece in re.finditer(r"\S+", written):
        start, word = offset + piece.start(), _WORD.fullmatch(piece[0])
        if not word:
            raise NotationError(text, start, "a role stands between < and > at the end of a word")
        if not (test := _test(word["body"])):
            raise NotationError(text, start, "a quote is not closed, or an alternative is empty")
        if slots and slots[-1].test.kind == "end":
            raise NotationError(text, start, "nothing can follow $, the end of the sentence")
        if test.kind not in ("suffix", "morpheme"):
            slots.append(Slot(test, role=word["role"] or ""))
        elif slots:
            slots[-1] = Slot(slots[-1].test, (*slots[-1].endings, test), slots[-1].role or word["role"] or "")
        else:
            raise NotationError(text, start, "an ending needs a word before it, such as ...")
    if not any(slot.is_keyword or slot.endings for slot in slots):
        raise NotationError(text, offset, "a template needs a keyword or an ending")
    if is_relation(meaning) and not any(slot.role and slot.test.kind != "end" for slot in slots):
        raise NotationError(text, offset, "no word has a role, such as ...<what>")
    return tuple(slots)
