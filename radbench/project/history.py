"""Undo steps, and what a change tells the views."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rapidfuzz.distance import Prefix

from radbench.document import Report, Span
from radbench.document.edits.common import overlap
from radbench.document.edits.suggestions import with_suggestions
from radbench.project.summary import sentence_spans


@dataclass(frozen=True, slots=True)
class Change:
    """What an edit, undo, refresh or import did. It is false if nothing changed."""

    label: str = ""
    reports: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    listing: bool = False  # reports came or went, or too many changed to name
    suggestions_only: bool = False
    place: Span | None = None  # the stretch that an undo or redo changed, if it changed one report

    def __bool__(self) -> bool:
        return bool(self.reports or self.settings or self.listing)


@dataclass(frozen=True, slots=True)
class Step:
    """Each report and setting before and after one action of a person."""

    label: str
    reports: Mapping[str, tuple[Report, Report]] = field(default_factory=dict)
    settings: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)

    def reversed(self) -> "Step":
        return Step(
            self.label,
            {name: (after, before) for name, (before, after) in self.reports.items()},
            {key: (after, before) for key, (before, after) in self.settings.items()},
        )

    @property
    def place(self) -> Span | None:
        return _place(*next(iter(self.reports.values()))) if len(self.reports) == 1 else None

    def change(self) -> Change:
        return Change(self.label, tuple(self.reports), tuple(self.settings))


def replayed(source: Report, target: Report, current: Report) -> Report:
    """`target`, for a step from `source` to it, when the report has had newer suggestions since and is now `current`.

    The sentences that the step touched return as they were. The others keep the newer suggestions.
    """
    if current == source or current.text != target.text:
        return target
    touched = _touched(source, target)
    untouched = [span for span in sentence_spans(target) if not any(overlap(span, other) for other in touched)]
    if source.sentences == target.sentences:
        same_layers = _token_reviews(source) == _token_reviews(target)
        target = replace(target, sentences=current.sentences) if same_layers else target
    return with_suggestions(target, current, only=untouched)


def _touched(source: Report, target: Report) -> list[Span]:
    """Where the tags or the reviews of two versions differ."""
    old, new = source.phrases_by_id(), target.phrases_by_id()
    names = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
    old_links, new_links = ({relation.id: relation for relation in r.relations or ()} for r in (source, target))
    for links, others in ((old_links, new_links), (new_links, old_links)):
        names.update(name for r in links.values() if others.get(r.id) != r for name in r.args.values())
    touched = [(p.start, p.end) for name in names for p in (old.get(name), new.get(name)) if p]
    touched += ((r.start, r.end) for r in set(source.reviewed or ()) ^ set(target.reviewed or ()))
    return touched


def _place(before: Report, after: Report) -> Span | None:
    if before.text != after.text:
        start = min(Prefix.similarity(before.text, after.text), len(after.text) - 1)
        return start, start + 1
    pairs = zip(before.sentences or (), after.sentences or (), strict=False)
    spans = _touched(before, after) or [(new.start, new.end) for old, new in pairs if old != new][:1]
    return (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None


def _token_reviews(report: Report) -> list[object]:
    return [review for review in report.reviewed or () if {"morphology", "dependencies"} & set(review.layers)]
