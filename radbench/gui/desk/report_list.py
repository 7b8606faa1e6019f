"""The list of reports with its filters. Only the rows in sight are read, however large the project is."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QComboBox, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from radbench.gui.desk.tables import Index
from radbench.gui.desk.text_paint import paint_tick
from radbench.gui.figures import pen
from radbench.gui.session import Session
from radbench.gui.theme import theme
from radbench.gui.translation import later, tr, tr_count
from radbench.gui.widgets import column, plain_label, plain_tooltip, row
from radbench.project.history import Change
from radbench.project.listing import Listing, ReportFilter
from radbench.text.folding import fold, folded_words

STATUS_TITLES = {
    "new": later("New"),
    "started": later("Started"),
    "done": later("Done"),
    "disputed": later("To settle"),
}
_PAUSE_MS = 200


class _Rows(QAbstractListModel):
    def __init__(self, listing: Listing) -> None:
        super().__init__()
        self.listing = listing

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.listing)

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        report = self.listing[index.row()]
        text = f"{report.id}: {tr(STATUS_TITLES[report.status])}\n{report.preview}"
        return plain_tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: _Rows, session: Session) -> None:
        super().__init__(rows)
        self._rows, self._session = rows, session

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        report, colours, box = self._rows.listing[index.row()], theme(), QRectF(option.rect)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(box, QColor(colours.paper))
        if report.id == self._session.current.report.id:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.selection))
            painter.drawRoundedRect(box.adjusted(3, 1, -3, -1), 6, 6)
        centre = QPointF(box.left() + 18, box.center().y())
        ring = {"started": colours.accent, "disputed": colours.bad}.get(report.status, colours.faint)
        paint_tick(painter, centre, report.status == "done", ring)
        if report.status == "started":
            painter.setBrush(QColor(ring))
            painter.drawChord(QRectF(centre.x() - 7, centre.y() - 7, 14, 14), 90 * 16, -180 * 16)
        elif report.status == "disputed":
            painter.drawText(QRectF(centre.x() - 7, centre.y() - 8, 14, 16), Qt.AlignmentFlag.AlignCenter, "!")
        small = QFont(option.font)
        small.setPointSizeF(small.pointSizeF() * 0.9)
        name = f"{report.id} · {tr('blind')}" if report.blind else report.id
        for text, font, colour, rise in (
            (report.kind or report.preview, option.font, colours.ink, -2),
            (name, small, colours.muted, 13),
        ):
            painter.setFont(font)
            painter.setPen(pen(colour))
            shown = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) - 42)
            painter.drawText(QPointF(box.left() + 34, centre.y() + rise * box.height() / 42), shown)
        painter.restore()


class _Table(QTableView):
    """A table, since a list view measures every row."""

    stepped = Signal(int)
    entered_text = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        steps = {key.Key_Up: -1, key.Key_Down: 1, key.Key_Home: -(10**9), key.Key_End: 10**9}
        if event.key() in steps:
            self.stepped.emit(steps[key(event.key())])
        elif event.key() in (key.Key_Return, key.Key_Enter, key.Key_Right):
            self.entered_text.emit()
        else:
            event.ignore()


class ReportList(QWidget):
    report_entered = Signal()  # the user wants to work in the text

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows = _Rows(session.project.listing())
        self.search = QLineEdit(placeholderText=tr("Filter by words"), clearButtonEnabled=True)
        self.status, self.kind = QComboBox(), QComboBox()
        self.status.addItem(tr("Any status"), None)
        for status, title in STATUS_TITLES.items():
            self.status.addItem(tr(title), status)
        for box, name in ((self.status, tr("Status")), (self.kind, tr("Type of examination"))):
            box.setAccessibleName(name)
            box.activated.connect(self._filter)
        self.kind.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.kind.setMinimumContentsLength(4)
        self.count = plain_label(tone="muted", wrap=True)
        self.table = table = _Table(showGrid=False)
        table.setTabKeyNavigation(False)
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        table.setAccessibleName(tr("Reports"))
        table.setModel(self._rows)
        table.setItemDelegate(_RowPainter(self._rows, session))
        table.horizontalHeader().hide()
        table.horizontalHeader().setStretchLastSection(True)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 10)
        filters = column(self.search, row(self.status, self.kind, spacing=4), margin=5, spacing=4)
        self.setLayout(column(filters, table, row(self.count, margin=6), spacing=0))

        self._typing = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._typing.timeout.connect(self._filter)
        self._recount = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._recount.timeout.connect(self._refresh)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self._open_first)
        table.clicked.connect(lambda index: self._open(index.row(), enter=True))
        table.stepped.connect(self.step)
        table.entered_text.connect(self.report_entered)
        session.changed.connect(self._hear)
        session.closing.connect(self._recount.stop)
        session.closing.connect(self._typing.stop)
        session.current.opened.connect(self._reveal)
        self._list_kinds()
        self._refresh()

    @property
    def listing(self) -> Listing:
        return self._rows.listing

    def step(self, rows: int) -> None:
        if len(self.listing):
            here = self.listing.index(self._session.current.report.id)
            self._open(0 if here is None else min(max(here + rows, 0), len(self.listing) - 1))

    def _open(self, row: int, enter: bool = False) -> None:
        self._session.open_report(self.listing[row].id)
        self._select_wanted_word()
        if enter:
            self.report_entered.emit()

    def _select_wanted_word(self) -> None:
        """Go to the first word that the filter asks for, in the sentence that has the most of them."""
        state, wanted = self._session.current, tuple(folded_words(self.search.text()))
        hits = [
            [(t.start, t.end) for t in sentence.tokens if fold(state.report.text[t.start : t.end]).startswith(wanted)]
            for sentence in (state.report.sentences or () if wanted else ())
        ]
        for span in max(hits, key=lambda found: min(len(found), len(wanted)), default=[])[:1]:
            state.select_words(*span)

    def _open_first(self) -> None:
        self._filter()
        if len(self.listing):
            self._open(0, enter=True)

    def wanted(self) -> ReportFilter:
        return ReportFilter(self.status.currentData(), self.kind.currentData() or "", text=self.search.text())

    def _filter(self) -> None:
        self._typing.stop()
        self._rows.beginResetModel()
        self._rows.listing = self._session.project.listing(self.wanted())
        self._rows.endResetModel()
        self._refresh()
        self._reveal()

    def _list_kinds(self) -> None:
        chosen = self.kind.currentData()
        self.kind.clear()
        self.kind.addItem(tr("Any type"), "")
        for kind in self._session.project.kinds():
            self.kind.addItem(kind, kind)
        self.kind.setCurrentIndex(max(self.kind.findData(chosen), 0))
        self.kind.view().setMinimumWidth(320)

    def _hear(self, change: Change) -> None:
        if change.listing:
            self._list_kinds()
            self._filter()
        elif not change.suggestions_only:
            self._recount.start()

    def _refresh(self) -> None:
        self.listing.refresh()
        self.table.viewport().update()
        counts = self._session.project.counts()
        total = sum(counts.values())
        if self.wanted() == ReportFilter():
            text = tr_count("{count} report, {done} done", "{count} reports, {done} done", total, done=counts["done"])
        elif len(self.listing):
            text = tr("{shown} of {total} reports", shown=len(self.listing), total=total)
        else:
            text = tr("No report matches. Try fewer words or another filter.")
        self.count.setText(text)

    def _reveal(self) -> None:
        here = self.listing.index(self._session.current.report.id)
        if here is not None:
            self.table.scrollTo(self._rows.index(here))
        self.table.viewport().update()
