"""Settings for a process that is radbench's own: the command and its workers, never a program that imports the API."""

import gc
import os
import signal


def tune() -> None:
    """To be called before numpy is imported."""
    # The arrays are small: more threads only wait for each other, and take a core from the window or from `--jobs`.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    # Reports are many small values without cycles; at its default pace the collector takes a fifth of the time.
    gc.set_threshold(100_000, 20, 20)


def follow_parent() -> None:
    """For a worker: leave Ctrl+C to the parent, and end when it ends, however that happens."""
    import multiprocessing
    import threading

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
