import subprocess
import sys
import threading
from pkgutil import resolve_name
from xml.etree import ElementTree

import pypdfium2
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage, QTextDocument
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.gui import system
from radbench.gui.app import run
from radbench.gui.preferences import Preferences
from radbench.gui.theme import load_theme
from radbench.gui.widgets import plain_tooltip
from radbench.gui.workspaces import COMMANDS, WORKSPACES
from radbench.paths import home
from radbench.project.project import Project
from tests.gui.desk.reports import KIDNEY, plain, suggested
from tests.gui.driving import LEFT, PLAIN, Driver, wait_until


def endless(progress):
    threading.Event().wait()


def driver(shell):
    shell.window.session.learner.paused = True
    return Driver(shell.window)


def test_a_new_user_meets_the_sample_project(shell):
    shell.start(None)
    app = driver(shell)
    assert "radbench" in app.window.windowTitle()
    assert app.project.path.parent == home()
    assert {app.project.report(row.id).lang for row in app.project.listing()} == {"tr", "en"}
    # The learner is paused: the findings came with the project.
    assert app.desk.findings.cells.rows
    assert all(report.relations for report in app.project.reports())
    assert (app.project.counts()["new"], app.project.undo_label) == (len(app.project), None)


def test_a_damaged_sample_does_not_keep_the_window_shut(shell):
    (home() / "sample.radbench").write_bytes(b"not a project" * 100)
    shell.start(None)
    app = driver(shell)
    assert "made anew" in app.message()
    assert app.report.relations
    assert [path.read_bytes()[:13] for path in home().glob("sample.replaced-*")] == [b"not a project"]


def test_the_bundle_shows_why_a_named_project_does_not_open(shell, tmp_path, monkeypatch):
    (tmp_path / "bad.radbench").write_bytes(b"not a project" * 100)
    with pytest.raises(RadbenchError, match="damaged"):
        shell.start(tmp_path / "bad.radbench")
    monkeypatch.setattr("sys.frozen", True, raising=False)
    shell.start(tmp_path / "bad.radbench")
    assert "bad.radbench" in driver(shell).message()


def test_it_reopens_where_she_stopped(shell, open_window):
    app = open_window(plain("Kist yok."), KIDNEY)
    app.press("PgDown", "Down", "Ctrl+G", "Ctrl++")
    place = app.state.group.span
    app.window.close()
    shell.window, shell.preferences = None, Preferences.load()
    shell.start(None)
    app = driver(shell)
    assert (app.report.id, app.state.group.span, app.desk.graph.compact) == ("kidney", place, True)
    assert shell.preferences.zoom_percent == 110


def test_a_new_project_says_what_to_do_and_the_old_one_is_recent(shell, open_window, tmp_path):
    app = open_window(KIDNEY)
    app.press("Ctrl+N")
    app.pick_file(tmp_path / "second")
    app = driver(shell)
    assert app.project.path == tmp_path / "second.radbench"
    assert any(label.isVisible() and "no reports yet" in label.text() for label in app.window.findChildren(QLabel))
    app.press("Return", "Ctrl+Return", "F6", "Ctrl+Z")
    app.choose("File", "Recent projects", str(tmp_path))
    assert driver(shell).report.id == "kidney"


def test_a_file_that_is_no_project_leaves_the_window_as_it_was(shell, open_window, tmp_path):
    app = open_window(KIDNEY)
    (tmp_path / "bad.radbench").write_bytes(b"not a project" * 100)
    app.press("Ctrl+O")
    app.pick_file(tmp_path / "bad.radbench")
    assert "bad.radbench" in app.message()
    assert shell.window is app.window


def test_a_project_in_use_opens_for_reading_and_refuses_edits(shell, open_window, tmp_path):
    app = open_window(KIDNEY)
    with Project(tmp_path / "busy.radbench", create=True) as other:
        other.add([KIDNEY])
        shell.open(other.path)
        next(b for b in app.dialog(QMessageBox).buttons() if b.text() == "Open for reading").click()
        app = driver(shell)
        app.press("Return")
        assert "busy.radbench" in app.message()
        assert other.status("kidney") == "new"


