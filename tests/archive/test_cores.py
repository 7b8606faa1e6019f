"""The command as a real process, with real signals."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from tests.archive.archives import finish, has_begun, start, write_archive
from tests.desktop import until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    archive = write_archive(tmp_path_factory.mktemp("archive") / "archive.jsonl", 1500)
    status, printed, _ = finish(start("extract", archive))
    assert (status, printed.count("\n")) == (0, 1500)
    return archive, printed


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize(
    ("jobs", "number"), [(1, signal.SIGINT), (2, signal.SIGINT), (2, signal.SIGTERM), (2, signal.SIGKILL)]
)
def test_it_stops_with_its_workers_and_resumes(job, tmp_path, jobs, number):
    (archive, expected), out = job, tmp_path / "out.jsonl"
    process = start("extract", archive, "-o", out, "--jobs", jobs)
    until(lambda: has_begun(out))
    workers = psutil.Process(process.pid).children()
    # Ctrl+C reaches the whole group.
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    status, _, said = finish(process)
    if number != signal.SIGKILL:
        assert (status, said) == (130, "radbench: stopped. The same command goes on from here.\n")
    until(lambda: all(map(has_ended, workers)))
    assert not out.exists()
    status, _, said = finish(start("extract", archive, "-o", out, "--jobs", 2))
    assert (status, "Resumed" in said) == (0, True)
    assert out.read_text(encoding="utf-8") == expected
    assert list(tmp_path.iterdir()) == [out]


def test_a_killed_worker_changes_nothing(job, tmp_path):
    (archive, expected), out = job, tmp_path / "out.jsonl"
    process = start("extract", archive, "-o", out, "--jobs", 2)
    until(lambda: has_begun(out))
    next(child for child in psutil.Process(process.pid).children() if "spawn_main" in str(child.cmdline())).kill()
    assert finish(process)[0] == 0
    assert out.read_text(encoding="utf-8") == expected


def test_a_closed_pipe_ends_it_quietly(job):
    with start("extract", job[0], "--jobs", 2) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)


def test_a_script_needs_no_main_guard(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "from radbench import api\nfrom radbench.document import Report\n"
        "print(len(list(api.extract([Report('a', 'No effusion. ' * 500, 'en')] * 100, jobs=2))))"
    )
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "100\n"
