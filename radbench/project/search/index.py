"""Keeps a project's search index in step with its reports, its model and its synonyms."""

import json
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from hashlib import blake2b
from pathlib import Path

from radbench.document import Report
from radbench.document.edits.common import editable
from radbench.document.segmentation import language_of
from radbench.extraction.assertion import asserted
from radbench.extraction.edition import builtin_edition
from radbench.progress import Progress, silent
from radbench.project.database import ProjectInUse, ProjectReadOnly
from radbench.project.models import Models
from radbench.project.parts import dumps
from radbench.project.project import Project
from radbench.project.schema import ROW_BITS, SEARCH_TABLES
from radbench.project.schemes import model_names
from radbench.project.search.entries import Entries, entries
from radbench.project.search.synonyms import read_synonyms, shipped_lists
from radbench.project.search.vocabulary import Vocabulary, vocabulary

SYNONYMS = "synonyms"  # the project's setting: its own lines, by language

_VERSION = 1  # of what `entries` makes of a report; raising it rebuilds every index
_BATCH = 200
_PREFIX = 5
_STALE = """FROM reports LEFT JOIN indexed ON report = number WHERE indexed.revision IS NOT reports.revision
            OR (indexed.model != ?1 AND (status != 'done' OR indexed.model NOT LIKE ?2))"""


def project_vocabulary(project: Project, lang: str) -> Vocabulary:
    return vocabulary(lang, project.setting(SYNONYMS, {}).get(lang, ""))


def set_synonyms(project: Project, own: Mapping[str, str]) -> None:
    """Replace the project's own lines for these languages, as one undo step."""
    for lines in own.values():
        read_synonyms(lines)
    lists = {lang: lines for lang, lines in {**project.setting(SYNONYMS, {}), **own}.items() if lines.strip()}
    project.set_setting(SYNONYMS, lists or None, "Edit the synonyms")


def with_current_tags(project: Project, reports: list[Report]) -> list[Report]:
    """The reports with the present model's suggestions where nothing is confirmed, in the built-in names."""
    names, models = model_names(project), Models(project)
    query = "SELECT status = 'done' OR (model = ? AND NOT blind) FROM reports WHERE id = ?"
    model = None if models.suggested_with_another_release else models.current
    is_current = [project.file.value(query, model, report.id) for report in reports]
    reports = [names.apply(editable(report)) for report in reports]
    stale = [report for report, current in zip(reports, is_current, strict=True) if not current]
    fresh = iter(models.extractor().suggest_many(stale) if stale else ())
    return [asserted(report) if current else next(fresh) for report, current in zip(reports, is_current, strict=True)]


