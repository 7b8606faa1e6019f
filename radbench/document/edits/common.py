"""What the edits share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import TypeVar

from radbench.document.report import Origin, Phrase, Relation, Report, Span
from radbench.document.review import reviews
from radbench.errors import RadbenchError

Tag = TypeVar("Tag", Phrase, Relation)

NOBODY = Origin()


def editable(report: Report) -> Report:
    """The report with its reviews spelled out, so that one new tag does not confirm a whole layer."""
    return report if report.reviewed is not None else replace(report, reviewed=reviews(report))


def signed(tag: Tag, by: Origin) -> Tag:
    """The tag as a person's own. It keeps the model, score and evidence of the suggestion that it came from."""
    return replace(tag, suggested=False, origin=Origin(by.author, by.time, tag.origin.model if tag.origin else ""))


def find(tags: Iterable[Tag] | None, name: str) -> Tag:
    for tag in tags or ():
        if tag.id == name:
            return tag
    raise RadbenchError(f"the report has no tag {name!r}")


def swapped(tags: Iterable[Tag] | None, new: Tag) -> tuple[Tag, ...]:
    return tuple(new if tag.id == new.id else tag for tag in tags or ())


def free_ids(tags: Iterable[Tag] | None, prefix: str) -> Iterator[str]:
    """Ids above all those in use, so that a selection never lands on another tag."""
    numbers = (tag.id.removeprefix(prefix) for tag in tags or ())
    highest = max((int(number) for number in numbers if number.isdecimal()), default=0)
    return (f"{prefix}{number}" for number in count(highest + 1))


def inside(phrase: Phrase, span: Span) -> bool:
    return span[0] <= phrase.start and phrase.end <= span[1]


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def trimmed(text: str, span: Span) -> Span:
    """The span without white space at its ends; empty if it holds nothing else."""
    piece = text[span[0] : span[1]]
    start = span[1] - len(piece.lstrip())
    return start, start + len(piece.strip())


def placed(phrase: Phrase, spans: Iterable[Span]) -> Phrase:
    """The phrase over these pieces, of which those that touch become one."""
    pieces: list[Span] = []
    for start, end in sorted(spans):
        if pieces and start <= pieces[-1][1]:
            pieces[-1] = (pieces[-1][0], max(end, pieces[-1][1]))
        else:
            pieces.append((start, end))
    return replace(phrase, start=pieces[0][0], end=pieces[-1][1], fragments=tuple(pieces) if len(pieces) > 1 else ())


def signature(relation: Relation) -> tuple[str, frozenset[tuple[str, str]]]:
    """What makes two relations of one report the same."""
    return relation.type, frozenset(relation.args.items())


def repointed(report: Report, successors: Mapping[str, str | None]) -> Report:
    """The report without these phrases. Their relations pass to the successor, or go if there is none."""
    if not successors:
        return report
    phrases = tuple(phrase for phrase in report.phrases or () if phrase.id not in successors)
    kept: dict[object, Relation] = {}
    for relation in report.relations or ():
        if not successors.keys().isdisjoint(relation.args.values()):
            args = {role: new for role, name in relation.args.items() if (new := successors.get(name, name))}
            if len(set(args.values())) < len(relation.args):
                continue
            relation = replace(relation, args=args)
        twin = kept.get(signature(relation))
        if twin is None or twin.suggested:
            kept[signature(relation)] = relation
        elif not relation.suggested:
            kept[relation.id] = relation  # both are a person's, and may carry different notes
    return replace(report, phrases=phrases, relations=report.relations and tuple(kept.values()))
