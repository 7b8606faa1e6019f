"""A concordance: a term's mentions one under another, lined up on the term."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from radbench.gui.desk.tables import Cell, CellsTable, Index
from radbench.gui.session import Session
from radbench.gui.translation import tr
from radbench.mining.terms.sightings import Sighting


class _Before(QStyledItemDelegate):
    """The words before a term end at it, and lose their start if there is no room."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.displayAlignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        option.textElideMode = Qt.TextElideMode.ElideLeft


class Concordance(CellsTable):
    def __init__(self, session: Session) -> None:
        super().__init__([("", 36), ("", 28), ("", 36)], "")
        self.setAccessibleName(tr("Concordance"))
        self.horizontalHeader().hide()
        self.setItemDelegateForColumn(0, _Before(self))
        self._session = session
        self._sightings: Sequence[Sighting] = ()
        self.doubleClicked.connect(lambda _: self._open())

    def show_sightings(self, sightings: Sequence[Sighting], advice: str = "") -> None:
        self._sightings = sightings
        self.cells.set_rows([(Cell(s.before), Cell(s.words, "accent", strong=True), Cell(s.after)) for s in sightings])
        self.mark_row(None)
        self.scrollToTop()
        self.set_advice(advice)
        if sightings:
            room = self.viewport().width()
            widest = max(self.fontMetrics().horizontalAdvance(sighting.words) for sighting in sightings)
            middle = min(round(1.12 * widest) + 14, room // 2)
            self.setColumnWidth(0, (room - middle) // 2)
            self.setColumnWidth(1, middle)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        if 0 <= (row := self.currentIndex().row()) < len(self._sightings):
            self._session.open_report(self._sightings[row].report, self._sightings[row].span)
