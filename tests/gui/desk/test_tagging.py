import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QComboBox

from radbench.document import Label, RelationType, Role, Scheme, edits
from radbench.project.project import Project
from tests.gui.desk.reports import KIDNEY, plain, suggested
from tests.gui.driving import CONTROL

SENTENCE = "Sol böbrekte 9 mm çapında kist izlenmedi."
PHRASES = {
    ("Sol", "position", True),
    ("böbrekte", "anatomy", True),
    ("9 mm", "amount", True),
    ("çapında", "dimension", True),
    ("kist", "finding", True),
}
RELATIONS = {
    ("locative_modifier", "head=böbrekte", "modifier=Sol", True),
    ("location", "what=kist", "where=böbrekte", True),
    ("measurement", "amount=9 mm", "head=kist", "kind=çapında", True),
}


def test_phrases_and_relations_by_keyboard_alone(open_window):
    app = open_window(plain(SENTENCE))
    app.press("Right", "4", "Right", "1", "Right", "Shift+Right", "5", "Right", "6", "Right", "2")
    assert app.phrases() == PHRASES
    assert app.state.phrase.assertion == "absent"
    app.press("Tab", "R", "Tab", "R")
    app.press("Esc", "Tab", "Tab", "R", "Tab", "Tab", "Tab", "R")
    app.press("Shift+Tab", "Shift+R", "Shift+Tab", "Shift+R", "Tab", "Tab", "R")
    assert app.relations() == RELATIONS


def test_phrases_and_relations_by_mouse_alone(open_window):
    app = open_window(plain(SENTENCE))
    for words, label, _ in sorted(PHRASES):
        app.drag_over(words)
        app.button(label)
    app.drag_label("Sol", "böbrekte")
    app.click_words("kist")
    app.button("Link")
    app.click_words("böbrekte")
    app.drag_label("9 mm", "kist")
    app.drag_label("çapında", "kist")
    app.click_words("kist")
    app.button("uncertain")
    assert (app.phrases(), app.relations(), app.state.phrase.assertion) == (PHRASES, RELATIONS, "uncertain")
    with Project(app.project.path, read_only=True) as saved:
        assert saved.report("plain") == app.report


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("BULGULAR:\r\nKaraciğer normal.\r\nSolda kist.", (36, 40)),
        ("📌 Solda kist.", (8, 12)),
        ("bo\u0308brekte kist", (10, 14)),
        ("Solda\u00a0<b>&\r\nbir kist.", (16, 20)),
    ],
)
def test_offsets_count_code_points(open_window, text, span):
    app = open_window(plain(text))
    app.drag_over("kist")
    app.press("2")
    assert [(phrase.start, phrase.end) for phrase in app.project.stored("plain").phrases] == [span]


def test_a_highlight_covers_exactly_its_word_after_an_emoji(open_window):
    app = open_window(plain("📌📌 Solda kist var.", "with"), plain("Solda kist var.", "without"))
    width = app.boxes("kist")[0].width()
    app.press("PgDown")
    assert app.boxes("kist")[0].width() == pytest.approx(width, abs=0.1)


def test_part_of_a_word_is_tagged_and_linked_by_keys(open_window):
    app = open_window(suggested("Böbrekte [1 kist|F+] var."))
    app.press("Right", "Ctrl+Shift+Left", "Ctrl+Shift+Left", "1", "R", "Tab", "R")
    assert app.relations() == {("location", "what=kist", "where=Böbrek", True)}


def test_dragging_a_boundary_keeps_the_relations(open_window):
    app = open_window(KIDNEY)
    app.click_words("böbrekte")
    whole, part = app.boxes("böbrekte")[0], app.boxes("böbrek")[0]
    height = whole.center().y()
    app.drag(app.desk.text.viewport(), QPointF(whole.right() + 3, height), QPointF(part.right(), height))
    assert ("location", "what=kist", "where=böbrek", False) in app.relations()


def test_a_boundary_moves_by_keys(open_window):
    app = open_window(suggested("Safra [1 kesesinde|A] [2 taş|F+] var.", "loc 1>2"))
    app.press("Right", "Shift+Right", "B")
    assert app.relations() == {("location", "what=taş", "where=Safra kesesinde", False)}


def test_overlapping_and_discontinuous_phrases(open_window):
    app = open_window(plain("Sağ ve sol böbrek içinde kist."))
    app.drag_over("sol böbrek")
    app.press("1")
    app.click_words("Sağ")
    app.press("1")
    app.drag_over("böbrek")
    app.right_click(app.desk.text.viewport(), app.boxes("böbrek")[0].center())
    app.choose("Add these words to another phrase")
    app.click_words("kist")
    app.press("2")
    app.drag_label("Sağ", "kist")
    assert {words for words, _, _ in app.phrases()} == {"Sağ … böbrek", "sol böbrek", "kist"}
    assert app.relations() == {("location", "what=kist", "where=Sağ … böbrek", True)}


def test_a_digit_changes_a_relation_s_type_and_again_turns_it_round(open_window):
    app = open_window(suggested("[1 Taş|F+] ve [2 dilatasyon|F+] var."))
    app.drag_label("Taş", "dilatasyon")
    app.press("7")
    assert app.relations() == {("cause", "cause=Taş", "effect=dilatasyon", True)}
    app.press("7")
    assert app.relations() == {("cause", "cause=dilatasyon", "effect=Taş", True)}


