"""The row of buttons under the text. It offers what can be done with whatever is selected."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from radbench.document import ASSERTIONS
from radbench.document.review import Confirmed
from radbench.gui.actions import Actions
from radbench.gui.desk.key_button import KeyButton
from radbench.gui.desk.open_report import OpenReport
from radbench.gui.translation import term, tr
from radbench.gui.widgets import plain_label, row


class ActionBar(QWidget):
    menu_wanted = Signal(QPoint)

    def __init__(self, state: OpenReport, commands: Actions) -> None:
        super().__init__()
        self._state, self._commands = state, commands
        self._made: dict[str, QWidget] = {}
        self._shown: list[QWidget] = []
        self._scheme, self._other_hint = state.scheme, ""
        self._strip = QWidget()
        self._strip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.more = QToolButton()
        self.more.setText(tr("More…"))
        self.more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.more.clicked.connect(lambda: self.menu_wanted.emit(self.more.mapToGlobal(self.more.rect().bottomLeft())))
        layout = row(self._strip, self.more, margin=5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFixedHeight(self.fontMetrics().height() + 21)
        state.changed.connect(self._arrange)
        state.selected.connect(self._arrange)

    def set_hint(self, hint: str) -> None:
        """Show this instead of the buttons, while the keys mean something else in another panel."""
        self._other_hint = hint
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shown = []
        self._arrange()

    def _kept(self, name: str, make: Callable[[], QWidget]) -> QWidget:
        if name not in self._made:
            self._made[name] = make()
            self._made[name].setParent(self._strip)
        return self._made[name]

    def _button(self, name: str, caption: str = "", colour: str = "", primary: bool = False) -> QWidget:
        return self._kept(f"{name} {caption}", lambda: KeyButton(self._commands[name], caption, colour, primary))

    def _hint(self, text: str) -> QWidget:
        return self._kept(text, lambda: plain_label(f" {text}", "muted"))

    def _wanted(self) -> list[QWidget]:
        state, button = self._state, self._button
        selection = state.selection
        if self._other_hint:
            return [self._hint(self._other_hint)]
        if selection.held:
            hint = tr("Now click the other phrase, or go to it and press R.")
            return [button("link", tr("Link"), primary=True), button("drop", tr("Cancel")), self._hint(hint)]
        if selection.tag:
            suggested = selection.finding.suggested if selection.finding else state.tag(selection.tag).suggested
            review = [button("reject", tr("Delete"))]
            if suggested:
                review = [button("accept", tr("Accept"), primary=True), button("reject", tr("Reject"))]
            why = button("why", tr("Why?"))
            if not state.phrase:
                return [*review, why, button("choose_label", tr("Type")), button("edit_relation", tr("Roles"))]
            label = state.scheme.label(state.phrase.label)
            others = [name for name in ASSERTIONS if label and label.takes_assertion and name != state.phrase.assertion]
            statuses = [button(name, term(name)) for name in others]
            return [*review, *statuses, button("link", tr("Link")), button("choose_label", tr("Label")), why]
        if selection.span[0] < selection.span[1]:
            return [button(f"label {label.name}", term(label.name), label.colour) for label in state.scheme.labels[:12]]
        if state.group.span in Confirmed(state.report, "relations"):
            return [button("reopen"), self._hint(tr("This sentence is confirmed, and the model learns from it."))]
        hint = tr("To tag a phrase, select its words.")
        if any(phrase.suggested for phrase in state.group.phrases):
            hint = tr("Dashed tags are suggestions. Click one to change it.")
        return [button("confirm", primary=True), self._hint(hint)]

    def _arrange(self) -> None:
        """Buttons that do not fit are left out; the menu has them all."""
        if self._scheme != self._state.scheme:
            for widget in self._made.values():
                widget.hide()
                widget.deleteLater()
            self._scheme, self._made, self._shown = self._state.scheme, {}, []
        wanted = self._wanted() if self._state.report.id else []
        if wanted == self._shown:
            return
        self._shown, x = wanted, 0
        for widget in self._made.values():
            if widget not in wanted:
                widget.hide()
        for widget in wanted:
            width = widget.sizeHint().width()
            widget.setGeometry(x, 0, width, self.height() - 10)
            widget.setVisible(x + width <= self.width() - self.more.sizeHint().width() - 16)
            x += width + 4
