"""Accepting and rejecting suggestions, and confirming sentences."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from radbench.document.edits.common import NOBODY, editable, inside, overlap, repointed, signed, trimmed
from radbench.document.edits.tags import delete
from radbench.document.finding import Finding
from radbench.document.report import LAYERS, Layer, Origin, Report, Review, Span
from radbench.document.review import Confirmed

# What a radiologist reviews; morphology and arcs are confirmed only when asked for.
TAG_LAYERS: tuple[Layer, ...] = ("phrases", "relations")


def accept(
    report: Report, phrases: Collection[str] = (), relations: Collection[str] = (), *, by: Origin = NOBODY
) -> Report:
    """Make suggestions the person's own, with the phrases that the relations need.

    A finding is accepted by its `phrases` and `relations`. Where she has tagged the same words herself, her tag stays.
    """
    links, wanted = set(relations), set(phrases)
    wanted.update(name for r in report.relations or () if r.id in links for name in r.args.values())
    own = {phrase.spans: phrase.id for phrase in report.phrases or () if not phrase.suggested}
    taken = {p.id: own[p.spans] for p in report.phrases or () if p.suggested and p.id in wanted and p.spans in own}
    report = replace(
        report,
        phrases=report.phrases
        and tuple(signed(p, by) if p.suggested and p.id in wanted else p for p in report.phrases),
    )
    report = repointed(report, taken)
    accepted = report.relations and tuple(
        signed(r, by) if r.suggested and r.id in links else r for r in report.relations
    )
    return replace(report, relations=accepted)


def accept_all(report: Report, span: Span | None = None, min_score: float = 0, *, by: Origin = NOBODY) -> Report:
    """Accept the suggestions of a stretch, or of the report, that score at least `min_score`. Confirms nothing."""
    phrases, relations = _suggestions(report, span, min_score)
    return accept(report, phrases, relations, by=by)


def reject(report: Report, phrases: Collection[str] = (), relations: Collection[str] = ()) -> Report:
    """Remove those of the tags that are suggestions, for good. A person's own tags stay."""
    return delete(
        report,
        [phrase.id for phrase in report.phrases or () if phrase.suggested and phrase.id in phrases],
        {relation.id for relation in report.relations or () if relation.suggested and relation.id in relations},
    )


def reject_finding(report: Report, finding: Finding) -> Report:
    """Reject the finding's own phrase, and so its relations. Its site stays: other findings may share it."""
    touching = {r.id for r in report.relations or () if finding.phrase in r.args.values()}
    return reject(report, {finding.phrase}, touching)


def reject_within(report: Report, span: Span | None = None) -> Report:
    """Reject every suggestion of a stretch, or of the report."""
    return reject(report, *_suggestions(report, span))


def confirm(
    report: Report, span: Span | None = None, layers: Collection[Layer] = TAG_LAYERS, *, by: Origin = NOBODY
) -> Report:
    """Say that these layers of a sentence, or of the report, are right and complete. Accepts what is suggested."""
    report = editable(report)
    span = span or (0, len(report.text))
    layers = {*layers, "phrases"} if "relations" in layers else set(layers)
    if all(span in Confirmed(report, layer) for layer in layers):
        return report
    ordered = tuple(layer for layer in LAYERS if layer in layers)
    report = unconfirm(report, span, ordered)
    reviewed = sorted((*(report.reviewed or ()), Review(*span, ordered)), key=lambda review: (review.start, review.end))
    report = replace(report, reviewed=tuple(reviewed))
    if "phrases" in layers:
        report = replace(report, phrases=report.phrases or ())
    if "relations" in layers:
        report = replace(report, relations=report.relations or ())
    return accept_confirmed(report, by)


def accept_confirmed(report: Report, by: Origin) -> Report:
    """Accept the suggestions that lie in confirmed stretches, where there can be none."""
    in_phrases, in_relations = Confirmed(report, "phrases"), Confirmed(report, "relations")
    spans = {phrase.id: (phrase.start, phrase.end) for phrase in report.phrases or ()}
    phrases = [p.id for p in report.phrases or () if p.suggested and spans[p.id] in in_phrases]
    suggested = (relation for relation in report.relations or () if relation.suggested)
    relations = [r.id for r in suggested if all(spans[name] in in_relations for name in r.args.values())]
    return accept(report, phrases, relations, by=by)


def unconfirm(report: Report, span: Span | None = None, layers: Collection[Layer] = LAYERS) -> Report:
    """Take a sentence, or the report, out of the training data and the gold. Its tags stay the person's own."""
    report = editable(report)
    span = span or (0, len(report.text))
    remains = (rest for review in report.reviewed or () for rest in _outside(report.text, review, span, layers))
    return replace(report, reviewed=tuple(remains))


def _outside(text: str, review: Review, span: Span, layers: Collection[Layer]) -> Iterable[Review]:
    others = tuple(layer for layer in review.layers if layer not in layers)
    if not overlap((review.start, review.end), span) or others == review.layers:
        return (review,)
    start, end = max(review.start, span[0]), min(review.end, span[1])
    pieces = (
        Review(*trimmed(text, (review.start, start)), review.layers),
        Review(start, end, others),
        Review(*trimmed(text, (end, review.end)), review.layers),
    )
    return (piece for piece in pieces if piece.start < piece.end and piece.layers)


def _suggestions(report: Report, span: Span | None, min_score: float = 0) -> tuple[set[str], set[str]]:
    within = {p.id: p for p in report.phrases or () if span is None or inside(p, span)}
    linking = [r for r in report.relations or () if all(name in within for name in r.args.values())]

    def passes(score: float | None) -> bool:
        return min_score <= 0 or (score is not None and score >= min_score)

    return (
        {phrase.id for phrase in within.values() if phrase.suggested and passes(phrase.score)},
        {relation.id for relation in linking if relation.suggested and passes(relation.score)},
    )
