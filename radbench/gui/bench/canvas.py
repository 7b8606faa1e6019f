"""A drawing that is made anew for the theme and the room at hand, scrolls, and can be saved."""

from collections.abc import Callable
from math import ceil

from PySide6.QtCore import QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from radbench.graphs.shapes import Figure
from radbench.gui.figures import graph_look, paint_shapes, save_figure
from radbench.gui.files import ask_save
from radbench.gui.session import Session
from radbench.gui.theme import Theme, load_theme, theme, themes
from radbench.gui.translation import language, term, tr
from radbench.gui.widgets import choose
from radbench.rules.drawing import Pen
from radbench.rules.wording import Wording

Draw = Callable[[Pen, QSize], Figure]
_SMALLEST_SCALE = 0.8  # below this, scrolling is easier on the eye


def wording() -> Wording:
    return Wording(language(), term)


def pen_for(session: Session, colours: Theme) -> Pen:
    look = graph_look(session.project.scheme, colours, compact=False)
    return Pen(look, wording(), colours.good, colours.bad, colours.accent)


class Canvas(QAbstractScrollArea):
    clicked = Signal(QPointF)  # in the figure's own coordinates

    def __init__(self, session: Session, name: str, advice: str = "", stretches: bool = False) -> None:
        """A drawing that `stretches` is made for the size of the view."""
        super().__init__()
        self._session, self.advice, self._stretches = session, advice, stretches
        self._draw: Draw | None = None
        self.figure: Figure | None = None
        self.is_clickable: Callable[[QPointF], bool] = lambda point: False
        self._scale = 1.0
        self._revealed: tuple[float, float] | None = None
        self.setAccessibleName(name)
        self.setMinimumHeight(70)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setMouseTracking(True)
        self.horizontalScrollBar().setSingleStep(20)
        self.verticalScrollBar().setSingleStep(20)
        themes.changed.connect(self.redraw)

    def show_drawing(self, draw: Draw | None) -> None:
        self._draw, self._revealed = draw, None
        self.redraw()

    def redraw(self) -> None:
        self.figure = self._draw and self._draw(pen_for(self._session, theme()), self.maximumViewportSize())
        self._fit()

    def _fit(self) -> None:
        room, figure = self.viewport().size(), self.figure or Figure(1, 1, ())
        whole = self.maximumViewportSize()
        self._scale = max(min(1, whole.width() / figure.width, whole.height() / figure.height), _SMALLEST_SCALE)
        for bar, needed, have in (
            (self.horizontalScrollBar(), figure.width, room.width()),
            (self.verticalScrollBar(), figure.height, room.height()),
        ):
            bar.setRange(0, max(ceil(needed * self._scale - have - 1), 0))
            bar.setPageStep(have)
        if self._revealed:
            self.reveal(*self._revealed)
        self.viewport().update()

    def reveal(self, x: float, y: float) -> None:
        """Scroll to a point, and again whenever the view changes its size."""
        self._revealed = x, y
        self.horizontalScrollBar().setValue(round(x * self._scale - self.viewport().width() / 2))
        self.verticalScrollBar().setValue(round(y * self._scale - self.viewport().height() / 2))

    def _corner(self) -> QPointF:
        spare = self.viewport().width() - (self.figure.width * self._scale if self.figure else 0)
        return QPointF(max(spare, 0) / 2 - self.horizontalScrollBar().value(), -self.verticalScrollBar().value())

    def to_view(self, point: QPointF) -> QPointF:
        return point * self._scale + self._corner()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw() if self._stretches else self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(theme().paper))
            if self.figure:
                painter.translate(self._corner())
                painter.scale(self._scale, self._scale)
                paint_shapes(painter, self.figure.shapes)
            else:
                painter.setPen(QColor(theme().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(20, 0, -20, 0), flags, self.advice)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self.figure and self.is_clickable((event.position() - self._corner()) / self._scale)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.figure and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit((event.position() - self._corner()) / self._scale)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure:
            choose(self, event.globalPos() + QPoint(2, 2), [(tr("Save the drawing…"), self.save)])

    def save(self) -> None:
        """On white, whatever the theme, and a plot at a size that suits a paper."""
        if not self._draw:
            return
        figure, session = self._draw(pen_for(self._session, load_theme("light")), QSize(640, 400)), self._session
        kinds = "SVG (*.svg);;PDF (*.pdf);;PNG (*.png)"
        name = self.accessibleName().lower()
        ask_save(self, tr("Save the drawing…"), kinds, name, lambda p: session.attempt(lambda: save_figure(figure, p)))
