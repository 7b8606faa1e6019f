"""A report's conceptual graph: phrases are concepts, relations are nodes too, and roles are the edges."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from radbench.document import Phrase, Relation, Report, Scheme, Span

if TYPE_CHECKING:
    import networkx as nx

# Phrases and relations have ids of their own, so a tag is named by its kind as well.
TagRef = tuple[Literal["phrase", "relation"], str]


@dataclass(frozen=True, slots=True)
class Group:
    """What is drawn for one sentence. A relation that reaches into another sentence brings its phrases along."""

    span: Span
    phrases: tuple[Phrase, ...]
    relations: tuple[Relation, ...]


def ordered_roles(relation: Relation, scheme: Scheme) -> list[str]:
    """The relation's roles in the scheme's order. The last is the one that the others point to."""
    kind = scheme.relation_type(relation.type)
    known = [role.name for role in kind.roles if role.name in relation.args] if kind else []
    return [role for role in relation.args if role not in known] + known


def role_edges(relation: Relation, scheme: Scheme) -> Iterator[tuple[TagRef, TagRef, str]]:
    node: TagRef = ("relation", relation.id)
    *sources, target = ordered_roles(relation, scheme)
    for role in sources:
        yield ("phrase", relation.args[role]), node, role
    yield node, ("phrase", relation.args[target]), target


def concept_graph(report: Report, scheme: Scheme) -> "nx.MultiDiGraph[TagRef]":
    import networkx as nx

    graph: nx.MultiDiGraph[TagRef] = nx.MultiDiGraph()
    for phrase in report.phrases or ():
        graph.add_node(
            ("phrase", phrase.id),
            text=phrase.words(report.text),
            label=phrase.label,
            assertion=phrase.assertion or "",
            start=phrase.start,
            end=phrase.end,
            suggested=phrase.suggested,
        )
    for relation in report.relations or ():
        graph.add_node(("relation", relation.id), label=relation.type, suggested=relation.suggested)
        for source, target, role in role_edges(relation, scheme):
            graph.add_edge(source, target, role=role)
    return graph


def sentence_groups(report: Report) -> list[Group]:
    """One group for each sentence, in order. Every tag is in one, also a tag in a heading or across sentences."""
    spans = [(sentence.start, sentence.end) for sentence in report.sentences or ()] or [(0, len(report.text))]
    later_starts = [start for start, _ in spans[1:]]
    phrases: list[dict[str, Phrase]] = [{} for _ in spans]
    relations: list[list[Relation]] = [[] for _ in spans]
    by_id = report.phrases_by_id()
    homes = {}
    for phrase in sorted(by_id.values(), key=lambda phrase: (phrase.start, phrase.end)):
        homes[phrase.id] = home = bisect_right(later_starts, phrase.start)
        phrases[home][phrase.id] = phrase
    for relation in report.relations or ():
        home = max(homes[name] for name in relation.args.values())
        relations[home].append(relation)
        for name in relation.args.values():
            phrases[home][name] = by_id[name]
    return [Group(span, tuple(p.values()), tuple(r)) for span, p, r in zip(spans, phrases, relations, strict=True)]
