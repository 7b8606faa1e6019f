"""The desk's commands with their keys, and the menus that they appear in.

Keys are letters other than I, digits and named keys. Those need no Shift or AltGr on the Turkish Q and F layouts.
"""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from radbench.document import Label, RelationType, Scheme
from radbench.gui.actions import Actions
from radbench.gui.desk import words
from radbench.gui.desk.graph_saving import save_graph
from radbench.gui.desk.mending import Mending
from radbench.gui.desk.reviewing import Reviewing
from radbench.gui.desk.tagging import Tagging
from radbench.gui.desk.why import show_why
from radbench.gui.session import Session
from radbench.gui.translation import term, tr
from radbench.gui.widgets import plain_caption, popup_menu
from radbench.gui.workspaces import Need

if TYPE_CHECKING:
    from radbench.gui.desk.desk import Desk

# A dash is a separator, and a name in capitals is a submenu.
_MENUS = {
    "file": "save_graph",
    "edit": "copy - mend restore_text note - split_word join_words split_sentence join_sentences - remove_report",
    "review": "accept reject why - confirm reopen reject_sentence - accept_all finish most_useful",
    "tag": "LABELS TYPES choose_label - present absent uncertain - fit_phrase add_piece - link gather edit_relation"
    " drop - WORDS ARCS",
    "go": "next_sentence previous_sentence next_word previous_word next_phrase previous_phrase next_relation"
    " previous_relation next_finding previous_finding SELECT - next_report previous_report filter next_pane",
    "view": "show_findings show_relations show_words show_arcs - larger smaller normal - compact graph_in graph_out"
    " graph_fit - identifiers",
}
_SELECT = "grow_right grow_left end_right end_left start_right start_left"
_POPUPS = {
    "phrase": "accept reject why - LABELS present absent uncertain - link gather add_piece - note mend CUT",
    "relation": "accept reject why - TYPES edit_relation - note",
    "words": "EACH_LABEL - fit_phrase add_piece - copy mend CUT",
    "report": "confirm reopen reject_sentence - edit_relation note mend join_sentences",
}
_CUT = "split_word join_words split_sentence join_sentences"


