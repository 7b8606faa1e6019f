"""Windows for tests. They are drawn off screen, and keep their preferences in the test's own folder."""

import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from radbench.gui.preferences import Preferences
from radbench.gui.shell import Shell
from radbench.gui.translation import set_language
from radbench.project.project import Project
from tests.gui.driving import Driver


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RADBENCH_HOME", str(tmp_path / "home"))
    # Qt's file dialog remembers its folders here.
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    Preferences(author="tester", language="en", theme="light").save()


@pytest.fixture
def shell(qtbot):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    shell = Shell()
    yield shell
    if shell.window:
        shell.window.finish()
    for widget in QApplication.topLevelWidgets():
        widget.close()
    if shell.window:
        shell.window.deleteLater()
    shell.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    set_language("en")


@pytest.fixture
def open_window(shell, tmp_path):
    """`open_window(*reports)` gives the Driver of a window on a new project. The learner runs only with `learning`."""

    def open_window(*reports, learning=False):
        with Project(tmp_path / "test.radbench", create=True) as project:
            project.add(reports)
        shell.start(tmp_path / "test.radbench")
        shell.window.session.learner.paused = not learning
        shell.window.resize(1366, 740)
        return Driver(shell.window)

    return open_window