def test_closing_during_a_job_asks_first(open_window):
    app = open_window(KIDNEY)
    job = app.session.jobs.run("Exporting…", endless, done=print)
    app.press("Ctrl+Q")
    assert "Exporting…" in app.message()
    assert (app.window.isVisible(), job.done) == (True, False)
    app.press("Ctrl+Q")
    next(button for button in app.dialog(QMessageBox).buttons() if button.text() == "Stop it and close").click()
    assert (app.window.isVisible(), job.cancelled) == (False, True)


def test_dropped_files_are_imported(open_window, tmp_path):
    app = open_window()
    (tmp_path / "dropped.txt").write_text("Dalakta kist izlendi.", encoding="utf-8")
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(str(tmp_path / "dropped.txt"))])
    QApplication.sendEvent(app.window, QDragEnterEvent(QPointF(400, 300), Qt.DropAction.CopyAction, files, LEFT, PLAIN))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(400, 300), Qt.DropAction.CopyAction, files, LEFT, PLAIN))
    wait_until(lambda: app.report.text == "Dalakta kist izlendi.")
    assert app.desk.text.isVisible()


def test_the_list_filters_by_words_status_and_type(open_window):
    app = open_window(
        Report("a", "TORAKS BT\nBULGULAR: SIVI var."), Report("b", "BATIN US\nBULGULAR: Sıvı yok."), plain("Kist.", "c")
    )
    reports = app.desk.reports

    def shown():
        return [row.id for row in reports.listing]

    app.press("Ctrl+Return", "Ctrl+F")
    app.type("sıvı")
    app.press("Return")
    assert (shown(), app.report.id, app.desk.text.hasFocus()) == (["a", "b"], "a", True)
    reports.status.setFocus()
    app.press("Down")
    assert shown() == ["b"]
    reports.kind.setFocus()
    app.press("End")
    assert (reports.kind.currentText(), shown()) == ("TORAKS BT", [])
    assert "No report matches" in reports.count.text()


def test_a_filtered_report_opens_at_the_words_that_were_asked_for(open_window):
    app = open_window(KIDNEY, plain("Sol akciğer açık. Kist yok. Solda KATETERİN ucu izlendi."))
    app.press("Ctrl+F")
    app.type("kateter sol")
    app.press("Return")
    assert app.state.selection.span == app.span("Solda")


def test_removing_the_open_report_opens_another(open_window):
    app = open_window(KIDNEY, plain("Kist yok."))
    app.choose("Edit", "Remove this report…")
    next(button for button in app.dialog(QMessageBox).buttons() if button.text() == "Remove").click()
    assert (len(app.project), app.report.id) == (1, "plain")


def test_theme_and_language_change_at_once_and_undo_survives(shell, open_window):
    app = open_window(KIDNEY)
    app.press("Return", "Ctrl+D")
    corner = app.desk.text.viewport().grab().toImage().pixelColor(1, 1)
    assert corner == QColor(load_theme("dark").paper)
    app.choose("View", "Language / Dil", "Türkçe")
    app = driver(shell)
    assert app.desk.findings.cells.rows[0][2].text == "● var"
    app.press("Ctrl+Z")
    assert app.project.status("kidney") == "new"


@pytest.mark.parametrize("name", ["light", "dark"])
def test_every_ink_can_be_read_on_every_paper(name):
    def luminance(colour):
        parts = [
            part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in QColor(colour).getRgbF()
        ]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05

    colours = load_theme(name)
    for ink in (colours.ink, colours.muted, colours.accent, colours.good, colours.warning, colours.bad):
        for paper in (colours.paper, colours.window, colours.current):
            darker, lighter = sorted(map(luminance, (ink, paper)))
            assert lighter / darker >= 4.5, (ink, paper)


def test_the_desk_fits_a_small_screen_in_turkish(shell, open_window):
    open_window(KIDNEY).choose("View", "Language / Dil", "Türkçe")
    least = driver(shell).window.minimumSizeHint()
    assert least.width() <= 1280
    assert least.height() <= 600


