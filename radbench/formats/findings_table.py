"""The findings table, one row for each finding, as CSV and XLSX for Turkish Excel."""

import csv
import json
import sys
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.files import replacing
from radbench.formats.outputs import Context, text_output
from radbench.formats.plain import BYTE_ORDER_MARK
from radbench.formats.spreadsheets import inert

Cell = str | float | None
# Each column with its width.
COLUMNS = {
    **{"report": 16, "patient": 12, "section": 11, "finding": 28, "assertion": 10, "site": 32, "side": 9},
    **{"size_mm": 12, "largest_mm": 11, "qualifiers": 24, "change": 9, "history": 8, "cue": 14, "codes": 18},
    **{"status": 10, "start": 7, "end": 7, "sentence": 80, "metadata": 30},
}
_MOST_ROWS, _LONGEST_CELL = 1_048_576, 32_767  # Excel's limits


def _rows(reports: Iterable[Report], context: Context) -> Iterator[list[Cell]]:
    assert context.findings, "the findings table needs `Context.findings`"
    for report in reports:
        phrases, meta = report.phrases_by_id(), {k: v for k, v in report.meta.items() if k != "patient"}
        described = json.dumps(meta, ensure_ascii=False, default=str) if meta else ""
        for finding in context.findings(report):
            phrase = phrases[finding.phrase]
            cells: list[Cell] = [
                *(report.id, str(report.meta.get("patient") or ""), finding.section, finding.text, finding.assertion),
                *(" | ".join(finding.sites), finding.side or "", " x ".join(map(_number, finding.size_mm))),
                *(max(finding.size_mm, default=None), " | ".join(finding.qualifiers), finding.change),
                *("yes" * finding.history, finding.cue, " | ".join(f"{c.system}:{c.code}" for c in phrase.codes)),
                *("suggested" if finding.suggested else "confirmed", phrase.start, phrase.end),
                *(report.text[finding.sentence[0] : finding.sentence[1]], described),
            ]
            yield [" ".join(cell.split())[:_LONGEST_CELL] if isinstance(cell, str) else cell for cell in cells]


def _number(value: float) -> str:
    """Turkish Excel reads `1.5` as the first of May."""
    return f"{value:.10g}".replace(".", ",")


def write_csv(reports: Iterable[Report], out: Path | None, context: Context) -> None:
    """With semicolons, decimal commas and a byte order mark, which is what Turkish Excel opens unasked."""
    with text_output(out) as file:
        file.write(BYTE_ORDER_MARK)
        table = csv.writer(file, delimiter=";")
        table.writerow(COLUMNS)
        for row in _rows(reports, context):
            table.writerow(_number(cell) if isinstance(cell, float) else inert(cell) for cell in row)


def write_xlsx(reports: Iterable[Report], out: Path | None, context: Context) -> None:
    import xlsxwriter

    if out is None and sys.stdout.isatty():
        raise RadbenchError("--to xlsx writes a workbook; name it with -o")
    packed = BytesIO()
    with xlsxwriter.Workbook(packed, {"constant_memory": True}) as book:
        sheet, number = book.add_worksheet("findings"), 0
        for column, width in enumerate(COLUMNS.values()):
            sheet.set_column(column, column, width)
        sheet.write_row(0, 0, COLUMNS, book.add_format({"bold": True}))
        for number, row in enumerate(_rows(reports, context), 1):
            if number == _MOST_ROWS:
                raise RadbenchError(f"{out}: a sheet holds at most {_MOST_ROWS - 1:,} findings; use --to csv")
            for column, cell in enumerate(row):
                if isinstance(cell, int | float):
                    sheet.write_number(number, column, cell)
                elif cell:
                    # XlsxWriter takes text in <r>…</r> for its own markup.
                    sheet.write_string(number, column, f" {cell}" if cell.startswith("<r>") else cell)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, number, len(COLUMNS) - 1)
    if out is None:
        sys.stdout.buffer.write(packed.getvalue())
        return
    with replacing(out) as draft:
        draft.write_bytes(packed.getvalue())
