from PySide6.QtWidgets import QSpinBox

from radbench.document import Report, edits
from radbench.document.review import Confirmed
from radbench.gui.dialogs.settling import SettlingView
from radbench.gui.dialogs.team import AgreementView
from radbench.gui.dialogs.token_settling import TokenSettlingView
from radbench.project import teamwork
from radbench.project.project import Project
from tests.document.edits.samples import plain, suggested
from tests.project.test_importing import CYST, NO_CYST, SPLEEN, STONE, TEXT, tag


def test_a_copy_is_merged_compared_and_settled(open_window, tmp_path):
    driver = open_window(plain(TEXT))
    with Project(tmp_path / "copy.radbench", create=True, author="<b>other") as other:
        other.add([plain(TEXT)])
        tag(other, 0, SPLEEN, NO_CYST)
        tag(other, 1, STONE)
    tag(driver.project, 0, CYST)
    tag(driver.project, 1, STONE)
    driver.choose("Project", "Merge colleagues' copies…")
    driver.pick_file(other.path)
    driver.settle()
    driver.push("Settle them now")
    view = driver.dialog(SettlingView)
    assert (view.difference.annotators, view.kept) == (("tester", "<b>other"), set())
    driver.press("1")
    assert [claim.assertion for claim in view.kept] == ["present"]
    # Ticking the relation brings the phrase that it needs.
    driver.press("End", "Space")
    assert sorted(claim.kind for claim in view.kept) == ["anatomy", "finding", "location"]
    driver.press("Return")
    assert (driver.dialog(), driver.project.status("a"), len(driver.relations())) == (None, "done", 1)

    driver.choose("Project", "Agreement…")
    driver.settle()
    rows = {
        row[0].text.strip(): [cell.text for cell in row[1:]] for row in driver.dialog(AgreementView).table.cells.rows
    }
    assert (rows["Phrases"], rows["location"]) == (["2", "0", "1", "0.80"], ["0", "0", "1", "0.00"])


def test_there_is_advice_before_anything_is_merged(open_window):
    driver = open_window(plain(TEXT))
    driver.choose("Project", "Settle differences…")
    assert "merge" in driver.message()
    driver.choose("Project", "Agreement…")
    assert not driver.dialog(AgreementView).first.isEnabled()


def test_a_blind_report_loses_its_suggestions_at_once(open_window):
    driver = open_window(suggested("[1 Kist|F+] var."))
    driver.choose("Project", "Blind subset…")
    driver.dialog().findChild(QSpinBox).setValue(1)
    driver.press("Return")
    assert driver.phrases() == set()


def test_differing_arcs_are_no_gold_until_one_version_is_taken(open_window, tmp_path):
    def draw(project, heads):
        def edit(report):
            for word, head in enumerate(heads):
                report = edits.set_head(report, 0, word, head, "dep" if head else "root", by=project.origin())
            return edits.confirm(report, None, ["relations", "dependencies"])

        project.edit("a", "Draw", edit)

    def gold():
        report = driver.project.report("a")
        is_gold = (0, 16) in Confirmed(report, "dependencies")
        return driver.project.status("a"), is_gold and [token.head for token in report.sentences[0].tokens]

    driver = open_window(Report("a", "Dalakta kist yok", "tr"))
    draw(driver.project, [2, 3, 0])
    with Project(tmp_path / "copy.radbench", create=True, author="other") as other:
        other.add([Report("a", "Dalakta kist yok", "tr")])
        draw(other, [3, 3, 0])
    assert teamwork.merge(driver.project, other.path).disputed == ("a",)
    assert gold() == ("disputed", False)
    driver.choose("Project", "Settle differences…")
    rows = driver.dialog(TokenSettlingView).table.cells.rows
    assert [cell.text for cell in rows[0]] == ["≠", "Dalakta", "dep  →  kist (2)", "dep  →  yok (3)"]
    driver.press("2")
    assert (driver.dialog(), gold()) == (None, ("done", [3, 3, 0]))
    driver.press("Ctrl+Z")
    assert gold() == ("disputed", False)
    driver.press("Ctrl+Y")
    # The copy comes again with something else that is new: what was settled stays so.
    with Project(other.path, author="other") as other:
        other.edit("a", "Note", lambda report: edits.set_report_note(report, "seen"))
    teamwork.merge(driver.project, other.path)
    assert gold() == ("done", [3, 3, 0])
