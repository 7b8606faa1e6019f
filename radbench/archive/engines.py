"""What works out batches, and its simplest form: this process."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from radbench.archive.work import Batch, Outcome, Wanted, worked_out
from radbench.extraction.extractor import Extractor

Pending = Callable[[], Outcome]  # waits for the outcome


class Engine(Protocol):
    def submit(self, batch: Batch) -> Pending: ...

    def capacity(self) -> int:
        """How many batches to have under way: enough to keep every worker busy, and no more, for flat memory."""

    def close(self) -> None: ...


class ThisProcess:
    def __init__(self, extractor: Extractor, wanted: Wanted) -> None:
        self._extractor, self._wanted = extractor, wanted

    def submit(self, batch: Batch) -> Pending:
        return partial(worked_out, self._extractor, self._wanted, batch)

    def capacity(self) -> int:
        return 1

    def close(self) -> None:
        pass
