"""Takes reports through an engine batch by batch, in order and in flat memory."""

import json
import os
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TYPE_CHECKING

from radbench.archive.engines import Engine, Pending, ThisProcess
from radbench.archive.work import Batch, Outcome, Task, Wanted
from radbench.document import Report
from radbench.document.serial import report_from_json
from radbench.errors import RadbenchError, RadbenchWarning, SkippedFile
from radbench.extraction.extractor import Extractor, batches
from radbench.progress import Progress, silent

if TYPE_CHECKING:
    from radbench.archive.journal import Journal


@dataclass
class Run:
    """The batches depend on the input alone, so the output is the same wherever they are worked out."""

    extractor: Extractor
    wanted: Wanted
    jobs: int = 1  # 0: one for each core
    scheduler: str | None = None
    journal: "Journal | None" = None
    progress: Progress = silent
    expected: Callable[[], int | None] = lambda: None  # how many reports there are, if that can be told
    done: int = 0
    skipped: int = 0
    resumed: int = 0
    identifiers: int = 0
    _said: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        if self.jobs < 0:
            raise RadbenchError("jobs must be 1 or more, or 0 for every core")

    def reports(self, reports: Iterable[Report]) -> Generator[Report, None, None]:
        with closing(self.outcomes(reports)) as outcomes:
            for outcome in outcomes:
                if outcome.reports is None:
                    yield from (report_from_json(json.loads(line)) for line in outcome.lines().splitlines())
                else:
                    yield from outcome.reports

    def outcomes(self, reports: Iterable[Report]) -> Generator[Outcome, None, None]:
        waiting: Iterator[Batch] = map(Batch, batches(reports))
        first = list(islice(waiting, 2))
        total = self.expected() if len(first) > 1 and self.progress is not silent else None
        under_way: deque[tuple[Batch, str, Pending | Outcome]] = deque()
        with closing(self._engine(is_small=len(first) < 2)) as engine:
            for batch in chain(first, waiting):
                # A single batch has nothing to resume.
                key = self.journal.key(batch) if self.journal and len(first) > 1 else ""
                found = self.journal.find(key) if self.journal and key else None
                under_way.append((batch, key, found or engine.submit(batch)))
                while len(under_way) >= engine.capacity():
                    yield self._received(*under_way.popleft(), total)
            while under_way:
                yield self._received(*under_way.popleft(), total)

    def _engine(self, is_small: bool) -> Engine:
        if self.scheduler is not None:
            from radbench.archive.cluster import Cluster

            return Cluster(Task.of(self.extractor, self.wanted), self.scheduler)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        # More processes than cores would only take memory.
        jobs = min(self.jobs or cores, max(cores, 2))
        if jobs == 1 or is_small:
            return ThisProcess(self.extractor, self.wanted)
        from radbench.archive.cores import Cores

        return Cores(Task.of(self.extractor, self.wanted), jobs)

    def _received(self, batch: Batch, key: str, pending: Pending | Outcome, total: int | None) -> Outcome:
        if isinstance(pending, Outcome):
            outcome = pending
            self.resumed += outcome.size
        else:
            outcome = pending()
            if self.journal and key and not outcome.failures:
                self.journal.keep(key, outcome)
        self._tell(batch, outcome)
        self.done += outcome.size
        self.skipped += len(outcome.failures)
        self.identifiers += outcome.identifiers
        step = f"{self.done:,} of {total:,} reports" if total and total >= self.done else f"{self.done:,} reports"
        self.progress(min(self.done / total, 1) if total else 0, step)
        return outcome

    def _tell(self, batch: Batch, outcome: Outcome) -> None:
        for message in outcome.warnings:
            if message not in self._said:
                self._said.add(message)
                warnings.warn(message, RadbenchWarning, stacklevel=2)
        for place, cause in outcome.failures.items():
            name = f"report {self.done + place + 1} (id {batch.reports[place].id[:100]!r})"
            if not self.done and len(outcome.failures) == outcome.size:
                # If not one report goes through, the fault lies with the job.
                raise RadbenchError(f"{name}: {cause}")
            warnings.warn(f"{name} is skipped: {cause}", SkippedFile, stacklevel=2)
