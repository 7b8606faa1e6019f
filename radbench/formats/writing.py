"""Writes reports to a file, or to standard output."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from radbench.document import Report
from radbench.document.serial import report_to_json
from radbench.files import replacing


def write_reports(reports: Iterable[Report], out: Path | None, to: str = "jsonl") -> None:
    lines = (json.dumps(report_to_json(report), ensure_ascii=False) + "\n" for report in reports)
    if out is None:
        sys.stdout.writelines(lines)
        return
    with replacing(out) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(lines)
