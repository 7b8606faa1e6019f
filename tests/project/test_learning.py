import os
import shutil
import time
from dataclasses import replace

import pytest

from radbench.document import Code, Report, edits
from radbench.project import backups, choosing, tasks
from radbench.project.jobs import DIED
from radbench.project.learning import Learner, Pauses
from radbench.project.models import BUILT_IN, Models, Trained
from radbench.project.prefill import IDENTICAL
from radbench.project.project import Project
from radbench.project.renaming import Renaming
from radbench.project.schemes import change_scheme
from tests.document.edits.samples import links, tagged

KIDNEY = "Sol böbrekte 12 mm çapında kist izlendi."


@pytest.fixture
def learner(project):
    made = Learner(project, Pauses(0, 0, 0))
    yield made
    made.close()


def run(learner, until=None):
    deadline = time.monotonic() + 180
    while not (until() if until else learner.is_settled):
        assert time.monotonic() < deadline
        assert learner.errors in ([], [DIED])
        learner.poll()
        time.sleep(0.005)


def test_the_open_report_is_served_first_and_the_rest_follow(project, learner):
    project.add(Report(name, KIDNEY) for name in "abc")
    heard = []
    project.listeners.append(heard.append)
    learner.pauses = Pauses(0, 0, 1000)
    learner.focus("c")
    run(learner, lambda: project.report("c").sentences[0].tokens[0].lemma)
    assert {change.reports for change in heard} == {("c",)}
    learner.pauses = Pauses(0, 0, 0)
    run(learner)
    assert learner.errors == []
    assert all(("location", "böbrekte", "kist") in links(report) for report in project.reports())
    assert (project.undo_label, project.counts()["new"], len(backups.backups(project.path))) == (None, 3, 1)
    assert learner.explain("c", project.report("c").relations[0].id).wait()


def test_an_edit_made_while_the_worker_thinks_is_kept(project, learner):
    project.add([Report("a", KIDNEY)])
    learner.pauses = Pauses(0, 1000, 1000)
    learner.focus("a")
    learner.poll()
    project.edit("a", "Tag", lambda report: edits.add_phrase(report, [(0, 12)], "anatomy"))
    run(learner, lambda: project.report("a").relations)
    assert ("location", "Sol böbrekte", "kist") in links(project.report("a"))
    assert not project.report("a").phrases[0].suggested


def test_a_dead_trainer_gives_a_message_and_loses_nothing(project, learner):
    project.add([edits.confirm(tagged("[1 Dalakta|A] [2 kist|F+].", "loc 1>2"))])
    before = project.report("a")
    learner.pauses = Pauses(0, 0, 1000)
    run(learner, lambda: learner.state.activity == "training")
    os.kill(learner._back.worker.pid, 9)
    run(learner)
    assert (learner.errors, project.report("a"), learner.models.current) == ([DIED], before, BUILT_IN)
    learner.retrain()
    run(learner, lambda: learner.state.activity == "training")
    learner.cancel()
    run(learner)
    assert (learner.errors, learner.models.current) == ([DIED], BUILT_IN)


@pytest.mark.slow
def test_confirming_retrains_and_stamps_the_new_suggestions(project, learner):
    project.add(
        [tagged("[1 Dalakta|A] [2 kist|F+].", "loc 1>2"), Report("b", KIDNEY), Report("c", "TEKNİK: Kesit alındı.")]
    )
    project.edit("a", "Confirm", edits.confirm)
    run(learner)
    (model,) = learner.models.versions()
    assert (learner.errors, model.sentences, learner.models.current) == ([], 1, model.version)
    assert {phrase.origin.model for phrase in project.report("b").phrases} == {model.version}
    assert choosing.next_useful(project, "b") == "c"


def test_only_what_teaches_makes_the_model_out_of_date(project):
    project.add([Report("a", KIDNEY)])
    project.edit("a", "Tag", lambda report: edits.add_phrase(report, [(0, 3)], "position"))
    project.set_setting("synonyms", ["x"], "Add")
    assert not Models(project).is_out_of_date
    project.edit("a", "Confirm", edits.confirm)
    assert Models(project).is_out_of_date


