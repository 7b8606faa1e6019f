"""The main job, from import to export, by mouse and key, with the real learner in its own processes."""

import json
import os
import signal

import pytest
from PySide6.QtWidgets import QMessageBox

from radbench.document import Label, RelationType, Role, Scheme
from radbench.document.markup import from_markup
from radbench.gui.transfer import import_paths
from tests.gui.driving import wait_until

# The built-in model has never met this scheme, so only what is learned in the window can be suggested.
SCHEME = Scheme(
    (Label("organ", "#0072b2", "1"), Label("lesion", "#d55e00", "2")),
    (RelationType("harbours", (Role("organ", ("organ",)), Role("lesion", ("lesion",)))),),
)
TAGGED = "KLİNİK BİLGİ: Ağrı. BULGULAR: Dalakta kist izlendi.Böbrekte taş\nizlendi. Mesanede kitle izlendi."
OTHER = "Karaciğerde nodül izlendi."


def test_import_tag_learn_suggest_and_export(open_window, tmp_path):
    app = open_window(learning=True)
    app.project.set_setting("scheme", SCHEME.to_json(), "Change the scheme")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text(TAGGED, encoding="utf-8")
    (tmp_path / "in" / "b.txt").write_text(OTHER, encoding="utf-8")
    app.button("Import a folder")
    app.pick_file(tmp_path / "in")
    wait_until(lambda: app.report.text and app.session.learner.has_suggested)
    assert [section.kind for section in app.report.sections] == ["clinical", "findings"]

    for organ, lesion in (("Dalakta", "kist"), ("Böbrekte", "taş"), ("Mesanede", "kitle")):
        for words, key in ((organ, "1"), (lesion, "2")):
            app.drag_over(words)
            app.press(key)
        app.drag_label(organ, lesion)
    assert app.node(app.state.selection.tag) is not None
    app.press("M")
    wait_until(lambda: app.desk.words.choices.cells.rows)
    app.press("1", "D", "Space", "Right", "Space")
    if app.popup():
        app.press("Esc")
    token = app.state.sentence.tokens[1]
    assert (token.picked.author, token.linked.author, token.head) == ("tester", "tester", 3)
    app.press("Ctrl+Return")

    app.choose("Project", "Suggestions from", "Learned rules")
    wait_until(app.window.status.cancel.isVisible)
    assert "Learning" in app.window.status.activity.text()
    learner = app.session.learner
    wait_until(lambda: app.dialog() or (not learner.models.is_out_of_date and learner.has_suggested))
    assert not app.dialog(), app.message()
    assert app.relations() == {("harbours", "lesion=nodül", "organ=Karaciğerde", False)}
    assert learner.models.versions()[0].method == "rules"

    app.press("Ctrl+E")
    app.push("Export…")
    app.pick_file(tmp_path / "out.jsonl")
    wait_until(lambda: not app.session.jobs.running)
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines())
    assert (len(first["relations"]), bool(first["reviewed"]), second["reviewed"]) == (3, True, [])


def test_learning_can_be_cancelled_and_a_dead_worker_loses_nothing(open_window):
    app = open_window(from_markup("[1 Dalakta|A] [2 kist|F+] var.", "loc 1>2", "tr"), learning=True)
    learner, cancel, before = app.session.learner, app.window.status.cancel, app.relations()
    app.press("F5")
    wait_until(cancel.isVisible)
    app.click(cancel)
    wait_until(lambda: not cancel.isVisible())
    assert learner.models.versions() == []
    app.press("F5")
    wait_until(cancel.isVisible)
    os.kill(learner._back.worker.pid, signal.SIGTERM)
    assert "Your work is saved" in app.message()
    assert app.relations() == before


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 4, None])
def test_a_bad_file_gets_one_message_and_changes_nothing(open_window, tmp_path, content):
    app = open_window()
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    import_paths(app.session, [tmp_path / "bad.txt"])
    assert "bad.txt" in app.message()
    assert (app.dialog(QMessageBox), len(app.project)) == (None, 0)
