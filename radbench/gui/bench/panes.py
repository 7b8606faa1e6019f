"""How the bench lays out its cards."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QSplitter, QStackedWidget, QTabBar, QWidget

from radbench.gui.widgets import button, card, choose, plain_caption, plain_label


def _split(direction: Qt.Orientation, parts: Sequence[QWidget], sizes: Sequence[int]) -> QSplitter:
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=6)
    for place, part in enumerate(parts):
        splitter.addWidget(part)
        splitter.setStretchFactor(place, 1)
    splitter.setSizes([size * 10_000 // sum(sizes) for size in sizes])
    return splitter


def across(*parts: QWidget, sizes: Sequence[int]) -> QSplitter:
    return _split(Qt.Orientation.Horizontal, parts, sizes)


def down(*parts: QWidget, sizes: Sequence[int]) -> QSplitter:
    return _split(Qt.Orientation.Vertical, parts, sizes)


def titled(view: QWidget) -> QFrame:
    """A card under the view's accessible name."""
    title = plain_label(view.accessibleName(), "heading")
    title.setContentsMargins(6, 3, 6, 1)
    return card(title, view)


def tabbed(pages: Sequence[tuple[str, QWidget]]) -> tuple[QTabBar, QStackedWidget]:
    tabs, stack = QTabBar(), QStackedWidget()
    tabs.setExpanding(False)
    tabs.setUsesScrollButtons(False)
    for title, page in pages:
        tabs.addTab(plain_caption(title))
        stack.addWidget(page)
    tabs.currentChanged.connect(stack.setCurrentIndex)
    return tabs, stack


def menu_button(text: str, choices: Callable[[], Sequence[tuple[str, Callable[[], object]]]]) -> QPushButton:
    made: QPushButton = button(text, lambda: choose(made, made.mapToGlobal(made.rect().bottomLeft()), choices()))
    return made
