"""Concept codes: the vocabularies that a user is licensed for, and offering a code again for later mentions."""

import csv
import io
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from radbench.document import Code, Report
from radbench.errors import RadbenchError
from radbench.paths import home
from radbench.progress import Progress, silent
from radbench.text.detect import detect_language
from radbench.text.folding import fold, folded_words
from radbench.text.tokens import token_spans

MAX_BYTES = 1 << 30

_SUFFIX = ".vocabulary"
_RF2_COLUMNS = {"active", "conceptid", "typeid", "term"}
_CODE_HEADINGS = ("code", "kod", "kodu", "id", "class id", "rid", "conceptid")
_TERM_HEADINGS = ("term", "terim", "name", "ad", "adi", "label", "preferred label", "description", "tanim", "aciklama")
_SYNONYM_HEADINGS = ("synonyms", "synonym", "es anlamlilar")
_SHORTEST_STEM = 4


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """An indexed copy in the user's own folder. It is no part of any project, so a licensed one does not travel."""

    path: Path
    name: str
    terms: int

    def search(self, typed: str, limit: int = 50) -> list[Code]:
        """The concept with this code, then those with a term in which each typed word begins a word; shortest first."""
        with closing(_read_only(self.path)) as db:
            rows = db.execute("SELECT system, code, term FROM terms WHERE code = ? LIMIT 1", [typed.strip()]).fetchall()
            if words := [_known_stem(db, word) for word in folded_words(typed)[:12]]:
                # Terms are numbered by length, so the first matches are the best and none has to be ranked.
                matches = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid LIMIT ?"
                query = f"SELECT system, code, term FROM terms WHERE rowid IN ({matches}) ORDER BY rowid"
                rows += db.execute(query, [" ".join(f'"{word}"*' for word in words), 4 * limit]).fetchall()
        concepts: dict[tuple[str, str], Code] = {}
        for system, code, term in rows:
            concepts.setdefault((system, code), Code(system, code, term))
        return list(concepts.values())[:limit]


