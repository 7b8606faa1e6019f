"""CSV, TSV and workbooks: a report in each row, under a heading row that is found, as the report column is."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import date, datetime, time
from io import BytesIO
from itertools import chain, islice
from pathlib import Path

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.formats import limits
from radbench.formats.documents import marked_up_text
from radbench.formats.patients import is_stored, with_fields
from radbench.formats.plain import text_lines
from radbench.formats.source import Source, at, check_archive, expecting
from radbench.text.conventions import conventions
from radbench.text.folding import fold, folded_words
from radbench.text.identifier_lists import field_kind

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells
_ROWS_SAMPLED = 200
_NO_DELIMITER = "\x1f"  # for a table of one column
_REPORT = re.compile(
    r"(radyoloji|radiology|full|free)?(rapor(lar|u)?|reports?|text|metin|note|narrative)(metni|icerigi|icerik|text|body)?"
)
_ID = re.compile(r"(rapor|report|note|document|doc)?id|(rapor|report)(no|numarasi|number)")
_LANGUAGES = {"tr": "tr", "turkce": "tr", "turkish": "tr", "en": "en", "english": "en", "ingilizce": "en"}
_PROSE_SECTIONS = ("clinical", "technique", "comparison", "findings", "conclusion")


@dataclass(frozen=True)
class Table:
    sheet: str
    headings: list[str]  # numbered if the table has none
    has_headings: bool
    sample: list[Row]
    rest: Iterator[Row]

    def column(self, wanted: str) -> int | None:
        keys = [_key(heading) for heading in self.headings]
        if _key(wanted) in keys and not wanted.startswith("#"):
            return keys.index(_key(wanted))
        number = wanted.removeprefix("#")  # which tells it from a heading that is a number
        return int(number) - 1 if number.isdecimal() and 0 < int(number) <= len(keys) else None

    def report_columns(self) -> list[int]:
        """The column that holds the reports, or those that hold their sections. Empty if it is not clear."""
        keys, columns = [_key(heading) for heading in self.headings], range(len(self.headings))
        words = [sum(len(cells[c].split()) for _, cells in self.sample if c < len(cells)) for c in columns]
        if named := [c for c in columns if _REPORT.fullmatch(keys[c]) and words[c] > len(self.sample) / 2]:
            best = max(named, key=words.__getitem__)
            if len(named) > 1 or 4 * words[best] >= max(words):
                # A conclusion in a column of its own belongs to the report.
                return [best, *(c for c in columns if self._section(c) == "conclusion")]
        sections = [c for c in columns if self._section(c) in _PROSE_SECTIONS and words[c]]
        if any(self._section(c) in ("findings", "conclusion") for c in sections) and 2 * sum(
            words[c] for c in sections
        ) >= max(words):
            return sections
        ranked = sorted((c for c in columns if not field_kind(self.headings[c])), key=lambda c: -words[c])
        is_prose = ranked and words[ranked[0]] > 1.5 * len(self.sample)
        return ranked[:1] if is_prose and all(words[ranked[0]] > 1.4 * words[c] for c in ranked[1:]) else []

    def rank(self) -> int:
        """Beside a sheet with headings and several columns, one with less is a note about it."""
        return 1 + self.has_headings + (len(self.headings) > 1) if self.report_columns() else 0

    def _section(self, column: int) -> str | None:
        return conventions().headings.get(" ".join(folded_words(self.headings[column])))


def _key(heading: str) -> str:
    return "".join(folded_words(heading))


def _is_heading(cell: str) -> bool:
    key = _key(cell)
    is_section = fold(cell).strip(" :") in conventions().headings
    return len(cell) < 40 and bool(_REPORT.fullmatch(key) or _ID.fullmatch(key) or is_section or field_kind(cell))


def _heading_row(rows: list[Row]) -> int | None:
    """Titles above the headings fill fewer cells, or are not what columns are called."""
    filled = [[cell.strip() for cell in cells if cell.strip()] for _, cells in rows]
    usual = Counter(map(len, filled[len(filled) // 2 :])).most_common(1)[0][0]
    wide = [i for i, cells in enumerate(filled[:20]) if len(cells) >= min(usual, 2) and 2 * len(cells) > usual]
    short = [
        i for i in wide if all((len(cell) < 60 and not cell.endswith(".")) or _is_heading(cell) for cell in filled[i])
    ]
    known = {
        i: sum(map(_is_heading, filled[i]))
        for i in short
        if not any(cell[0].isdigit() and len(cell) > 4 for cell in filled[i])
    }
    if known and max(known.values()):
        return max(known, key=known.__getitem__)
    is_first_short = wide and short[:1] == wide[:1] and all(len(cell.split()) < 4 for cell in filled[wide[0]])
    return wide[0] if is_first_short and len(rows) > 1 and not any(c.isdigit() for c in filled[wide[0]]) else None


def tables(path: Path) -> Iterator[Table]:
    with path.open("rb") as file:
        is_workbook = file.read(4) in (b"PK\3\4", b"\xd0\xcf\x11\xe0")
    if not is_workbook and path.suffix.lower() not in (".csv", ".tsv", ".xls"):
        raise RadbenchError("this is damaged, or is not a workbook")
    for sheet, every_row in _sheets(path) if is_workbook else [("", _delimited(path))]:
        rows = (row for row in every_row if any(map(str.strip, row[1])))
        if not (sample := list(islice(rows, _ROWS_SAMPLED))):
            continue
        top = _heading_row(sample)
        given = [] if top is None else sample[top][1]
        headings: list[str] = []
        for number in range(len(given) or max(len(cells) for _, cells in sample)):
            heading = " ".join(given[number].split()) if given else ""
            headings.append(f"{heading or 'column'} {number + 1}" if not heading or heading in headings else heading)
        yield Table(sheet, headings, top is not None, sample if top is None else sample[top + 1 :], rows)


def _sheets(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    data = Source(path, "").data()
    with expecting("a workbook without a password"):
        check_archive(BytesIO(data))
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    for name in shown:
        with expecting("a workbook"):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            first, rows = (sheet.start or (0, 0))[0] + 1, sheet.to_python()
        yield name, ((number, list(map(_cell_text, cells))) for number, cells in enumerate(rows, first))


def _cell_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date):
        return value.isoformat()
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value).replace("_x000D_", "\r")


def _delimited(path: Path) -> Iterator[Row]:
    csv.field_size_limit(limits.REPORT_CHARACTERS)
    lines = text_lines(path)
    start = list(islice(lines, 10 * _ROWS_SAMPLED))
    declared = re.fullmatch(r"sep=(.)\s*", start[0]) if start else None
    preferred = "\t;,|" if path.suffix.lower() == ".tsv" else ";\t,|"
    delimiter = declared[1] if declared else _delimiter(start, preferred)
    # Tab-separated files seldom quote, so there a quote may just be a quote.
    is_bare = delimiter == "\t" and not any(re.search(r'(^|\t)"([^"]|"")*("(\t|\r|\n|$)|\n$)', line) for line in start)
    rows = csv.reader(
        chain(start[bool(declared) :], lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL,
        strict=True,
        skipinitialspace=True,
    )
    number = 0
    try:
        for number, cells in enumerate(rows, 1):
            yield number, cells
    except csv.Error as error:
        cause = (
            "a cell is longer than a report may be"
            if "limit" in str(error)
            else "a quotation mark is not closed or doubled"
        )
        raise RadbenchError(f"row {number + 1}: {cause}") from None


def _delimiter(lines: list[str], preferred: str) -> str:
    fits = {mark: _fit(lines, mark) for mark in preferred}
    best = max(fits, key=fits.__getitem__)
    has_headings, _, evenness, _ = fits[best]
    has_lone_heading = any(_REPORT.fullmatch(_key(line[:60])) for line in lines[:5])
    return best if has_headings or (evenness > 0.5 and not has_lone_heading) else _NO_DELIMITER


def _fit(lines: list[str], delimiter: str) -> tuple[bool, int, float, int]:
    """The right delimiter gives known headings and rows of one width; the commas in reports give neither."""
    rows: list[list[str]] = []
    try:
        rows.extend(islice(filter(any, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)), _ROWS_SAMPLED))
    except csv.Error:
        return False, 0, 0, 0
    width, times = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    known = max((sum(map(_is_heading, row)) for row in rows[:20] if len(row) > 1), default=0)
    return known > 0, known, times / len(rows) if width > 1 else 0, width


def read(source: Source) -> Iterator[Report]:
    wanted = source.options.columns.get(source.path, source.options.column)
    found, passed = 0, []
    sheets = list(tables(source.path))
    best = max((table.rank() for table in sheets), default=0)
    for table in sheets:
        chosen = table.column(wanted) if wanted else None
        columns = table.report_columns() if not wanted else [] if chosen is None else [chosen]
        if not columns or (not wanted and table.rank() < best):
            passed.append(table)
            continue
        found += 1
        with at(f"sheet {table.sheet!r}") if table.sheet else nullcontext():
            yield from _reports(table, columns, f"{source.name}-{table.sheet}" if found > 1 else source.name, source)
    if passed := [table for table in passed if table.sample]:
        if not found:
            cause = f"there is no column {wanted!r}" if wanted else "it is not clear which column holds the reports"
            raise RadbenchError(f"{cause}; give --column a heading, or a number from 1 to {len(passed[0].headings)}")
        source.warn(f"left out sheets that seem to hold no reports: {', '.join(repr(each.sheet) for each in passed)}")


def _field(cell: str) -> str:
    """pandas writes the ids and patient numbers of a column with gaps as `41.0`."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", cell.strip())


