"""The report's text with its phrases, and what the mouse does there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QToolTip

from radbench.document import Identifier, Span
from radbench.document.edits.common import trimmed
from radbench.gui.desk.describe import describe_phrase
from radbench.gui.desk.open_report import OpenReport
from radbench.gui.desk.snapshots import Snapshots
from radbench.gui.desk.text_layout import GUTTER, Mark, Page, Typeface
from radbench.gui.desk.text_paint import ParagraphPainter
from radbench.gui.desk.words import word_at
from radbench.gui.figures import pen
from radbench.gui.theme import theme
from radbench.gui.translation import term, tr
from radbench.gui.widgets import plain_tooltip

_GRIP = 5  # how near, in pixels, the pointer must come to a phrase's edge or a word's


@dataclass(frozen=True, slots=True)
class _Target:
    """What a press at some point would take hold of."""

    kind: Literal["tick", "start", "end", "caption", "words"]
    mark: Mark | None = None


class TextView(QAbstractScrollArea):
    sentence_ticked = Signal()
    phrase_clicked = Signal(str, bool)  # its id, and whether Ctrl was down
    phrases_linked = Signal(str, str)
    phrase_resized = Signal(int, int)  # the selected phrase's new start and end
    menu_wanted = Signal(QPoint)
    zoom_wanted = Signal(int)

    def __init__(self, state: OpenReport) -> None:
        super().__init__()
        self.setAccessibleName(tr("Report text"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalScrollBar().setSingleStep(24)
        self._state, self._page, self._face = state, Page(), Typeface(1)
        self._identifiers: tuple[Identifier, ...] = ()
        self._snapshots = Snapshots()
        self._grabbed: _Target | None = None
        self._pressed_at = QPointF()  # on the page, as is the next
        self._dragged_to: QPointF | None = None
        state.opened.connect(self._start_at_top)
        state.changed.connect(self._arrange)
        state.selected.connect(self._follow_selection)

    def set_zoom(self, zoom: float) -> None:
        self._face = Typeface(zoom)
        self._arrange()

    def show_identifiers(self, identifiers: Sequence[Identifier]) -> None:
        self._identifiers = tuple(identifiers)
        self.viewport().update()

    def rectangles(self, start: int, end: int) -> list[QRectF]:
        """Where a stretch of the text lies in the viewport, line by line."""
        return [box.translated(0, -self._scrolled) for box in self._page.rectangles(start, end)]

    def point_under_selection(self) -> QPoint:
        """Where on the screen a pop-up about the selection belongs."""
        start, end = self._state.selection.span
        boxes = self.rectangles(start, max(end, start + 1))
        corner = boxes[0].bottomLeft().toPoint() + QPoint(0, self._face.lane) if boxes else QPoint()
        return self.viewport().mapToGlobal(corner)

    @property
    def _scrolled(self) -> int:
        return self.verticalScrollBar().value()

    def _start_at_top(self) -> None:
        self._page, self._grabbed, self._identifiers = Page(), None, ()
        self.verticalScrollBar().setValue(0)

    def _arrange(self) -> None:
        """Lay the text out anew. What is at the top of the view stays there."""
        page, bar, height = self._page, self.verticalScrollBar(), self.viewport().height()
        anchor, below = 0, 0.0
        if page.paragraphs:
            index = page.index_at_height(self._scrolled)
            anchor, below = page.paragraphs[index].start, self._scrolled - page.tops[index]
        page.arrange(self._state.report, self._face, self.viewport().width())
        at_top = not self._scrolled
        bar.setRange(0, max(round(page.height) + 8 - height, 0))
        bar.setPageStep(height)
        bar.setEnabled(bar.maximum() > 0)
        bar.setValue(0 if at_top else round(page.tops[page.index_at_offset(anchor)] + below))
        self.viewport().update()

    def _follow_selection(self) -> None:
        page, bar, height = self._page, self.verticalScrollBar(), self.viewport().height()
        self.viewport().update()
        if not page.paragraphs or self._grabbed:
            return
        start, end = self._state.selection.span
        index = page.index_at_offset(start)
        top, bottom = page.tops[index], page.tops[index + 1]
        if bottom - top > height and (boxes := page.rectangles(start, max(end, start + 1))):
            top, bottom = boxes[0].top(), boxes[0].bottom() + self._face.lane
        # A little of what comes before and after stays in sight.
        spare = min(48, max(height - (bottom - top), 0) / 2)
        bar.setValue(round(min(max(self._scrolled, bottom + spare - height), top - spare)))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), plain_tooltip(self._tip(self._on_page(QPointF(event.pos())))), self)
            return True
        return super().viewportEvent(event)

    def _tip(self, point: QPointF) -> str:
        if not self._page.paragraphs:
            return ""
        target, offset = self._target(point), self._offset(point)
        if target.kind == "tick":
            return tr("Confirm this sentence, or open it again")
        if found := next((each for each in self._identifiers if each.start <= offset < each.end), None):
            return tr("Masked in exports: {kind}", kind=term(found.kind))
        if not target.mark:
            return ""
        return (
            describe_phrase(self._state, target.mark.phrase)
            + "\n"
            + tr("Drag its label to another phrase to link them.")
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        page, view = self._page, self.viewport()
        with QPainter(view) as painter:
            painter.fillRect(view.rect(), QColor(theme().paper))
            if not page.paragraphs:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._snapshots.begin_frame()
            paragraphs = ParagraphPainter(self._state, self._face, self._identifiers, view.width())
            for index in range(page.index_at_height(self._scrolled), len(page.paragraphs)):
                paragraph, top = page.paragraphs[index], page.tops[index] - self._scrolled
                if top > view.height():
                    break
                key, size = paragraphs.key(paragraph), QSizeF(view.width(), paragraph.height)
                needed = QRectF(QPointF(), size) if key else view.rect().toRectF().translated(0, -top)
                self._snapshots.draw(painter, key, QPointF(0, top), size, partial(paragraphs.paint, paragraph, needed))
            painter.translate(0, -self._scrolled)
            self._paint_drag(painter)

    def _paint_drag(self, painter: QPainter) -> None:
        if not self._grabbed or self._dragged_to is None:
            return
        painter.setPen(pen(theme().accent, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self._grabbed.kind == "caption":
            painter.drawLine(self._pressed_at, self._dragged_to)
            painter.drawEllipse(self._dragged_to, 3, 3)
        elif self._grabbed.kind in ("start", "end"):
            for box in self._page.rectangles(*self._resized(self._grabbed, self._dragged_to)):
                painter.drawRoundedRect(box.adjusted(-1, -3, 1, 3), 4, 4)

    def _on_page(self, point: QPointF) -> QPointF:
        return point + QPointF(0, self._scrolled)

    def _offset(self, point: QPointF, between: bool = False) -> int:
        index = self._page.index_at_height(point.y())
        return self._page.paragraphs[index].offset_at(point - QPointF(0, self._page.tops[index]), between)

    def _target(self, point: QPointF) -> _Target:
        index = self._page.index_at_height(point.y())
        paragraph, point = self._page.paragraphs[index], point - QPointF(0, self._page.tops[index])
        if paragraph.is_sentence and 10 < point.x() < GUTTER - 8 and point.y() < paragraph.lines[0].rect().bottom() + 4:
            return _Target("tick")
        marks = sorted(paragraph.marks(), key=lambda mark: mark.words.width())
        for mark in marks:
            if mark.phrase == self._state.phrase and mark.words.top() <= point.y() <= mark.words.bottom():
                if mark.first and abs(point.x() - mark.words.left() + 1) <= _GRIP:
                    return _Target("start", mark)
                if mark.last and abs(point.x() - mark.words.right() - 1) <= _GRIP:
                    return _Target("end", mark)
        for mark in marks:
            if mark.caption.contains(point) and point.x() < max(mark.words.right(), mark.words.left() + 30):
                return _Target("caption", mark)
        return _Target("words", next((mark for mark in marks if mark.words.contains(point)), None))

    def _resized(self, edge: _Target, point: QPointF) -> Span:
        """The phrase with one edge at the pointer: between letters, or at a word's end if that is near."""
        assert edge.mark
        offset = self._offset(point, between=True)
        word = word_at(self._state, offset - (edge.kind == "end"))
        if word and (boxes := self._page.rectangles(*word)):
            if abs(point.x() - boxes[0].left()) <= _GRIP:
                offset = word[0]
            elif abs(point.x() - boxes[-1].right()) <= _GRIP:
                offset = word[1]
        start, end = edge.mark.phrase.start, edge.mark.phrase.end
        span = (min(offset, end - 1), end) if edge.kind == "start" else (start, max(offset, start + 1))
        return trimmed(self._state.report.text, span)

    def _select_between(self, first: QPointF, second: QPointF, letters: bool) -> None:
        start, end = sorted((self._offset(first, letters), self._offset(second, letters)))
        if not letters:
            start, end = (
                (word_at(self._state, start) or (start, start))[0],
                (word_at(self._state, end) or (end, end))[1],
            )
        self._state.select_span(*trimmed(self._state.report.text, (start, end)))

    def _select_at(self, point: QPointF, target: _Target) -> None:
        offset = self._offset(point)
        word = word_at(self._state, offset)
        if target.mark:
            self._state.select_tag(("phrase", target.mark.phrase.id))
        elif word and any(box.adjusted(-2, -2, 2, 2).contains(point) for box in self._page.rectangles(*word)):
            self._state.select_span(*word)
        else:
            start = self._page.paragraphs[self._page.index_at_height(point.y())].start
            self._state.select_sentence(self._state.index_at(start))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._page.paragraphs:
            self._pressed_at, self._dragged_to = self._on_page(event.position()), None
            self._grabbed = self._target(self._pressed_at)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Select one word, also inside a longer phrase."""
        point = self._on_page(event.position())
        if self._page.paragraphs and self._target(point).kind != "tick":
            self._select_between(point, point, letters=False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._on_page(event.position())
        if not self._grabbed:
            shape = Qt.CursorShape
            shapes = {"tick": shape.PointingHandCursor, "caption": shape.OpenHandCursor, "words": shape.IBeamCursor}
            kind = self._target(point).kind if self._page.paragraphs else "words"
            self.viewport().setCursor(shapes.get(kind, shape.SplitHCursor))
        elif (
            self._dragged_to is not None
            or (point - self._pressed_at).manhattanLength() >= QApplication.startDragDistance() / 2
        ):
            self._dragged_to = point
            y = round(event.position().y())
            self.verticalScrollBar().setValue(self._scrolled + min(y, 0) + max(y - self.viewport().height(), 0))
            if self._grabbed.kind == "words":
                self._select_between(self._pressed_at, point, _with_control(event))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grabbed, point = self._grabbed, self._on_page(event.position())
        if not grabbed or event.button() != Qt.MouseButton.LeftButton:
            return
        # Suggestions may have been refreshed while the button was down.
        now = grabbed.mark and self._state.phrases.get(grabbed.mark.phrase.id)
        stale = grabbed.mark and (now and now.spans) != grabbed.mark.phrase.spans
        if self._dragged_to is None:
            self._click(point, event)
        elif stale:
            pass
        elif grabbed.kind in ("start", "end"):
            self.phrase_resized.emit(*self._resized(grabbed, point))
        elif grabbed.kind == "caption" and grabbed.mark and (other := self._target(point).mark):
            if other.phrase.id != grabbed.mark.phrase.id:
                self.phrases_linked.emit(grabbed.mark.phrase.id, other.phrase.id)
        elif grabbed.kind == "words":
            self._state.select_words(*self._state.selection.span)
        self._grabbed = self._dragged_to = None
        self.viewport().update()

    def _click(self, point: QPointF, event: QMouseEvent) -> None:
        target = self._target(point)
        start, end = self._state.selection.span
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and (
            word := word_at(self._state, self._offset(point))
        ):
            self._state.select_words(min(start, word[0]), max(end, word[1]))
        elif target.mark:
            self.phrase_clicked.emit(target.mark.phrase.id, _with_control(event))
        else:
            self._select_at(point, target)
            if target.kind == "tick":
                self.sentence_ticked.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self._page.paragraphs:
            return
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self.menu_wanted.emit(self.point_under_selection())
            return
        point, (start, end) = self._on_page(QPointF(event.pos())), self._state.selection.span
        if self._state.selection.tag or not start <= self._offset(point) < end:
            self._select_at(point, self._target(point))
        self.menu_wanted.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if _with_control(event) and event.angleDelta().y():
            self.zoom_wanted.emit(1 if event.angleDelta().y() > 0 else -1)
        else:
            super().wheelEvent(event)


def _with_control(event: QMouseEvent | QWheelEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
