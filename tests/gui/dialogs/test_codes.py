from radbench.document import Code
from radbench.gui.dialogs.codes import CodePicker
from radbench.mining import codes
from tests.document.edits.samples import tagged


def test_a_vocabulary_is_loaded_a_phrase_coded_and_the_code_offered_again(open_window, tmp_path):
    (tmp_path / "local.csv").write_text("code,term\nK1,kidney\nK2,left kidney\nS1,spleen\n")
    driver = open_window(tagged("[1 Böbrekte|A] kist. [2 Böbreğin|A] yeri iyi."))
    driver.click_words("Böbrekte")
    driver.press("C")
    driver.push("Load a vocabulary…")
    driver.pick_file(tmp_path / "local.csv")
    driver.settle()
    driver.type("kid")
    assert [code.code for code in driver.dialog(CodePicker).found] == ["K1", "K2"]
    driver.press("Down", "Return")
    assert driver.report.phrases[0].codes == (Code("local", "K2", "left kidney"),)
    driver.click_words("Böbreğin")
    driver.press("C", "Return")
    assert driver.report.phrases[1].codes == driver.report.phrases[0].codes
    driver.press("C")
    driver.push("Remove its codes")
    driver.choose("Project", "Vocabularies…")
    driver.push("Remove")
    driver.push("Remove")
    assert (codes.vocabularies(), [len(phrase.codes) for phrase in driver.report.phrases]) == ([], [1, 0])