def test_old_models_thin_out_unless_restored(project):
    models = Models(project)
    models.add(Trained("first", "auto", 1, b"1"), 0)
    models.restore("first")
    for number in range(12):
        models.add(Trained(f"v{number}", "auto", 1, b"2"), 0)
    assert [model.version for model in models.versions()] == [*(f"v{number}" for number in range(11, 3, -1)), "first"]
    assert (models.current, models.data("first")) == ("v11", b"1")


def test_large_models_leave_the_file_and_its_backups_small(project, monkeypatch):
    monkeypatch.setattr("radbench.project.models._ROOM", 3 << 20)
    project.add([Report("a", KIDNEY)])
    models = Models(project)
    for number in range(12):
        models.add(Trained(f"v{number}", "auto", 1, bytes(1 << 20)), 0)
    assert [model.version for model in models.versions()] == ["v11", "v10", "v9"]
    project.file.checkpoint()
    assert project.path.stat().st_size < 5 << 20
    backup = backups.back_up(project.path).path
    assert backup.stat().st_size < 2 << 20
    with Project(backup, read_only=True) as copy:
        assert ([model.version for model in Models(copy).versions()], copy.report("a").text) == (["v11"], KIDNEY)


def test_a_batch_gets_the_suggestions_of_its_single_reports(project):
    project.add([Report("a", KIDNEY), Report("b", "No pleural effusion."), Report("c", "Dalakta kitle yok.")])
    choosing.set_blind(project, ["c"])
    batch, waiting = tasks.refresh_batch(project.path, 0, weigh=False)
    assert (waiting, [links(replace(project.report(r.id), **_tags(r))) for r in batch]) == (
        2,
        [links(tasks.Suggester(project).suggested(project.report(name))) for name in "ab"],
    )
    assert tasks.suggest(project.path, "c").tags is None


def _tags(refreshed):
    return {"phrases": refreshed.tags.phrases, "relations": refreshed.tags.relations}


def test_held_suggestions_wait_and_are_not_lost(project, learner):
    project.add([Report("a", KIDNEY)])
    learner.pauses = Pauses(0, 1000, 1000)
    learner.focus("a")
    learner.poll()
    learner._front.job.wait()
    learner.poll(hold_suggestions=True)
    assert project.report("a").phrases is None
    learner.poll()
    assert project.report("a").phrases


def test_suggestions_follow_the_scheme_the_codes_and_confirmed_sentences(project):
    code = Code("RadLex", "RID205", "kidney")
    source = edits.confirm(edits.set_codes(tagged("[1 Böbreğin|A] [2 yeri|Q] iyi."), "p1", [code]))
    project.add([source, Report("b", f"{KIDNEY} Böbreğin yeri iyi.")])
    labels = [
        replace(x, name="bulgu") if x.name == "finding" else x for x in project.scheme.labels if x.name != "amount"
    ]
    change_scheme(project, replace(project.scheme, labels=tuple(labels)), Renaming({"finding": "bulgu"}))
    report = tasks.Suggester(project).suggested(project.report("b"))
    found = {phrase.words(report.text): phrase for phrase in report.phrases}
    assert (found["kist"].label, found["böbrekte"].codes, "12 mm" in found) == ("bulgu", (code,), False)
    assert (found["yeri"].label, found["yeri"].origin.model) == ("qualifier", IDENTICAL)


def test_a_copy_made_during_a_pause_has_the_edits(project, learner, tmp_path):
    project.add([Report("a", KIDNEY)])
    learner.poll()
    with Project(shutil.copy(project.path, tmp_path / "copy.radbench")) as copy:
        assert "a" in copy


def test_picks_alone_can_be_learned_from(project):
    project.add([Report("a", KIDNEY)])
    project.edit("a", "Pick", lambda report: edits.pick(report, 0, 0, "sol+Noun", "sol", "NOUN", {}))
    trained, lessons = tasks.train(project.path)
    Models(project).add(trained, lessons)
    assert not Models(project).is_out_of_date
    assert ("location", "böbrekte", "kist") in links(tasks.Suggester(project).suggested(project.report("a")))
