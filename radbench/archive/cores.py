"""Batches in one process for each core."""

import queue
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from multiprocessing import resource_tracker
from types import ModuleType

from radbench.archive.engines import Pending
from radbench.archive.work import Batch, Outcome, Task
from radbench.errors import Interrupted
from radbench.progress import Progress
from radbench.project.jobs import DIED, Worker

_ATTEMPTS = 3  # of a batch whose process dies
_STARTING = threading.Lock()


class Cores:
    """A thread feeds each worker, so that none waits while the caller reads or writes."""

    def __init__(self, task: Task, jobs: int) -> None:
        self._task, self._jobs = task, jobs
        self._workers = [Worker() for _ in range(jobs)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads, self._closing = ThreadPoolExecutor(jobs), threading.Event()

    def submit(self, batch: Batch) -> Pending:
        return self._threads.submit(self._run, batch).result

    def capacity(self) -> int:
        return 2 * self._jobs + 1

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def _run(self, batch: Batch) -> Outcome:
        worker = self._idle.get()
        try:
            for _ in range(_ATTEMPTS):
                with _starting() if worker.pid is None else nullcontext():
                    job = worker.submit(_in_worker, self._task, batch)
                while not job.done and not self._closing.is_set():
                    worker.poll(timeout=0.05)
                if str(job.error) != DIED:
                    return job.result()
            raise Interrupted("a worker process keeps stopping, perhaps for lack of memory; try fewer --jobs")
        finally:
            self._idle.put(worker)


@contextmanager
def _starting() -> Iterator[None]:
    """A new process imports the main script, and so would run a script that lacks a `__main__` guard a second time.

    It also inherits this thread's signal mask, which keeps Ctrl+C from it while it starts.
    """
    with _STARTING:
        if hasattr(signal, "pthread_sigmask"):
            resource_tracker.ensure_running()  # its start would unblock the signal again
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def _in_worker(task: Task, batch: Batch, progress: Progress) -> Outcome:
    return task.run(batch)
