import csv

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QLabel

from radbench.gui.bench.asking import Asker
from radbench.gui.bench.planning import PlanForm
from radbench.gui.bench.table import ItemTable
from radbench.project.bench.choices import Choices, rule_settings
from radbench.project.models import Models
from tests.gui.driving import wait_until
from tests.project.bench.projects import FORGOTTEN, REPORTS, model, with_model


@pytest.fixture
def driver(open_window):
    driver = open_window(*REPORTS)
    with_model(driver.project)
    return driver


def answered(driver):
    wait_until(lambda: not Asker.of(driver.session).busy and not driver.session.jobs.running)


def test_a_researcher_questions_and_edits_a_rule(driver, tmp_path):
    view = driver.window.show_workspace("rules")
    editor, matches = view.editor, view.matches

    def settle():
        wait_until(lambda: view.is_settled)

    settle()
    view.table.horizontalHeader().setSortIndicator(2, Qt.SortOrder.AscendingOrder)
    assert [rule.covered for rule in view.table.items] == sorted(rule.covered for rule in view.overview.rules)
    view.filter.setText("LOCATION where")
    driver.click_row(view.table, len(view.table.items) - 1)
    settle()
    original = editor.original
    assert {rule.rule.type for rule in view.table.items} == {"location"} and "“where”" in editor.sentence.text()

    # A missed tag is accepted with one key.
    matches.choose("wrong")
    driver.click_row(matches.table, 0)
    assert FORGOTTEN.id in view.sentence.caption.text()
    driver.press("A")
    settle()
    assert len(driver.project.report(FORGOTTEN.id).relations) == 3 and not matches.groups["wrong"].total

    # A click in the drawing switches a constraint off.
    text = next(text for text, constraint in editor.drawing.lines if constraint.fact == "before")
    driver.click(editor.canvas.viewport(), editor.canvas.to_view(QPointF(text.x + 20, text.y)))
    settle()
    assert matches.current == "gained" and "reversed" in {sighting.report for sighting in matches.table.items}
    draft, typed = editor.draft, editor.box.text

    # A typing error is pointed at, and nothing changes.
    editor.box.setPlainText(typed.replace("near(", "near(+befor "))
    assert "did you mean before" in editor.box.verdict.text() and editor.draft == draft
    assert editor.box.extraSelections()[0].cursor.selectedText() == "befor" and not editor.save.isEnabled()
    editor.box.setPlainText(typed)
    driver.click(editor.save)
    settle()
    assert view.table.item.rule == draft and view.table.item.pinned
    assert rule_settings(driver.project).disabled == (("tr", original.text),)
    driver.press("Ctrl+Z")
    settle()
    assert not any(rule.pinned or rule.disabled for rule in view.table.items)

    view.table.select(original.text)
    driver.click(editor.disable)
    settle()
    assert view.table.item.disabled and editor.disable.text() == "Enable"
    view.tabs.setCurrentIndex(1)
    settle()
    assert view.history.seed.sighting and view.history.specific.figure and view.history.trace.figure

    for caption, name, start in (
        ("Rule book (HTML)…", "book.html", b"<!DOCTYPE"),
        ("Rule book with example sentences…", "examples.html", b"<!DOCTYPE"),
        ("Drawing of this rule…", "rule.pdf", b"%PDF"),
        ("Covering curve…", "curve.svg", b"<svg"),
        ("Table of rules (CSV)…", "rules.csv", b"\xef\xbb\xbfRelation"),
    ):
        driver.click(view.export)
        driver.choose(caption)
        driver.pick_file(tmp_path / name)
        settle()
        assert (tmp_path / name).read_bytes().startswith(start)
    assert [b"<mark>" in (tmp_path / name).read_bytes() for name in ("book.html", "examples.html")] == [False, True]
    with (tmp_path / "rules.csv").open(encoding="utf-8-sig") as file:
        assert original.text in {row["Rule"] for row in csv.DictReader(file)}

    view.tabs.setCurrentIndex(2)
    page = view.templates
    page.box.setPlainText(page.box.text.replace("sağ|sol|", "sağ|"))
    settle()
    assert page.matches.groups["lost"].counts["right"]
    driver.click(page.save)
    assert "sağ|sol|" not in Choices(driver.project, "tr").templates and not page.save.isEnabled()

    view.tabs.setCurrentIndex(0)
    settle()
    matches.choose("right")
    driver.click_row(matches.table, 0)
    driver.press("Return")
    assert driver.desk.isVisible() and driver.state.relation.type == "location"


def test_why_not_leads_to_a_new_rule(driver):
    driver.session.open_report("reversed", tag=("relation", "r1"))
    driver.desk.text.setFocus()
    driver.press("Shift+W")
    answered(driver)
    shown = " ".join(label.text() for label in driver.dialog().findChildren(QLabel))
    assert "No rule finds this location" in shown and "“where” comes before “what”" in shown
    rules = next(table for table in driver.dialog().findChildren(ItemTable) if table.items)
    driver.click_row(rules, 0)
    nearest = rules.item.rule
    driver.press("Return")
    view = driver.window.show_workspace("rules")
    wait_until(lambda: view.is_settled)
    assert view.editor.draft == nearest

    driver.session.open_report("reversed", tag=("relation", "r1"))
    driver.choose("Tag", "Make a rule from this relation")
    answered(driver)
    assert view.isVisible() and [sighting.report for sighting in view.matches.groups["gained"].sightings] == [
        "reversed"
    ]
    driver.click(view.editor.save)
    assert len(rule_settings(driver.project).pinned) == 1


def test_runs_are_compared_and_models_restored(driver, tmp_path):
    view = driver.window.show_workspace("evaluation")

    def start(*rows):
        driver.click(view.new)
        form = driver.dialog().findChild(PlanForm)
        for row in range(form.methods.count()):
            form.methods.item(row).setCheckState(Qt.CheckState.Checked if row in rows else Qt.CheckState.Unchecked)
        form.folds.setValue(2)
        form.parses.setChecked(True)
        form.curve.setChecked(False)
        driver.dialog().accept()

    start(3, 5)
    driver.session.jobs.running[0].job.cancel()
    answered(driver)
    assert view.runs.items == []
    start(3, 5)
    answered(driver)
    assert [run.plan.title for run in view.runs.items] == ["Test 1", "templates"]
    assert all(canvas.figure for canvas in view.plots)
    driver.click(view.runs.viewport(), view.runs.visualRect(view.runs.model().index(0, 3)).center())
    answered(driver)
    assert len(view.errors.items) == view.runs.item.figures["missed"] > 0 and view.sentence.canvas.figure

    (tmp_path / "other.model").write_bytes(model(4).data)
    view.tabs.setCurrentIndex(1)
    page, models = view.models, Models(driver.project)
    driver.click(page.load)
    driver.pick_file(tmp_path / "other.model")
    answered(driver)
    assert models.current == model(4).version == page.versions.item.version
    assert page.other.currentData() == model().version and {pair.change for pair in page.pairs.items} - {"same"}
    driver.click_row(page.versions, 1)
    driver.click(page.restore)
    driver.click(page.export)
    driver.pick_file(tmp_path / "out.model")
    assert models.current == model().version and (tmp_path / "out.model").read_bytes() == model().data


def test_an_empty_project_shows_the_built_in_rules(open_window):
    driver = open_window()
    view = driver.window.show_workspace("rules")
    wait_until(lambda: view.is_settled)
    assert view.table.items and "none is confirmed" in view.summary.text() and view.editor.canvas.figure
