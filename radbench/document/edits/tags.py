"""Edits of phrases and relations."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from radbench.document.edits.common import (
    NOBODY,
    editable,
    find,
    free_ids,
    overlap,
    placed,
    repointed,
    signature,
    signed,
    swapped,
    trimmed,
)
from radbench.document.report import (
    Assertion,
    Code,
    Origin,
    Phrase,
    Relation,
    Report,
    Span,
    TagKey,
    phrase_key,
    relation_key,
)
from radbench.errors import RadbenchError


def add_phrase(
    report: Report, spans: Iterable[Span], label: str, assertion: Assertion | None = None, *, by: Origin = NOBODY
) -> Report:
    """Tag one span, or several as a discontinuous phrase. It takes the place of the suggestions under it."""
    report = editable(report)
    phrases = report.phrases or ()
    new = placed(Phrase(next(free_ids(phrases, "p")), 0, 0, label, assertion), _pieces(report, spans))
    same = [phrase for phrase in phrases if phrase.spans == new.spans]
    if any(not phrase.suggested and phrase.label == label for phrase in same):
        return report
    if suggestion := next((phrase for phrase in same if phrase.suggested), None):
        kept = suggestion.assertion if suggestion.label == label else None
        return _change_phrase(report, suggestion.id, by, label=label, assertion=kept or assertion)
    report = replace(report, phrases=(*phrases, signed(new, by)))
    return _without_suggestions_under(_rejecting(report, (), but=phrase_key(new)), new)


def relabel(
    report: Report, phrase: str, label: str, assertion: Assertion | None = None, *, by: Origin = NOBODY
) -> Report:
    """Give the phrase another label, and the assertion that goes with it, if any."""
    return _change_phrase(report, phrase, by, label=label, assertion=assertion)


def resize(report: Report, phrase: str, spans: Iterable[Span], *, by: Origin = NOBODY) -> Report:
    """Move the phrase's boundaries, or add and drop its pieces. Its relations stay, and so do their rejections."""
    old = find(report.phrases, phrase)
    new = placed(old, _pieces(report, spans))
    if new == old:
        return report

    def follow(key: TagKey) -> TagKey:
        parts = (
            (r, new.start, new.end) if r and (s, e) == (old.start, old.end) else (r, s, e) for r, s, e in key.parts
        )
        return TagKey(key.kind, tuple(sorted(parts)))

    report = _rejecting(report, map(follow, report.rejected))
    report = _change_phrase(report, phrase, by, start=new.start, end=new.end, fragments=new.fragments)
    return _without_suggestions_under(report, new)


def set_assertion(report: Report, phrase: str, assertion: Assertion | None, *, by: Origin = NOBODY) -> Report:
    return _change_phrase(report, phrase, by, assertion=assertion)


def set_attribute(report: Report, phrase: str, name: str, value: str | None, *, by: Origin = NOBODY) -> Report:
    attributes = {**(find(report.phrases, phrase).attributes or {}), name: value}
    return _change_phrase(report, phrase, by, attributes={k: v for k, v in attributes.items() if v is not None} or None)


def set_codes(report: Report, phrase: str, codes: Iterable[Code], *, by: Origin = NOBODY) -> Report:
    return _change_phrase(report, phrase, by, codes=tuple(dict.fromkeys(codes)))


def set_phrase_note(report: Report, phrase: str, note: str, *, by: Origin = NOBODY) -> Report:
    """A note makes a suggestion the person's own: the next refresh would drop it otherwise."""
    old = find(report.phrases, phrase)
    noted = replace(signed(old, by) if old.suggested else old, note=note)
    return replace(report, phrases=swapped(report.phrases, noted))


def set_relation_note(report: Report, relation: str, note: str, *, by: Origin = NOBODY) -> Report:
    old = find(report.relations, relation)
    noted = replace(signed(old, by) if old.suggested else old, note=note)
    return _with_relations(report, swapped(report.relations, noted), noted, by)


def set_report_note(report: Report, note: str) -> Report:
    return replace(report, note=note)


