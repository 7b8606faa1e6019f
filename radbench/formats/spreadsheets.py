"""Any table as CSV that a spreadsheet opens with its letters intact and its text as text."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from radbench.files import replacing


def inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def write_csv(rows: Iterable[Sequence[object]], path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows(map(inert, row) for row in rows)
