"""Pictures of the parts of a view that have not changed, so that an edit paints one sentence anew and not all."""

from collections.abc import Callable, Hashable
from math import ceil

from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPixmap

from radbench.gui.theme import theme

_MOST_PIXELS = 2_000_000


class Snapshots:
    def __init__(self) -> None:
        self._last: dict[Hashable, QPixmap] = {}
        self._used: dict[Hashable, QPixmap] = {}

    def begin_frame(self) -> None:
        """Only what the last frame showed is kept."""
        self._last, self._used = self._used, {}

    def draw(
        self, painter: QPainter, key: Hashable | None, at: QPointF, size: QSizeF, paint: Callable[[QPainter], None]
    ) -> None:
        """Show what `paint` draws, its corner at a point. The key names all that it depends on; None keeps nothing."""
        ratio = painter.device().devicePixelRatio()
        at = QPointF(round(at.x() * ratio), round(at.y() * ratio)) / ratio
        width, height = ceil(size.width() * ratio), ceil(size.height() * ratio)
        if key is None or width * height > _MOST_PIXELS:
            painter.save()
            painter.translate(at)
            paint(painter)
            painter.restore()
            return
        key = (key, theme(), ratio)
        picture = self._last.get(key)
        if picture is None:
            picture = QPixmap(width, height)
            picture.setDevicePixelRatio(ratio)
            picture.fill(QColor(theme().paper))
            with QPainter(picture) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint(own)
        self._used[key] = picture
        painter.drawPixmap(at, picture)
