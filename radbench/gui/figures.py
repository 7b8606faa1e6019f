"""Paints the shapes of radbench.graphs with Qt, on screen and into PNG and PDF files."""

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QImageWriter,
    QPageSize,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPen,
    QPolygonF,
)

from radbench.document import Scheme
from radbench.errors import RadbenchError
from radbench.graphs.drawing import Look
from radbench.graphs.shapes import Arrow, Box, Figure, Shape
from radbench.graphs.svg import to_svg
from radbench.gui.theme import Theme
from radbench.gui.translation import term, tr

_LONGEST_IMAGE_SIDE = 32_000  # the most that Qt paints on
_LONGEST_PAGE_SIDE = 14_400  # the most that PDF allows, in points


@cache
def pixel_font(size: int, struck: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(size)
    font.setStrikeOut(struck)
    # Without hinting, a line keeps its width at every zoom.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@lru_cache(maxsize=8192)
def text_width(text: str, size: int) -> float:
    return QFontMetricsF(pixel_font(size)).horizontalAdvance(text)


def graph_look(scheme: Scheme, colours: Theme, compact: bool) -> Look:
    return Look(scheme, compact, colours.paper, colours.ink, colours.muted, text_width, term)


def pen(colour: str, width: float = 1.2, dashed: bool = False) -> QPen:
    made = QPen(QColor(colour), width)
    if dashed:
        made.setCapStyle(Qt.PenCapStyle.FlatCap)
        made.setDashPattern([4 / width, 3 / width])
    return made


def paint_shapes(painter: QPainter, shapes: Iterable[Shape], width: float = 1.2) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape in shapes:
        if isinstance(shape, Box):
            painter.setPen(pen(shape.stroke, width, shape.dashed))
            painter.setBrush(QColor(shape.fill))
            painter.drawRoundedRect(QRectF(shape.x, shape.y, shape.width, shape.height), shape.radius, shape.radius)
        elif isinstance(shape, Arrow):
            start, *rest = (QPointF(*point) for point in shape.points)
            path = QPainterPath(start)
            for index in range(0, len(rest), 3):
                path.cubicTo(rest[index], rest[index + 1], rest[index + 2])
            painter.strokePath(path, pen(shape.stroke, width, shape.dashed))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(shape.stroke))
            painter.drawPolygon(QPolygonF([QPointF(*point) for point in shape.head()]))
        else:
            painter.setPen(QColor(shape.colour))
            painter.setFont(pixel_font(shape.size, shape.struck))
            painter.drawText(QPointF(shape.x, shape.y + shape.size * 0.35), shape.text)


def save_figure(figure: Figure, path: Path) -> None:
    """Write SVG, PNG or PDF, by the file's suffix."""
    writers = {".svg": lambda figure: to_svg(figure).encode(), ".png": _png, ".pdf": _pdf}
    if path.suffix.lower() not in writers:
        raise RadbenchError(tr("{file}: the name must end in .svg, .png or .pdf", file=path))
    try:
        path.write_bytes(writers[path.suffix.lower()](figure))
    except OSError as error:
        raise RadbenchError(f"{path}: {error.strerror}") from None


def _png(figure: Figure) -> bytes:
    scale = min(2, _LONGEST_IMAGE_SIDE / max(figure.width, figure.height))
    image = QImage(round(figure.width * scale), round(figure.height * scale), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        paint_shapes(painter, figure.shapes)
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def _pdf(figure: Figure) -> bytes:
    scale = min(1, _LONGEST_PAGE_SIDE / max(figure.width, figure.height))
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(72)
    size = QSizeF(figure.width, figure.height) * scale
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.scale(scale, scale)
        paint_shapes(painter, figure.shapes)
    return bytes(buffer.data().data())
