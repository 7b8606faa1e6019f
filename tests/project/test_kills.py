"""The process is killed at random moments. Nothing that was shown as saved is lost, and no project is damaged."""

import multiprocessing
import random
import time
from contextlib import suppress

import pytest

from radbench.document import Report, edits
from radbench.project import backups, database, schema
from radbench.project.models import BUILT_IN, Models
from radbench.project.project import Project
from tests.document.edits.samples import tagged
from tests.project import victim

pytestmark = pytest.mark.skipif(
    "forkserver" not in multiprocessing.get_all_start_methods(), reason="needs a fork server"
)


def killed(kind, path, seconds, after=1):
    """Let the victim say `after` things, wait, kill it, and return the last thing that it said was saved."""
    # A fork server spares each of the 200 victims its imports.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.project.victim"])
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=victim.work, args=(kind, path, theirs))
    process.start()
    theirs.close()
    said = [ours.recv() for _ in range(after)]
    time.sleep(seconds)
    process.kill()
    process.join()
    assert process.exitcode == -9
    with suppress(EOFError):
        while True:
            said.append(ours.recv())
    return said[-1]


def check(project):
    assert project.file.value("PRAGMA integrity_check") == "ok"
    assert project.file.rows("PRAGMA foreign_key_check") == []
    assert project.file.value("SELECT count(*) FROM words") == len(project)


@pytest.fixture
def path(tmp_path):
    with Project(tmp_path / "a.radbench", create=True) as project:
        project.add([Report("long", "kist " * victim.WORDS)])
    return project.path


def moments(longest, kills=50):
    chance = random.Random(7)
    return [chance.uniform(0, longest) for _ in range(kills)]


def test_twenty_phrases_survive_a_kill(path):
    saved = killed("editing", path, 0, after=21)
    with Project(path) as project:
        assert len(project.report("long").phrases) >= saved >= 20
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.slow
def test_kills_during_edits(path):
    known = 0
    for seconds in moments(0.08, 70):
        saved = killed("editing", path, seconds) or known
        with Project(path) as project:
            check(project)
            known = len(project.report("long").phrases or ())
        assert known in (saved, saved + 1)
    assert known > 20


@pytest.mark.slow
def test_kills_during_imports_and_backups(path):
    known = 0
    for seconds in moments(0.08, 55):
        saved = killed("importing", path, seconds) or known
        with Project(path) as project:
            check(project)
            known, partial = divmod(len(project) - 1, victim.FILE_SIZE)
        assert (known in (saved, saved + 1), partial) == (True, 0)
    assert known > 5
    assert all(map(backups.is_good, backups.backups(path)))


@pytest.mark.slow
def test_kills_during_creation_and_migration(tmp_path, monkeypatch):
    monkeypatch.setattr(schema.migrations, "_migrations", list(schema.migrations._migrations))
    monkeypatch.setattr(database, "FORMAT_VERSION", database.FORMAT_VERSION)
    victim.add_future_format()
    for number, seconds in enumerate(moments(0.05, 55)):
        (folder := tmp_path / str(number)).mkdir()
        saved = killed("migrating", folder / "any", seconds, after=2)
        for made in folder.glob("*.radbench"):
            with Project(made) as project:
                check(project)
                assert len(list(project.reports())) in (victim.FILE_SIZE, 0 if int(made.stem) > saved else None)
        assert (folder / f"{saved}.radbench").exists()


@pytest.mark.slow
def test_kills_during_training(tmp_path):
    with Project(tmp_path / "a.radbench", create=True) as project:
        # A scheme of its own trains without the built-in corpus, and so quickly.
        report = edits.confirm(tagged("[1 Dalakta|A] [2 kist|F+].", "loc 1>2"))
        project.add([edits.relabel(edits.relabel(report, "p1", "site"), "p2", "sign")])
        before = project.report("a")
    for seconds in moments(0.6, 20):
        saved = killed("training", project.path, seconds, after=2)
        with Project(project.path) as project:
            check(project)
            models = Models(project)
            assert (project.report("a"), project.setting("trainings") >= saved) == (before, True)
            assert models.current != BUILT_IN and models.extractor().method == "auto"
