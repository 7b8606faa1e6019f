"""The tables under the text: the report's findings, and the current sentence's relations."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QTableView

from radbench.document import Finding
from radbench.graphs.concepts import TagRef
from radbench.gui.desk.describe import arrow_words, standing
from radbench.gui.desk.open_report import OpenReport
from radbench.gui.theme import theme
from radbench.gui.translation import term, tr
from radbench.gui.widgets import plain_tooltip

Index = QModelIndex | QPersistentModelIndex
_ASSERTION_SIGNS = {"present": "●", "absent": "∅", "uncertain": "?"}


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    tone: str = "ink"  # a colour of the theme
    strong: bool = False


class CellsModel(QAbstractTableModel):
    """Rows of cells that can be swapped without the view losing its place."""

    def __init__(self, headings: list[str]) -> None:
        super().__init__()
        self._headings = headings
        self.rows: list[tuple[Cell, ...]] = []
        self.tinted: list[int] = []
        self._strong = QFont()
        self._strong.setWeight(QFont.Weight.DemiBold)

    def set_rows(self, rows: list[tuple[Cell, ...]]) -> None:
        before, after = len(self.rows), len(rows)
        changed = [n for n, (old, new) in enumerate(zip(self.rows, rows, strict=False)) if old != new]
        if after > before:
            self.beginInsertRows(QModelIndex(), before, after - 1)
            self.rows = rows
            self.endInsertRows()
        elif after < before:
            self.beginRemoveRows(QModelIndex(), after, before - 1)
            self.rows = rows
            self.endRemoveRows()
        self.rows = rows
        if changed:
            self.dataChanged.emit(self.index(changed[0], 0), self.index(changed[-1], len(self._headings) - 1))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return self._headings[section] if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in _ROLES:
            return None
        if role == _BACKGROUND:
            return QColor(theme().current) if index.row() in self.tinted else None
        cell = self.rows[index.row()][index.column()]
        if role == _DISPLAY:
            return cell.text
        if role == _COLOUR:
            return QColor(getattr(theme(), cell.tone))
        if role == _FONT:
            return self._strong if cell.strong else None
        return plain_tooltip(cell.text)


_DISPLAY, _COLOUR, _BACKGROUND, _FONT, _TIP = _ROLES = (
    Qt.ItemDataRole.DisplayRole.value,
    Qt.ItemDataRole.ForegroundRole.value,
    Qt.ItemDataRole.BackgroundRole.value,
    Qt.ItemDataRole.FontRole.value,
    Qt.ItemDataRole.ToolTipRole.value,
)


class CellsTable(QTableView):
    """A table of whole rows whose columns share its width, and which says what to do when it is empty."""

    row_chosen = Signal(int)  # by the user, with the mouse or the arrow keys
    menu_wanted = Signal(QPoint)

    def __init__(self, columns: list[tuple[str, int]], advice: str) -> None:
        super().__init__()
        self.cells = CellsModel([heading for heading, _ in columns])
        self._advice = advice
        self._shares = [share for _, share in columns]
        self.setModel(self.cells)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setMinimumSectionSize(22)
        self.clicked.connect(lambda index: self.row_chosen.emit(index.row()))

    def set_advice(self, advice: str) -> None:
        self._advice = advice
        self.viewport().update()

    def mark_row(self, row: int | None, scroll: bool = True) -> None:
        self.setAutoScroll(scroll)
        flags = QItemSelectionModel.SelectionFlag
        if row is None:
            self.selectionModel().clear()
        else:
            self.selectionModel().setCurrentIndex(self.cells.index(row, 0), flags.ClearAndSelect | flags.Rows)
        self.setAutoScroll(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) or event.text().strip():
            event.ignore()
            return
        before = self.selectionModel().selectedRows()
        super().keyPressEvent(event)
        if (after := self.selectionModel().selectedRows()) and after != before:
            self.row_chosen.emit(after[0].row())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if rows := self.selectionModel().selectedRows():
            self.row_chosen.emit(rows[0].row())
            self.menu_wanted.emit(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for number, share in enumerate(self._shares):
            self.setColumnWidth(number, self.viewport().width() * share // sum(self._shares))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cells.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(30, 0, -30, 0), flags, self._advice)


def tick_cell(own: bool) -> Cell:
    return Cell("✓", "good") if own else Cell("○", "faint")


def _finding_cells(finding: Finding) -> tuple[Cell, ...]:
    tone = "muted" if finding.assertion == "absent" else "ink"
    size = " × ".join(f"{number:g}" for number in finding.size_mm).replace(".", tr("."))
    source = term("clinical") if finding.section == "clinical" else tr("history") * finding.history
    details = filter(None, (*finding.qualifiers, term(finding.change), source))
    state = f"{_ASSERTION_SIGNS[finding.assertion]} {term(finding.assertion)}"
    return (
        tick_cell(not finding.suggested),
        Cell(" ".join(finding.text.split()), tone, strong=finding.assertion != "absent"),
        Cell(state, "warning" if finding.assertion == "uncertain" else tone),
        Cell(" ".join("; ".join(finding.sites).split()), tone),
        Cell(term(finding.side or ""), tone),
        Cell(size and f"{size} mm", tone),
        Cell(", ".join(details), "muted"),
    )


class FindingsTable(CellsTable):
    def __init__(self, state: OpenReport) -> None:
        columns = [("", 4), (tr("Finding"), 19), (tr("Status"), 12), (tr("Site"), 28), (tr("Side"), 9)]
        super().__init__([*columns, (tr("Size"), 12), (tr("Details"), 16)], "")
        self.setAccessibleName(tr("Findings"))
        self._state = state
        self._known: dict[str, tuple[Finding, tuple[Cell, ...]]] = {}
        state.opened.connect(self.scrollToTop)
        state.changed.connect(self._fill)
        state.selected.connect(self._mark)
        self.row_chosen.connect(self._select)

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        if self.isVisible():
            before, self._known = self._known, {}
            for row in self._state.findings:
                known = before.get(row.phrase)
                self._known[row.phrase] = known if known and known[0] is row else (row, _finding_cells(row))
            self.cells.set_rows([cells for _, cells in self._known.values()])
            self._mark(scroll=False)

    def _mark(self, scroll: bool = True) -> None:
        if not self.isVisible():
            return
        rows, tag = self._state.findings, self._state.selection.tag
        own = [n for n, row in enumerate(rows) if tag and tag[0] == "phrase" and tag[1] in (row.phrase, *row.repeats)]
        self.mark_row(next(iter(own or (n for n, row in enumerate(rows) if _folds_in(row, tag))), None), scroll)
        sentence = self._state.group.span
        here = [n for n, row in enumerate(rows) if row.sentence == sentence]
        if here != self.cells.tinted:
            self.cells.tinted = here
            self.viewport().update()
        if scroll and here and not tag:
            self.scrollTo(self.cells.index(here[-1], 0))
            self.scrollTo(self.cells.index(here[0], 0))

    def _select(self, row: int) -> None:
        finding = self._state.findings[row]
        self._state.select_tag(("phrase", finding.phrase), finding)


def _folds_in(finding: Finding, tag: TagRef | None) -> bool:
    return tag is not None and tag[1] in (finding.phrases if tag[0] == "phrase" else finding.relations)


class RelationsTable(CellsTable):
    def __init__(self, state: OpenReport) -> None:
        advice = tr("No relations in this sentence. Drag one phrase's label to another phrase, or press R on each.")
        super().__init__([("", 4), (tr("Relation"), 22), (tr("Phrases"), 44), (tr("Source"), 30)], advice)
        self.setAccessibleName(tr("Relations"))
        self._state = state
        state.changed.connect(lambda: self._fill(scroll=False))
        state.selected.connect(self._fill)
        self.row_chosen.connect(lambda row: state.select_tag(("relation", state.group.relations[row].id)))

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _fill(self, scroll: bool = True) -> None:
        if not self.isVisible():
            return
        state, relations = self._state, self._state.group.relations
        self.cells.set_rows(
            [
                (
                    tick_cell(not relation.suggested),
                    Cell(term(relation.type)),
                    Cell(arrow_words(state, relation.type, relation.args)),
                    Cell(standing(relation), "muted"),
                )
                for relation in relations
            ]
        )
        self.mark_row(relations.index(state.relation) if state.relation in relations else None, scroll)
