"""Reading and writing the reports and settings of a project file. The caller holds the transaction."""

import json
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from radbench.document import Report, Scheme
from radbench.document.edits import retext
from radbench.document.edits.common import editable
from radbench.document.edits.suggestions import own_work
from radbench.document.review import reviews
from radbench.document.serial import report_to_json
from radbench.errors import RadbenchError
from radbench.project import summary
from radbench.project.combining import unsettled
from radbench.project.database import ProjectFile, damaged
from radbench.project.parts import changed_parts, dumps, from_parts
from radbench.project.token_differences import unsettled_tokens
from radbench.text.folding import folded_words

_PAGE = 64


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Store:
    def __init__(self, file: ProjectFile) -> None:
        self.file = file

    def counter(self, name: str) -> int:
        return int(self.file.value("SELECT value FROM counters WHERE name = ?", name))

    def advance(self, name: str) -> int:
        self.file.run("UPDATE counters SET value = value + 1 WHERE name = ?", name)
        return self.counter(name)

    def setting(self, key: str) -> Any:
        return json.loads(self.file.value("SELECT json FROM settings WHERE key = ?", key) or "null")

    def set_setting(self, key: str, value: Any) -> None:
        if value is None:
            self.file.run("DELETE FROM settings WHERE key = ?", key)
        else:
            self.file.run("REPLACE INTO settings VALUES (?, ?)", key, dumps(value))

    def column(self, report_id: str, name: str) -> Any:
        """One column of the report's row, or None if there is no such report."""
        return self.file.value(f"SELECT {name} FROM reports WHERE id = ?", report_id)

    def number(self, report_id: str) -> int:
        number = self.column(report_id, "number")
        if number is None:
            raise RadbenchError(f"{self.file.path}: there is no report {report_id!r}")
        return int(number)

    def read(self, report_id: str) -> Report:
        rows = self.file.rows("SELECT json FROM parts WHERE report = ? ORDER BY name", self.number(report_id))
        return self._decoded([part for (part,) in rows])

    def stream(self, where: str = "1", *parameters: Any) -> Iterator[Report]:
        """Reports in the order of their import, a page at a time, with no statement left open in between."""
        page = f"SELECT number FROM reports WHERE number > ? AND ({where}) ORDER BY number LIMIT {_PAGE}"
        last = 0
        query = f"SELECT report, json FROM parts WHERE report IN ({page}) ORDER BY report, name"
        while rows := self.file.rows(query, last, *parameters):
            last = rows[-1][0]
            for _, parts in groupby(rows, key=lambda row: row[0]):
                yield self._decoded([part for _, part in parts])

    def _decoded(self, parts: list[str]) -> Report:
        try:
            return from_parts(parts)
        except (ValueError, LookupError, TypeError, RadbenchError):
            raise damaged(self.file.path) from None

    def insert(self, report: Report, stamp: str) -> None:
        status = summary.status_of(report)
        self.file.run(
            "INSERT INTO reports (id, revision, status, kind, preview, has_work) VALUES (?, ?, ?, ?, ?, ?)",
            *(report.id, self.advance("revision"), status, summary.kind_of(report)),
            *(summary.preview(report.text), status != "new"),
        )
        number, bare = self.number(report.id), Report(report.id, report.text)
        self.stamp(number, stamp)
        self._write_parts(number, None, report)
        self._index_words(number, report)
        self._index_tags(number, bare, report)
        if status != "new":
            self._index_work(number, bare, report)

    def update(self, old: Report, new: Report, editor: str) -> None:
        """Store a person's change. The report's suggestions are stale afterwards."""
        number, status = self.number(new.id), summary.status_of(new)
        if unsettled(new, (readings := self.readings(new)).values()) or unsettled_tokens(new, readings):
            status = "disputed"
        self.file.run(
            """UPDATE reports SET revision = ?, model = '', has_work = ?, preview = ?, status = ?, editor = ?
               WHERE number = ?""",
            *(self.advance("revision"), status != "new", summary.preview(new.text), status, editor, number),
        )
        self.stamp(number, secrets.token_hex(8))
        self._write_parts(number, old, new)
        if old.text != new.text:
            self.file.run("INSERT INTO earlier_texts VALUES (?, ?, ?)", number, old.text, now())
            self._index_words(number, new)
        self._index_tags(number, old, new)
        self._index_work(number, old, new)

    def update_suggestions(self, old: Report, new: Report) -> None:
        number = self.number(new.id)
        self.file.run("UPDATE reports SET revision = ? WHERE number = ?", self.advance("revision"), number)
        self._write_parts(number, old, new)
        self._index_tags(number, old, new)

    def remove(self, report_id: str) -> None:
        number = self.number(report_id)
        if self.column(report_id, "has_work"):
            self.advance("lessons")
        self.file.run("DELETE FROM reports WHERE number = ?", number)
        self.file.run("DELETE FROM words WHERE rowid = ?", number)
        self.advance("revision")

    def stamp(self, number: int, stamp: str) -> None:
        """Name the report's present version, by which another copy of the project can tell that it has seen it."""
        self.file.run("UPDATE reports SET stamp = ? WHERE number = ?", stamp, number)
        self.see(number, stamp)

    def see(self, number: int, stamp: str) -> None:
        self.file.run("INSERT OR IGNORE INTO seen VALUES (?, ?)", number, stamp)

    def has_seen(self, number: int, stamp: str) -> bool:
        return bool(self.file.value("SELECT 1 FROM seen WHERE report = ? AND stamp = ?", number, stamp))

    def earlier_texts(self, report_id: str) -> list[tuple[str, str]]:
        return self.file.rows(
            "SELECT time, text FROM earlier_texts WHERE report = ? ORDER BY rowid", self.number(report_id)
        )

    def readings(self, report: Report) -> dict[str, Report]:
        """Each doctor's latest own version of a report that several have tagged, carried over to its present text."""
        rows = self.file.rows(
            "SELECT annotator, json FROM readings WHERE report = ? ORDER BY rowid", self.number(report.id)
        )
        return {name: retext(self._decoded([data]), report.text) for name, data in dict(rows).items()}

    def add_reading(self, annotator: str, report: Report) -> None:
        data = dumps(report_to_json(own_work(editable(report))))
        self.file.run("INSERT INTO readings VALUES (?, ?, ?)", self.number(report.id), annotator, data)

    def drop_stray_suggestions(self, scheme: Scheme) -> None:
        """After a change of scheme all suggestions are stale. Untouched reports lose those that it has no name for."""
        known = [f"phrases {x.name}" for x in scheme.labels] + [f"relations {x.name}" for x in scheme.relation_types]
        stray = """SELECT number FROM reports WHERE NOT has_work AND EXISTS (SELECT 1 FROM kinds_used WHERE
                   report = number AND name != '' AND layer || ' ' || name NOT IN (SELECT value FROM json_each(?1)))"""
        self.file.run(
            f"UPDATE reports SET revision = ?2 WHERE number IN ({stray})", dumps(known), self.advance("revision")
        )
        self.file.run(f"DELETE FROM parts WHERE name IN ('phrases', 'relations') AND report IN ({stray})", dumps(known))
        self.file.run(f"DELETE FROM kinds_used WHERE report IN ({stray})", dumps(known))
        self.file.run("UPDATE reports SET model = '' WHERE model != ''")

    def _write_parts(self, number: int, old: Report | None, new: Report) -> None:
        for name, part in changed_parts(old, new).items():
            if part is None:
                self.file.run("DELETE FROM parts WHERE report = ? AND name = ?", number, name)
            else:
                self.file.run("REPLACE INTO parts VALUES (?, ?, ?)", number, name, part)

    def _index_words(self, number: int, report: Report) -> None:
        words = " ".join(dict.fromkeys(folded_words(f"{report.id} {report.text}")))
        self.file.run("REPLACE INTO words (rowid, folded) VALUES (?, ?)", number, words)

    def _index_tags(self, number: int, old: Report, new: Report) -> None:
        if (used := dict(summary.kinds_used(new))) != dict(summary.kinds_used(old)):
            self._replace_rows("kinds_used", number, [(*kind, own) for kind, own in used.items()])

    def _index_work(self, number: int, old: Report, new: Report) -> None:
        if summary.teaches_otherwise(old, new):
            self.advance("lessons")
        if (reviews(old), old.text, old.sentences) != (reviews(new), new.text, new.sentences):
            self._replace_rows("confirmed_sentences", number, _confirmed_rows(new))
        if (coded := _coded_rows(new)) != _coded_rows(old):
            self._replace_rows("coded", number, coded)

    def _replace_rows(self, table: str, number: int, rows: list[tuple[Any, ...]]) -> None:
        self.file.run(f"DELETE FROM {table} WHERE report = ?", number)
        if rows:
            self.file.run_many(f"REPLACE INTO {table} VALUES ({number}{', ?' * len(rows[0])})", rows)


def _confirmed_rows(report: Report) -> list[tuple[Any, ...]]:
    return [(start, summary.sentence_digest(report.text[start:end])) for start, end in summary.confirmed_spans(report)]


def _coded_rows(report: Report) -> list[tuple[Any, ...]]:
    own = (phrase for phrase in report.phrases or () if phrase.codes and not phrase.suggested)
    return [(report.lang, p.words(report.text), code.system, code.code, code.term) for p in own for code in p.codes]
