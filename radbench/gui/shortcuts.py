"""The sheet of keys. It is read from the menus, so it cannot fall out of date."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFrame, QGridLayout, QMenu, QScrollArea, QWidget

from radbench.gui.actions import key_text
from radbench.gui.translation import later, tr
from radbench.gui.widgets import column, open_form, plain_label, row

Group = tuple[str, list[tuple[str, str]]]

_MOUSE = (
    (later("Drag over words"), later("Select them; with Ctrl, single letters")),
    (later("Double click"), later("Select one word inside a phrase")),
    (later("Drag a phrase's edge"), later("Move its boundary")),
    (later("Drag a phrase's label"), later("Link it to another phrase")),
    (later("Ctrl+click phrases"), later("Gather them for one relation")),
    (later("Click the circle"), later("Confirm the sentence")),
    (later("Right click"), later("All that can be done there")),
    (later("Ctrl+wheel"), later("Zoom the text or the graph")),
)
_COLUMNS = 3


def _groups(menu: QMenu) -> Iterator[Group]:
    """The menu's keys, and then those of each submenu."""
    keyed = [action for action in menu.actions() if not action.shortcut().isEmpty()]
    if keyed:
        yield menu.menuAction().iconText(), [(key_text(each), each.iconText().partition(": ")[0]) for each in keyed]
    for action in menu.actions():
        if isinstance(submenu := action.menu(), QMenu):
            yield from _groups(submenu)


def show_shortcuts(parent: QWidget, menus: Iterable[QMenu]) -> QDialog:
    groups = [group for menu in menus for group in _groups(menu)]
    groups.insert(1, (tr("Mouse"), [(tr(gesture), tr(effect)) for gesture, effect in _MOUSE]))
    grids, lines = [QGridLayout() for _ in range(_COLUMNS)], [0] * _COLUMNS
    for title, keys in groups:
        place = lines.index(min(lines))
        grid, heading = grids[place], plain_label(title, "heading")
        heading.setContentsMargins(0, 10, 0, 2)
        grid.addWidget(heading, lines[place], 0, 1, 2)
        for line, (key, meaning) in enumerate(keys, lines[place] + 1):
            grid.addWidget(plain_label(key, "muted"), line, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(plain_label(meaning, wrap=True), line, 1)
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(12)
        grid.setColumnStretch(1, 1)
        lines[place] += len(keys) + 1
    sheet, area = QWidget(), QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    sheet.setLayout(row(*(column(grid, None) for grid in grids), spacing=22))
    area.setWidget(sheet)
    size = QSize(min(parent.width() - 60, 1280), parent.height() - 60)
    return open_form(parent, tr("Keys and mouse"), column(area), size=size)