class Index:
    def __init__(self, project: Project) -> None:
        self._project, self._file = project, project.file

    def _state(self, key: str) -> str:
        return str(self._file.value("SELECT value FROM index_state WHERE key = ?", key) or "")

    def _keep_state(self, key: str, value: str) -> None:
        self._file.run("REPLACE INTO index_state VALUES (?, ?)", key, value)

    @property
    def _model(self) -> str:
        models = Models(self._project)
        return f"{_VERSION} {builtin_edition()} {models.current} {models.method}"

    @property
    def _lists(self) -> str:
        return _digest(dumps([shipped_lists(), self._project.setting(SYNONYMS, {})]))

    @property
    def _stamp(self) -> str:
        return f"{self._project.revision} {self._model} {self._lists}"

    @property
    def is_current(self) -> bool:
        return self._state("stamp") == self._stamp

    @property
    def languages(self) -> list[str]:
        rows = self._file.rows("SELECT key FROM index_state WHERE key LIKE 'terms %' ORDER BY key")
        return [key.removeprefix("terms ") for (key,) in rows]

    def waiting(self) -> list[int]:
        """The numbers of the reports that are not indexed as they are now: first those that are not indexed at all."""
        query = f"SELECT number {_STALE} ORDER BY report IS NOT NULL, indexed.revision = reports.revision, number"
        return [number for (number,) in self._file.rows(query, self._model, f"{_VERSION} %")]

    def move_to_memory(self) -> None:
        """For a file that cannot be written: tables of the same names, which last as long as the connection."""
        self._file.run("PRAGMA query_only = OFF")
        self._file.run("PRAGMA temp_store = MEMORY")
        with self._file.snapshot():
            for name, table in SEARCH_TABLES.items():
                self._file.run(table.format(f"temp.{name}"))
                columns = ", ".join(row[1] for row in self._file.rows(f"PRAGMA main.table_info({name})"))
                columns = f"rowid, {columns}" if "VIRTUAL" in table else columns
                self._file.run(f"INSERT INTO temp.{name} ({columns}) SELECT {columns} FROM main.{name}")

    def _writing(self) -> AbstractContextManager[None]:
        return self._file.snapshot() if self._project.read_only else self._file.transaction(durable=False)

    def update(self, progress: Progress = silent) -> int:
        """Index what has changed, in short transactions, so that work that is stopped is kept. Returns how many."""
        stamp, lists, model = self._stamp, self._lists, self._model
        if self._state("lists") != lists:
            self._follow_synonyms()
        waiting = self.waiting()
        for done in range(0, len(waiting), _BATCH):
            progress(done / len(waiting), "Indexing")
            made = list(self._entries(waiting[done : done + _BATCH]))
            with self._writing():
                if self._lists != lists:
                    return done  # the next update starts from the new synonyms
                for number, revision, lang, each in made:
                    self._store(number, revision, model, each)
                    if not self._state(f"terms {lang}"):
                        self._keep_state(f"terms {lang}", dumps(self._meanings(lang)))
        with self._writing():
            self._keep_state("stamp", stamp)
        return len(waiting)

    def _entries(self, numbers: list[int]) -> Iterator[tuple[int, int, str, Entries]]:
        project, among = self._project, "number IN (SELECT value FROM json_each(?))"
        with self._file.snapshot():
            rows = self._file.rows(f"SELECT number, revision FROM reports WHERE {among} ORDER BY 1", dumps(numbers))
            reports = with_current_tags(project, list(project.store.stream(among, dumps(numbers))))
            vocabularies = {lang: project_vocabulary(project, lang) for lang in set(map(language_of, reports))}
        for (number, revision), report in zip(rows, reports, strict=True):
            lang = language_of(report)
            yield number, revision, lang, entries(report, vocabularies[lang])

    def _store(self, number: int, revision: int, model: str, made: Entries) -> None:
        file, first = self._file, number << ROW_BITS
        if not file.value("SELECT 1 FROM reports WHERE number = ?", number):
            return
        if file.value("SELECT 1 FROM indexed WHERE report = ?", number):
            for table in ("statements", "sentence_terms"):
                file.run(f"DELETE FROM {table} WHERE rowid >= ? AND rowid < ?", first, number + 1 << ROW_BITS)
        file.run("REPLACE INTO indexed VALUES (?, ?, ?, ?, ?)", number, revision, model, made.words, made.meta)
        file.run_many(
            f"INSERT INTO statements (rowid, terms, size, details) VALUES ({first} + ?, ?, ?, ?)", made.statements
        )
        file.run_many(f"INSERT INTO sentence_terms (rowid, terms, details) VALUES ({first} + ?, ?, ?)", made.sentences)

    def _meanings(self, lang: str) -> dict[str, str]:
        meanings = project_vocabulary(self._project, lang).meanings()
        return {term: f"{concept} {_digest(meaning)}" for term, (concept, meaning) in meanings.items()}

    def _follow_synonyms(self) -> None:
        """Only the reports that may hold a term whose meaning has changed are indexed anew."""
        with self._writing():
            for lang in self.languages:
                old, new = json.loads(self._state(f"terms {lang}")), self._meanings(lang)
                for term in {term for term, _ in old.items() ^ new.items()}:
                    starts = " AND ".join(f'"{word[:_PREFIX]}"*' for word in term.split())
                    # A misspelt term is found under the concept that it was read as.
                    concept = old.get(term, "").partition(" ")[0]
                    for table, match in (("sentence_terms", starts), ("statements", f'"{concept}"')):
                        holding = f"SELECT rowid >> {ROW_BITS} FROM {table} WHERE {table} MATCH ?"
                        self._file.run(f"UPDATE indexed SET revision = -1 WHERE report IN ({holding})", match)
                self._keep_state(f"terms {lang}", dumps(new))
            self._keep_state("lists", self._lists)


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def update_index(path: Path, progress: Progress = silent) -> int | None:
    """Bring the index in the file up to date, also beside an open window. None if it cannot be written now."""
    try:
        try:
            project = Project(path)
        except ProjectInUse:
            project = Project(path, helping=True)  # only the index is written, which the lock's holder never caches
        with project:
            return Index(project).update(progress)
    except (ProjectReadOnly, ProjectInUse):
        return None
