import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from radbench.document import Report, edits
from radbench.errors import RadbenchError
from radbench.project import backups
from radbench.project.database import ProjectDamaged, ProjectInUse, ProjectReadOnly
from radbench.project.models import Models, Trained
from radbench.project.project import Project


@pytest.fixture
def closed(tmp_path):
    with Project(tmp_path / "a.radbench", create=True) as project:
        project.add(Report(f"r{number}", "Dalakta kist. " * 30) for number in range(40))
    return project.path


def damage(path):
    data = bytearray(path.read_bytes())
    data[8192:-4096] = b"\xff" * (len(data) - 12288)
    path.write_bytes(data)


def test_a_closed_project_is_one_file_that_can_be_copied(closed, tmp_path):
    with Project(closed, read_only=True) as reader, Project(closed) as writer:
        writer.edit("r0", "Confirm", edits.confirm)
        assert reader.status("r0") == "done"
    assert list(tmp_path.iterdir()) == [closed]
    with Project(shutil.copy(closed, tmp_path / "b.radbench")) as copy:
        assert copy.status("r0") == "done"


def test_a_second_window_may_only_read(closed):
    with Project(closed):
        for _ in range(2):
            with pytest.raises(ProjectInUse, match="another window"):
                Project(closed)
        with Project(closed, read_only=True) as reader, pytest.raises(ProjectReadOnly):
            reader.edit("r0", "Confirm", edits.confirm)
    Project(closed).close()


def test_a_read_only_file_says_so_and_can_be_read(closed):
    closed.chmod(0o444)
    with pytest.raises(ProjectReadOnly, match="read-only"):
        Project(closed)
    with Project(closed, read_only=True) as reader:
        assert len(reader) == 40


def test_a_newer_project_is_refused_untouched(closed):
    with closing(sqlite3.connect(closed)) as db:
        db.execute("PRAGMA user_version = 99")
    before = closed.read_bytes()
    with pytest.raises(RadbenchError, match="newer"):
        Project(closed)
    assert closed.read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"Dalakta kist.", bytes(range(256)) * 40])
def test_another_file_is_refused_untouched(tmp_path, content):
    (path := tmp_path / "a.radbench").write_bytes(content)
    with pytest.raises(ProjectDamaged):
        Project(path, create=True)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (content, [path])


def test_models_do_not_excuse_a_small_project_from_its_check(closed, monkeypatch):
    monkeypatch.setattr("radbench.project.database._CHECKED_ON_OPENING", 1 << 20)
    with Project(closed) as project:
        Models(project).add(Trained("v", "auto", 1, bytes(2 << 20)), 0)
        page = project.file.value("SELECT rootpage FROM sqlite_master WHERE name = 'parts'")
    with closed.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(ProjectDamaged):
        Project(closed)


def test_a_missing_project_is_not_made_by_accident(tmp_path):
    with pytest.raises(RadbenchError, match="no such project"):
        Project(tmp_path / "a.radbench")
    assert not list(tmp_path.iterdir())


def test_a_full_disk_says_so_and_loses_nothing(closed):
    with Project(closed) as project:
        before = project.report("r0")
        project.file.rows("PRAGMA max_page_count = 1")  # as large as it is now
        with pytest.raises(RadbenchError, match="disk is full"):
            project.edit("r0", "Note", lambda report: edits.set_report_note(report, "x" * 100_000))
        assert (project.report("r0"), project.undo_label) == (before, None)
        project.file.rows("PRAGMA max_page_count = 100000")
        assert project.edit("r0", "Confirm", edits.confirm)


def test_a_damaged_project_is_restored_from_the_last_good_backup(closed):
    with Project(closed) as project:
        project.edit("r0", "Confirm", edits.confirm)
        assert backups.is_due(closed)
        good, bad = backups.back_up(closed), backups.back_up(closed)
        assert not backups.is_due(closed)
        with pytest.raises(ProjectInUse):
            backups.restore(closed, good)
    damage(bad.path)
    damage(closed)
    for attempt in (Project, backups.back_up):
        with pytest.raises(ProjectDamaged):
            attempt(closed)
    broken = closed.read_bytes()
    assert backups.last_good(closed) == good
    assert backups.restore(closed, good).read_bytes() == broken
    with Project(closed) as project:
        assert project.status("r0") == "done"


def test_backups_thin_out_with_age(tmp_path):
    (tmp_path / "backup").touch()
    kept, now = [], datetime(2025, 1, 1, tzinfo=UTC)
    for _ in range(3 * 200):
        now += timedelta(hours=8)
        kept.insert(0, backups.Backup(tmp_path / "backup", now))
        gone = backups.expendable(kept, now)
        kept = [backup for backup in kept if backup not in gone]
    ages = [(now - backup.time).days for backup in kept]
    assert (len(ages) < 35, max(ages), set(range(14)) <= set(ages)) == (True, 199, True)
    assert 6 <= sum(14 < age <= 70 for age in ages) <= 10
