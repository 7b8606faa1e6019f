"""Turning what a method found into the suggested relations of a report."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count, islice

from radbench.document import Phrase, Relation, Report, TagKey, default_scheme
from radbench.rules.index import Index
from radbench.rules.matching import Match

_BATCH = 500


@dataclass(slots=True)
class Proposal:
    score: float
    labels: Mapping[str, str]  # by role, for the phrases that have to be made
    evidence: list[str] = field(default_factory=list)


def batches(reports: Iterable[Report]) -> Iterator[Index]:
    stream = iter(reports)
    while batch := list(islice(stream, _BATCH)):
        yield Index(batch)


def suggested_in(index: Index, found: Mapping[Match, Proposal]) -> Iterator[Report]:
    by_report: list[dict[TagKey, Proposal]] = [{} for _ in index.reports]
    for match, proposal in found.items():
        by_report[index.entries[match.sentence].report][match.key] = proposal
    return map(suggested, index.reports, by_report)


def suggested(report: Report, found: Mapping[TagKey, Proposal]) -> Report:
    """The report with these relations in place of its own, and with the phrases that they need."""
    phrases = list(report.phrases or ())
    by_span = {(phrase.start, phrase.end): phrase.id for phrase in reversed(phrases)}
    taken = {phrase.id for phrase in phrases}
    free = (name for number in count(1) if (name := f"p{number}") not in taken)
    relations = []
    for number, key in enumerate(sorted(found, key=lambda key: (sorted(p[1:] for p in key.parts), key.kind)), 1):
        proposal, args = found[key], {}
        kind = default_scheme().relation_type(key.kind)
        order = {role.name: place for place, role in enumerate(kind.roles if kind else ())}
        for role, start, end in sorted(key.parts, key=lambda part: order.get(part[0], len(order))):
            if (start, end) not in by_span:
                by_span[start, end] = name = next(free)
                phrases.append(Phrase(name, start, end, proposal.labels.get(role, ""), suggested=True))
            args[role] = by_span[start, end]
        score, evidence = round(proposal.score, 4), tuple(proposal.evidence)
        relations.append(Relation(f"r{number}", key.kind, args, suggested=True, score=score, evidence=evidence))
    return replace(report, phrases=tuple(phrases), relations=tuple(relations))
