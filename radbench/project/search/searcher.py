"""Searches a project: the one way in for the window, the command line and Python."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.progress import Progress, silent
from radbench.project.models import Models
from radbench.project.project import Project
from radbench.project.schemes import model_names
from radbench.project.search import matching
from radbench.project.search.entries import individual_meanings, meta_key, spelled_out
from radbench.project.search.index import Index, project_vocabulary, update_index, with_current_tags
from radbench.project.search.matching import Matches
from radbench.project.search.query import Options, Query, check_query, understood

DEFAULTS = Options()
_BATCH = 200


class Hit(NamedTuple):
    id: str
    score: float


@dataclass(frozen=True, slots=True)
class Results:
    hits: list[Hit]  # best first, and then in the order of import
    numbers: list[int]  # of the same reports
    queries: list[Query]  # the query as each language that it may be in reads it; empty outside the mode `meaning`
    terms: set[str]  # the words or relations that the other modes looked for
    matches: Matches

    @property
    def understood(self) -> list[list[dict[str, Any]]]:
        """The alternatives of the query, each a list of what it wants."""
        return self.queries[0].to_json() if self.queries else []

    @property
    def looked_for(self) -> list[str]:
        return sorted(map(spelled_out, self.terms))


class Searcher:
    """Reads the project through a connection of its own. Close it, or use it in a `with` block."""

    def __init__(self, path: Path | str) -> None:
        self.project = Project(path, read_only=True)
        self.index = Index(self.project)
        self._is_in_memory = False

    def close(self) -> None:
        self.project.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def update(self, progress: Progress = silent) -> None:
        """Extract and index whatever has changed. A file that cannot be written gets its index in memory."""
        if self.index.is_current:
            return
        if not self._is_in_memory:
            # The writer can leave the file tidy only if no reader has it open.
            self.project.close()
            try:
                is_written = update_index(self.project.path, progress) is not None
            finally:
                self.project = Project(self.project.path, read_only=True)
                self.index = Index(self.project)
            if is_written:
                return
            self.index.move_to_memory()
            self._is_in_memory = True
        self.index.update(progress)

    def search(self, text: str, options: Options = DEFAULTS) -> Results:
        """The answer of the index as it is: call `update` first."""
        check_query(text)
        text, file = text.encode(errors="replace").decode(), self.project.file
        with file.snapshot():
            queries, terms = self._queries(text, options), set()
            if options.mode == "meaning":
                if queries and not any(query.alternatives for query in queries):
                    raise RadbenchError("the query names no finding and no place")
                matches = matching.by_meaning(file, queries, self.index.languages, options)
            else:
                terms = {term for query in queries for term in self._terms(text, query.lang, options.mode)}
                is_ranked = options.mode == "tfidf"
                matches = matching.by_tfidf(file, terms) if is_ranked else matching.by_overlap(file, terms, options)
                queries = []
            numbers = self._with_meta(sorted(matches.scores), options)
            numbers.sort(key=matches.scores.__getitem__, reverse=True)
            names = "SELECT reports.id FROM json_each(?) AS wanted CROSS JOIN reports ON number = wanted.value"
            ids = json.loads(file.value(f"SELECT json_group_array(id) FROM ({names})", json.dumps(numbers)))
        hits = list(map(Hit, ids, map(matches.scores.__getitem__, numbers)))
        return Results(hits, numbers, queries, terms, matches)

    def _queries(self, text: str, options: Options) -> list[Query]:
        """The query in those of the project's languages that know the most of its words."""
        readings = [understood(text, project_vocabulary(self.project, lang), options) for lang in self.index.languages]
        best = [query for query in readings if query.known == max(other.known for other in readings)]
        return best if options.mode == "meaning" else best[:1]

    def _terms(self, text: str, lang: str, mode: str) -> list[str]:
        vocabulary = project_vocabulary(self.project, lang)
        if mode != "relations":
            return vocabulary.lemmas(text)
        parsed = Models(self.project).extractor().suggest(Report("query", text, lang))
        return [meaning for _, meaning in individual_meanings(parsed, vocabulary)]

    def _with_meta(self, numbers: list[int], options: Options) -> list[int]:
        for field, value in options.meta:
            query = """SELECT json_group_array(report) FROM json_each(?) CROSS JOIN indexed ON report = value
                       WHERE json_extract(meta, ?) = ?"""
            path = f'$."{meta_key(field)}"'
            numbers = json.loads(self.project.file.value(query, json.dumps(numbers), path, meta_key(value)))
        return numbers

    def cohort(self, ids: Sequence[str], progress: Progress = silent) -> Iterator[Report]:
        """These reports with their findings: a person's tags, and the suggestions that they were found by."""
        own_names = model_names(self.project).inverse()
        for done in range(0, len(ids), _BATCH):
            progress(done / len(ids), "Exporting")
            reports = [self.project.stored(name) for name in ids[done : done + _BATCH] if name in self.project]
            yield from map(own_names.apply, with_current_tags(self.project, reports))
