"""The ways of matching a query with the index. Each gives the matching rows, and a score for each report."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from radbench.document import ASSERTIONS
from radbench.project.database import ProjectFile
from radbench.project.schema import ROW_BITS
from radbench.project.search.entries import WEIGHT_BITS
from radbench.project.search.query import Options, Query, Wanted
from radbench.project.search.statements import ASIDE, FINDING, FULL_WEIGHT, PAST, language_term

_WEIGHT = (1 << WEIGHT_BITS) - 1


@dataclass(frozen=True, slots=True)
class Matches:
    table: str
    rows: list[int]  # may hold rows of reports that have no score
    scores: dict[int, float]  # by the report's number


def _rows(file: ProjectFile, table: str, match: str, where: str = "1", *parameters: float) -> list[int]:
    # One JSON array crosses from SQLite several times faster than its rows.
    query = f"SELECT json_group_array(rowid) FROM {table} WHERE {table} MATCH ? AND {where}"
    return list(json.loads(file.value(query, match, *parameters)))


def _any_of(terms: Iterable[str]) -> str:
    """Terms hold only letters, digits and underscores, so quoting is all that keeps them from being operators."""
    return "({})".format(" OR ".join(f'"{term}"' for term in terms))


def by_meaning(file: ProjectFile, queries: list[Query], languages: list[str], options: Options) -> Matches:
    """A report's score is the weight of its best statement; with several findings wanted, of the least sure one."""
    rows: list[int] = []
    scores: dict[int, float] = {}
    for query in queries:
        for alternative in query.alternatives:
            weights = []
            for wanted in alternative:
                sides = ("left", "right") if wanted.side == "bilateral" else (wanted.side,)
                for side in sides:
                    found = _statements(file, wanted, side, set(languages) - {query.lang}, options)
                    rows += found
                    weights.append({row >> ROW_BITS: row & _WEIGHT for row in sorted(found, key=_WEIGHT.__and__)})
            first, *others = weights
            for other in others:
                first = {report: min(weight, other[report]) for report, weight in first.items() if report in other}
            scores.update({r: w / FULL_WEIGHT for r, w in first.items() if w / FULL_WEIGHT > scores.get(r, 0)})
    return Matches("statements", rows, scores)


def _statements(file: ProjectFile, wanted: Wanted, side: str, other_languages: set[str], options: Options) -> list[int]:
    needed = [[term] for term in sorted(wanted.terms)]
    needed += [[f"_{side}", "_both"]] if side else []
    needed += [[FINDING]] if wanted.is_any_finding or not wanted.terms else []
    needed += [[f"_in_{section}" for section in options.sections]] if options.sections else []
    # Leaving out the rarer rows is several times faster than asking for a term that nearly all rows have.
    unwanted = [f'"_{assertion}"' for assertion in ASSERTIONS if assertion not in wanted.assertions]
    unwanted += [f'"{language_term(lang)}"' for lang in other_languages]
    if not options.history:
        # Choosing a section that is usually left out is asking for it.
        asked = [f"_in_{section}" for section in options.sections if section in ASIDE]
        unwanted.append(f'("{PAST}" NOT {_any_of(asked)})' if asked else f'"{PAST}"')
    match = " NOT ".join([f"({' AND '.join(map(_any_of, needed))})", *unwanted])
    if wanted.size:
        return _rows(file, "statements", match, "size BETWEEN ? AND ?", wanted.size.low, wanted.size.high)
    return _rows(file, "statements", match)


def by_overlap(file: ProjectFile, terms: set[str], options: Options) -> Matches:
    """Thesis 5.1: the share of the query's relations, or words, that a report or one of its sentences has."""
    shift = ROW_BITS if options.scope == "report" else 0
    rows: list[int] = []
    shared: Counter[int] = Counter()
    for term in terms:
        found = _rows(file, "sentence_terms", _any_of([term]))
        rows += found
        shared.update({row >> shift for row in found})
    enough = {unit: count for unit, count in shared.items() if count >= options.threshold * len(terms) - 1e-9}
    ranked = sorted(enough, key=enough.__getitem__)
    scores = {unit << shift >> ROW_BITS: enough[unit] / len(terms) for unit in ranked}
    return Matches("sentence_terms", rows if shift else list(enough), scores)


def by_tfidf(file: ProjectFile, words: set[str]) -> Matches:
    """The sum of (1 + ln tf) · idf² over the query's words, over the root of the report's length; the best is 1.

    A word counts once for each sentence that has it.
    """
    total = file.value("SELECT count(*) FROM indexed")
    rows: list[int] = []
    sums: dict[int, float] = {}
    for word in sorted(words):
        found = _rows(file, "sentence_terms", _any_of([word]))
        rows += found
        counts = Counter(row >> ROW_BITS for row in found)
        weight = (1 + math.log((1 + total) / (1 + len(counts)))) ** 2
        for report, count in counts.items():
            sums[report] = sums.get(report, 0) + (1 + math.log(count)) * weight
    lengths = file.rows("SELECT report, words FROM json_each(?) JOIN indexed ON report = value", json.dumps([*sums]))
    scores = {report: sums[report] / math.sqrt(length) for report, length in lengths}
    best = max(scores.values(), default=1)
    return Matches("sentence_terms", rows, {report: score / best for report, score in scores.items()})
