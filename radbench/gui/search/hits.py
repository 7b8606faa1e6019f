"""The list of hits: each report with its matching sentences, the query's words marked."""

from html import escape

from PySide6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from radbench.graphs.shapes import mix
from radbench.gui.desk.tables import Index
from radbench.gui.theme import theme, themes
from radbench.gui.translation import term
from radbench.project.search.answers import Passage, Shown

_MARGIN = 8
_CONTEXT = 300  # characters on each side of the marks of a very long sentence


def passage_html(passage: Passage, mark: str) -> str:
    """Report text is escaped: only the marks are markup."""
    text, marks = passage.text, passage.marks or ((0, 0),)
    first = max(marks[0][0] - _CONTEXT, 0)
    last = min(marks[-1][1] + _CONTEXT, first + 4 * _CONTEXT, len(text))
    pieces, done = ["… "] * bool(first), first
    for start, end in (span for span in passage.marks if span[1] <= last):
        pieces += [escape(text[done:start]), f'<span style="background:{mark}">{escape(text[start:end])}</span>']
        done = end
    return "".join([*pieces, escape(text[done:last]), " …" * (last < len(text))])


def hit_html(hit: Shown) -> str:
    colours = theme()
    mark = mix(colours.paper, colours.warning, 0.35)
    notes = dict.fromkeys(term(each.assertion) for each in hit.passages if each.assertion not in ("", "present"))
    notes |= dict.fromkeys(f"{each.size:g} mm" for each in hit.passages if each.size)
    about = escape(" · ".join([f"{hit.score:.2f}", *notes]))
    heading = f'<b>{escape(hit.id)}</b>&nbsp;&nbsp;<span style="color:{colours.muted}">{about}</span>'
    lines = "<br>".join([heading, *(passage_html(passage, mark) for passage in hit.passages)])
    return f'<div style="color:{colours.ink}">{lines}</div>'


class _Hits(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.hits: list[Shown] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.hits)

    def data(self, index: Index, role: int = 0) -> str | None:
        hit = self.hits[index.row()]
        is_read_out = role == Qt.ItemDataRole.AccessibleTextRole
        return " ".join([hit.id, *(passage.text for passage in hit.passages)]) if is_read_out else None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "HitList") -> None:
        super().__init__(view)
        self._view = view
        self.documents: dict[Shown, QTextDocument] = {}

    def _document(self, index: Index) -> QTextDocument:
        hit = self._view.hits[index.row()]
        if hit not in self.documents:
            self.documents[hit] = document = QTextDocument()
            document.setDefaultFont(self._view.font())
            document.setDocumentMargin(_MARGIN)
            document.setHtml(hit_html(hit))
        if self.documents[hit].textWidth() != self._view.viewport().width():
            self.documents[hit].setTextWidth(self._view.viewport().width())
        return self.documents[hit]

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._document(index).size().toSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(theme().selection))
        painter.setPen(QColor(theme().line))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        painter.translate(option.rect.topLeft())
        self._document(index).drawContents(painter)
        painter.restore()


class HitList(QListView):
    more_wanted = Signal()  # the end of the list has come into view
    opened = Signal(Shown)

    def __init__(self) -> None:
        super().__init__()
        self._model, self._painter = _Hits(), _Painter(self)
        self.setModel(self._model)
        self.setItemDelegate(self._painter)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(40)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalScrollBar().valueChanged.connect(self.offer_more)
        self.activated.connect(lambda index: self.opened.emit(self.hits[index.row()]))
        themes.changed.connect(self._restyle)

    @property
    def hits(self) -> list[Shown]:
        return self._model.hits

    def show_hits(self, hits: list[Shown], keep_place: bool = False) -> None:
        if keep_place and hits == self.hits:
            return
        row = self.currentIndex().row()
        chosen = self.hits[row].id if keep_place and row >= 0 else None
        self._model.beginResetModel()
        self._model.hits = hits
        self._painter.documents.clear()
        self._model.endResetModel()
        self.scrollToTop()
        if hits:
            self.setCurrentIndex(self._model.index(next((n for n, hit in enumerate(hits) if hit.id == chosen), 0)))

    def add_hits(self, hits: list[Shown]) -> None:
        if hits:
            self._model.beginInsertRows(QModelIndex(), len(self.hits), len(self.hits) + len(hits) - 1)
            self._model.hits = self.hits + hits
            self._model.endInsertRows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scheduleDelayedItemsLayout()

    def offer_more(self) -> None:
        bar = self.verticalScrollBar()
        if bar.value() and bar.value() > bar.maximum() - self.height():
            self.more_wanted.emit()

    def _restyle(self) -> None:
        self._painter.documents.clear()
        self.viewport().update()
