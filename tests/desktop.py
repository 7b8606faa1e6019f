"""A real X server, and a real keyboard on it, for tests of the program as a process."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

needs_display = pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "xdotool", "setxkbmap"))), reason="needs Xvfb and xdotool"
)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


@contextmanager
def virtual_display():
    """Gives the environment for programs that are to use it."""
    arguments = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


def xdotool(environment, *arguments):
    command = ["xdotool", *arguments]
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True, timeout=120).stdout


def windows(environment, title):
    command = ["xdotool", "search", "--onlyvisible", "--name", title]
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout.split()


def focus(environment, title, other_than=None):
    """Waits for a window, and gives it the keyboard as a window manager would."""
    window = until(lambda: next((each for each in windows(environment, title) if each != other_than), None))
    xdotool(environment, "windowfocus", "--sync", window)
    return window


def press_until(environment, keys, condition):
    """For a key that may come too early, or only close a list of completions."""
    for _ in range(10):
        press(environment, keys)
        with suppress(AssertionError):
            return until(condition, seconds=10)
    raise AssertionError(f"{keys} had no effect")


def press(environment, keys):
    xdotool(environment, "key", "--delay", "150", *keys.split())