def add_relation(report: Report, type: str, args: Mapping[str, str], *, by: Origin = NOBODY) -> Report:
    """Link phrases, given by role. Suggested phrases among them are accepted with it."""
    report = editable(report)
    relations = report.relations or ()
    new = signed(Relation(next(free_ids(relations, "r")), type, _checked(report, args)), by)
    twin = next((relation for relation in relations if signature(relation) == signature(new)), None)
    if twin is None:
        return _with_relations(report, (*relations, new), new, by)
    return _with_relations(report, swapped(relations, signed(twin, by)), twin, by) if twin.suggested else report


def change_relation(
    report: Report, relation: str, type: str, args: Mapping[str, str], *, by: Origin = NOBODY
) -> Report:
    """Give the relation another type, or other phrases in its roles."""
    old = find(report.relations, relation)
    new = signed(replace(old, type=type, args=_checked(report, args)), by)
    twins = [r for r in report.relations or () if r.id != relation and signature(r) == signature(new)]
    if any(not twin.suggested for twin in twins):
        raise RadbenchError("these phrases already have this relation")
    relations = tuple(r for r in swapped(report.relations, new) if r not in twins)
    return _with_relations(_rejecting(report, [relation_key(old, report.phrases_by_id())]), relations, new, by)


def delete(report: Report, phrases: Collection[str] = (), relations: Collection[str] = ()) -> Report:
    """Remove tags, and the relations of removed phrases. What is removed is not suggested again."""
    by_id = report.phrases_by_id()
    keys = [phrase_key(by_id[name]) for name in phrases if name in by_id]
    keys += [relation_key(relation, by_id) for relation in report.relations or () if relation.id in relations]
    kept = report.relations and tuple(relation for relation in report.relations if relation.id not in relations)
    return repointed(_rejecting(replace(report, relations=kept), keys), dict.fromkeys(phrases))


def _pieces(report: Report, spans: Iterable[Span]) -> list[Span]:
    spans = list(spans)
    if not all(0 <= start <= end <= len(report.text) for start, end in spans):
        raise RadbenchError("the phrase does not lie in the text")
    pieces = [(start, end) for start, end in (trimmed(report.text, span) for span in spans) if start < end]
    if not pieces:
        raise RadbenchError("a phrase needs at least one character that is not a space")
    return pieces


def _checked(report: Report, args: Mapping[str, str]) -> dict[str, str]:
    for name in args.values():
        find(report.phrases, name)
    if not args or len(set(args.values())) < len(args):
        raise RadbenchError("each role of a relation needs a phrase of its own")
    return dict(args)


def _rejecting(report: Report, keys: Iterable[TagKey], but: TagKey | None = None) -> Report:
    return replace(report, rejected=tuple(key for key in dict.fromkeys((*report.rejected, *keys)) if key != but))


def _change_phrase(report: Report, name: str, by: Origin, **fields: Any) -> Report:
    old = find(report.phrases, name)
    new = replace(old, **fields)
    if new == old and not old.suggested:
        return report
    if new.assertion != old.assertion:
        new = replace(new, cue=None)
    report = replace(report, phrases=swapped(report.phrases, signed(new, by)))
    return _rejecting(report, [phrase_key(old)], but=phrase_key(new))


def _without_suggestions_under(report: Report, phrase: Phrase) -> Report:
    """A suggestion of the same label hands its relations to the person's phrase."""
    if phrase.fragments:
        return report  # its pieces are usually shared with other phrases
    under = (p for p in report.phrases or () if p.suggested and overlap((p.start, p.end), (phrase.start, phrase.end)))
    return repointed(report, {p.id: phrase.id if p.label == phrase.label else None for p in under})


def _with_relations(report: Report, relations: tuple[Relation, ...], own: Relation, by: Origin) -> Report:
    """A person's relation never stands on a suggested phrase, which a refresh could take away."""
    phrases = tuple(signed(p, by) if p.suggested and p.id in own.args.values() else p for p in report.phrases or ())
    report = replace(report, phrases=phrases, relations=relations)
    return _rejecting(report, (), but=relation_key(own, report.phrases_by_id()))
