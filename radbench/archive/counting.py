"""How many reports the inputs hold, for the progress bar, as far as that is quickly told."""

import warnings
from collections.abc import Collection, Iterable
from pathlib import Path

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.formats.folders import sources
from radbench.formats.reading import READERS
from radbench.formats.source import ReadOptions

_ONE_REPORT_A_FILE = ("plain", "documents", "dicom", "brat", "xmi")


def expected_reports(inputs: Iterable[str | Path | Report]) -> int | None:
    if not isinstance(inputs, Collection):
        return None
    total = 0
    try:
        for source in inputs:
            counts = [1] if isinstance(source, Report) else _counts(Path(source))
            if None in counts:
                return None
            total += sum(filter(None, counts))
    except (OSError, RadbenchError):
        return None  # reading says what is wrong
    return total


def _counts(path: Path) -> list[int | None]:
    if path.suffix == ".radbench":
        from radbench.project.project import Project

        with Project(path, read_only=True) as project:
            return [len(project)]
    with warnings.catch_warnings(action="ignore"):
        return [_in_file(source.path) for source in sources([path], ReadOptions())]


def _in_file(path: Path) -> int | None:
    if path.suffix.lower() in (".jsonl", ".ndjson") and path.is_file():
        with path.open("rb") as file:
            return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
    return 1 if READERS.get(path.suffix.lower()) in _ONE_REPORT_A_FILE else None
