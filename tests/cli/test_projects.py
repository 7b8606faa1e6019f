import shutil

import pytest
from typer.testing import CliRunner

from radbench import api
from radbench.cli import app
from radbench.document import Report, edits
from radbench.errors import RadbenchError
from radbench.project.project import Project
from tests.project.test_safety import damage


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def ids(path):
    with Project(path, read_only=True) as project:
        return [report.id for report in project.reports()]


@pytest.fixture
def study(tmp_path):
    api.import_(tmp_path / "study.radbench", [Report("a", "Dalakta kist.")])
    return tmp_path / "study.radbench"


def test_the_good_files_of_a_folder_load_and_a_bad_one_gives_nothing(study, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "b.txt").write_text("Taş yok.", encoding="utf-8")
    (folder / "c.jsonl").write_text('{"id": "c", "text": "Kist."}\n{"text": 3}\n')
    (folder / "d.txt").write_text("Sıvı yok.", encoding="utf-8")
    for summary in ("2 added", "2 already there"):
        result = run("import", study, folder)
        assert (result.exit_code, result.stdout, ids(study)) == (1, "", ["a", "b", "d"])
        assert "c.jsonl" in result.stderr and summary in result.stderr


@pytest.mark.parametrize("content", [None, b"", bytes(range(256))])
def test_a_bad_file_gets_one_message_and_makes_no_project(tmp_path, content):
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    result = run("import", tmp_path / "new.radbench", tmp_path / "bad.txt")
    assert (result.exit_code, result.stderr.count("\n"), "bad.txt" in result.stderr) == (1, 1, True)
    assert not list(tmp_path.glob("*new.radbench*"))


def test_an_input_is_never_taken_for_the_project(tmp_path):
    with pytest.raises(RadbenchError, match="ends in"):
        api.import_(tmp_path / "reports.jsonl", [])


@pytest.mark.parametrize("command", ["merge", "import"])
def test_a_copy_is_merged(study, tmp_path, command):
    with Project(shutil.copy(study, tmp_path / "copy.radbench")) as copy:
        copy.edit("a", "Confirm", edits.confirm)
    result = run(command, study, copy.path)
    assert (result.exit_code, "1 with new annotations" in result.stderr) == (0, True)


def test_backup_and_restore(study):
    assert run("backup", study).stdout.count(".radbench") == 2  # the import made one
    damage(study)
    assert (run("restore", study).exit_code, ids(study)) == (0, ["a"])
    with pytest.raises(RadbenchError, match="no such backup"):
        api.restore(study, "other.radbench")


@pytest.mark.parametrize("content", [None, b"", bytes(range(256))])
def test_a_bad_file_leaves_the_project_as_it_was(study, tmp_path, content):
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    before = study.read_bytes()
    assert run("import", study, tmp_path / "bad.txt").exit_code == 1
    assert study.read_bytes() == before
