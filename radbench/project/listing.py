"""The report list: filtered in the database, and read a page at a time as it is scrolled."""

import json
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

from radbench.project.database import ProjectFile
from radbench.project.summary import Status
from radbench.text.folding import folded_words

_PAGE = 128
_PAGES_KEPT = 16


@dataclass(frozen=True, slots=True)
class ReportFilter:
    status: Status | None = None
    kind: str = ""  # the type of examination, one of `Project.kinds()`
    tag: str = ""  # a label or relation type that occurs in the report
    text: str = ""  # the beginnings of words of the text or the id, in any case, with or without Turkish letters
    blind: bool | None = None

    def condition(self) -> tuple[str, list[Any]]:
        """The SQL condition on `reports`, and its parameters."""
        words = " ".join(f'"{word}"*' for word in folded_words(self.text))
        tests = {
            "status = ?": self.status,
            "kind = ?": self.kind or None,
            "blind = ?": self.blind,
            "EXISTS (SELECT 1 FROM kinds_used WHERE report = number AND name = ?)": self.tag or None,
            "number IN (SELECT rowid FROM words WHERE words MATCH ?)": words or None,
        }
        used = {test: value for test, value in tests.items() if value is not None}
        return " AND ".join(used) or "1", list(used.values())


@dataclass(frozen=True, slots=True)
class ReportRow:
    id: str
    status: Status
    kind: str
    preview: str
    blind: bool


class Listing:
    """The reports that passed a filter when it was made. `refresh` rereads their rows; none appears or goes."""

    def __init__(self, file: ProjectFile, wanted: ReportFilter) -> None:
        self._file = file
        where, parameters = wanted.condition()
        # One JSON array crosses from SQLite several times faster than a row for each report.
        numbers = file.value(f"SELECT json_group_array(number) FROM reports WHERE {where}", *parameters)
        self._numbers: list[int] = sorted(json.loads(numbers))
        self._pages: dict[int, list[ReportRow]] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: int) -> ReportRow:
        page, place = divmod(range(len(self))[index], _PAGE)
        if page not in self._pages:
            if len(self._pages) >= _PAGES_KEPT:
                del self._pages[next(iter(self._pages))]
            self._pages[page] = self._read(self._numbers[page * _PAGE : (page + 1) * _PAGE])
        return self._pages[page][place]

    def index(self, report_id: str) -> int | None:
        number = self._file.value("SELECT number FROM reports WHERE id = ?", report_id) or 0
        place = bisect_left(self._numbers, number)
        return place if self._numbers[place : place + 1] == [number] else None

    def refresh(self) -> None:
        self._pages.clear()

    def _read(self, numbers: list[int]) -> list[ReportRow]:
        rows = self._file.rows(
            """SELECT reports.id, status, kind, preview, blind FROM json_each(?) AS wanted
               LEFT JOIN reports ON number = wanted.value ORDER BY wanted.key""",
            json.dumps(numbers),
        )
        return [ReportRow(row[0] or "", row[1] or "new", row[2] or "", row[3] or "", bool(row[4])) for row in rows]
