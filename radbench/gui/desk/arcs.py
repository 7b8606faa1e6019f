"""The Arcs panel: the arc view with its commands."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from radbench.document import edits
from radbench.gui.actions import Actions
from radbench.gui.desk.arc_view import ArcView
from radbench.gui.desk.key_button import KeyButton
from radbench.gui.desk.morphology import Readings, confirm_layer, reading_in_use
from radbench.gui.session import Session
from radbench.gui.translation import later, tr
from radbench.gui.widgets import column, plain_caption, popup_menu, row

# The Universal Dependencies relations: those that reports use most in words, and the rest by name.
_COMMON = {
    "amod": later("adjective"),
    "nmod": later("noun that modifies a noun"),
    "nmod:poss": later("owner"),
    "compound": later("part of a compound"),
    "nummod": later("number"),
    "nsubj": later("subject"),
    "obj": later("object"),
    "obl": later("place, time or manner"),
    "advmod": later("adverb"),
    "acl": later("clause that describes a noun"),
    "advcl": later("clause that describes a verb"),
    "conj": later("next item of a list"),
    "cc": later("and, or"),
    "case": later("preposition or postposition"),
    "det": later("determiner"),
    "punct": later("punctuation"),
}
_RARE = (
    "appos aux ccomp clf cop csubj dep discourse dislocated expl fixed flat goeswith iobj list mark orphan parataxis"
    " reparandum vocative xcomp"
)


class ArcsPanel(QWidget):
    def __init__(self, session: Session, commands: Actions, readings: Readings) -> None:
        super().__init__()
        self._session, self._state, self._readings = session, session.current, readings
        self.view = ArcView(self._state)
        self.setFocusProxy(self.view)
        add = partial(commands.add, needs="report", within=[self])
        self.commands = [
            add("confirm_arcs", tr("Confirm the arcs"), self._confirm, "Return; Enter"),
            add("lift_word", tr("Take or hang a word"), self.view.lift_or_drop, "Space"),
            add("label_arc", tr("Label the arc…"), lambda: self._offer_labels(self.view.point_under_word()), "L"),
            add("make_root", tr("Make root"), lambda: self._set(self._state.token_index, 0, "root"), "0"),
            add("remove_arc", tr("Remove the arc"), lambda: self._set(self._state.token_index, None), "Del; Backspace"),
        ]
        self.setLayout(column(self.view, row(*map(KeyButton, self.commands[:4]), None, margin=3), spacing=0))
        self.view.head_chosen.connect(self._hang)
        self.view.label_wanted.connect(self._offer_labels)
        self._state.selected.connect(self._fetch_groups)

    def showEvent(self, event: QShowEvent) -> None:
        self._fetch_groups()

    def _fetch_groups(self) -> None:
        if self.isVisible():
            self._readings.of_sentence()

    def _confirm(self) -> None:
        if sum(token.head == 0 for token in self._state.sentence.tokens) > 1:
            self._session.notify(tr("A sentence has one root. Hang the other on a word first."))
        else:
            confirm_layer(self._session, "dependencies", later("Confirm the arcs"))

    def _set(self, index: int, head: int | None, label: str | None = None, group: int | None = None) -> bool:
        sentence, by = self._state.index, self._session.project.origin()
        return bool(
            self._session.edit(
                later("Change an arc"), lambda r: edits.set_head(r, sentence, index, head, label, group, by=by)
            )
        )

    def _hang(self, index: int, head: int) -> None:
        """The arc keeps its label. One that has none asks for it."""
        label = self._state.sentence.tokens[index].deprel
        label = None if label == "root" else label
        if self._set(index, head, label or "dep") and not label:
            self._offer_labels(self.view.point_under_word())

    def _offer_labels(self, at: QPoint) -> None:
        tokens, index = self._state.sentence.tokens, self._state.token_index
        if not tokens:
            return
        token, menu = tokens[index], popup_menu(self)

        def offer(within: QMenu, title: str, label: str | None, group: int | None) -> None:
            action = within.addAction(plain_caption(title))
            action.setCheckable(True)
            action.setChecked((label, group) == (token.deprel, token.head_group))
            action.triggered.connect(lambda: self._set(index, token.head, label, group))

        if token.head:
            for name, meaning in _COMMON.items():
                offer(menu, f"{name}  ·  {tr(meaning)}", name, token.head_group)
            rare = menu.addMenu(tr("Other labels"))
            for name in _RARE.split():
                offer(rare, name, name, token.head_group)
            head = reading_in_use(tokens[token.head - 1], self._readings.of_sentence()[token.head - 1])
            if head and len(head.groups) > 1:
                groups = menu.addMenu(tr("Lands on"))
                offer(groups, tr("the whole word"), token.deprel, None)
                for number, letters in enumerate(head.groups, 1):
                    offer(groups, f"{number}: {letters}", token.deprel, number)
            menu.addSeparator()
        menu.addActions(self.commands[3:])
        menu.popup(at)