def _known_stem(db: sqlite3.Connection, word: str) -> str:
    """A word from a report has suffixes that the vocabulary's terms lack: `böbrekte` finds `böbrek`."""
    for length in range(len(word), max(_SHORTEST_STEM, len(word) // 2) - 1, -1):
        if db.execute("SELECT 1 FROM words WHERE words MATCH ? LIMIT 1", [f'"{word[:length]}"*']).fetchone():
            return word[:length]
    return word


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)


def vocabularies() -> list[Vocabulary]:
    return [_opened(path) for path in sorted((home() / "vocabularies").glob(f"*{_SUFFIX}"))]


def _opened(path: Path) -> Vocabulary:
    try:
        with closing(_read_only(path)) as db:
            return Vocabulary(path, path.stem, db.execute("SELECT max(rowid) FROM terms").fetchone()[0])
    except sqlite3.Error:
        raise RadbenchError(f"{path}: this vocabulary is damaged. Delete the file and load it again") from None


def search(loaded: Iterable[Vocabulary], typed: str, limit: int = 50) -> list[Code]:
    found = [code for vocabulary in loaded for code in vocabulary.search(typed, limit)]
    return sorted(dict.fromkeys(found), key=lambda code: (code.code != typed.strip(), len(code.term)))[:limit]


def load_vocabulary(source: Path, progress: Progress = silent, folder: Path | None = None) -> Vocabulary:
    """Index a vocabulary file for searching. It takes the place of one loaded earlier from a file of the same name."""
    progress(0, "Reading the vocabulary")
    terms = sorted(set(read_terms(source)), key=lambda row: (len(row[2]), row))
    if not terms:
        raise RadbenchError(f"{source}: it holds no codes with terms")
    progress(0.3, "Indexing the vocabulary")
    target = (folder or home() / "vocabularies") / f"{source.stem}{_SUFFIX}"
    draft = target.with_suffix(".unfinished")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as db:
            db.executescript("""PRAGMA journal_mode = OFF; CREATE TABLE terms (system, code COLLATE NOCASE, term);
                CREATE VIRTUAL TABLE words USING fts5(folded, content='', detail=none, prefix='1 2 3 4 5');""")
            db.executemany("INSERT INTO terms VALUES (?, ?, ?)", terms)
            folded = ((number, " ".join(folded_words(term))) for number, (_, _, term) in enumerate(terms, 1))
            db.executemany("INSERT INTO words (rowid, folded) VALUES (?, ?)", folded)
            progress(0.9, "Indexing the vocabulary")
            db.executescript("INSERT INTO words (words) VALUES ('optimize'); CREATE INDEX by_code ON terms (code);")
        draft.replace(target)
    except (OSError, sqlite3.OperationalError) as error:
        raise RadbenchError(f"{target}: the vocabulary could not be stored: {error}") from None
    return _opened(target)


def read_terms(source: Path) -> Iterator[tuple[str, str, str]]:
    """The system, code and term of each entry of a table, of RF2 descriptions, or of the RadLex body-parts file."""
    from radbench.formats.plain import read_text

    try:
        if source.stat().st_size > MAX_BYTES:
            raise RadbenchError(f"{source}: a vocabulary may have at most {MAX_BYTES >> 30} GB")
        text = read_text(source)
    except OSError as error:
        raise RadbenchError(f"{source}: {error.strerror}") from None
    rows = _body_parts(source, text) if source.suffix.lower() == ".json" else _table(source, text)
    return ((system, code.strip(), term.strip()) for system, code, term in rows if code.strip() and term.strip())


def _body_parts(source: Path, text: str) -> list[tuple[str, str, str]]:
    try:
        return [
            ("RadLex", str(part["radlexId"]), str(term))
            for part in json.loads(text)["bodyParts"]
            for term in (part["description"], *part.get("synonyms", ()))
        ]
    except json.JSONDecodeError as error:
        raise RadbenchError(f"{source}, line {error.lineno}: this is not JSON: {error.msg}") from None
    except (KeyError, TypeError, RecursionError):
        raise RadbenchError(f"{source}: expected 'bodyParts', each with a 'radlexId' and a 'description'") from None


def _table(source: Path, text: str) -> Iterator[tuple[str, str, str]]:
    first_line = text.lstrip()[:10_000].partition("\n")[0]
    delimiter = "\t" if "\t" in first_line else max(";,", key=first_line.count)
    is_rf2 = set(first_line.lower().split()) >= _RF2_COLUMNS
    reader = csv.reader(
        io.StringIO(text.lstrip(), newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if is_rf2 else csv.QUOTE_MINIMAL,
    )
    try:
        first = next(reader, [])
        headings = [fold(cell.strip()) for cell in first]
        if len(first) < 2:
            raise RadbenchError(f"{source}, line 1: expected a column of codes and a column of terms")
        if is_rf2:
            yield from _descriptions(headings, reader)
            return
        code, term, synonyms, system = (
            next((headings.index(name) for name in names if name in headings), None)
            for names in (_CODE_HEADINGS, _TERM_HEADINGS, _SYNONYM_HEADINGS, ("system", "sistem"))
        )
        rows = chain([first], reader) if code is None and term is None else reader
        code = int(term == 0) if code is None else code
        term = int(code == 0) if term is None else term
        for row in rows:
            cells: dict[int | None, str] = dict(enumerate(row))
            for name in (cells.get(term, ""), *re.split(r"[|;]", cells.get(synonyms, ""))):
                yield cells.get(system) or source.stem, cells.get(code, ""), name
    except csv.Error as error:
        raise RadbenchError(f"{source}, line {reader.line_num}: {error}") from None


def _descriptions(headings: list[str], rows: Iterable[list[str]]) -> Iterator[tuple[str, str, str]]:
    """A full RF2 release holds every version of a description: the latest decides whether it is active."""
    active, concept, term = (headings.index(name) for name in ("active", "conceptid", "term"))
    latest: dict[str, tuple[str, ...]] = {}
    for row in rows:
        if len(row) == len(headings) and row[1] >= latest.get(row[0], ("",))[0]:
            latest[row[0]] = row[1], row[active], row[concept], row[term]
    return (("SNOMED CT", code, name) for _, is_active, code, name in latest.values() if is_active == "1")


class CodeBook:
    """The codes that people gave, by term, whatever its suffix or spelling. Entries come with a count, newest first."""

    def __init__(self, entries: Iterable[tuple[str | None, str, Code, int]]) -> None:
        self._given: dict[tuple[str, ...], Counter[Code]] = {}
        for lang, words, code, count in entries:
            self._given.setdefault(phrase_term_key(words, lang), Counter())[code] += count

    def codes(self, words: str, lang: str | None) -> tuple[Code, ...]:
        """For each code system, the code most often given to this term."""
        given = self._given.get(phrase_term_key(words, lang), Counter()) if self._given else Counter()
        best: dict[str, Code] = {}
        for code, _ in given.most_common():
            best.setdefault(code.system, code)
        return tuple(best.values())

    def suggest(self, report: Report) -> Report:
        """The report with codes on its suggested phrases. They are accepted or rejected with the phrase."""
        if not self._given or not report.phrases:
            return report
        phrases = (
            replace(p, codes=self.codes(p.words(report.text), report.lang)) if p.suggested and not p.codes else p
            for p in report.phrases
        )
        return replace(report, phrases=tuple(phrases))


def phrase_term_key(words: str, lang: str | None) -> tuple[str, ...]:
    from radbench.language.pack import load_pack

    pack = load_pack(lang or detect_language(words))
    spans = token_spans(words)
    return tuple(pack.term_key(words[start:end]) for start, end in spans if words[start].isalnum())
