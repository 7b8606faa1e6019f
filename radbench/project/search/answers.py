"""What a result shows: each hit's sentences with the query's words marked, and what goes with the query."""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from radbench.document import Report, Span
from radbench.document.segmentation import language_of
from radbench.mining.sentence_types import sentence_type
from radbench.project.project import Project
from radbench.project.schema import ROW_BITS
from radbench.project.search.index import project_vocabulary
from radbench.project.search.searcher import Results, Searcher
from radbench.project.search.statements import FINDING, PAST
from radbench.project.search.synonyms import ANATOMY, SIDES
from radbench.project.search.vocabulary import Term, Vocabulary
from radbench.project.summary import sentence_spans

SUMMARISED = 200  # the best hits, from which the summary is made
_PASSAGES = 4
_LINES = 12
_SENTENCES_TO_ADVICE = 2


@dataclass(frozen=True, slots=True)
class Passage:
    span: Span  # of the sentence in its report
    text: str
    marks: tuple[Span, ...]  # within `text`
    assertion: str = ""
    size: float | None = None


@dataclass(frozen=True, slots=True)
class Shown:
    id: str
    score: float
    passages: tuple[Passage, ...]


@dataclass(frozen=True, slots=True)
class Summary:
    """The template of a result. Each line has the number of reports that it occurs in, most frequent first."""

    reports: int
    findings: list[tuple[str, int]]  # the others that the same reports assert
    sites: list[tuple[str, int]]  # of the matches
    recommendations: list[tuple[str, int]]  # in or right after a matching sentence


class _Row(NamedTuple):
    terms: set[str]
    size: float | None
    details: list[Any]  # the sentence's start and end; for a statement also its finding, side and site


class Answer:
    """Reads the details of a result's hits as they are asked for."""

    def __init__(self, searcher: Searcher, results: Results) -> None:
        self._searcher, self.results = searcher, results
        self._rows = sorted(set(results.matches.rows))
        wanted = [each for query in results.queries for alternative in query.alternatives for each in alternative]
        self._named = frozenset().union(*(each.named for each in wanted))
        self._implied = frozenset().union(*(each.terms for each in wanted))
        sides = {"bilateral": SIDES, "left": ("left", "both"), "right": ("right", "both"), "": ()}
        self._sides = {kind for each in wanted for kind in sides[each.side]}

    @property
    def _project(self) -> Project:
        return self._searcher.project  # an update opens it anew

    def shown(self, first: int, count: int) -> list[Shown]:
        """Some of the hits, without those that were removed since."""
        places = range(len(self.results.hits))[first : first + count]
        found = ((self.results.hits[place], self._read(place)) for place in places)
        return [Shown(*hit, tuple(self._passages(*read))) for hit, read in found if read]

    def _read(self, place: int) -> tuple[Report, list[_Row]] | None:
        """A hit's report and its matching rows."""
        name, table = self.results.hits[place].id, self.results.matches.table
        query = f"SELECT terms, {'size' if table == 'statements' else 'NULL'}, details FROM {table} WHERE rowid = ?"
        file, number = self._project.file, self.results.numbers[place]
        first, after = (bisect_left(self._rows, bound << ROW_BITS) for bound in (number, number + 1))
        with file.snapshot():
            if name not in self._project:
                return None
            rows = [each for row in self._rows[first:after] for each in file.rows(query, row)]
            report = self._project.store.read(name)
        return report, [_Row(set(terms.split()), size, json.loads(details)) for terms, size, details in rows]

    def _passages(self, report: Report, rows: list[_Row]) -> list[Passage]:
        vocabulary = project_vocabulary(self._project, language_of(report))
        passages: dict[Span, Passage] = {}
        for terms, size, details in rows:
            start, end = details[:2]
            if (start, end) not in passages:
                text = report.text[start:end]
                assertion = next((name for name in ("absent", "uncertain", "present") if f"_{name}" in terms), "")
                passages[start, end] = Passage((start, end), text, self._marks(text, vocabulary), assertion, size)
        best = sorted(passages.values(), key=lambda passage: -len(passage.marks))[:_PASSAGES]
        return sorted(best, key=lambda passage: passage.span)

    def _marks(self, text: str, vocabulary: Vocabulary) -> tuple[Span, ...]:
        if self.results.queries:
            return tuple((t.start, t.end) for t in vocabulary.terms(text) if self._is_asked_for(t, vocabulary))
        # A relation's term is its type and its arguments' roots, joined by underscores.
        roots = {root for term in self.results.terms for root in term.split("__", 2)[-1].split("_")}
        return tuple(
            word.span() for word in re.finditer(r"\w+", text) if not roots.isdisjoint(vocabulary.lemmas(word[0]))
        )

    def _is_asked_for(self, term: Term, vocabulary: Vocabulary) -> bool:
        organs = (*vocabulary.usual_organs.get(term.concept, ()), *vocabulary.beside.get(term.concept, ()))
        implied = vocabulary.implied(frozenset({term.concept, *organs}))
        if term.kind == "findings":  # an atelectasis implies the lung, but is not what was asked for
            implied = frozenset(concept for concept in implied if vocabulary.kinds.get(concept) not in ANATOMY)
        return term.kind in self._sides or term.concept in self._implied or not implied.isdisjoint(self._named)

    def summary(self) -> Summary:
        found, sites, advice = Counter[str](), Counter[str](), Counter[str]()
        rules = self._project.setting("sentence_rules", {})
        places = range(min(len(self.results.hits), SUMMARISED))
        for place in places:
            if read := self._read(place):
                report, rows = read
                details = [row.details for row in rows]
                stated = self._stated(self.results.numbers[place])
                matched = details if self.results.queries else [each for each in stated if each[:2] in details]
                sites.update({f"{side} {site}".strip() for *_, side, site in matched if site})
                own = {each[2] for each in matched}
                others = ((name, site) for _, _, name, _, site in stated if name and name not in own)
                found.update({f"{site}: {name}" if site else name for name, site in others})
                advice.update(set(_recommendations(report, [each[0] for each in details], rules)))
        return Summary(len(places), *map(_most_common, (found, sites, advice)))

    def _stated(self, number: int) -> list[list[Any]]:
        query = "SELECT terms, details FROM statements WHERE rowid >= ? AND rowid < ?"
        rows = self._project.file.rows(query, number << ROW_BITS, number + 1 << ROW_BITS)
        asserted = {FINDING, "_present"}
        return [json.loads(details) for terms, details in rows if {*asserted, PAST} & {*terms.split()} == asserted]


def _most_common(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:_LINES]


def _recommendations(report: Report, starts: list[int], rules: dict[str, Any]) -> Iterable[str]:
    spans, lang = sentence_spans(report), language_of(report)
    matching = [place for place, span in enumerate(spans) if span[0] in starts]
    near = sorted({place + step for place in matching for step in range(_SENTENCES_TO_ADVICE)})
    sentences = (" ".join(report.text[slice(*spans[place])].split()) for place in near if place < len(spans))
    return [
        sentence for sentence in sentences if sentence_type(sentence, lang, rules=rules.get(lang)) == "recommendation"
    ]
