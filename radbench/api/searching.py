"""Searching a project, exporting what was found, the synonyms, and the evaluation of the search."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radbench.errors import RadbenchError
from radbench.progress import Progress, silent
from radbench.project.project import Project
from radbench.project.search.answers import Answer, Shown, Summary
from radbench.project.search.index import SYNONYMS, set_synonyms
from radbench.project.search.judging import compare_modes
from radbench.project.search.query import Options, check_query
from radbench.project.search.searcher import Hit, Searcher
from radbench.project.search.synonyms import shipped_lists


@dataclass(frozen=True, slots=True)
class Explained:
    """A search with all that the window shows of it."""

    hits: list[Hit]
    understood: list[list[dict[str, Any]]]
    looked_for: list[str]
    shown: list[Shown]  # the best hits with their sentences
    summary: Summary | None


def search(
    project: str | Path, query: str, *, update: bool = True, progress: Progress = silent, **options: Any
) -> list[Hit]:
    """The id and score of each matching report, best first. `options` are the fields of `search.query.Options`.

    Reports that have changed are extracted and indexed first, unless `update` is false.
    """
    chosen = Options(**options)
    check_query(query)
    with Searcher(project) as searcher:
        if update:
            searcher.update(progress)
        return searcher.search(query, chosen).hits


def explain_search(
    project: str | Path,
    query: str,
    *,
    top: int | None = None,
    summary: bool = True,
    update: bool = True,
    progress: Progress = silent,
    **options: Any,
) -> Explained:
    """As `search`, with how the query was understood, the sentences of the `top` hits, and what goes with them."""
    chosen = Options(**options)
    check_query(query)
    with Searcher(project) as searcher:
        if update:
            searcher.update(progress)
        results = searcher.search(query, chosen)
        answer = Answer(searcher, results)
        shown, template = answer.shown(0, top or len(results.hits)), answer.summary() if summary else None
        return Explained(results.hits, results.understood, results.looked_for, shown, template)


def synonyms(project: str | Path, lang: str = "tr", own: str | None = None, *, shipped: bool = False) -> str:
    """The project's own synonym lines for a language, which `own` replaces; or the shipped ones."""
    if shipped and lang not in shipped_lists():
        raise RadbenchError(f"no synonyms are shipped for {lang!r}; choose from {', '.join(shipped_lists())}")
    with Project(project, read_only=own is None) as opened:
        if own is not None:
            set_synonyms(opened, {lang: own})
        return shipped_lists()[lang] if shipped else str(opened.setting(SYNONYMS, {}).get(lang, ""))


def evaluate_search(project: str | Path, judgements: str | Path, progress: Progress = silent) -> list[dict[str, Any]]:
    """Recall and precision of each way of searching, on judged queries."""
    return compare_modes(Path(project), Path(judgements), progress)
