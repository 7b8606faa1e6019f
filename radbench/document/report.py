"""A report and its annotations, as frozen values. Offsets count code points of `Report.text`, end exclusive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

Span = tuple[int, int]
Layer = Literal["phrases", "morphology", "dependencies", "relations"]
Assertion = Literal["present", "absent", "uncertain"]
SectionKind = Literal["title", "clinical", "technique", "comparison", "findings", "conclusion", "other"]

LAYERS: tuple[Layer, ...] = get_args(Layer)
ASSERTIONS: tuple[Assertion, ...] = get_args(Assertion)
SECTION_KINDS: tuple[SectionKind, ...] = get_args(SectionKind)


@dataclass(frozen=True, slots=True)
class Origin:
    """Who made or accepted a tag, when (ISO 8601, UTC), and the version of the model that suggested it."""

    author: str = ""
    time: str = ""
    model: str = ""


@dataclass(frozen=True, slots=True)
class Token:
    start: int
    end: int
    lemma: str | None = None
    upos: str | None = None
    feats: Mapping[str, str] | None = None
    analysis: str | None = None  # the chosen candidate, as the language's analyser writes it
    head: int | None = None  # counted from 1 within the sentence; 0 is the root
    deprel: str | None = None
    head_group: int | None = None  # the head's inflectional group that the arc lands on, from 1
    picked: Origin | None = None  # set when a person chose the analysis
    linked: Origin | None = None  # set when a person drew the arc
    form: str | None = None  # the word, where it is not the text of the span (parts of a multiword token)
    extra: Mapping[str, Any] | None = None  # what another tool's file held, kept for the way back


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    tokens: tuple[Token, ...] = ()
    extra: Mapping[str, Any] | None = None

    def words(self, text: str) -> list[str]:
        return [token.form or text[token.start : token.end] for token in self.tokens]


@dataclass(frozen=True, slots=True)
class Section:
    """A section's span includes its heading."""

    start: int
    end: int
    kind: SectionKind


@dataclass(frozen=True, slots=True)
class Code:
    system: str
    code: str
    term: str = ""


@dataclass(frozen=True, slots=True)
class Phrase:
    id: str
    start: int
    end: int
    label: str = ""
    assertion: Assertion | None = None
    fragments: tuple[Span, ...] = ()  # the pieces of a discontinuous phrase; start and end enclose them
    cue: Span | None = None  # the words that decided the assertion
    attributes: Mapping[str, str] | None = None  # `history`, `change`, and other tools' attributes
    codes: tuple[Code, ...] = ()
    note: str = ""
    suggested: bool = False  # true until a person accepts it
    score: float | None = None
    origin: Origin | None = None

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.fragments or ((self.start, self.end),)

    def words(self, text: str) -> str:
        return " … ".join(text[start:end] for start, end in self.spans)


@dataclass(frozen=True, slots=True)
class Relation:
    id: str
    type: str
    args: Mapping[str, str]  # role -> phrase id
    attributes: Mapping[str, str] | None = None
    note: str = ""
    suggested: bool = False
    score: float | None = None
    evidence: tuple[str, ...] = ()  # the rules or features behind a suggestion
    origin: Origin | None = None


@dataclass(frozen=True, slots=True)
class TagKey:
    """What makes two tags the same, whatever their ids: a label or relation type, and the spans in each role.

    A phrase has one part, whose role is empty.
    """

    kind: str
    parts: tuple[tuple[str, int, int], ...]


@dataclass(frozen=True, slots=True)
class Review:
    """A person has confirmed that these layers are right and complete over this stretch."""

    start: int
    end: int
    layers: tuple[Layer, ...]


@dataclass(frozen=True, slots=True)
class Identifier:
    """A stretch of text that could identify a person."""

    start: int
    end: int
    kind: str


@dataclass(frozen=True, slots=True)
class Report:
    """A layer that is None is not annotated; an empty one is annotated and has nothing."""

    id: str
    text: str
    lang: str | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)  # `patient` holds a pseudonym
    sections: tuple[Section, ...] | None = None
    sentences: tuple[Sentence, ...] | None = None
    phrases: tuple[Phrase, ...] | None = None
    relations: tuple[Relation, ...] | None = None
    reviewed: tuple[Review, ...] | None = None  # None: all that is given counts as confirmed
    rejected: tuple[TagKey, ...] = ()  # suggestions that must not come back
    identifiers: tuple[Identifier, ...] | None = None  # None: found anew whenever needed
    note: str = ""

    def phrases_by_id(self) -> dict[str, Phrase]:
        return {phrase.id: phrase for phrase in self.phrases or ()}


def phrase_key(phrase: Phrase) -> TagKey:
    return TagKey(phrase.label, (("", phrase.start, phrase.end),))


def relation_key(relation: Relation, phrases: Mapping[str, Phrase]) -> TagKey:
    parts = ((role, phrases[name].start, phrases[name].end) for role, name in relation.args.items())
    return TagKey(relation.type, tuple(sorted(parts)))