def test_keys_need_no_letter_that_moves_on_turkish_layouts_and_the_sheet_lists_them(open_window):
    app = open_window(KIDNEY)
    keys = [
        key.toString() for action in app.desk.text.actions() + app.desk.work.actions() for key in action.shortcuts()
    ]
    single = {key.rpartition("+")[2] for key in keys if len(key.rpartition("+")[2]) == 1}
    assert single <= set("ABCDEFGHJKLMNOPQRSTUVWXYZ0123456789")
    app.press("F1")
    assert {"Confirm the sentence", "Ctrl+Enter", "anatomy"} <= {
        each.text() for each in app.dialog().findChildren(QLabel)
    }


def test_a_graph_is_saved_as_svg_png_and_pdf(open_window, tmp_path):
    app = open_window(KIDNEY)
    for suffix in ("svg", "png", "pdf"):
        app.press("Ctrl+Shift+S")
        app.pick_file(tmp_path / f"graph.{suffix}")
        wait_until((tmp_path / f"graph.{suffix}").exists)
    assert "böbrekte" in {element.text for element in ElementTree.parse(tmp_path / "graph.svg").iter()}
    assert QImage(str(tmp_path / "graph.png")).width() == 1440
    assert "kitle" in pypdfium2.PdfDocument(tmp_path / "graph.pdf")[0].get_textpage().get_text_range()


def test_a_saved_graph_masks_identifiers(open_window, tmp_path):
    app = open_window(suggested("Protokol No: 00012345 olan olguda [1 kist|F+] var."))
    app.press("Ctrl+Shift+S")
    app.pick_file(tmp_path / "graph")
    wait_until((tmp_path / "graph.svg").exists)
    drawn = (tmp_path / "graph.svg").read_text(encoding="utf-8")
    assert "olan olguda" in drawn
    assert "00012345" not in drawn


def test_identifiers_are_highlighted_until_she_turns_that_off(open_window):
    app = open_window(plain("Protokol No: 00012345 Dalakta kist var."))

    def number():
        return app.desk.text.viewport().grab(app.boxes("00012345")[0].toRect()).toImage()

    app.choose("View", "Highlight identifiers")
    bare = number()
    app.choose("View", "Highlight identifiers")
    assert number() != bare


def test_markup_in_a_report_stays_text(open_window):
    app = open_window(Report("<b>id</b>", "Kist.", "tr", meta={"type": "<i>BT</i>"}))
    assert (app.desk.title.text(), app.desk.title.textFormat()) == ("<i>BT</i>", Qt.TextFormat.PlainText)
    shown = QTextDocument()
    shown.setHtml(plain_tooltip("<img src=x> & <b>"))
    assert shown.toPlainText() == "<img src=x> & <b>"


def test_an_unforeseen_error_is_reported_without_its_words(shell, open_window, capsys):
    app = open_window(KIDNEY)
    try:
        {}[app.report.text]
    except KeyError as error:
        shell.report_fault(KeyError, error, error.__traceback__)
    said = app.dialog(QMessageBox).detailedText() + capsys.readouterr().err
    assert "KeyError" in said
    assert "böbrekte" not in said


def test_every_registered_target_exists():
    assert all(callable(resolve_name(each.target)) for each in (*WORKSPACES, *COMMANDS))


def test_damaged_preferences_give_the_defaults():
    for content in ("{", "[]", '{"zoom_percent": "large", "recent": 3}'):
        (home() / "preferences.json").write_text(content, encoding="utf-8")
        assert Preferences.load() == Preferences()


def test_a_file_that_the_desktop_hands_over_is_passed_on():
    """In a process of its own, which can have its own application."""
    program = """
from PySide6.QtGui import QFileOpenEvent
from radbench.gui.shell import Application
app = Application([])
app.file_opened.connect(lambda path: print(path.name))
app.sendEvent(app, QFileOpenEvent("study.radbench"))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "study.radbench\n"


def test_a_missing_project_is_refused_before_any_window(tmp_path):
    with pytest.raises(RadbenchError, match="no such project"):
        run(tmp_path / "missing.radbench")


@pytest.mark.skipif("sys.platform != 'linux'")
def test_missing_libraries_and_a_missing_display_are_named(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr(system, "_loads", lambda library: True)
    with pytest.raises(RadbenchError, match="no display"):
        system.check_system()
    monkeypatch.setattr(system, "_loads", lambda library: "cursor" not in library and "EGL" not in library)
    with pytest.raises(RadbenchError, match="apt install libegl1 libxcb-cursor0"):
        system.check_system()
