"""Scores each way of searching against judged queries, as Table 5.1 of the thesis does."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radbench.errors import RadbenchError
from radbench.progress import Progress, part, silent
from radbench.project.search.query import Options, check_query
from radbench.project.search.searcher import Searcher

_THESIS = (("report", 0.0), ("report", 0.5), ("sentence", 0.5))
COMPARED = (
    *(Options(mode="words", scope=scope, threshold=share) for scope, share in (*_THESIS, ("sentence", 1.0))),
    *(Options(mode="relations", scope=scope, threshold=share) for scope, share in _THESIS),
    Options(mode="tfidf"),
    Options(),
)


@dataclass(frozen=True, slots=True)
class Judged:
    """Every other report is wrong for the query, except the unjudged ones, which count for nothing."""

    query: str
    relevant: frozenset[str]
    unjudged: frozenset[str] = frozenset()


def read_judgements(path: Path) -> list[Judged]:
    """JSON Lines with `query`, `relevant` (a list of report ids) and optionally `unjudged`."""
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise RadbenchError(f"{path}: {error.strerror}") from None
    judged = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                judged.append(_judged(json.loads(line)))
        except (ValueError, RecursionError, RadbenchError):
            expected = '{"query": "some words", "relevant": ["report id"]}'
            raise RadbenchError(f"{path}, line {number}: expected {expected}") from None
    if not judged:
        raise RadbenchError(f"{path}: there are no queries in this file")
    return judged


def _judged(data: Any) -> Judged:
    match data:
        case {"query": str(query), "relevant": list(relevant)} if isinstance(data.get("unjudged", []), list):
            check_query(query)
            return Judged(query, frozenset(map(str, relevant)), frozenset(map(str, data.get("unjudged", []))))
    raise ValueError


def scored(searcher: Searcher, judged: Iterable[Judged], options: Options) -> dict[str, Any]:
    """Recall, precision and F1 over all pairs of a query and a report; the means over queries of F1 and of AP."""
    right = returned = relevant = 0
    f1s, average_precisions = [], []
    for each in judged:
        ids = [hit.id for hit in searcher.search(each.query, options).hits if hit.id not in each.unjudged]
        ranks = [rank for rank, name in enumerate(ids, 1) if name in each.relevant]
        right, returned, relevant = right + len(ranks), returned + len(ids), relevant + len(each.relevant)
        f1s.append(2 * len(ranks) / (len(ids) + len(each.relevant)) if ids or each.relevant else 1.0)
        if each.relevant:
            average_precisions.append(sum(n / rank for n, rank in enumerate(ranks, 1)) / len(each.relevant))
    has_threshold = options.mode in ("words", "relations")
    return {
        "mode": options.mode,
        "scope": options.scope if has_threshold else None,
        "threshold": options.threshold if has_threshold else None,
        "recall": right / max(relevant, 1),
        "precision": right / max(returned, 1),
        "f1": 2 * right / max(returned + relevant, 1),
        "mean_f1": sum(f1s) / max(len(f1s), 1),
        "map": sum(average_precisions) / max(len(average_precisions), 1),
    }


def compare_modes(path: Path, judgements: Path, progress: Progress = silent) -> list[dict[str, Any]]:
    """One row for each of the thesis's settings, for tf-idf, and for the search by meaning."""
    judged, rows = read_judgements(judgements), []
    with Searcher(path) as searcher:
        if missing := sorted(name for each in judged for name in each.relevant if name not in searcher.project):
            raise RadbenchError(f"{judgements}: the project has no report {missing[0]!r}")
        searcher.update(part(progress, 0, 0.5))
        for done, options in enumerate(COMPARED):
            progress(0.5 + done / len(COMPARED) / 2, "Searching")
            rows.append(scored(searcher, judged, options))
    return rows