def test_a_scheme_of_her_own_with_four_roles(open_window):
    app = open_window(plain("bir iki üç dört"))
    scheme = Scheme((Label("<b>&word", "#009e73", "Z"),), (RelationType("row", tuple(map(Role, "abcd"))),))
    app.project.set_setting("scheme", scheme.to_json(), "Change the scheme")
    app.press(*["Right", "Z"] * 4, "Esc")
    for words in ("bir", "iki", "dört"):
        app.click_words(words, CONTROL)
    app.click_words("üç")
    assert app.relations() == {("row", "a=bir", "b=iki", "c=dört", "d=üç", True)}
    app.press("E")
    _, first, second, *_ = app.dialog().findChildren(QComboBox)
    first.setCurrentText("iki")
    app.press("Return")
    assert app.dialog(), "two roles share a phrase"
    second.setCurrentText("bir")
    app.press("Return")
    assert app.relations() == {("row", "a=iki", "b=bir", "c=dört", "d=üç", True)}


def test_a_typo_is_mended_under_the_tags_and_the_old_text_comes_back(open_window):
    app = open_window(suggested("Kracigerde [1 kist|F+]"))
    app.press("Right", "F2", "Ctrl+A")
    app.type("Karaciğerde")
    app.press("Return")
    assert (app.report.text, app.report.phrases[0].spans) == ("Karaciğerde kist", ((12, 16),))
    app.choose("Edit", "Restore an earlier text…")
    app.press("Return")
    assert (app.report.text, app.report.phrases[0].spans) == ("Kracigerde kist", ((11, 15),))


def test_mending_a_sentence_leaves_its_line_ends_and_odd_spaces_alone(open_window):
    app = open_window(plain("Dalakta\u00a0iri\r\nkist var"))
    app.press("F2", "End")
    app.type("dır")
    app.press("Return")
    assert app.report.text == "Dalakta\u00a0iri\r\nkist vardır"


def test_words_and_sentences_split_and_join_with_no_tag_lost(open_window):
    app = open_window(suggested("[1 Dalaktakist|F+] var taş yok."))

    def words():
        return [sentence.words(app.report.text) for sentence in app.report.sentences]

    app.press("Right", "S", "7", "Right", "Right", "Right", "Shift+S")
    assert words() == [["Dalakta", "kist", "var"], ["taş", "yok", "."]]
    app.press("Up", "Shift+J", "Right", "J")
    assert words() == [["Dalaktakist", "var", "taş", "yok", "."]]
    assert app.phrases() == {("Dalaktakist", "finding", False)}


def test_a_note_is_kept_with_its_phrase(open_window):
    app = open_window(KIDNEY)
    app.press("F", "O")
    app.type("ölçüm şüpheli")
    app.press("Ctrl+Return")
    assert app.project.stored("kidney").phrases_by_id()["p5"].note == "ölçüm şüpheli"


def test_text_and_graph_select_each_other(open_window):
    app = open_window(KIDNEY)
    graph = app.desk.graph.viewport()
    app.click(graph, app.node(("phrase", "p7")).center())
    assert app.state.selection.span == app.span("kitle")
    assert app.desk.findings.currentIndex().row() == 1
    for _ in range(9):
        app.desk.graph.zoom_by(1)
    app.click_words("Sol")
    assert graph.rect().contains(app.node(("phrase", "p1")).center().toPoint())


def test_the_graph_pans_zooms_links_and_rejects(open_window):
    app = open_window(KIDNEY)
    graph = app.desk.graph.viewport()
    app.drag(graph, app.node(("phrase", "p1")).center(), app.node(("phrase", "p5")).center())
    assert ("locative_modifier", "head=kist", "modifier=Sol", True) in app.relations()
    box = app.node(("relation", "r3"))
    app.click(graph, box.center())
    app.click(graph, box.topRight())
    assert "measurement" not in {relation[0] for relation in app.relations()}
    small = app.node(("phrase", "p2"))
    app.press(*["Ctrl+PgUp"] * 4)
    large = app.node(("phrase", "p2"))
    assert large.width() == pytest.approx(small.width() * 1.2**4)
    corner = large.topLeft() - QPointF(4, 4)
    app.drag(graph, corner, corner + QPoint(30, 0))
    assert app.node(("phrase", "p2")).left() == pytest.approx(large.left() + 30)


def test_the_selection_follows_its_words_when_a_mend_is_undone(open_window):
    app = open_window(suggested("Kracigerde [1 kist|F+] var."))
    app.project.edit(app.report.id, "Mend", lambda report: edits.mend_text(report, 0, 10, "Sağ karaciğerde"))
    app.click_words("kist")
    app.press("Ctrl+Z")
    assert (app.state.selection.span, app.state.phrase.words(app.report.text)) == ((11, 15), "kist")


def test_a_phrase_stays_selected_when_its_label_changes(open_window):
    app = open_window(suggested("Dalakta [1 kist|A] var."))
    app.click_words("kist")
    app.press("2", "U")
    assert (app.state.phrase.label, app.state.phrase.assertion) == ("finding", "uncertain")
