"""The real command under a real X server, where a wrong order of imports crashes and off-screen tests do not."""

import os
import subprocess
import sys

import pytest

from radbench.paths import home
from radbench.project.project import Project
from tests.desktop import focus, needs_display, press, until, virtual_display

pytestmark = [pytest.mark.slow, needs_display]
COMMAND = [sys.executable, "-c", "from radbench.cli import main; main()"]


@pytest.fixture
def desktop():
    with virtual_display() as environment:
        yield environment


def first_sample():
    with Project(home() / "sample.radbench", read_only=True) as project:
        return project.report(project.listing()[0].id)


@pytest.mark.parametrize("layout", [["tr"], ["tr", "-variant", "f"]], ids=["Q", "F"])
def test_a_report_is_tagged_on_a_turkish_keyboard_and_survives_a_kill(desktop, layout):
    subprocess.run(["setxkbmap", *layout], env=desktop, check=True)
    with subprocess.Popen(COMMAND, env=desktop, stderr=subprocess.PIPE) as program:
        try:
            focus(desktop, "sample.*radbench")
            until(lambda: first_sample().relations)
            press(desktop, "Right 1 r Right 2 n r ctrl+g m m ctrl+Return")
            until(lambda: first_sample().reviewed)
            assert program.poll() is None
        finally:
            program.kill()
        assert b"Traceback" not in program.stderr.read()
    report = first_sample()
    drawn = [phrase for phrase in report.phrases if not phrase.origin.model]
    assert [(phrase.words(report.text), phrase.assertion) for phrase in drawn] == [
        ("KONTRASTLI", None),
        ("TÜM", "absent"),
    ]
    assert {"where": drawn[0].id, "what": drawn[1].id} in [relation.args for relation in report.relations]


def test_without_a_display_it_says_so_and_exits():
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = subprocess.run(COMMAND, env=environment | {"QT_QPA_PLATFORM": ""}, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "no display" in done.stderr
