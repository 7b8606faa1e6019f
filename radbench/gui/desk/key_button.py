"""A button that shows its key, so that using the mouse teaches the keyboard."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton

from radbench.graphs.shapes import mix
from radbench.gui.actions import key_text
from radbench.gui.figures import pen, pixel_font, text_width
from radbench.gui.theme import theme

_KEY_SIZE, _PADDING = 10, 8


class KeyButton(QToolButton):
    """`caption` stands for the action's title. `colour` tints the button as a label; `primary` makes it stand out."""

    def __init__(self, action: QAction, caption: str = "", colour: str = "", primary: bool = False) -> None:
        super().__init__()
        self.setDefaultAction(action)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.caption, self._key = caption or action.iconText(), key_text(action)
        self._colour, self.primary = colour, primary

    def _key_width(self) -> float:
        return text_width(self._key, _KEY_SIZE) + 8 if self._key else -5

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(
            round(metrics.horizontalAdvance(self.caption) + self._key_width()) + 2 * _PADDING + 3, metrics.height() + 11
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, box = theme(), QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        fill, edge, ink = colours.paper, colours.line, colours.ink
        if not self.isEnabled():
            ink = colours.faint
        elif self.primary:
            fill, edge, ink = colours.accent, colours.accent, colours.on_accent
        elif self._colour:
            fill, edge = mix(colours.paper, self._colour, 0.22), self._colour
        if self.isEnabled() and self.underMouse():
            fill = mix(fill, ink, 0.2 if self.isDown() else 0.09)
        key = QRectF(box.right() - 5 - self._key_width(), box.center().y() - 8, self._key_width(), 16)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(edge, 1))
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(box, 5, 5)
            painter.setPen(QColor(ink))
            painter.drawText(box.adjusted(_PADDING, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.caption)
            if self._key:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(mix(fill, ink, 0.12)))
                painter.drawRoundedRect(key, 3, 3)
                painter.setFont(pixel_font(_KEY_SIZE))
                painter.setPen(QColor(mix(fill, ink, 0.85)))
                painter.drawText(key, Qt.AlignmentFlag.AlignCenter, self._key)
