"""Paints one paragraph of the report: a person's tags are solid, and suggestions are dashed."""

from collections.abc import Hashable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPolygonF

from radbench.document import Identifier
from radbench.document.edits.common import overlap
from radbench.document.review import Confirmed
from radbench.graphs.drawing import label_colour, phrase_caption
from radbench.graphs.shapes import mix
from radbench.gui.desk.open_report import OpenReport
from radbench.gui.desk.text_layout import GUTTER, Mark, Paragraph, Typeface
from radbench.gui.figures import pen
from radbench.gui.theme import theme
from radbench.gui.translation import term

_TALLEST_KEPT = 600


def paint_tick(painter: QPainter, centre: QPointF, done: bool, ring: str) -> None:
    """A tick for what is done, and an empty ring for what is not."""
    colours = theme()
    painter.setPen(pen(colours.good if done else ring, 1.3))
    painter.setBrush(QBrush(QColor(colours.good)) if done else QBrush())
    painter.drawEllipse(centre, 7, 7)
    if done:
        painter.setPen(pen(colours.paper, 1.8))
        painter.drawPolyline(QPolygonF([centre + QPointF(*point) for point in ((-3.4, 0.2), (-1, 2.7), (3.5, -2.5))]))


class ParagraphPainter:
    _painter: QPainter

    def __init__(self, state: OpenReport, face: Typeface, identifiers: tuple[Identifier, ...], width: int) -> None:
        self._state, self._face, self._identifiers, self._width = state, face, identifiers, width
        self._colours = theme()
        self._selected = state.selected_tags()
        self._roles = {name: role for role, name in state.relation.args.items()} if state.relation else {}
        self._confirmed = Confirmed(state.report, "relations")

    def key(self, paragraph: Paragraph) -> Hashable | None:
        """All that the paragraph's looks depend on, or None if it is being worked on or is very long."""
        state, span = self._state, (paragraph.start, paragraph.end)
        if paragraph.height > _TALLEST_KEPT or span == state.group.span or overlap(span, state.selection.span):
            return None
        names = [mark.phrase.id for mark in paragraph.marks()]
        if any(("phrase", name) in self._selected or name in state.selection.held for name in names):
            return None
        return paragraph, paragraph.version, span in self._confirmed, state.scheme.labels, self._identifiers

    def paint(self, paragraph: Paragraph, visible: QRectF, painter: QPainter) -> None:
        self._painter, colours, selection = painter, self._colours, self._state.selection
        if paragraph.is_sentence:
            current = paragraph.start == self._state.group.span[0]
            if current:
                self._fill(QRectF(4, 0, self._width - 8, paragraph.height), colours.current, 6)
                self._fill(QRectF(4, 3, 3, paragraph.height - 6), colours.accent, 1.5)
            centre = QPointF(GUTTER / 2 + 1, paragraph.lines[0].rect().center().y())
            confirmed = (paragraph.start, paragraph.end) in self._confirmed
            paint_tick(painter, centre, confirmed, colours.accent if current else colours.faint)
        marks = [mark for mark in paragraph.marks() if mark.words.united(mark.caption).intersects(visible)]
        for mark in sorted(marks, key=lambda mark: -mark.words.width()):
            self._mark(mark)
        if not selection.tag:
            for box in paragraph.rectangles(*selection.span):
                self._fill(box.adjusted(-1, 0, 1, 0), mix(colours.selection, colours.accent, 0.18), 3)
        for identifier in self._identifiers:
            for box in paragraph.rectangles(identifier.start, identifier.end):
                painter.setPen(pen(colours.bad, 1))
                painter.setBrush(QBrush(QColor(mix(colours.paper, colours.bad, 0.35)), Qt.BrushStyle.BDiagPattern))
                painter.drawRect(box)
        for mark in marks:
            self._emphasis(mark)
        painter.setPen(QColor(colours.ink if paragraph.is_sentence else colours.muted))
        paragraph.layout.draw(painter, QPointF(), [], visible)

    def _fill(self, box: QRectF, colour: str, radius: float) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(colour))
        self._painter.drawRoundedRect(box, radius, radius)

    def _mark(self, mark: Mark) -> None:
        painter, colours, phrase = self._painter, self._colours, mark.phrase
        colour = label_colour(self._state.scheme, phrase.label)
        box, edge = mark.words.toRect().toRectF(), mix(colour, colours.ink, 0.22)
        if phrase.suggested:
            self._fill(box, mix(colours.paper, colour, 0.13), 4)
            painter.setPen(pen(edge, 2, dashed=True))
            painter.drawLine(box.bottomLeft() + QPointF(1, -1), box.bottomRight() - QPointF(1, 1))
        else:
            painter.setPen(pen(edge, 1))
            painter.setBrush(QColor(mix(colours.paper, colour, 0.3)))
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

        role = self._roles.get(phrase.id)
        caption = term(role) if role else phrase_caption(phrase, term)
        caption = caption + " #" * bool(phrase.codes) + " ✎" * bool(phrase.note) if mark.first else "…"
        metrics = self._face.caption_metrics
        shorter = (caption, f"{caption[:3].rstrip()}.", caption[:2])
        caption = next(
            (each for each in shorter if metrics.horizontalAdvance(each) <= mark.caption.width()), caption[:1]
        )
        painter.setFont(self._face.caption)
        painter.setPen(QColor(colours.accent if role else mix(colour, colours.ink, 0.45)))
        painter.drawText(QPointF(mark.caption.left() + 1, mark.caption.bottom() - self._face.lane * 0.17), caption)
        if mark.caption.top() > mark.words.bottom():
            # In a lower lane, a rule shows how far the phrase reaches.
            painter.setPen(pen(colour, 1, phrase.suggested))
            painter.drawLine(mark.caption.topLeft(), QPointF(mark.words.right(), mark.caption.top()))

    def _emphasis(self, mark: Mark) -> None:
        painter, name = self._painter, mark.phrase.id
        held = name in self._state.selection.held
        if not held and ("phrase", name) not in self._selected:
            return
        chosen = self._state.selection.tag == ("phrase", name)
        painter.setPen(pen(self._colours.warning, 3) if held else pen(self._colours.accent, 2 if chosen else 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(mark.words.adjusted(-1.5, -1.5, 1.5, 1.5), 5, 5)
        if chosen:
            for x, shown in ((mark.words.left() - 1.5, mark.first), (mark.words.right() + 1.5, mark.last)):
                if shown:
                    self._fill(QRectF(x - 2.5, mark.words.center().y() - 5, 5, 10), self._colours.accent, 2)
