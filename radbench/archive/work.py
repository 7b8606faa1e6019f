"""What is done to one batch of reports. It is the same code in this process, on another core and on a cluster."""

import threading
import warnings
import zlib
from dataclasses import dataclass, field, replace
from functools import lru_cache

from radbench.document import Report
from radbench.errors import RadbenchWarning, safe_message
from radbench.extraction.extractor import Extractor
from radbench.formats.json_files import json_line

# A Dask worker has several threads, and neither the models' caches nor `catch_warnings` may be shared by them.
_ONE_AT_A_TIME = threading.RLock()


@dataclass(frozen=True)
class Wanted:
    syntax: bool = False
    masked: bool = False
    reports: bool = True
    lines: bool = False  # finished JSON Lines, which cost the receiving process next to nothing


# Neither this nor `Batch` has a repr: Dask writes the arguments of a failed call to its logs.
@dataclass(repr=False)
class Outcome:
    reports: list[Report] | None = None
    packed_lines: bytes = b""
    size: int = 0  # of the batch
    identifiers: int = 0  # how many were masked
    warnings: list[str] = field(default_factory=list)
    failures: dict[int, str] = field(default_factory=dict)  # the cause, by the report's place in the batch

    def lines(self) -> bytes:
        return zlib.decompress(self.packed_lines)


@dataclass(frozen=True, repr=False)
class Batch:
    reports: list[Report]


@dataclass(frozen=True, repr=False)
class Task:
    """A model and what is wanted of it, as they travel to another process."""

    model: bytes
    version: str
    wanted: Wanted

    @classmethod
    def of(cls, extractor: Extractor, wanted: Wanted) -> "Task":
        return cls(extractor.to_bytes(), extractor.version, wanted)

    def run(self, batch: Batch) -> Outcome:
        with _ONE_AT_A_TIME:
            return worked_out(_extractor(self.model, self.version), self.wanted, batch)


@lru_cache(maxsize=1)
def _extractor(model: bytes, version: str) -> Extractor:
    extractor = Extractor.from_bytes(model)
    extractor.version = version
    return extractor


def worked_out(extractor: Extractor, wanted: Wanted, batch: Batch) -> Outcome:
    failures: dict[int, str] = {}

    def extracted(start: int, end: int) -> list[Report]:
        """A fault is narrowed down by halves to the reports that cause it."""
        try:
            return list(extractor.extract(batch.reports[start:end], wanted.syntax))
        except Exception as error:
            if end - start == 1:
                failures[start] = safe_message(error)
                return []
        middle = (start + end) // 2
        return extracted(start, middle) + extracted(middle, end)

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RadbenchWarning)
        reports = extracted(0, len(batch.reports))
    said = dict.fromkeys(str(each.message) for each in caught if issubclass(each.category, RadbenchWarning))
    return finished(Outcome(reports, size=len(batch.reports), warnings=list(said), failures=failures), wanted)


def finished(outcome: Outcome, wanted: Wanted) -> Outcome:
    """Extracted reports in the form that is wanted."""
    reports, identifiers = outcome.reports or [], 0
    if wanted.masked:
        from radbench.formats.patients import anonymous

        masked = [anonymous(report) for report in reports]
        reports, identifiers = [report for report, _ in masked], sum(count for _, count in masked)
    packed = zlib.compress("".join(map(json_line, reports)).encode(), level=1) if wanted.lines else b""
    return replace(outcome, reports=reports if wanted.reports else None, packed_lines=packed, identifiers=identifiers)
