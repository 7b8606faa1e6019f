from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from radbench.document.markup import from_markup
from radbench.document.review import confirmed_only
from radbench.document.serial import report_to_json
from radbench.gui.desk.tables import CellsTable
from tests.gui.desk.reports import KIDNEY, plain, suggested


def texts(table):
    return [[cell.text for cell in row] for row in table.cells.rows]


def own(tags):
    return {tag[0] for tag in tags if tag[-1]}


def test_a_report_opens_on_its_first_sentence_with_its_findings(open_window):
    app = open_window(KIDNEY)
    assert app.report.text[slice(*app.state.group.span)].startswith("Sol böbrekte")
    assert [row[1:6] for row in texts(app.desk.findings)] == [
        ["kist", "● present", "Sol böbrekte", "left", "9 mm"],
        ["kitle", "∅ absent", "Dalakta", "", ""],
    ]


def test_one_key_accepts_a_finding_and_goes_to_the_next(open_window):
    app = open_window(KIDNEY)
    app.press("F", "Space")
    assert own(app.phrases()) == {"Sol", "böbrekte", "9 mm", "çapında", "kist"}
    assert app.state.selection.finding.text == "kitle"
    assert list(confirmed_only([app.report], "relations")) == []
    accepted = report_to_json(app.project.stored("kidney"))["relations"][0]
    assert (accepted["score"], accepted["origin"]["author"], accepted["origin"]["model"]) == (0.9, "tester", "m1")


def test_relations_are_accepted_and_rejected_one_by_one(open_window):
    app = open_window(KIDNEY)
    app.press("G", "Space", "Del")
    assert own(app.relations()) == {"locative_modifier"}
    assert [relation[:2] for relation in app.relations() if relation[0] == "location"] == [("location", "what=kitle")]
    assert app.state.relation.type == "measurement"


def test_only_confirmed_sentences_become_training_data(open_window):
    app = open_window(KIDNEY)
    app.press("Return")
    (taught,) = confirmed_only([app.project.report("kidney")], "relations")
    assert (len(taught.sentences), len(taught.relations)) == (1, 3)
    assert app.report.text[slice(*app.state.group.span)] == "Dalakta kitle yok."
    app.press("Up", "Shift+Return")
    assert list(confirmed_only([app.project.report("kidney")], "relations")) == []


def test_finishing_opens_the_next_report_and_undo_comes_back(open_window):
    app = open_window(KIDNEY, plain("Kist yok."))
    app.press("Ctrl+Return")
    assert (app.report.id, app.project.status("kidney")) == ("plain", "done")
    app.press("Ctrl+Z")
    assert (app.report.id, app.project.status("kidney"), own(app.phrases())) == ("kidney", "new", set())


def test_review_by_mouse_alone(open_window):
    app = open_window(KIDNEY, plain("Kist yok."))
    app.click_row(app.desk.findings, 1)
    app.button("Reject")
    app.click(app.desk.text.viewport(), app.boxes("Sol")[0].center() - QPoint(30, 0))
    assert own(app.phrases()) == {"Sol", "böbrekte", "9 mm", "çapında", "kist"}
    assert ("kitle", "finding", False) not in app.phrases()
    app.button("Finish and next")
    assert app.project.status("kidney") == "done"


def test_accepting_everything_is_one_undo_step(open_window):
    app = open_window(KIDNEY)
    app.press("Ctrl+Shift+A")
    assert len(own(app.phrases())) == 7
    app.press("Ctrl+Z")
    assert own(app.phrases()) == set()
    app.press("Ctrl+Y")
    assert len(own(app.phrases())) == 7


def test_undo_in_another_report_brings_back_a_phrase_with_its_relations(open_window):
    app = open_window(KIDNEY, plain("Kist yok."))
    app.press("Return")
    before = app.relations()
    app.click_words("kist")
    app.press("Del", "PgDown")
    assert app.report.id == "plain"
    app.press("Ctrl+Z")
    assert app.relations() == before


def test_of_two_alike_only_the_selected_one_is_rejected(open_window):
    app = open_window(suggested("[1 Kist|F+] var. [2 Kist|F+] var."))
    app.press("Down", "Tab", "X")
    assert [phrase.start for phrase in app.report.phrases] == [0]


def test_fresh_suggestions_move_neither_selection_nor_scrolling(open_window):
    marked = " ".join(f"[{2 * n + 1} Dalakta|A] [{2 * n + 2} kist|F+] var." for n in range(40))
    app = open_window(suggested(marked, "; ".join(f"loc {2 * n + 1}>{2 * n + 2}" for n in range(40))))
    app.press(*["Down"] * 25, "F")
    app.settle()

    def place():
        span = app.state.selection.span
        return span, app.state.selection.finding.text, app.boxes(span), app.node(app.state.selection.tag)

    before = place()
    fresh = replace(app.report, phrases=app.report.phrases[4:], relations=app.report.relations[2:])
    app.project.save_suggestions([fresh])
    assert place() == before
    assert app.desk.text.hasFocus()


def test_a_selected_suggestion_that_vanishes_leaves_nothing_else_selected(open_window):
    app = open_window(suggested("[1 Kist|F+] ve taş var."))
    app.press("Tab")
    (moved,) = suggested("Kist ve [1 taş|F+] var.").phrases
    app.project.save_suggestions([replace(app.report, phrases=(moved,))])
    assert (app.state.selection.tag, app.state.selection.span) == (None, (0, 4))


def test_why_shows_the_denying_word_and_her_own_tags_that_are_alike(open_window):
    report = suggested("[1 Mezenterde|A] [2 zıpzıp|F-] yok.", "loc 1>2")
    report = replace(report, phrases=(report.phrases[0], replace(report.phrases[1], cue=(18, 21))))
    app = open_window(report, from_markup("[1 Mezenterde|A] iri [2 zıpzıplar|F+] var.", "loc 1>2", "tr", "earlier"))
    app.press("F", "W")
    assert "“yok” makes it absent" in [label.text() for label in app.dialog().findChildren(QLabel)]
    app.press("Esc", "G", "W")
    app.settle()
    alike, weighed = app.dialog().findChildren(CellsTable)
    assert texts(alike)[0] == ["[Mezenterde] iri [zıpzıplar] var.", "earlier"]
    assert texts(weighed)[0][1].startswith("for")


def test_undo_goes_back_to_the_sentence_that_it_changed(open_window):
    app = open_window(KIDNEY, plain("Kist yok."))
    first = app.state.index
    app.press("Return", "Ctrl+Z")
    assert app.state.index == first
    app.click_words("kitle")
    app.press("P", "PgDown", "Ctrl+Z")
    assert (app.report.id, app.state.index) == ("kidney", first + 1)


@pytest.mark.parametrize(("key", "kind"), [("Tab", "phrase"), ("G", "relation")])
def test_stepping_through_tags_passes_sentences_that_have_none(open_window, key, kind):
    app = open_window(suggested("BATIN BT\nKesit alındı. [1 Dalakta|A] [2 kist|F+] var.", "loc 1>2"))
    app.press(key)
    assert (app.state.selection.tag[0], app.state.group.span) == (kind, app.span("Dalakta kist var."))
