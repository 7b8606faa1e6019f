"""One row of the findings table."""

from dataclasses import dataclass
from typing import Literal

from radbench.document.report import Assertion, SectionKind, Span

Side = Literal["left", "right", "bilateral"]


@dataclass(frozen=True, slots=True)
class Finding:
    phrase: str  # id of the finding's phrase
    text: str
    assertion: Assertion
    section: SectionKind
    sentence: Span
    cue: str = ""
    sites: tuple[str, ...] = ()  # each a whole chain of organ and parts, as written
    side: Side | None = None
    size_mm: tuple[float, ...] = ()  # one number for each dimension
    qualifiers: tuple[str, ...] = ()
    history: bool = False
    change: str = ""  # new, stable, larger, smaller or resolved
    phrases: tuple[str, ...] = ()  # ids of every phrase folded into the row
    relations: tuple[str, ...] = ()  # ids of every relation folded into the row
    repeats: tuple[str, ...] = ()  # ids of the conclusion's phrases that say it again
    suggested: bool = False
