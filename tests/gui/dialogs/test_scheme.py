from PySide6.QtWidgets import QMessageBox

from radbench.document import default_scheme
from radbench.gui.dialogs.scheme import SchemeEditor
from tests.document.edits.samples import tagged


def opened(open_window):
    driver = open_window(tagged("[1 Dalakta|A] [2 kist|F+] ve stent var.", "loc 1>2"))
    driver.choose("Project", "Edit the scheme…")
    return driver, driver.dialog(SchemeEditor)


def test_renaming_a_label_in_use_says_what_changes_and_can_be_undone(open_window):
    driver, editor = opened(open_window)
    driver.click_row(editor.labels, 0)
    driver.press("F2")
    driver.type("<b>bölge")
    driver.press("Return")
    driver.push("Apply")
    assert "1 phrase changes." in driver.dialog(QMessageBox).text()
    driver.push("Apply")
    assert ("Dalakta", "<b>bölge", True) in driver.phrases()
    assert driver.project.scheme.relation_type("location").roles[0].labels == ("<b>bölge",)
    driver.press("Ctrl+Z")
    assert (("Dalakta", "anatomy", True) in driver.phrases(), driver.project.scheme) == (True, default_scheme())


def test_deleting_a_relation_type_can_be_called_off(open_window):
    driver, editor = opened(open_window)
    driver.click_row(editor.types, 0)
    editor.types.delete()
    driver.push("Apply")
    assert "1 relation is deleted." in driver.message()
    assert (len(driver.relations()), driver.project.scheme) == (1, default_scheme())


def test_a_new_label_is_tagged_with_its_key(open_window):
    driver, _ = opened(open_window)
    driver.push("Add a label")
    driver.type("device")
    driver.press("Return")
    driver.push("Add a relation")
    driver.press("Return")
    driver.push("Add a role")
    driver.push("Apply")
    assert [role.name for role in driver.project.scheme.relation_types[-1].roles] == ["from", "role 1", "to"]
    assert driver.project.scheme.relation_types[-1].key == "8"
    driver.drag_over("stent")
    driver.press("7")
    assert ("stent", "device", True) in driver.phrases()


def test_a_key_of_the_desk_is_refused(open_window):
    driver, editor = opened(open_window)
    driver.click_row(editor.labels, 0)
    driver.press("F3")
    driver.type("c")
    driver.push("Apply")
    assert "not free" in editor.problem.text()
    assert driver.project.scheme == default_scheme()


def test_findings_keep_their_site_when_location_is_renamed(open_window):
    driver, editor = opened(open_window)
    editor.types.rows[0].setText(0, "yer")
    editor.types.rows[0].child(0).setText(0, "nerede")
    driver.push("Apply")
    driver.push("Apply")
    assert driver.relations() == {("yer", "nerede=Dalakta", "what=kist", True)}
    assert [finding.sites for finding in driver.state.findings] == [("Dalakta",)]
