from radbench.project import backups
from radbench.project.project import Project
from tests.document.edits.samples import tagged
from tests.gui.driving import Driver
from tests.project.test_safety import damage


def test_a_damaged_project_offers_its_last_good_backup(shell, tmp_path):
    with Project(tmp_path / "a.radbench", create=True) as project:
        project.add([tagged("[1 Kist|F+] var.")])
    backups.back_up(project.path)
    damage(project.path)
    shell.start(project.path)
    Driver(shell.window).push("Restore the backup")
    assert Driver(shell.window).phrases() == {("Kist", "finding", True)}
    assert len(list(tmp_path.glob("a.replaced-*.radbench"))) == 1


def test_damage_that_shows_while_working_gets_the_same_offer(open_window, shell):
    driver = open_window(tagged("[1 Kist|F+] var."), tagged("[1 Taş|F+] var.", id="b"))
    backups.back_up(driver.project.path)
    with driver.project.file.transaction():
        driver.project.file.run("UPDATE parts SET json = '{' WHERE report = 2")
    driver.session.open_report("b")
    driver.push("Restore the backup")
    assert shell.window.session.project.report("b").text == "Taş var."


def test_a_backup_is_saved_as_a_project(open_window, tmp_path):
    driver = open_window(tagged("[1 Kist|F+] var."))
    driver.choose("Project", "Backups…")
    driver.push("Back up now")
    driver.settle()
    driver.push("Save as a project…")
    driver.pick_file(tmp_path / "earlier.radbench")
    with Project(tmp_path / "earlier.radbench") as earlier:
        assert earlier.report("a") == driver.report
