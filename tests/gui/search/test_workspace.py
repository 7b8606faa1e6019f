import json

import pytest
from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QPushButton, QTableView

from radbench.document import edits
from radbench.gui.search.hits import hit_html
from radbench.project.search.answers import Passage, Shown
from tests.gui.driving import wait_until
from tests.project.search.reports import TAGGED, tagged


@pytest.fixture
def searching(open_window):
    def searching(*reports):
        driver = open_window(*reports)
        driver.press("Ctrl+Shift+F")
        return driver, driver.window.show_workspace("search")

    return searching


def ids(view):
    wait_until(lambda: not view.is_busy)
    return [hit.id for hit in view.hits.hits]


def ask(driver, view, query):
    driver.press("Ctrl+Shift+F")
    driver.type(query)
    driver.press("Return")
    return ids(view)


def push(driver, view, caption):
    driver.click(next(each for each in view.findChildren(QPushButton) if each.text() == caption))


def test_a_search_from_the_query_to_the_report_and_back_after_an_edit(searching, tmp_path):
    driver, view = searching(*TAGGED)
    assert ask(driver, view, "sol böbrekte kist") == ["left", "both", "doubted"]
    assert view.count.text() == "3 reports"
    assert "finding: kist  ·  site: böbrek  ·  side: left" in view.understood.text()
    assert [[cell.text for cell in row] for row in view.sites.cells.rows] == [
        ["sol böbrek", "2"],
        ["bilateral böbrek", "1"],
    ]
    push(driver, view, "Export the cohort…")
    driver.pick_file(tmp_path / "cohort.jsonl")
    assert driver.message().startswith("3 reports were exported.")
    assert len((tmp_path / "cohort.jsonl").read_text(encoding="utf-8").splitlines()) == 3
    view.filters.assertion.setCurrentText("Absent")
    assert ids(view) == ["denied"]
    view.hits.setFocus()
    driver.press("Return")
    assert (driver.report.id, driver.state.selection.span) == ("denied", (0, 17))
    driver.session.edit("Assert", lambda r: edits.set_assertion(r, "p3", "present", by=driver.project.origin()))
    driver.press("Ctrl+Shift+F")
    assert ids(view) == []
    assert view.empty.heading.text() == "No report matches"
    assert not view.export.isEnabled()

    assert ask(driver, view, '"" *') == []
    assert view.empty.advice.text().startswith("The query has no words")
    assert driver.dialog() is None


def test_synonyms_are_checked_saved_and_undone_and_the_modes_evaluated(searching, tmp_path):
    driver, view = searching(*TAGGED)
    assert ask(driver, view, "karaciğerde baloncuk") == []
    push(driver, view, "Synonyms…")
    lines = next(each for each in driver.dialog().findChildren(QPlainTextEdit) if not each.isReadOnly())
    lines.setPlainText("kist =")
    assert not driver.dialog().findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok).isEnabled()
    lines.setPlainText("kist = baloncuk")
    driver.push("OK")
    assert ids(view) == ["elsewhere"]
    driver.project.undo()
    assert ids(view) == []

    (tmp_path / "judged.jsonl").write_text(json.dumps({"query": "karaciğerde kist", "relevant": ["elsewhere"]}))
    push(driver, view, "Evaluate…")
    driver.pick_file(tmp_path / "judged.jsonl")
    wait_until(lambda: driver.dialog() and driver.dialog().windowTitle() == "Evaluation of the search")
    last = driver.dialog().findChild(QTableView).cells.rows[-1]
    assert [cell.text for cell in last] == ["Meaning", "1.000", "1.000", "1.000", "1.000"]


def test_more_hits_come_with_scrolling(searching):
    driver, view = searching(*(tagged(f"r{n}", f"{n} [1 kist|F+]", "-") for n in range(60)))
    assert len(ask(driver, view, "kist")) == 40
    wait_until(lambda: view.hits.verticalScrollBar().maximum())
    view.hits.scrollToBottom()
    assert ids(view) == [f"r{n}" for n in range(60)]


def test_report_text_stays_text():
    passage = Passage((0, 0), "<img src=x> kist & <b>", ((12, 16),))
    html = hit_html(Shown("<i>", 1, (passage,)))
    assert "&lt;img src=x&gt; <span" in html
    assert ">kist</span> &amp; &lt;b&gt;" in html
    assert "<i>" not in html
