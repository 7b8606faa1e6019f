"""The editor of a project's labels, relation types and roles."""

from functools import partial
from itertools import count
from string import digits

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QIcon, QKeySequence, QPixmap
from PySide6.QtWidgets import QColorDialog, QDialog, QHeaderView, QMenu, QPushButton, QTreeWidget, QTreeWidgetItem

from radbench.document import Label, RelationType, Role, Scheme
from radbench.document.scheme import PALETTE
from radbench.errors import RadbenchError
from radbench.gui.session import Session
from radbench.gui.translation import later, term, tr, tr_count, tr_message
from radbench.gui.widgets import button, card, column, confirm, plain_caption, plain_label, row
from radbench.project.renaming import Renaming
from radbench.project.schemes import Impact, change_scheme, impact

_NAME, _KEY, _TICK, _USUAL = range(4)
later("Change the scheme")  # the undo step


class _Item(QTreeWidgetItem):
    """A row that remembers the name under which tags know it, if they do."""

    def __init__(self, name: str, key: str = "", ticked: bool | None = None, is_new: bool = False) -> None:
        super().__init__([name if is_new else term(name), key])
        self.original = None if is_new else name
        self.colour = ""
        self.usual: list[_Item] = []
        self.setFlags(self.flags() | Qt.ItemFlag.ItemIsEditable)
        if ticked is not None:
            self.setCheckState(_TICK, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    @property
    def name(self) -> str:
        """A built-in name is shown in the interface language, and stays what it is until it is typed over."""
        typed = self.text(_NAME).strip()
        return self.original if self.original and typed == term(self.original) else typed

    @property
    def key(self) -> str:
        return self.text(_KEY).strip()

    @property
    def ticked(self) -> bool:
        return self.checkState(_TICK) == Qt.CheckState.Checked

    def paint(self, colour: str) -> None:
        self.colour, swatch = colour, QPixmap(28, 28)
        swatch.fill(QColor(colour))
        icon = QIcon(swatch)
        icon.addPixmap(swatch, QIcon.Mode.Selected)
        self.setIcon(_NAME, icon)


def _children(parent: QTreeWidgetItem) -> list[_Item]:
    return [item for index in range(parent.childCount()) if isinstance(item := parent.child(index), _Item)]


class _Tree(QTreeWidget):
    def __init__(self, name: str, headings: list[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels(headings)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.setItemsExpandable(False)
        self.setRootIsDecorated(False)
        self.setAllColumnsShowFocus(False)
        self.setStyleSheet("QTreeView::item { padding: 2px 0; } QLineEdit { padding: 0; border-radius: 0; }")
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Interactive)
        self.setColumnWidth(_NAME, 180)
        self.itemDoubleClicked.connect(self.type_into)
        for keys, cell in (("F2", _NAME), ("F3", _KEY)):
            action = QAction(self)
            action.setShortcut(keys)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda _=False, cell=cell: self.type_into(self.currentItem(), cell))
            self.addAction(action)

    @property
    def rows(self) -> list[_Item]:
        return _children(self.invisibleRootItem())

    @property
    def chosen(self) -> _Item | None:
        return item if isinstance(item := self.currentItem(), _Item) else None

    def type_into(self, item: QTreeWidgetItem | None, cell: int = _NAME) -> None:
        if item and (cell == _NAME or (cell == _KEY and not item.parent())):
            self.setCurrentItem(item, cell)
            self.editItem(item, cell)

    def add(self, item: _Item, parent: QTreeWidgetItem | None = None) -> _Item:
        (parent or self.invisibleRootItem()).addChild(item)
        item.setExpanded(True)
        return item

    def delete(self) -> None:
        if item := self.chosen:
            (item.parent() or self.invisibleRootItem()).removeChild(item)


class SchemeEditor(QDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window)
        self._session, self._taken = session, _taken_keys(session)
        self.setWindowTitle(tr("The scheme"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.labels = _Tree(tr("Labels"), [tr("Label"), tr("Key"), tr("Has a status")])
        self.types = _Tree(
            tr("Relations"), [tr("Relation and its roles"), tr("Key"), tr("Optional"), tr("Usual labels")]
        )
        self.problem = plain_label("", "bad", wrap=True)
        self._usual = QPushButton(tr("Usual labels"), autoDefault=False)
        self._usual.setMenu(menu := QMenu(self._usual))
        menu.aboutToShow.connect(partial(self._offer_labels, menu))
        self._fill(session.project.scheme)
        self.labels.itemChanged.connect(self._show_usual)
        self.types.currentItemChanged.connect(self._show_usual)
        left = row(button(tr("Add a label"), self._add_label), button(tr("Colour…"), self._ask_colour))
        left.addWidget(button(tr("Delete"), self._delete_label))
        left.addStretch()
        adding = button(tr("Add a relation"), self._add_type), button(tr("Add a role"), self._add_role)
        right = row(*adding, self._usual, button(tr("Delete"), self.types.delete), None)
        panes = row(column(card(self.labels), left), column(card(self.types), right), spacing=14)
        panes.setStretch(0, 2)
        panes.setStretch(1, 3)
        advice = tr("Double-click a name or a key to change it, or press F2 or F3. A relation points to its last role.")
        ending = row(self.problem, button(tr("Cancel"), self.reject), button(tr("Apply"), self._apply, primary=True))
        ending.setStretch(0, 1)
        self.setLayout(column(plain_label(advice, "muted", wrap=True), panes, ending, margin=14, spacing=12))
        self.resize(980, 640)

    def _fill(self, scheme: Scheme) -> None:
        for label in scheme.labels:
            self.labels.add(_Item(label.name, label.key, label.takes_assertion)).paint(label.colour)
        for kind in scheme.relation_types:
            parent = self._add_bold(_Item(kind.name, kind.key))
            for role in kind.roles:
                item = self.types.add(_Item(role.name, ticked=role.optional), parent)
                item.usual = [label for name in role.labels for label in self.labels.rows if label.original == name]
        self._show_usual()

    def _add_bold(self, item: _Item) -> _Item:
        font = self.font()
        font.setBold(True)
        item.setFont(_NAME, font)
        return self.types.add(item)

    def _free_key(self, items: list[_Item]) -> str:
        return next((key for key in "1234567890" if key not in {*self._taken, *(item.key for item in items)}), "")

    def _add_label(self) -> None:
        rows = self.labels.rows
        item = self.labels.add(_Item(_free_name(tr("label"), rows), self._free_key(rows), ticked=False, is_new=True))
        item.paint(min(PALETTE, key=[each.colour for each in rows].count))
        self.labels.type_into(item)

    def _add_type(self) -> None:
        rows = self.types.rows
        item = self._add_bold(_Item(_free_name(tr("relation"), rows), self._free_key(rows), is_new=True))
        for name in (tr("from"), tr("to")):
            self.types.add(_Item(name, ticked=False, is_new=True), item)
        item.setExpanded(True)
        self.types.scrollToBottom()
        self.types.type_into(item)

    def _add_role(self) -> None:
        if chosen := self.types.chosen:
            parent = chosen.parent() or chosen
            # Optional, because the relations that exist lack it; and not last, so that they point where they did.
            item = _Item(_free_name(tr("role"), _children(parent)), ticked=True, is_new=True)
            parent.insertChild(max(parent.childCount() - 1, 0), item)
            self.types.type_into(item)

    def _delete_label(self) -> None:
        self.labels.delete()
        self._show_usual()

    def _ask_colour(self) -> None:
        if item := self.labels.chosen:
            dialog = QColorDialog(QColor(item.colour), self)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.colorSelected.connect(lambda colour: item.paint(colour.name()))
            dialog.open()

    def _offer_labels(self, menu: QMenu) -> None:
        def toggle(role: _Item, label: _Item) -> None:
            role.usual = (
                [x for x in role.usual if x is not label] if _among(label, role.usual) else [*role.usual, label]
            )
            self._show_usual()

        menu.clear()
        if role := self.types.chosen:
            for label in self.labels.rows:
                action = menu.addAction(plain_caption(label.text(_NAME)))
                action.setCheckable(True)
                action.setChecked(_among(label, role.usual))
                action.triggered.connect(lambda _=False, label=label: toggle(role, label))

    def _show_usual(self) -> None:
        labels = self.labels.rows
        for role in (role for kind in self.types.rows for role in _children(kind)):
            role.usual = [label for label in role.usual if _among(label, labels)]
            role.setText(_USUAL, ", ".join(label.text(_NAME) for label in role.usual))
        self._usual.setEnabled(bool(self.types.chosen and self.types.chosen.parent()))

    def edited(self) -> tuple[Scheme, Renaming]:
        old, kinds = self._session.project.scheme, self.types.rows
        scheme = Scheme(
            tuple(Label(item.name, item.colour, item.key, item.ticked) for item in self.labels.rows),
            tuple(RelationType(kind.name, tuple(map(_role, _children(kind))), kind.key) for kind in kinds),
        )
        roles = {
            was.name: _new_names([role.name for role in was.roles], _children(kind))
            for kind in kinds
            if (was := old.relation_type(kind.original or ""))
        }
        labels = _new_names([label.name for label in old.labels], self.labels.rows)
        types = _new_names([kind.name for kind in old.relation_types], kinds)
        return scheme, Renaming(labels, types, {kind: names for kind, names in roles.items() if names})

    def _apply(self) -> None:
        self.setFocus()  # ends the typing in a cell
        project, (scheme, renaming) = self._session.project, self.edited()

        def change() -> None:
            if self._session.attempt(lambda: change_scheme(project, scheme, renaming)) is not None:
                self.accept()

        try:
            self._check_keys()
            effect = impact(project, scheme, renaming)
        except RadbenchError as error:
            self.problem.setText(tr_message(str(error)))
            return
        if effect.reports:
            confirm(self, _in_words(effect), tr("Apply"), change)
        else:
            change()

    def _check_keys(self) -> None:
        for item in (*self.labels.rows, *self.types.rows):
            written = QKeySequence(item.key).toString()
            if item.key and (not written or written in self._taken):
                raise RadbenchError(
                    tr("The key {key} is not free. Choose another for {name}.", key=item.key, name=item.text(_NAME))
                )


def _among(item: _Item, items: list[_Item]) -> bool:
    return any(item is other for other in items)


def _role(item: _Item) -> Role:
    return Role(item.name, tuple(label.name for label in item.usual), item.ticked)


def _new_names(old: list[str], items: list[_Item]) -> dict[str, str | None]:
    now = {item.original: item.name for item in items}
    return {name: now.get(name) for name in old if now.get(name) != name}


def _free_name(stem: str, items: list[_Item]) -> str:
    return next(name for number in count(1) if (name := f"{stem} {number}") not in {item.name for item in items})


def _taken_keys(session: Session) -> set[str]:
    """The keys of the window's own commands. Its digits work only in panels where no label or type is chosen."""
    scheme = session.project.scheme
    own = [*digits, *(label.key for label in scheme.labels), *(kind.key for kind in scheme.relation_types)]
    taken = {keys.toString() for action in session.window.findChildren(QAction) for keys in action.shortcuts()}
    return taken - {QKeySequence(key).toString() for key in own}


def _in_words(effect: Impact) -> str:
    lines = (
        (
            effect.changed_phrases,
            tr_count("{count} phrase changes.", "{count} phrases change.", effect.changed_phrases),
        ),
        (
            effect.changed_relations,
            tr_count("{count} relation changes.", "{count} relations change.", effect.changed_relations),
        ),
        (
            effect.deleted_phrases,
            tr_count("{count} phrase is deleted.", "{count} phrases are deleted.", effect.deleted_phrases),
        ),
        (
            effect.deleted_relations,
            tr_count("{count} relation is deleted.", "{count} relations are deleted.", effect.deleted_relations),
        ),
    )
    heading = tr_count(
        "This changes the tags of {count} report:", "This changes the tags of {count} reports:", effect.reports
    )
    return "\n".join([heading, "", *(line for number, line in lines if number), "", tr("You can undo it.")])


def edit_scheme(session: Session) -> None:
    SchemeEditor(session).open()
