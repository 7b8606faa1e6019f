import pytest
from PySide6.QtWidgets import QLineEdit

from radbench.document import Report
from radbench.mining.codes import load_vocabulary
from radbench.project import causes, glossary
from tests.gui.driving import wait_until

REPORTS = [
    Report("a", "There is a pleural effusion. The <b>clot</b> can lead to a stroke.", "en"),
    Report("b", "No pleural effusion. The stone can cause the pain. The node can compress the airway.", "en"),
]


def mined(driver, tool):
    driver.click(tool.finding)
    assert not tool.finding.isEnabled()
    wait_until(tool.finding.isEnabled)


def test_terms_are_found_decided_by_keyboard_and_undone(open_window, tmp_path):
    (tmp_path / "own.csv").write_text("code,term\nE1,pleural effusion\n")
    load_vocabulary(tmp_path / "own.csv")
    driver = open_window(*REPORTS)
    tool = driver.window.show_workspace("mining").show_tool("terms")
    mined(driver, tool)
    first, second = (item.entry.term for item in tool.table.items[:2])
    assert first == "pleural effusion"
    assert [row[0].text for row in tool.concordance.cells.rows] == ["There is a", "No"]
    driver.press("2", "Return", "Delete")
    [entry] = glossary.entries(driver.project)
    assert (entry.term, entry.label, entry.codes[0].code) == (first, "finding", "E1")
    assert [entry.term for entry in glossary.entries(driver.project, glossary.DISMISSED)] == [second]
    driver.press("Ctrl+Z", "Ctrl+Z")
    assert [item.entry.term for item in tool.table.items[:2]] == [first, second]
    driver.click_row(tool.table, 0)
    driver.click_row(tool.concordance, 1)
    driver.press("Return")
    assert (driver.report.id, driver.state.selection.span) == ("b", (3, 19))
    driver.project.remove(["b"])
    assert len(tool.concordance.cells.rows) == 1


@pytest.mark.slow
def test_an_added_term_reaches_the_open_report(open_window):
    driver = open_window(Report("a", "The lungs show a crazy paving look.", "en"), learning=True)
    tool = driver.window.show_workspace("mining").show_tool("terms")
    wait_until(lambda: driver.report.phrases)
    driver.click(tool.adding)
    driver.dialog().findChild(QLineEdit).setText("crazy paving look")
    driver.push("OK")
    assert [item.entry.term for item in tool.table.items] == ["crazy paving look"]
    wait_until(lambda: "crazy paving look" in [phrase.words(driver.report.text) for phrase in driver.report.phrases])


def test_causal_sentences_follow_seeds_pruning_and_the_threshold(open_window):
    driver = open_window(*REPORTS)
    tool = driver.window.show_workspace("mining").show_tool("causal")
    tool.tabs.setCurrentIndex(1)
    tool.seeds.text.setText("The [mass can compress the vein.")
    tool.seeds.text.returnPressed.emit()
    assert "brackets" in driver.message()
    tool.seeds.text.setText("The [mass] can compress the [vein].")
    tool.seeds.text.returnPressed.emit()
    tool.tabs.setCurrentIndex(0)
    driver.activate()
    mined(driver, tool)

    def listed():
        return [each.pattern.wording for each in tool.sentences.items]

    assert sorted(listed()) == ["X causes Y", "X compress Y", "X lead to Y"]
    driver.click_row(tool.sentences, listed().index("X compress Y"))
    driver.click_row(tool.sentences, listed().index("X lead to Y"))
    assert "The <b>clot</b> can" in tool.reading.toPlainText()
    driver.click(tool.pruning)
    assert causes.pruned_paths(driver.project) == {"X <subj lead mod:to> Y"}
    assert sorted(listed()) == ["X causes Y", "X compress Y"]
    driver.project.undo()
    assert len(listed()) == 3
    tool.threshold.setValue(95)
    assert listed() == []


def test_an_empty_project_says_so_and_a_job_can_be_cancelled(open_window):
    driver = open_window()
    tool = driver.window.show_workspace("mining").show_tool("terms")
    driver.click(tool.finding)
    assert "no reports" in driver.message()
    driver.project.add(REPORTS)
    driver.activate()
    driver.click(tool.finding)
    driver.session.jobs.running[0].job.cancel()
    wait_until(tool.finding.isEnabled)
    assert tool.table.items == []
