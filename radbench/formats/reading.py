"""Reads reports from files and folders."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from radbench.document import Report
from radbench.document.serial import report_from_json
from radbench.errors import RadbenchError


def read_reports(paths: Iterable[Path]) -> Iterator[Report]:
    for path in paths:
        if path.is_dir():
            yield from read_reports(sorted(path.iterdir()))
        elif not path.exists():
            raise RadbenchError(f"{path}: there is no such file")
        elif path.suffix == ".jsonl":
            for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
                if line.strip():
                    yield report_from_json(json.loads(line), f"{path.stem}-{number}")
        else:
            yield Report(path.stem, path.read_bytes().decode())
