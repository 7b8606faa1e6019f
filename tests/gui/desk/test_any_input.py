"""Keys and clicks at random: nothing may raise, and what is shown is always what is saved."""

import random
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF

from radbench.document import Phrase, Report, Sentence
from radbench.document.serial import report_from_json, report_to_json
from radbench.extraction.findings import findings
from radbench.project.project import Project
from tests.gui.desk.reports import KIDNEY, plain
from tests.gui.driving import CONTROL, PLAIN

KEYS = (
    "Right Right Right Left Up Down Tab Tab Tab Shift+Tab G G F Shift+F Shift+Right Shift+Left Ctrl+Shift+Left"
    " Ctrl+Shift+Right Alt+Left Alt+Right 0 1 2 2 3 4 5 6 7 R R R Shift+R E L B A P N U O S J Shift+S Shift+J"
    " F2 Space Del Return Shift+Return Shift+Del Ctrl+Return Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+G Ctrl++ Ctrl+-"
    " PgDown PgUp Esc T Y D F6 Ctrl+U"
)
REPORTS = (
    KIDNEY,
    plain("📌 SONUÇ:\r\nSağ ve sol bo\u0308brekte 3x2,5cm kist. Taş yok", "odd"),
    Report("gaps", "Giriş. Bir iki. Son", sentences=(Sentence(7, 15),), phrases=(Phrase("p", 0, 10),)),
    plain(":", "tiny"),
)


def play(app, seed, steps):
    chance = random.Random(seed)

    def somewhere(view):
        return QPointF(chance.uniform(0, min(view.width(), 420)), chance.uniform(0, 150))

    for _ in range(steps):
        view = chance.choice([app.desk.text, app.desk.text, app.desk.graph]).viewport()
        roll = chance.random()
        if app.dialog() or app.popup():
            app.press(chance.choice(["Return", "Down", "Esc", "Backspace", "2"]))
        elif roll < 0.1:
            app.click(view, somewhere(view), chance.choice([PLAIN, CONTROL]))
        elif roll < 0.2:
            app.drag(view, somewhere(view), somewhere(view), chance.choice([PLAIN, CONTROL]))
        elif roll < 0.22:
            app.right_click(view, somewhere(view))
        elif roll < 0.24 and app.report.relations:
            own = tuple(relation for relation in app.report.relations if not relation.suggested)
            app.project.save_suggestions([replace(app.report, relations=own)])
        else:
            app.press(chance.choice(KEYS.split()))
        assert app.state.findings == findings(app.report)
    with Project(app.project.path, read_only=True) as saved:
        assert saved.report(app.report.id) == app.report
        assert all(report_from_json(report_to_json(report)).text == report.text for report in saved.reports())


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_random_input(open_window, seed):
    play(open_window(*REPORTS[seed % 4 :], *REPORTS[: seed % 4]), seed, 700 if seed else 250)
