"""How a command ends: its warnings, its one message, and its exit status."""

import os
import signal
import sys
import warnings
from collections.abc import Callable

from radbench.cli.console import say
from radbench.errors import RadbenchWarning, SkippedFile, safe_message

INTERRUPTED, PIPE_CLOSED = 130, 141  # what shells give for these signals


def exit_status(command: Callable[[], int]) -> int:
    skipped = False

    def show(message: Warning | str, *_: object, **__: object) -> None:
        nonlocal skipped
        skipped |= isinstance(message, SkippedFile)
        say(f"warning: {message}")

    # Other libraries' warnings may quote report text.
    warnings.simplefilter("ignore")
    warnings.simplefilter("default", RadbenchWarning)
    warnings.showwarning = show
    try:
        status = command()
        if sys.stdout:  # a window that was started without a console has none
            sys.stdout.flush()
    except KeyboardInterrupt as stop:
        say(" ".join(["radbench: stopped.", *getattr(stop, "__notes__", ())]))
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except Exception as error:
        say(". ".join([f"radbench: {safe_message(error)}", *getattr(error, "__notes__", ())]))
        _discard_output()
        return 1
    return status or int(skipped)


def stop_cleanly_on_signals() -> None:
    """A closed terminal and a shutdown count as Ctrl+C. A second signal ends the program without tidying up."""
    names = ("SIGINT", "SIGTERM", "SIGHUP")
    numbers = [number for number in signal.Signals if number.name in names]
    numbers = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]  # as under `nohup`

    def stop(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        raise KeyboardInterrupt

    for number in numbers:
        signal.signal(number, stop)


def _discard_output() -> None:
    """Python would try once more to write it as it exits, and print that failure too."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
