"""Counts what the reports hold, so that an export can say beforehand what its format leaves out."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate

from radbench.document import Phrase, Relation, Report
from radbench.document.review import Confirmed, has_layer
from radbench.document.segmentation import outline
from radbench.formats.writing import FORMATS

FEATURES = {
    "phrases": "phrases",
    "relations": "relations",
    "labels": "phrase labels",
    "loose_phrases": "phrases that are in no relation",
    "other_tags": "phrases and relations other than findings (only folded into the rows)",
    "no_findings": "reports without a finding",
    "overlaps": "phrases that overlap an earlier one",
    "fragments": "gaps in discontinuous phrases",
    "crossing": "relations across sentences",
    "assertions": "assertions",
    "attributes": "attributes",
    "codes": "concept codes",
    "notes": "notes",
    "origins": "tags' authors, scores and evidence",
    "rejections": "rejected suggestions",
    "morphology": "reports' morphology",
    "dependencies": "reports' dependency trees",
    "sections": "reports' sections",
    "metadata": "reports' metadata",
    "unfinished": "unfinished reports (they will look finished)",
    "layout": "reports' exact spacing and offsets",
    "text": "reports' full text",
}


def features(report: Report, with_crossing: bool = True) -> Counter[str]:
    phrases, relations = report.phrases or (), report.relations or ()
    tags: tuple[Phrase | Relation, ...] = (*phrases, *relations)
    linked = {name for relation in relations for name in relation.args.values()}
    findings = sum(bool(phrase.assertion) or phrase.label == "finding" for phrase in phrases)
    return Counter(
        phrases=len(phrases),
        relations=len(relations),
        labels=sum(bool(phrase.label) for phrase in phrases),
        loose_phrases=sum(phrase.id not in linked for phrase in phrases),
        other_tags=len(tags) - findings,
        no_findings=int(not findings),
        overlaps=sum(_overlaps(phrases)),
        fragments=sum(len(phrase.spans) - 1 for phrase in phrases),
        crossing=_crossing(report) if relations and with_crossing else 0,
        assertions=sum(bool(phrase.assertion) for phrase in phrases),
        attributes=sum(len(tag.attributes or ()) for tag in tags),
        codes=sum(len(phrase.codes) for phrase in phrases),
        notes=bool(report.note) + sum(bool(tag.note) for tag in tags),
        origins=sum(tag.origin is not None or tag.score is not None for tag in tags),
        rejections=len(report.rejected),
        morphology=int(has_layer(report, "morphology")),
        dependencies=int(has_layer(report, "dependencies")),
        sections=int(bool(report.sections)),
        metadata=int(bool(report.meta)),
        unfinished=int(not is_finished(report)),
        layout=1,
        text=1,
    )


def is_finished(report: Report) -> bool:
    if report.reviewed is None:
        return any(has_layer(report, layer) for layer in ("phrases", "morphology", "dependencies"))
    if not report.reviewed or any(tag.suggested for tags in (report.phrases, report.relations) for tag in tags or ()):
        return False
    confirmed = Confirmed(report, "phrases")
    sentences = ((tokens[0][0], tokens[-1][1]) for tokens in outline(report)[1] if tokens)
    # A heading needs no confirming.
    return all(span in confirmed or report.text[span[1] - 1] == ":" for span in sentences)


def _overlaps(phrases: tuple[Phrase, ...]) -> Iterator[bool]:
    ordered = sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end))
    reached = accumulate((phrase.end for phrase in ordered), max)
    return (phrase.start < end for phrase, end in zip(ordered[1:], reached, strict=False))


def _crossing(report: Report) -> int:
    starts = [tokens[0][0] for tokens in outline(report)[1] if tokens]
    home = {phrase.id: bisect_right(starts, phrase.start) for phrase in report.phrases or ()}
    return sum(len({home[name] for name in relation.args.values()}) > 1 for relation in report.relations or ())


def losses(counts: Mapping[str, int], to: str) -> dict[str, int]:
    """Those of the counted features that the format cannot hold."""
    return {name: counts[name] for name in FORMATS[to].lacks.split() if counts.get(name)}
