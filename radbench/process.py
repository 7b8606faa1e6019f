"""Settings for a process that is radbench's own: the command and its workers, never a program that imports the API."""

import gc
import os


def tune() -> None:
    """To be called before numpy is imported."""
    # The arrays are small: more threads only wait for each other, and take a core from the window or from `--jobs`.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    # Reports are many small values without cycles; at its default pace the collector takes a fifth of the time.
    gc.set_threshold(100_000, 20, 20)
