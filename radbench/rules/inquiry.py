"""Questions about a rule in a set of sentences: what it gets right and wrong, nearly finds, gains and loses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple
from zlib import crc32

import numpy as np

from radbench.document import Report, Span, TagKey, relation_key
from radbench.document.review import Confirmed
from radbench.rules.facts import label_mask
from radbench.rules.index import Index, Ints, Mask
from radbench.rules.matching import Match, alignments, relation_codes, relations_of, role_spans, satisfied
from radbench.rules.rule import Constraint, Rule

# A match is wrong only in a sentence whose relations a person has confirmed.
Standing = Literal["right", "wrong", "unreviewed"]
STANDINGS: tuple[Standing, ...] = ("right", "wrong", "unreviewed")

SHOWN = 100  # sightings in a group; the counts are of all
_NEAR = 2  # failed constraints
_CACHED_RULES = 2000


class Word(NamedTuple):
    start: int
    end: int
    head: int  # from 0, or -1
    deprel: str


@dataclass(frozen=True, slots=True)
class Sighting:
    """A relation in its sentence, with all that is needed to draw it. Offsets are those of the report."""

    report: str
    start: int
    text: str
    tokens: tuple[tuple[int, int, int, str], ...]  # as plain tuples, which travel between processes much faster
    key: TagKey
    standing: Standing
    labels: Mapping[str, str]  # by role
    rule: Rule | None = None
    placed: tuple[Span, ...] = ()  # what lies under each of the rule's nodes
    failed: tuple[Constraint, ...] = ()

    @property
    def words(self) -> list[Word]:
        return list(map(Word._make, self.tokens))

    def written(self, start: int, end: int) -> str:
        return self.text[start - self.start : end - self.start]


@dataclass(frozen=True, slots=True)
class Group:
    counts: Mapping[Standing, int] = field(default_factory=dict)
    sightings: Sequence[Sighting] = ()

    @property
    def total(self) -> int:
        return sum(self.counts.values())


class Found(NamedTuple):
    """The relations that a rule finds, each with a code, one alignment and the number of its standing."""

    codes: Ints
    rows: Ints
    standings: Ints

    def only(self, kept: Mask | Ints) -> "Found":
        return Found(self.codes[kept], self.rows[kept], self.standings[kept])


def _codes(kind: str, roles: Iterable[str], columns: Sequence[Ints]) -> Ints:
    name = crc32(ascii((kind, *roles)).encode())
    return relation_codes([np.full(len(columns[0]), name), *columns])


class Inquiry:
    def __init__(self, reports: Iterable[Report]) -> None:
        self.index = index = Index(reports)
        confirmed = [Confirmed(report, "relations") for report in index.reports]
        spans = ((entry.report, (entry.sentence.start, entry.sentence.end)) for entry in index.entries)
        self.confirmed: Mask = np.array([span in confirmed[report] for report, span in spans], bool)
        self.tagged: set[Match] = set()
        alike = defaultdict(list)
        for number, entry in enumerate(index.entries):
            phrases = {phrase.id: phrase for phrase in entry.phrases}
            for key in (relation_key(relation, phrases) for relation in entry.relations if not relation.suggested):
                self.tagged.add(Match(number, key))
                offsets = [offset for part in key.parts for offset in part[1:]]
                alike[key.kind, tuple(part[0] for part in key.parts)].append([number, *offsets])
        codes = [_codes(kind, roles, list(np.array(rows).T)) for (kind, roles), rows in alike.items()]
        self._tagged_codes = np.sort(np.concatenate([*codes, [-1]]))
        self._found: dict[Rule, Found] = {}

    def _all(self, rule: Rule, rows: Ints) -> Found:
        sentences = self.index.nodes(rule.unit).sentence[rows[:, 0]]
        offsets = [column for spans in role_spans(rule, self.index, rows).values() for column in spans]
        codes, known = _codes(rule.type, rule.roles, [sentences, *offsets]), self._tagged_codes
        is_tagged = known[np.minimum(np.searchsorted(known, codes), len(known) - 1)] == codes
        return Found(codes, rows, np.where(is_tagged, 0, np.where(self.confirmed[sentences], 1, 2)))

    def found(self, rule: Rule) -> Found:
        if rule not in self._found:
            if len(self._found) > _CACHED_RULES:
                self._found.clear()
            found = self._all(rule, alignments(rule, self.index))
            self._found[rule] = found.only(np.sort(np.unique(found.codes, return_index=True)[1]))
        return self._found[rule]

    def sentences(self, rule: Rule) -> Ints:
        """The sentence of each relation in `found(rule)`."""
        return self.index.nodes(rule.unit).sentence[self.found(rule).rows[:, 0]]

    def standing(self, match: Match) -> Standing:
        return "right" if match in self.tagged else "wrong" if self.confirmed[match.sentence] else "unreviewed"

    def sighting(self, match: Match, labels: Mapping[str, str] | None = None) -> Sighting:
        entry = self.index.entries[match.sentence]
        report, sentence = self.index.reports[entry.report], entry.sentence
        tokens = tuple((t.start, t.end, (t.head or 0) - 1, t.deprel or "") for t in sentence.tokens)
        own = {(phrase.start, phrase.end): phrase.label for phrase in entry.phrases}
        named = {role: own.get((start, end), (labels or {}).get(role, "")) for role, start, end in match.key.parts}
        text = report.text[sentence.start : sentence.end]
        return Sighting(report.id, sentence.start, text, tokens, match.key, self.standing(match), named)

    def _sightings(self, rule: Rule, rows: Ints) -> list[Sighting]:
        placed = self.index.nodes(rule.unit).spans[rows].tolist()
        return [
            replace(self.sighting(match, rule.role_labels), rule=rule, placed=tuple(map(tuple, spans)))
            for match, spans in zip(relations_of(rule, self.index, rows), placed, strict=True)
        ]

    def _group(self, rule: Rule, found: Found) -> Group:
        """A mixed group shows some of each standing."""
        members = {standing: np.flatnonzero(found.standings == number) for number, standing in enumerate(STANDINGS)}
        present = {standing: places for standing, places in members.items() if len(places)}
        shown = [place for places in present.values() for place in places[: SHOWN // len(present)]]
        counts = {standing: len(places) for standing, places in present.items()}
        return Group(counts, self._sightings(rule, found.rows[shown]))

    def matches(self, rule: Rule) -> dict[str, Group]:
        found = self.found(rule)
        return {name: self._group(rule, found.only(found.standings == n)) for n, name in enumerate(STANDINGS)}

    def preview(self, before: Rule | None, after: Rule) -> dict[str, Group]:
        """The matches of an edited rule, and those that the edit gains and loses."""
        new = self.found(after)
        old = self.found(before) if before else new.only(np.zeros(0, np.intp))
        gained = self._group(after, new.only(~np.isin(new.codes, old.codes)))
        lost = self._group(before or after, old.only(~np.isin(old.codes, new.codes)))
        return {"gained": gained, "lost": lost} | self.matches(after)

    def _failures(self, rule: Rule, rows: Ints) -> tuple[list[Constraint], Mask]:
        """The rule's constraints, labels among them, and for each alignment of its structure those that fail."""
        constraints = sorted(rule.constraints)
        met = [satisfied(rule, constraint, self.index, rows) for constraint in constraints]
        for number, node in enumerate(rule.nodes):
            if node.labels and rule.unit == "phrases":
                constraints.append(Constraint(number, f"label={'|'.join(node.labels)}"))
                met.append(label_mask(self.index.nodes(rule.unit), node.labels)[rows[:, number]])
        return constraints, ~np.array(met, bool).reshape(len(met), len(rows)).T

    def _closest(self, rule: Rule, found: Found, limit: int) -> tuple[int, list[Sighting]]:
        """Each relation by its best alignment, those with the fewest failures first."""
        constraints, failures = self._failures(rule, found.rows)
        order = np.argsort(failures.sum(axis=1), kind="stable")
        order = order[np.sort(np.unique(found.codes[order], return_index=True)[1])]
        order = order[failures[order].sum(axis=1) <= limit]
        shown = order[:SHOWN]
        return len(order), [
            replace(sighting, failed=tuple(constraints[n] for n in np.flatnonzero(failed)))
            for sighting, failed in zip(self._sightings(rule, found.rows[shown]), failures[shown], strict=True)
        ]

    def _structure_matches(self, rule: Rule) -> Found:
        bare = replace(rule.most_general(), nodes=tuple(replace(node, labels=()) for node in rule.nodes))
        sentences = np.zeros(len(self.index.entries), bool)
        sentences[[match.sentence for match in self.tagged if match.key.kind == rule.type]] = True
        found = self._all(bare, alignments(bare, self.index, sentences))
        return found.only(found.standings == 0)

    def near_misses(self, rule: Rule) -> Group:
        """The tagged relations that the rule would find but for one or two constraints."""
        tagged = self._structure_matches(rule)
        count, sightings = self._closest(rule, tagged.only(~np.isin(tagged.codes, self.found(rule).codes)), _NEAR)
        return Group({"right": count}, sightings)

    def nearest(self, rules: Iterable[Rule], match: Match) -> list[Sighting]:
        """How each rule of the right shape fares on one tagged relation: first those that find it, then the nearest."""
        sightings = []
        for rule in rules:
            if rule.type == match.key.kind:
                found = self._structure_matches(rule)
                same = np.array([other == match for other in relations_of(rule, self.index, found.rows)], bool)
                sightings += self._closest(rule, found.only(same), len(rule.constraints) + len(rule.nodes))[1]
        return sorted(sightings, key=lambda sighting: len(sighting.failed))
