"""Work in another process, so that the window never stalls. The caller polls; nothing here calls back."""

import multiprocessing
import os
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.reduction import ForkingPickler
from multiprocessing.util import Finalize
from typing import Any, Generic, TypeVar

from radbench.errors import RadbenchError, RadbenchWarning, safe_message
from radbench.process import follow_parent, tune

T = TypeVar("T")

DIED = "The background process stopped unexpectedly, perhaps for lack of memory. Your work is saved."
_SECONDS_BETWEEN_REPORTS = 0.05


class Job(Generic[T]):
    """One call in a worker. When `poll` returns true it was cancelled, has an `error`, or has a `result`."""

    def __init__(self, worker: "Worker", call: bytes) -> None:
        self._worker, self.call = worker, call
        self.fraction, self.step = 0.0, ""
        self.done = self.cancelled = False
        self.error: RadbenchError | None = None
        self.warnings: list[str] = []
        self.value: T

    def poll(self) -> bool:
        if not self.done:
            self._worker.poll()
        return self.done

    def cancel(self) -> None:
        """Stop at once. A transaction that the job had open is rolled back."""
        self._worker.cancel(self)

    def result(self) -> T:
        if self.error:
            raise self.error
        if self.cancelled or not self.done:
            raise RadbenchError("the job did not finish")
        return self.value

    def wait(self) -> T:
        while not self.done:
            self._worker.poll(timeout=0.1)
        return self.result()


class Worker:
    """A process that runs jobs in turn and keeps its imports and caches between them. It starts when first needed."""

    def __init__(self, *, once: bool = False, low_priority: bool = False) -> None:
        self._once, self._low_priority = once, low_priority
        self._jobs: deque[Job[Any]] = deque()  # the first is running
        self._process: Any = None
        self._pipe: Any = None
        self._stop: Callable[[], object] = lambda: None

    @property
    def pid(self) -> int | None:
        return self._process and self._process.pid  # type: ignore[no-any-return]

    def submit(self, function: Callable[..., T], *args: Any) -> Job[T]:
        """Run `function(*args, progress=...)`, which must be importable by its name."""
        job: Job[T] = Job(self, bytes(ForkingPickler.dumps((function, args))))
        self._jobs.append(job)
        if len(self._jobs) == 1:
            self._run_next()
        return job

    def poll(self, timeout: float = 0) -> None:
        while self._jobs and wait([self._pipe, self._process.sentinel], timeout):
            job, timeout = self._jobs[0], 0
            try:
                kind, *values = self._pipe.recv() if self._pipe.poll() else ("died",)
            except (EOFError, OSError):
                kind, values = "died", []
            if kind == "progress":
                job.fraction, job.step = values
                continue
            if kind == "result":
                job.value, job.warnings = values
            elif kind == "error":
                job.error = values[0]
            else:
                job.error = RadbenchError(DIED)
                self._end_process()
            self._finish(job)

    def cancel(self, job: Job[Any]) -> None:
        if job.done:
            return
        job.cancelled = True
        if job is self._jobs[0]:
            self._end_process()
            self._finish(job)
        else:
            self._jobs.remove(job)
            job.done = True

    def close(self) -> None:
        for job in reversed(list(self._jobs)):
            self.cancel(job)
        self._end_process()

    def _finish(self, job: Job[Any]) -> None:
        job.done = True
        self._jobs.popleft()
        if self._jobs:
            self._run_next()
        elif self._once:
            self._end_process()

    def _run_next(self) -> None:
        if self._process is None or not self._process.is_alive():
            self._end_process()
            # Forking would copy Qt's threads and SQLite's locks, and a daemon could not start workers of its own.
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            self._process = context.Process(target=_serve, args=(theirs, self._low_priority), name="radbench worker")
            self._process.start()
            theirs.close()
            self._stop = Finalize(self, _kill, (self._process,), exitpriority=1)
        # A large call would block until the new process reads it.
        threading.Thread(target=_send, args=(self._pipe, self._jobs[0].call), daemon=True).start()

    def _end_process(self) -> None:
        self._stop()
        self._process = self._pipe = None


def start(function: Callable[..., T], *args: Any) -> Job[T]:
    """Run `function(*args, progress=...)` in a process of its own, which ends with it."""
    return Worker(once=True).submit(function, *args)


def _kill(process: Any) -> None:
    process.kill()
    process.join()


def _send(pipe: Any, call: bytes) -> None:
    with suppress(OSError):  # `poll` tells of the worker's death
        pipe.send_bytes(call)


def _serve(pipe: Any, low_priority: bool) -> None:
    follow_parent()
    tune()
    if low_priority and hasattr(os, "nice"):
        os.nice(3)
    with suppress(EOFError, OSError):
        while True:
            call = pipe.recv_bytes()
            try:
                pipe.send(_outcome(call, pipe))
            except Exception as error:
                pipe.send(("error", error if isinstance(error, RadbenchError) else RadbenchError(safe_message(error))))


def _outcome(call: bytes, pipe: Any) -> tuple[Any, ...]:
    last_time, last_step = 0.0, ""

    def progress(fraction: float, step: str) -> None:
        nonlocal last_time, last_step
        if step != last_step or time.monotonic() - last_time > _SECONDS_BETWEEN_REPORTS:
            last_time, last_step = time.monotonic(), step
            pipe.send(("progress", fraction, step))

    # Other libraries' warnings may quote report text, so they go nowhere.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RadbenchWarning)
        function, args = ForkingPickler.loads(call)
        value = function(*args, progress=progress)
    return "result", value, [str(each.message) for each in caught if issubclass(each.category, RadbenchWarning)]
