import pytest
from PySide6.QtWidgets import QMessageBox

from radbench.document import Report, edits
from radbench.document.markup import from_markup
from radbench.project import glossary, mining
from radbench.project.models import Models
from tests.mining.entities.test_dictionary import TAGGED

REPORT = Report("r", "Sol böbrekte kist izlendi. Kontrol önerilir.", "tr")


@pytest.fixture
def tool(open_window):
    """Opens a tool, whose jobs run in this process: starting one for each would take most of the time."""

    def opened(name, *reports, real_jobs=False):
        driver = open_window(*reports)
        found = driver.window.show_workspace("mining").show_tool(name)
        if not real_jobs:
            found.run = lambda title, job, *arguments, done: done(job(driver.project.path, *arguments))
        return driver, found

    return opened


def column(table, number):
    return [row[number].text for row in table.cells.rows]


def test_sentence_rules_are_tried_refused_saved_and_undone(tool):
    driver, types = tool("sentences", REPORT, real_jobs=True)
    driver.click(types.start)
    driver.settle()
    assert column(types.table, 0) == ["observation", "recommendation"]
    types.box.setPlainText("alarm 1 = cyst")
    assert "Line 1" in types.box.verdict.text()
    assert not types.keep.isEnabled()
    types.box.setPlainText("cyst: kist\nalarm 1 = cyst")
    assert "alarm" in types.box.verdict.text()
    driver.click(types.keep)
    driver.settle()
    assert column(types.table, 0) == ["alarm", "observation"]
    driver.project.undo()
    assert (mining.sentence_rule_texts(driver.project), "advising" in types.box.text) == ({}, True)


def test_a_corrected_role_is_tagged_in_one_undo_step(tool):
    driver, roles = tool("roles", REPORT)
    before = driver.project.scheme
    driver.click(roles.start)
    assert column(roles.table, 1)[0] == "place: Sol böbrekte · theme: kist"
    choice = roles.choices[4, 12]
    choice.setCurrentIndex(choice.findData("source"))
    driver.click(roles.confirm)
    assert {relation.type for relation in driver.project.report("r").relations} == {"source", "theme"}
    assert driver.project.scheme.relation_type("source")
    assert (column(roles.table, 2), roles.predicate.text()) == (["✓", ""], "önerilir")
    driver.click(roles.start)
    assert column(roles.table, 1)[0] == "source: Sol böbrekte · theme: kist"
    driver.project.undo()
    assert (driver.project.scheme, column(roles.table, 2)) == (before, ["", ""])
    driver.project.edit("r", "Mend", lambda report: edits.retext(report, f"Not. {report.text}"))
    driver.click(roles.confirm)
    assert "text has changed" in driver.message()


def test_whole_phrases_are_counted_and_lead_to_their_report(tool):
    marked = "[1 Sol|P] [2 böbrekte|A] taş var. [3 Sol|P] [4 böbrek|A] küçük."
    driver, anatomy = tool("anatomy", REPORT, from_markup(marked, "pos 1>2; pos 3>4", "tr", "tagged"))
    driver.click(anatomy.start)
    assert (column(anatomy.table, 0), column(anatomy.table, 1)) == (["Sol böbrekte"], ["3"])
    anatomy.table.item_opened.emit()
    assert (driver.report.id, driver.state.selection.span) == ("r", (0, 12))


def test_the_phrase_learner_is_chosen_from_the_menu(tool, monkeypatch):
    driver, anatomy = tool("anatomy", REPORT)
    monkeypatch.setattr(driver.session.learner, "retrain", lambda: None)
    driver.choose("Project", "Phrases from", "Five-class SVM chunker")
    assert Models(driver.project).untrained().settings.phrase_learner == anatomy.learner.currentData() == "chunker"
    driver.project.undo()
    assert anatomy.learner.currentData() == "default"


@pytest.mark.slow
def test_the_phrase_learner_is_scored(tool):
    driver, anatomy = tool("anatomy", *(Report(str(n), r.text, "tr", phrases=r.phrases) for n, r in enumerate(TAGGED)))
    driver.click(anatomy.score)
    driver.settle()
    assert dict(zip(column(anatomy.scores, 0), column(anatomy.scores, 1), strict=True))["S: only word"] == "12"


def test_sure_terms_are_accepted_but_not_one_that_she_dismissed(tool, monkeypatch):
    monkeypatch.setattr("radbench.mining.entities.dictionary.corpus", lambda lang: [])
    driver, dictionary = tool(
        "dictionary", *(Report(str(n), r.text, "tr", phrases=r.phrases) for n, r in enumerate(TAGGED))
    )
    glossary.dismiss(driver.project, [glossary.Entry("mide", "tr")])
    driver.click(dictionary.start)
    driver.click(dictionary.accept)
    assert driver.dialog(QMessageBox)
    driver.push("Accept")
    accepted = {entry.term: entry.label for entry in glossary.entries(driver.project)}
    assert (accepted["dalak"], accepted["nefrit"], "mide" in accepted) == ("anatomy", "finding", False)
