"""Batches on a Dask cluster: the only case in which reports leave the computer."""

import hashlib
import logging
import time
import warnings
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from radbench.archive.engines import Pending
from radbench.archive.work import Batch, Outcome, Task, Wanted, finished
from radbench.errors import Interrupted, RadbenchError, RadbenchWarning, safe_message
from radbench.extraction.knowledge import MODELS
from radbench.language.pack import load_pack

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_LOOKS = 5
_MISMATCH = "a worker has another version of radbench, or of a language pack that the reports need"


class Cluster:
    def __init__(self, task: Task, address: str) -> None:
        try:
            import distributed
            from distributed.comm.addressing import get_address_host_port
        except ImportError:
            raise RadbenchError("--scheduler needs Dask: install radbench with its extra, `cluster`") from None
        try:
            get_address_host_port(address)
        except (ValueError, NotImplementedError):
            raise RadbenchError(f"{address!r} is not a scheduler's address, such as tcp://HOST:8786") from None
        self._address, self._wanted = address, task.wanted
        self._closing = ExitStack()
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            self._closing.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)  # what matters is said in one message, here
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False, name="radbench")
        except (OSError, ValueError, RuntimeError):
            self.close()
            raise Interrupted(f"{address}: no Dask scheduler answers at this address") from None
        self._closing.callback(self._client.close, timeout=_SECONDS_TO_CONNECT)
        # Pseudonyms depend on a secret that stays on this computer, so masking is done here.
        remote = replace(task, wanted=Wanted(task.wanted.syntax)) if task.wanted.masked else task
        # The result of a call, unlike scattered data, is made again when the worker that held it dies.
        self._task = self._client.submit(_itself, remote, pure=False)
        self._workers, self._looked = -1, -float("inf")

    def submit(self, batch: Batch) -> Pending:
        build = _build(batch)
        try:
            return partial(self._outcome, self._client.submit(_on_worker, self._task, batch, build, pure=False))
        except Exception as error:
            raise self._failure(error) from None

    def capacity(self) -> int:
        """Workers come and go."""
        if time.monotonic() - self._looked > _SECONDS_BETWEEN_LOOKS:
            try:
                workers = len(self._client.nthreads())
            except Exception as error:
                raise self._failure(error) from None
            if not workers and self._workers:
                warnings.warn(f"{self._address}: waiting for a worker to join", RadbenchWarning, stacklevel=2)
            self._workers, self._looked = workers, time.monotonic()
        return 2 * self._workers + 1

    def close(self) -> None:
        with suppress(OSError):  # the scheduler is gone
            self._closing.close()

    def _outcome(self, future: Any) -> Outcome:
        try:
            outcome: Outcome | str = future.result()
        except Exception as error:
            raise self._failure(error) from None
        if isinstance(outcome, str):
            raise Interrupted(f"{self._address}: {outcome}")
        return finished(outcome, self._wanted) if self._wanted.masked else outcome

    def _failure(self, error: Exception) -> Interrupted:
        if isinstance(error, CancelledError | OSError) or self._client.status != "running":
            return Interrupted(f"{self._address}: the connection to the scheduler was lost")
        advice = "the scheduler and every worker need this version of radbench, and enough memory"
        return Interrupted(f"{self._address}: the cluster could not do the work ({type(error).__name__}); {advice}")


def _itself(task: Task) -> Task:
    return task


def _on_worker(task: Task, batch: Batch, build: str) -> Outcome | str:
    """The outcome, or why there is none. An exception would go to the worker's log, and might quote a report."""
    try:
        return task.run(batch) if build == _build(batch) else _MISMATCH
    except Exception as error:
        return safe_message(error)


def _build(batch: Batch) -> str:
    """Equal on two computers only if they have the same program, built-in models, and packs for these reports."""
    packs = (load_pack(lang).folder for lang in sorted({report.lang for report in batch.reports if report.lang}))
    return " ".join([version("radbench"), *map(_digest, filter(None, [MODELS, *packs]))])


@cache
def _digest(folder: Path) -> str:
    """Of the weights only: git may give text files other line ends on another system."""
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".model", ".npz"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
