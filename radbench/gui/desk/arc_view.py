"""The current sentence's dependency links: each word's arrow points to the word that it depends on."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QAbstractScrollArea

from radbench.document import Sentence
from radbench.document.review import Confirmed
from radbench.gui.desk.arc_layout import LABEL_SIZE, WORD_SIZE, Arc, arrange_arcs
from radbench.gui.desk.open_report import OpenReport
from radbench.gui.figures import pen, pixel_font
from radbench.gui.theme import theme
from radbench.gui.translation import tr


class ArcView(QAbstractScrollArea):
    head_chosen = Signal(int, int)  # a word's place from 0, and its head's from 1
    label_wanted = Signal(QPoint)

    def __init__(self, state: OpenReport) -> None:
        super().__init__()
        self.setAccessibleName(tr("Dependency links"))
        self._state = state
        self._sentence: Sentence | None = None
        self.arranged = arrange_arcs([], [])
        self.lifted: int | None = None  # the word whose head is being chosen
        self._pointer: QPointF | None = None
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(24)
        state.changed.connect(self._arrange)
        state.selected.connect(self._follow_selection)

    def in_view(self, box: QRectF) -> QRectF:
        return box.translated(self._origin)

    def lift_or_drop(self) -> None:
        """The keyboard's drag: take the selected word, or hang the one that was taken on the selected word."""
        lifted, index = self.lifted, self._state.token_index
        self.lifted = index if lifted is None else None
        self.viewport().update()
        if lifted is not None and lifted != index:
            self._state.select_token(lifted)
            self.head_chosen.emit(lifted, index + 1)

    def point_under_word(self) -> QPoint:
        words = self.arranged.words
        corner = self.in_view(words[self._state.token_index]).bottomLeft().toPoint() if words else QPoint()
        return self.viewport().mapToGlobal(corner)

    @property
    def _origin(self) -> QPointF:
        spare = max(self.viewport().height() - self.arranged.height, 0)
        return QPointF(-self.horizontalScrollBar().value(), spare // 2 - self.verticalScrollBar().value())

    def _arrange(self) -> None:
        if not self.isVisible():
            return
        sentence, view = self._state.sentence, self.viewport()
        if not self._sentence or (self._sentence.start, len(self._sentence.tokens)) != (
            sentence.start,
            len(sentence.tokens),
        ):
            self.lifted = None
        self._sentence = sentence
        self.arranged = arrange_arcs(sentence.words(self._state.report.text), sentence.tokens)
        across, down = self.horizontalScrollBar(), self.verticalScrollBar()
        from_bottom = down.maximum() - down.value()
        across.setRange(0, max(self.arranged.width - view.width(), 0))
        across.setPageStep(view.width())
        down.setRange(0, max(self.arranged.height - view.height(), 0))
        down.setPageStep(view.height())
        down.setValue(down.maximum() - from_bottom)
        view.update()

    def _follow_selection(self) -> None:
        self._arrange()
        if self.isVisible() and self.arranged.words and self._pointer is None:
            box, bar = self.arranged.words[self._state.token_index], self.horizontalScrollBar()
            bar.setValue(round(min(max(bar.value(), box.right() + 60 - self.viewport().width()), box.left() - 60)))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._follow_selection()
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, sentence, current = theme(), self._state.sentence, self._state.token_index
        confirmed = (sentence.start, sentence.end) in Confirmed(self._state.report, "dependencies")
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(colours.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self._origin)
            for arc in self.arranged.arcs:
                own = confirmed or sentence.tokens[arc.index].linked is not None
                colour = colours.accent if arc.index == current else colours.ink if own else colours.muted
                _paint_arc(painter, arc, colour, dashed=not own)
            painter.setFont(pixel_font(LABEL_SIZE))
            for arc in self.arranged.arcs:
                painter.fillRect(arc.label, QColor(colours.paper))
                painter.setPen(QColor(colours.accent if arc.index == current else colours.ink))
                painter.drawText(arc.label, Qt.AlignmentFlag.AlignCenter, arc.text)
            painter.setFont(pixel_font(WORD_SIZE))
            for index, (word, box) in enumerate(
                zip(sentence.words(self._state.report.text), self.arranged.words, strict=False)
            ):
                edge = colours.warning if index == self.lifted else colours.accent if index == current else colours.line
                painter.setPen(pen(edge, 2.5 if index == self.lifted else 1.2))
                painter.setBrush(QColor(colours.selection if index == current else colours.stripe))
                painter.drawRoundedRect(box, 4, 4)
                painter.setPen(QColor(colours.ink))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, word)
            if self.lifted is not None:
                box = self.arranged.words[self.lifted]
                start = QPointF(box.center().x(), box.top())
                end = self._pointer or QPointF(self.arranged.words[current].center().x(), box.top())
                path = QPainterPath(start)
                path.quadTo((start + end) / 2 - QPointF(0, 40), end)
                painter.strokePath(path, pen(colours.warning, 2))

    def _word_at(self, point: QPointF) -> int | None:
        return next(
            (n for n, box in enumerate(self.arranged.words) if box.adjusted(-3, -8, 3, 8).contains(point)), None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position() - self._origin
        arc = next((arc for arc in self.arranged.arcs if arc.label.contains(point)), None)
        index = arc.index if arc else self._word_at(point)
        if index is None:
            return
        self._pointer = point
        self._state.select_token(index)
        if arc or event.button() == Qt.MouseButton.RightButton:
            self._pointer = None
            self.label_wanted.emit(event.globalPosition().toPoint())
        elif self.lifted is None:
            self.lifted = index

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pointer is not None:
            x, bar = round(event.position().x()), self.horizontalScrollBar()
            bar.setValue(bar.value() + min(x, 0) + max(x - self.viewport().width(), 0))
            self._pointer = event.position() - self._origin
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pointer is None:
            return
        lifted, head = self.lifted, self._word_at(event.position() - self._origin)
        self.lifted = self._pointer = None
        self.viewport().update()
        if lifted is not None and head is not None and head != lifted:
            self._state.select_token(lifted)
            self.head_chosen.emit(lifted, head + 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._state.select_token(self._state.token_index + (1 if key == Qt.Key.Key_Right else -1))
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._state.step_sentence(1 if key == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)


def _paint_arc(painter: QPainter, arc: Arc, colour: str, dashed: bool) -> None:
    path, top = QPainterPath(arc.start), arc.label.center().y()
    if arc.end is None:
        path.lineTo(arc.start.x(), top)
    else:
        bend = 7 if arc.end.x() > arc.start.x() else -7
        path.lineTo(arc.start.x(), top + 7)
        path.quadTo(arc.start.x(), top, arc.start.x() + bend, top)
        path.lineTo(arc.end.x() - bend, top)
        path.quadTo(arc.end.x(), top, arc.end.x(), top + 7)
        path.lineTo(arc.end - QPointF(0, 5))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawPolygon(QPolygonF([arc.end, arc.end + QPointF(-3, -6), arc.end + QPointF(3, -6)]))
    painter.strokePath(path, pen(colour, 1.2, dashed))
