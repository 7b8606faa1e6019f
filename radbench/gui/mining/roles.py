"""Predicates with their arguments. Confirming a predicate tags its roles as relations, and teaches the labeller."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QScrollArea, QWidget

from radbench.document import Span
from radbench.gui.bench.panes import across
from radbench.gui.bench.table import Entry, ItemTable, words
from radbench.gui.mining.listing import ListTool
from radbench.gui.mining.parts import combo
from radbench.gui.session import Session
from radbench.gui.translation import later, term, tr, tr_count
from radbench.gui.widgets import button, card, column, hairline, plain_label, row
from radbench.mining.roles import ARGUMENT, PREDICATE, ROLES
from radbench.project import mining
from radbench.project.mining import Statement

_SENTENCE_SHOWN = 600  # characters


def _entries(item: Statement) -> list[Entry]:
    predicate = item.predicate
    arguments = " · ".join(f"{term(each.role)}: {each.text}" for each in predicate.arguments if each.role)
    return [words(predicate.text, strong=True), words(arguments), words("✓" * predicate.tagged, "good")]


def _place(item: Statement) -> tuple[str, Span]:
    return item.predicate.report, item.predicate.span


class RolesTool(ListTool[Statement]):
    def __init__(self, session: Session) -> None:
        columns = [(tr("Predicate"), 20), (tr("Arguments"), 76), ("", 4)]
        advice = tr("Mark the roles to list each verb with what it says: of what, where, when and how.")
        super().__init__(
            session, ItemTable(tr("Roles"), columns, advice, _entries, _place), tr("Mark the roles"), self._mark
        )
        self._found: list[Statement] = []
        self.scope = combo(tr("Reports"), [(tr("In all reports"), False), (tr("In the open report"), True)])
        self.sentence = plain_label("", wrap=True)
        self.predicate = plain_label("", "heading", wrap=True)
        self.choices: dict[Span, QComboBox] = {}
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.open = button(tr("Open the report"), self._open)
        self.confirm = button(tr("Confirm the roles"), self._confirm, primary=True)
        note = plain_label(
            tr("Confirmed roles become relations of the report, and the next marking learns from them."),
            "muted",
            wrap=True,
        )
        foot = column(note, row(self.open, None, self.confirm), margin=6)
        editor = card(column(self.predicate, self.sentence, margin=8), hairline(), self._scroll, hairline(), foot)
        self.setLayout(column(across(self.pane(self.scope), editor, sizes=(64, 36))))
        self.table.item_changed.connect(self._show_item)
        self.table.item_opened.connect(self._open)
        session.changed.connect(
            lambda change: self._follow_undo() if change.reports and not change.suggestions_only else None
        )
        self._show_item()

    def _mark(self) -> None:
        def show(found: list[Statement]) -> None:
            self._found = found
            many = later("The first {count} predicates") if len(found) == mining.LISTED else later("{count} predicates")
            self.show_items(found, tr_count("{count} predicate", many, len(found)))

        report = self.session.current.report.id if self.scope.currentData() else None
        self.run(tr("Marking roles…"), mining.statements, report, done=show)

    def _show_item(self) -> None:
        item, form = self.table.item, QFormLayout()
        self.predicate.setText(item.predicate.text if item else "")
        self.sentence.setText(" ".join(item.sentence.split())[:_SENTENCE_SHOWN] if item else "")
        self.open.setEnabled(bool(item))
        self.confirm.setEnabled(bool(item) and not self.session.project.read_only)
        kinds = self.session.project.scheme.relation_types
        own = (kind.name for kind in kinds if {role.name for role in kind.roles} == {PREDICATE, ARGUMENT})
        names = list(dict.fromkeys([*ROLES, *own]))
        self.choices = {}
        for argument in item.predicate.arguments if item else ():
            self.choices[argument.head] = choice = QComboBox()
            choice.setAccessibleName(argument.text)
            for name in dict.fromkeys(["", *names, argument.role]):
                choice.addItem(term(name) or "–", name)
            choice.setCurrentIndex(choice.findData(argument.role))
            form.addRow(
                choice, plain_label(" ".join(argument.text.split()), "" if argument.role else "muted", wrap=True)
            )
        page = QWidget()
        page.setLayout(form)
        self._scroll.setWidget(page)
        page.setAutoFillBackground(False)
        self._scroll.viewport().setAutoFillBackground(False)

    def _open(self) -> None:
        if item := self.table.item:
            self.open_place(*_place(item))

    def _confirm(self) -> None:
        if not (item := self.table.item):
            return
        roles = {head: choice.currentData() for head, choice in self.choices.items() if choice.currentData()}
        project = self.session.project
        if self.session.attempt(lambda: mining.confirm_roles(project, item, roles, later("Confirm the roles"))) is None:
            return
        arguments = tuple(each._replace(role=roles.get(each.head, "")) for each in item.predicate.arguments)
        confirmed = item._replace(predicate=item.predicate._replace(arguments=arguments, tagged=True))
        self._found = [confirmed if _place(each) == _place(item) else each for each in self._found]
        self.table.set_items(self._found)
        shown = self.table.items
        if following := shown[shown.index(confirmed) + 1 :] if confirmed in shown else None:
            self.table.select(_place(following[0]))

    def _follow_undo(self) -> None:
        """A predicate whose tags are gone loses its tick."""
        project = self.session.project
        gone = {_place(each) for each in self._found if each.predicate.tagged and not mining.is_tagged(project, each)}
        if gone:
            self._found = [
                each._replace(predicate=each.predicate._replace(tagged=False)) if _place(each) in gone else each
                for each in self._found
            ]
            self.table.set_items(self._found)