class DeskCommands(QObject):
    def __init__(self, desk: "Desk", session: Session, actions: Actions) -> None:
        super().__init__(desk)
        self._desk, self._session, self._state, self._actions = desk, session, session.current, actions
        self.reviewing, self.tagging = Reviewing(session, desk.reports.wanted), Tagging(session, desk.text)
        self._scheme = Scheme()
        self._offered: list[tuple[QAction, Need]] = []
        self._labels, self._types = QMenu(tr("Label"), desk), QMenu(tr("Type of relation"), desk)
        self._add = partial(actions.add, needs="report", within=desk.tag_views)
        self._review()
        self._tag()
        self._edit()
        self._go()
        self._view()
        self._state.changed.connect(self._follow_scheme)

    def _review(self) -> None:
        add, review = self._add, self.reviewing
        add("accept", tr("Accept"), review.accept, "Space")
        add("reject", tr("Reject or delete"), review.reject, "Del; Backspace; X")
        add("why", tr("Why was it suggested?"), partial(show_why, self._session), "W", needs="tag")
        add("confirm", tr("Confirm the sentence"), review.confirm_sentence, "Return; Enter")
        add("reopen", tr("Reopen the sentence"), review.reopen_sentence, "Shift+Return; Shift+Enter")
        add("reject_sentence", tr("Reject the sentence's suggestions"), review.reject_sentence, "Shift+Del; Shift+X")
        add = partial(add, within=[self._desk])
        add("accept_all", tr("Accept all suggestions"), review.accept_all, "Ctrl+Shift+A")
        add("finish", tr("Finish the report and open the next"), review.finish, "Ctrl+Return; Ctrl+Enter")
        add("most_useful", tr("Open the most useful report"), review.open_most_useful, "Ctrl+U")

    def _tag(self) -> None:
        add, tag = self._add, self.tagging
        add("choose_label", tr("Choose a label or type…"), self._choose_label, "L")
        add("present", tr("Present"), partial(tag.assert_as, "present"), "P", needs="finding")
        add("absent", tr("Absent"), partial(tag.assert_as, "absent"), "N", needs="finding")
        add("uncertain", tr("Uncertain"), partial(tag.assert_as, "uncertain"), "U", needs="finding")
        add("fit_phrase", tr("Move a phrase's boundaries to these words"), tag.fit_phrase, "B", needs="words")
        add("add_piece", tr("Add these words to another phrase"), tag.add_piece, "A", needs="words")
        add("link", tr("Link this phrase to another"), tag.link_or_hold, "R")
        add("gather", tr("Gather this phrase for a link of three or more"), tag.gather, "Shift+R", needs="phrase")
        add("edit_relation", tr("Set a relation's roles…"), tag.edit_relation, "E")
        add("drop", tr("Drop the selection"), self._drop, "Esc", within=[self._desk])

    def _edit(self) -> None:
        add, mend = self._add, Mending(self._session, self._desk.text)
        add("copy", tr("Copy"), self._copy, "Ctrl+C")
        add("mend", tr("Mend the text…"), mend.mend, "F2")
        add("restore_text", tr("Restore an earlier text…"), mend.restore_text)
        add("note", tr("Note…"), mend.note, "O")
        add("split_word", tr("Split the word…"), mend.split_word, "S", needs="words")
        add("join_words", tr("Join words"), mend.join_words, "J", needs="words")
        add("split_sentence", tr("Start a new sentence here"), mend.split_sentence, "Shift+S", needs="words")
        add("join_sentences", tr("Join with the next sentence"), mend.join_sentences, "Shift+J")
        add("remove_report", tr("Remove this report…"), mend.remove_report)

    def _go(self) -> None:
        desk, state = self._desk, self._state
        add = partial(self._add, repeats=True, within=[desk.text, desk.graph])
        add("next_sentence", tr("Next sentence"), partial(state.step_sentence, 1), "Down")
        add("previous_sentence", tr("Previous sentence"), partial(state.step_sentence, -1), "Up")
        add = partial(self._add, repeats=True)
        add("next_word", tr("Next word"), partial(words.step_word, state, 1), "Right")
        add("previous_word", tr("Previous word"), partial(words.step_word, state, -1), "Left")
        add("next_phrase", tr("Next phrase"), partial(words.step_tag, state, 1, "phrase"), "Tab; Ctrl+Right")
        add(
            "previous_phrase",
            tr("Previous phrase"),
            partial(words.step_tag, state, -1, "phrase"),
            "Shift+Tab; Ctrl+Left",
        )
        add("next_relation", tr("Next relation"), partial(words.step_tag, state, 1, "relation"), "G; Ctrl+Down")
        add(
            "previous_relation",
            tr("Previous relation"),
            partial(words.step_tag, state, -1, "relation"),
            "Shift+G; Ctrl+Up",
        )
        add("next_finding", tr("Next finding"), partial(self.reviewing.step_finding, 1), "F")
        add("previous_finding", tr("Previous finding"), partial(self.reviewing.step_finding, -1), "Shift+F")
        add("grow_right", tr("Select one more word"), partial(words.extend_by_word, state, 1), "Shift+Right")
        add("grow_left", tr("Select the word before too"), partial(words.extend_by_word, state, -1), "Shift+Left")
        add("end_right", tr("Add a letter at the end"), partial(words.move_edge, state, 1, 1), "Ctrl+Shift+Right")
        add("end_left", tr("Drop a letter at the end"), partial(words.move_edge, state, 1, -1), "Ctrl+Shift+Left")
        add("start_right", tr("Drop a letter at the start"), partial(words.move_edge, state, 0, 1), "Alt+Right")
        add("start_left", tr("Add a letter at the start"), partial(words.move_edge, state, 0, -1), "Alt+Left")
        add = partial(add, within=[desk])
        add("next_report", tr("Next report"), partial(desk.reports.step, 1), "PgDown")
        add("previous_report", tr("Previous report"), partial(desk.reports.step, -1), "PgUp")
        add("filter", tr("Filter the reports"), desk.reports.search.setFocus, "Ctrl+F")
        add("next_pane", tr("Next pane"), desk.focus_next_pane, "F6")

    def _view(self) -> None:
        desk, preferences = self._desk, self._session.preferences
        add = partial(self._add, within=[desk.work])
        add("show_findings", tr("Findings"), partial(desk.show_panel, 0), "T")
        add("show_relations", tr("Relations"), partial(desk.show_panel, 1), "Y")
        add("show_words", tr("Words"), partial(desk.show_panel, 2), "M")
        add("show_arcs", tr("Arcs"), partial(desk.show_panel, 3), "D")
        add = partial(self._add, within=[desk], repeats=True)
        add("larger", tr("Larger text"), partial(desk.zoom_text, 1), "Ctrl++; Ctrl+=")
        add("smaller", tr("Smaller text"), partial(desk.zoom_text, -1), "Ctrl+-")
        add("normal", tr("Normal text size"), partial(desk.zoom_text, 0), "Ctrl+0")
        add("graph_in", tr("Zoom the graph in"), partial(desk.graph.zoom_by, 1), "Ctrl+PgUp", picture="zoom-in")
        add("graph_out", tr("Zoom the graph out"), partial(desk.graph.zoom_by, -1), "Ctrl+PgDown", picture="zoom-out")
        add("graph_fit", tr("Fit the graph"), desk.graph.fit, "Ctrl+Home", picture="fit")
        add(
            "save_graph",
            tr("Save the graph…"),
            partial(save_graph, self._session),
            "Ctrl+Shift+S",
            picture="save",
            repeats=False,
        )
        self._actions.toggle("compact", tr("Compact graph"), preferences.compact_graph, desk.set_compact, "Ctrl+G")
        self._actions.toggle(
            "identifiers", tr("Highlight identifiers"), preferences.show_identifiers, desk.identifiers.set_shown
        )

    def _choose_label(self) -> None:
        start, end = self._state.selection.span
        if start < end:
            self.tagging.choose_label()
        else:
            self._session.notify(tr("Select some words first."))

    def _drop(self) -> None:
        self._desk.arcs.view.lifted = None
        self._state.hold(())
        self._state.select_sentence(self._state.index)
        self._desk.text.setFocus()

    def _copy(self) -> None:
        start, end = self._state.selection.span
        start, end = (start, end) if start < end else self._state.group.span
        QApplication.clipboard().setText(self._state.report.text[start:end])

    def _follow_scheme(self) -> None:
        """Each label and relation type has a command. They may share keys, as they are never enabled together."""
        if self._scheme == self._state.scheme:
            return
        for label in self._scheme.labels:
            self._actions.remove(f"label {label.name}")
        for kind in self._scheme.relation_types:
            self._actions.remove(f"type {kind.name}")
        self._scheme = self._state.scheme
        taken = [key for action in self._desk.text.actions() + self._desk.work.actions() for key in action.shortcuts()]

        def free(item: Label | RelationType) -> str:
            return "" if QKeySequence(item.key) in taken else item.key

        for label in self._scheme.labels:
            title, run = plain_caption(term(label.name)), partial(self.tagging.label, label)
            self._labels.addAction(self._add(f"label {label.name}", title, run, free(label), needs="words"))
        for kind in self._scheme.relation_types:
            title, run = plain_caption(term(kind.name)), partial(self.tagging.retype, kind)
            self._types.addAction(self._add(f"type {kind.name}", title, run, free(kind), needs="relation"))
        self._actions.enable()

    def offer(self, action: QAction, needs: Need) -> None:
        """Put a command of another module into the pop-up menu of what it needs."""
        self._offered.append((action, needs))

    def fill(self, name: str, menu: QMenu) -> None:
        if name in _MENUS:
            menu.addSeparator()
            self._fill(menu, _MENUS[name])
            menu.addSeparator()

    def _fill(self, menu: QMenu, names: str) -> None:
        for name in names.split():
            if name == "-":
                menu.addSeparator()
            elif name in ("LABELS", "TYPES"):
                menu.addMenu(self._labels if name == "LABELS" else self._types)
            elif name == "EACH_LABEL":
                menu.addActions(self._labels.actions())
            elif name == "WORDS":
                menu.addMenu(tr("In the Words panel")).addActions(self._desk.words.commands)
            elif name == "ARCS":
                menu.addMenu(tr("In the Arcs panel")).addActions(self._desk.arcs.commands)
            elif name == "SELECT":
                self._fill(menu.addMenu(tr("Select")), _SELECT)
            elif name == "CUT":
                self._fill(menu.addMenu(tr("Split or join")), _CUT)
            else:
                menu.addAction(self._actions[name])

    def pop_up(self, at: QPoint) -> None:
        """All that can be done with the selection."""
        selection = self._state.selection
        kind = selection.tag[0] if selection.tag else "words" if selection.span[0] < selection.span[1] else "report"
        menu = popup_menu(self._desk.text)
        self._fill(menu, _POPUPS[kind])
        for action in menu.actions():
            if not action.isEnabled():
                menu.removeAction(action)
        menu.addSeparator()
        menu.addActions([a for a, needs in self._offered if needs not in ("nothing", "report") and a.isEnabled()])
        menu.popup(at)
