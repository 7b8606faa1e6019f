"""The desk's small dialogs. Each opens, returns at once, and calls back when it is accepted."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from radbench.gui.desk.describe import short_words
from radbench.gui.desk.linking import Way
from radbench.gui.desk.open_report import OpenReport
from radbench.gui.translation import term, tr
from radbench.gui.widgets import column, open_form, plain_label


def ask_line(parent: QWidget, title: str, advice: str, text: str, done: Callable[[str], object]) -> QLineEdit:
    line = QLineEdit()
    line.setMaxLength(max(2 * len(text), line.maxLength()))
    line.setText(text)
    open_form(parent, title, column(plain_label(advice, wrap=True), line), lambda: done(line.text()))
    line.setFocus()
    return line


def ask_note(parent: QWidget, subject: str, text: str, done: Callable[[str], object]) -> None:
    box = QPlainTextEdit(tabChangesFocus=True)
    box.setPlainText(text)
    box.moveCursor(QTextCursor.MoveOperation.End)
    dialog = open_form(
        parent, tr("Note"), column(plain_label(subject, wrap=True), box), lambda: done(box.toPlainText().strip())
    )
    QShortcut(QKeySequence("Ctrl+Return"), dialog).activated.connect(dialog.accept)
    box.setFocus()


def ask_relation(
    parent: QWidget, state: OpenReport, start: Way, names: Sequence[str], done: Callable[[Way], object]
) -> QDialog:
    """A type, and a phrase for each of its roles. The sentence's phrases are offered, and those in `names`."""
    offered = list(dict.fromkeys([*(phrase.id for phrase in state.group.phrases), *names]))
    words = {name: short_words(state, name) for name in offered}
    form, types = QFormLayout(), QComboBox()
    roles: dict[str, QComboBox] = {}
    for kind in state.scheme.relation_types:
        types.addItem(term(kind.name), kind.name)
    types.setCurrentIndex(max(types.findData(start.type), 0))
    form.addRow(plain_label(tr("Relation")), types)

    def chosen() -> Way:
        return Way(
            0, types.currentData(), {role: box.currentData() for role, box in roles.items() if box.currentData()}
        )

    dialog = open_form(parent, tr("Relation"), form, lambda: done(chosen()))
    (buttons,) = dialog.findChildren(QDialogButtonBox)
    ok = buttons.button(QDialogButtonBox.StandardButton.Ok)

    def check() -> None:
        kind, args = state.scheme.relation_type(types.currentData()), chosen().args
        complete = kind is not None and all(role.optional or role.name in args for role in kind.roles)
        ok.setEnabled(complete and len(set(args.values())) == len(args) > 0)

    def list_roles() -> None:
        while form.rowCount() > 1:
            form.removeRow(1)
        roles.clear()
        kind, spare, last = state.scheme.relation_type(types.currentData()), iter(names), types
        for role in kind.roles if kind else ():
            box = roles[role.name] = QComboBox()
            box.addItem("—", "")
            for name in offered:
                box.addItem(words[name], name)
            given = start.args if types.currentData() == start.type else {}
            box.setCurrentIndex(box.findData(given.get(role.name, "") if given or role.optional else next(spare, "")))
            box.currentIndexChanged.connect(check)
            form.addRow(plain_label(term(role.name) + f" ({tr('optional')})" * role.optional), box)
            QWidget.setTabOrder(last, box)
            last = box
        check()

    types.currentIndexChanged.connect(list_roles)
    list_roles()
    types.setFocus()
    return dialog