def _reports(table: Table, columns: list[int], name: str, source: Source) -> Iterator[Report]:
    headings, keys = table.headings, list(map(_key, table.headings))
    id_column = next((c for c, key in enumerate(keys) if _ID.fullmatch(key) and c not in columns), None)
    lang_column = next((c for c, key in enumerate(keys) if key in ("lang", "language", "dil")), None)
    if not table.has_headings and len(headings) > 1:
        source.warn("the table has no headings, so its other columns, which might name patients, are not kept")
    position, empty = 0, []
    for number, cells in chain(table.sample, table.rest):
        if any(map(str.strip, cells[len(headings) :])):
            raise RadbenchError(
                f"row {number}: more cells than headings; a report with the delimiter in it needs quotes"
            )
        if list(map(_key, (cell[:60] for cell in cells))) == keys:
            continue  # the headings again, at the top of a printed page
        row = dict(enumerate(cells))
        with at(f"row {number}"):
            parts = [(c, text) for c in columns if (text := marked_up_text(row.pop(c, ""))).strip()]
        if not parts:
            empty.append(number)
            continue
        position += 1
        is_sectioned = len(columns) > 1
        text = "\n".join(
            f"{headings[c]}: {t}" if is_sectioned and not _REPORT.fullmatch(keys[c]) else t for c, t in parts
        )
        fields = {headings[c]: _field(cell) for c, cell in row.items() if c < len(headings) and table.has_headings}
        given = "" if id_column is None else fields.get(headings[id_column], "")
        if id_column is not None and is_stored("id", given):
            fields.pop(headings[id_column], None)
        else:
            given = ""
        lang = None if lang_column is None else _LANGUAGES.get(fold(fields.get(headings[lang_column], "")))
        yield with_fields(Report(given or f"{name}-{position}", text, lang), fields)
    if empty:
        source.warn(f"no report in {len(empty)} of the rows, first in row {empty[0]}")
