"""The conceptual graph beside the text: a card for each sentence, which pans and zooms."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from radbench.document import Phrase
from radbench.graphs.concepts import TagRef
from radbench.graphs.shapes import Arrow, Box, Figure, Text, bounds
from radbench.gui.desk.describe import describe_phrase, describe_relation
from radbench.gui.desk.graph_cards import Card, Cards
from radbench.gui.desk.open_report import OpenReport
from radbench.gui.desk.snapshots import Snapshots
from radbench.gui.figures import graph_look, paint_shapes, pen
from radbench.gui.theme import theme, themes
from radbench.gui.translation import tr
from radbench.gui.widgets import plain_tooltip

_ZOOM_STEP, _LEAST_ZOOM, _MOST_ZOOM = 1.2, 0.25, 4.0
_CROSS = 7  # the radius of the button that removes the tag under the pointer


class GraphView(QAbstractScrollArea):
    phrase_clicked = Signal(str, bool)  # its id, and whether Ctrl was down
    phrases_linked = Signal(str, str)
    removal_wanted = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, state: OpenReport) -> None:
        super().__init__()
        self.setAccessibleName(tr("Conceptual graph"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(24)
        self._state, self.cards = state, Cards(self)
        self.zoom, self.compact = 1.0, False
        self._snapshots, self._advice = Snapshots(), ""
        self._hovered: TagRef | None = None
        self._pressed: tuple[QPointF, TagRef | None] | None = None
        self._dragged_to: QPointF | None = None
        self._following = False  # the selection is kept in sight while layouts arrive, until the user scrolls
        self.cards.laid_out.connect(self._show_layouts)
        self.verticalScrollBar().actionTriggered.connect(self._stop_following)
        state.opened.connect(self._start_at_top)
        state.changed.connect(self._arrange)
        state.selected.connect(self._follow_selection)
        themes.changed.connect(self._arrange)

    def set_advice(self, advice: str) -> None:
        """What to say while there is no graph."""
        self._advice = advice
        self.viewport().update()

    def set_compact(self, compact: bool) -> None:
        self.compact, self._following = compact, True
        self._arrange()

    def zoom_by(self, steps: float, around: QPointF | None = None) -> None:
        around = self.viewport().rect().toRectF().center() if around is None else around
        fixed = self._on_sheet(around)
        self.zoom = min(max(self.zoom * _ZOOM_STEP**steps, _LEAST_ZOOM), _MOST_ZOOM)
        self._set_ranges()
        self._scroll_to(fixed * self.zoom - around)

    def fit(self) -> None:
        self.zoom = 1
        self._set_ranges()
        self._follow_selection()

    def rectangle(self, tag: TagRef) -> QRectF | None:
        """Where a tag is drawn in the viewport. Of a relation that is only an arrow, this is its label."""
        home = self._state.tag(tag)
        phrases = [home] if isinstance(home, Phrase) else [self._state.phrases[name] for name in home.args.values()]
        card = self.cards.of_sentence(self._state.index_at(max(phrase.start for phrase in phrases)))
        shapes = (
            [s for s in card.figure.shapes if s.tag == tag and not isinstance(s, Arrow)] if card and card.figure else []
        )
        if not card or not shapes:
            return None
        box = card.on_sheet(QRectF(*bounds(min(shapes, key=lambda shape: isinstance(shape, Text)))))
        return QRectF(box.topLeft() * self.zoom - self._scrolled, box.size() * self.zoom)

    @property
    def _scrolled(self) -> QPointF:
        return QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def _scroll_to(self, point: QPointF) -> None:
        self.horizontalScrollBar().setValue(round(point.x()))
        self.verticalScrollBar().setValue(round(point.y()))

    def _on_sheet(self, point: QPointF) -> QPointF:
        return (point + self._scrolled) / self.zoom

    def _stop_following(self) -> None:
        self._following = False

    def _start_at_top(self) -> None:
        self.cards.clear()
        self._pressed = None
        self._scroll_to(QPointF())

    def _arrange(self) -> None:
        """Bring the cards up to date. The card at the top of the view stays where it is."""
        self._hovered = None
        anchor = self.cards.at_height(self._scrolled.y() / self.zoom) if self._scrolled.y() else None
        below = self._scrolled.y() - anchor.top * self.zoom if anchor else 0
        look = graph_look(self._state.scheme, theme(), self.compact)
        self.cards.arrange(self._state.groups, self._state.report.text, look, self.viewport().width())
        self._set_ranges()
        if anchor and (card := self.cards.of_sentence(self._state.index_at(anchor.group.span[0]))):
            self.verticalScrollBar().setValue(round(card.top * self.zoom + below))

    def _show_layouts(self) -> None:
        hovered = self._hovered
        self._arrange()
        self._hovered = hovered
        if self._following:
            self._follow_selection()

    def _set_ranges(self) -> None:
        view = self.viewport()
        for bar, whole, shown in (
            (self.horizontalScrollBar(), self.cards.width, view.width()),
            (self.verticalScrollBar(), self.cards.height, view.height()),
        ):
            bar.setRange(0, max(int(whole * self.zoom) - shown, 0))
            bar.setPageStep(shown)
            bar.setEnabled(bar.maximum() > 0)
        view.update()

    def _follow_selection(self) -> None:
        self.viewport().update()
        card, height = self.cards.from_sentence(self._state.index), self.viewport().height()
        if not card or self._pressed:
            return
        self._following = True
        top, bottom = (card.top - 6) * self.zoom, (card.top + card.height + 6) * self.zoom
        x, y = self._scrolled.x(), self._scrolled.y()
        box = self.rectangle(self._state.selection.tag) if self._state.selection.tag else None
        if box and bottom - top > height:
            top, bottom = box.top() + y - 40, box.bottom() + y + 40
        if box:
            x = min(max(x, box.right() + x + 20 - self.viewport().width()), box.left() + x - 20)
        self._scroll_to(QPointF(x, min(max(y, bottom - height), top)))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        elif event.type() == QEvent.Type.Leave:
            self._hover(None)
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip = ""
            if ref := self._tag_at(QPointF(event.pos())):
                tag = self._state.tag(ref)
                tip = (
                    describe_phrase(self._state, tag)
                    if isinstance(tag, Phrase)
                    else describe_relation(self._state, tag)
                )
            QToolTip.showText(event.globalPos(), plain_tooltip(tip), self)
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        view, colours = self.viewport(), theme()
        with QPainter(view) as painter:
            painter.fillRect(view.rect(), QColor(colours.paper))
            if not self.cards.height:
                painter.setPen(QColor(colours.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(view.rect().adjusted(30, 0, -30, 0), flags, self._advice)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._snapshots.begin_frame()
            top = self._scrolled.y() / self.zoom
            for card in self.cards.between(top, top + view.height() / self.zoom):
                if card.figure:
                    self._paint_card(painter, card, card.figure)
            if self._pressed and self._pressed[1] and self._dragged_to is not None:
                painter.setPen(pen(colours.accent, 2))
                painter.drawLine(self._pressed[0], self._dragged_to)
            elif (centre := self._cross()) is not None:
                painter.setPen(pen(colours.paper, 1.6))
                painter.setBrush(QColor(colours.bad))
                painter.drawEllipse(centre, _CROSS + 1, _CROSS + 1)
                for reach in (QPointF(2.6, 2.6), QPointF(2.6, -2.6)):
                    painter.drawLine(centre - reach, centre + reach)

    def _paint_card(self, painter: QPainter, card: Card, figure: Figure) -> None:
        colours, scale, current = theme(), self.zoom * card.scale, card.group.span == self._state.group.span
        corner = card.on_sheet(QRectF()).topLeft() * self.zoom - self._scrolled

        def paint(painter: QPainter) -> None:
            frame, *shapes = figure.shapes
            if current and isinstance(frame, Box):
                frame = replace(frame, fill=colours.current, stroke=colours.accent)
            painter.scale(scale, scale)
            paint_shapes(painter, [frame, *shapes])

        size = QSizeF(figure.width, figure.height) * scale
        self._snapshots.draw(painter, (figure, scale, current), corner, size, paint)
        self._snapshots.draw(painter, None, corner, size, partial(self._paint_selection, figure, scale))

    def _paint_selection(self, figure: Figure, scale: float, painter: QPainter) -> None:
        painter.scale(scale, scale)
        colours = theme()
        selected = self._state.selected_tags()
        held = {("phrase", name) for name in self._state.selection.held}
        for shape in figure.shapes:
            if isinstance(shape, Arrow) and shape.tag in selected:
                paint_shapes(painter, [replace(shape, stroke=colours.accent)], 1.7)
            elif isinstance(shape, Box) and (shape.tag in selected or shape.tag in held):
                width = 2.4 if shape.tag == self._state.selection.tag else 1
                painter.setPen(pen(colours.warning, 3) if shape.tag in held else pen(colours.accent, width))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(
                    QRectF(*bounds(shape)).adjusted(-2, -2, 2, 2), shape.radius + 2, shape.radius + 2
                )

    def _tag_at(self, point: QPointF) -> TagRef | None:
        point = self._on_sheet(point)
        card = self.cards.at_height(point.y())
        return card.tag_at(point) if card else None

    def _cross(self) -> QPointF | None:
        box = self.rectangle(self._hovered) if self._hovered else None
        return box.topRight() + QPointF(-1, 1) if box else None

    def _on_cross(self, point: QPointF) -> bool:
        centre = self._cross()
        return centre is not None and (point - centre).manhattanLength() <= _CROSS * 1.4

    def _hover(self, tag: TagRef | None) -> None:
        if tag != self._hovered:
            self._hovered = tag
            self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragged_to = (event.position(), self._tag_at(event.position())), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if not self._pressed:
            if not self._on_cross(point):
                self._hover(self._tag_at(point))
            shape = Qt.CursorShape
            self.viewport().setCursor(shape.PointingHandCursor if self._hovered else shape.OpenHandCursor)
            return
        start, tag = self._pressed
        if self._dragged_to is None and (point - start).manhattanLength() < 6:
            return
        if not tag or tag[0] != "phrase":
            self._following, self._pressed = False, (point, None)
            self._scroll_to(self._scrolled + start - point)
        self._dragged_to = point
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._pressed or event.button() != Qt.MouseButton.LeftButton:
            return
        point, (start, first), tag = event.position(), self._pressed, self._tag_at(event.position())
        if self._dragged_to is not None:
            if first and tag and tag[0] == "phrase" and tag != first and self._tag_at(start) == first:
                self.phrases_linked.emit(first[1], tag[1])
        elif self._hovered and self._on_cross(point):
            self._state.select_tag(self._hovered)
            self.removal_wanted.emit()
        elif tag and tag[0] == "phrase":
            self.phrase_clicked.emit(tag[1], bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))
        else:
            self._select_at(point)
        self._pressed = self._dragged_to = None
        self.viewport().update()

    def _select_at(self, point: QPointF) -> None:
        if tag := self._tag_at(point):
            self._state.select_tag(tag)
        elif card := self.cards.at_height(self._on_sheet(point).y()):
            self._state.select_sentence(self._state.index_at(card.group.span[0]))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self._select_at(QPointF(event.pos()))
        self.menu_wanted.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._following = False
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(event.angleDelta().y() / 120, event.position())
        else:
            super().wheelEvent(event)
