from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint

from radbench.document import Report, Sentence, Token
from radbench.document.review import Confirmed
from tests.gui.desk.reports import plain
from tests.gui.driving import wait_until

PARSED = Report(
    "parsed",
    "Dalakta kist yok",
    "tr",
    sentences=(
        Sentence(0, 16, (Token(0, 7, head=2, deprel="nmod"), Token(8, 12, head=3, deprel="nsubj"), Token(13, 16))),
    ),
    reviewed=(),
)


def tokens(app):
    return app.project.report(app.report.id).sentences[0].tokens


def arcs(app):
    return [(token.head, token.deprel) for token in tokens(app)]


def test_readings_are_picked_by_key_and_by_mouse(open_window):
    app = open_window(plain("Lümeninde yüzü var."))
    app.press("M")
    choices = app.desk.words.choices
    wait_until(lambda: choices.cells.rows)
    assert choices.cells.rows[0][1].text == "lümen · its · in"
    app.press("2")
    assert tokens(app)[0].picked.author == "tester"
    assert [row[1].strong for row in choices.cells.rows[:2]] == [False, True]
    app.press("Right", "Up", "Space")
    assert (tokens(app)[0].lemma, app.state.token_index) == ("lümen", 1)
    app.click(app.desk.words.tags, QPoint(8, app.desk.words.tags.height() // 2))
    app.click_row(choices, 1)
    assert tokens(app)[1].analysis == choices.cells.rows[1][1].text
    assert not app.report.phrases

    app.press("A", "Ctrl+A")
    app.type("DİSTANDÜ")
    app.press("Return", "M")
    assert app.project.setting("roots") == {"tr": ["distandü"]}
    assert app.desk.text.hasFocus()


@pytest.mark.slow
def test_an_added_root_becomes_the_word_s_reading(open_window):
    app = open_window(plain("Zorbalarda kist var."), learning=True)
    choices = app.desk.words.choices
    app.press("M")
    wait_until(lambda: choices.cells.rows)
    assert not choices.cells.rows[0][1].text.startswith("zorbalar ·")
    app.press("A", "Ctrl+A")
    app.type("zorbalar")
    app.press("Return")
    wait_until(lambda: choices.cells.rows[0][1].text == "zorbalar · in", 60)


def test_arcs_by_keyboard_alone(open_window):
    app = open_window(PARSED)
    app.press("D", "Space", "Right", "Right", "Space")
    assert arcs(app)[0] == (3, "nmod")
    app.press("L", *["Down"] * 8, "Return", "Right", "Right", "Return")
    assert (0, 16) not in Confirmed(app.report, "dependencies")
    app.press("0", "Return")
    assert arcs(app) == [(3, "obl"), (3, "nsubj"), (0, "root")]
    assert (0, 16) in Confirmed(app.report, "dependencies")
    assert (0, 16) not in Confirmed(app.report, "relations")


def test_arcs_by_mouse_alone_and_never_a_cycle(open_window):
    app = open_window(replace(PARSED, id="mouse"))
    tabs, view = app.desk.panels.tabBar(), app.desk.arcs.view
    app.click(tabs, tabs.tabRect(3).center())

    def hang(word, head):
        app.drag(view.viewport(), *(view.in_view(view.arranged.words[index]).center() for index in (word, head)))

    hang(2, 0)
    assert arcs(app)[2] == (None, None)
    assert "cycle" in app.window.status.message.text()
    app.button("Make root")
    hang(0, 2)
    app.click(view.viewport(), view.in_view(view.arranged.arcs[0].label).center())
    app.choose("place, time or manner")
    assert arcs(app) == [(3, "obl"), (3, "nsubj"), (0, "root")]


def test_a_panel_opens_with_the_selected_word_in_sight(open_window):
    app = open_window(plain(f"{'Dalakta ve ' * 12}kist var"))
    app.click_words("kist")
    app.press("M")
    words, view = app.desk.words.words, app.desk.arcs.view
    wait_until(lambda: words.viewport().rect().contains(words.visualRect(words.currentIndex()).center()), 20)
    app.press("D")
    assert view.viewport().rect().contains(view.in_view(view.arranged.words[24]).toRect())


def test_a_root_that_training_would_refuse_is_not_stored(open_window):
    app = open_window(plain("Kist var."))
    app.press("M", "A")
    app.type("a" * 200)
    app.press("Return")
    assert "a root is one word" in app.message()
    assert app.project.setting("roots") is None
