"""The desk, measured in the real window with the learner running. Without a display it is drawn off screen."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from PySide6.QtWidgets import QApplication

from radbench.document import Report
from radbench.document.markup import from_markup
from radbench.document.serial import report_from_json
from radbench.gui.preferences import Preferences
from radbench.gui.shell import Shell
from radbench.project.project import Project
from tests.benchmarks.desk_annotator import Annotator
from tests.gui.driving import Driver, wait_until

REPORTS_BETWEEN_RESTS = 20  # she outruns the learner, so she lets it catch up
ARCHIVE = 100_000

# Runs the real command, and says when the report's text has been painted.
FIRST_PAINT = """
import os, sys, time
sys.modules["pandas"] = None  # sqlite-utils imports it where it is installed, and only the peers install it
from radbench.cli import main
from radbench.gui.desk.text_view import TextView
paint = TextView.paintEvent
def painted(view, event):
    paint(view, event)
    print(time.time(), time.process_time(), flush=True)
    os._exit(0)
TextView.paintEvent = painted
main()
"""


def read(path):
    return [report_from_json(json.loads(line)) for line in path.read_text(encoding="utf-8").split("\n") if line]


def project_of(reports):
    path = Path(tempfile.mkdtemp(dir=os.environ["RADBENCH_HOME"])) / "desk.radbench"
    with Project(path, create=True) as project:
        project.add(reports)
    return path


@contextmanager
def window_on(path, learning=True):
    shell = Shell()
    shell.start(path)
    shell.window.session.learner.paused = not learning
    shell.window.resize(1366, 740)
    try:
        yield Driver(shell.window)
    finally:
        shell.window.close()


def percentile(seconds):
    return round(1000 * statistics.quantiles(seconds, n=20)[-1], 1)


def first_paint(path, name):
    """From starting the process to the painted report: the median of five starts."""
    walls, processor = [], []
    for _ in range(5):
        started = time.time()
        output = subprocess.run([sys.executable, "-c", FIRST_PAINT, path], stdout=subprocess.PIPE, check=True).stdout
        painted, used = map(float, output.split())
        walls.append(painted - started)
        processor.append(used)
    return {
        f"{name}_ms": round(1000 * statistics.median(walls)),
        f"{name}_cpu_ms": round(1000 * statistics.median(processor)),
    }


class Stopwatch:
    """Times a key from its press until the edit is saved and every view has been painted."""

    def __init__(self, app):
        self.app, self.walls, self.processor = app, [], []

    def edit(self, key):
        revision, started, used = self.app.project.revision, time.perf_counter(), time.thread_time()
        self.app.press(key)
        QApplication.processEvents()
        if self.app.project.revision != revision:
            self.walls.append(time.perf_counter() - started)
            self.processor.append(time.thread_time() - used)
        self.app.wait_for_graph()

    def work_on_sentence(self):
        """Tag a word, relabel it, delete it and undo that; accept a relation, reject the next, and confirm."""
        self.app.press("Esc", "Right")
        for key in ("2", "3", "Del", "Ctrl+Z"):
            self.edit(key)
        self.app.press("G")
        for key in ("Space", "Del", "Return") if self.app.state.relation else ("Return",):
            self.edit(key)

    def figures(self, name):
        return {f"{name}_p95_ms": percentile(self.walls), f"{name}_p95_cpu_ms": percentile(self.processor)}


def edits(path):
    with window_on(path) as app:
        watch = Stopwatch(app)
        for _ in range(6):
            wait_until(lambda: app.session.learner.has_suggested)
            for _ in range(8):
                watch.work_on_sentence()
            app.press("PgDown")
            app.session.learner.retrain()
        return watch.figures("edit")


def dense_report():
    """500 sentences of twelve tokens, each with two phrases and a relation."""
    organs = cycle(["Dalakta", "Karaciğerde", "Böbrekte", "Mesanede", "Pankreasta", "Akciğerde", "Tiroidde"])
    lesions = cycle(["kist", "nodül", "kitle", "kalsifikasyon", "apse"])
    sentences = (
        f"[{2 * n + 1} {next(organs)}|A] bu incelemede de {n} numaralı kesitte yine bir"
        f" [{2 * n + 2} {next(lesions)}|F+] izlendi."
        for n in range(500)
    )
    report = from_markup(" ".join(sentences), "; ".join(f"loc {2 * n + 1}>{2 * n + 2}" for n in range(500)), "tr")
    return replace(report, reviewed=())


def dense_edits():
    with window_on(project_of([dense_report()])) as app:
        assert sum(len(sentence.tokens) for sentence in app.report.sentences) == 6000
        wait_until(lambda: app.session.learner.has_suggested)
        watch = Stopwatch(app)
        for number in range(30):
            app.state.select_sentence(16 * number)
            watch.work_on_sentence()
            if number == 3:
                app.session.learner.retrain()
        return watch.figures("dense_edit")


def archive(gold):
    texts = islice(cycle(report.text for report in gold), ARCHIVE)
    path = project_of(Report(f"r{number}", f"{text} ({number})", "tr") for number, text in enumerate(texts))
    with window_on(path) as app:
        bar, seconds = app.desk.reports.table.verticalScrollBar(), []
        for row in range(0, ARCHIVE, 997):
            started = time.perf_counter()
            bar.setValue(row)
            QApplication.processEvents()
            seconds.append(time.perf_counter() - started)
    return first_paint(path, "archive_first_paint") | {"archive_scroll_p95_ms": percentile(seconds)}


def count_actions(gold, learning):
    """Key presses, clicks and drags, and the number of reports that did not come out as their gold."""
    with window_on(project_of(Report(report.id, report.text, report.lang) for report in gold), learning) as app:
        annotator, missed = Annotator(app), 0
        for number, report in enumerate(gold, 1):
            missed += not annotator.annotate(report)
            if learning and number % REPORTS_BETWEEN_RESTS == 0 and number < len(gold):
                wait_until(lambda: not app.session.learner.models.is_out_of_date, 900)
        return app.actions, missed


def actions(gold):
    (without, missed), (with_help, missed_too) = count_actions(gold, False), count_actions(gold, True)
    return {
        "actions_saved": round(1 - with_help / without, 3),
        "actions_without": without,
        "actions_with": with_help,
        "reports_unlike_gold": missed + missed_too,
    }


@contextmanager
def own_desktop():
    with tempfile.TemporaryDirectory() as home:
        os.environ["RADBENCH_HOME"] = home
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        Preferences(language="en").save()
        app = QApplication.instance() or QApplication([])
        app.setQuitOnLastWindowClosed(False)
        yield


def run(shared: Path) -> dict:
    gold = read(shared / "data" / "relations" / "turkish.jsonl")
    with own_desktop():
        reports = project_of(read(shared / "data" / "reports" / "radtr.jsonl"))
        return first_paint(reports, "first_paint") | edits(reports) | dense_edits() | archive(gold) | actions(gold)
