"""A figure as SVG that needs no script, font file or style sheet."""

import re
from collections.abc import Iterable
from html import escape

from radbench.graphs.shapes import Arrow, Box, Figure, Point, Shape

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_DASHES = ' stroke-dasharray="4 3"'


def to_svg(figure: Figure) -> str:
    width, height = f"{figure.width:.0f}", f"{figure.height:.0f}"
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" stroke-width="1.2">'
    )
    return "\n".join([opening, *map(_element, figure.shapes), "</svg>"])


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _element(shape: Shape) -> str:
    if isinstance(shape, Box):
        return (
            f'<rect x="{shape.x:.1f}" y="{shape.y:.1f}" width="{shape.width:.1f}" height="{shape.height:.1f}"'
            f' rx="{shape.radius:.1f}" fill="{escape(shape.fill)}" stroke="{escape(shape.stroke)}"'
            f"{_DASHES * shape.dashed}/>"
        )
    if isinstance(shape, Arrow):
        return (
            f'<path d="M{_points(shape.points[:1])} C{_points(shape.points[1:])}" fill="none"'
            f' stroke="{escape(shape.stroke)}"{_DASHES * shape.dashed}/>'
            f'<polygon points="{_points(shape.head())}" fill="{escape(shape.stroke)}"/>'
        )
    # The reader's font may differ from the one that was measured, so the line is held to its width.
    struck = ' text-decoration="line-through"' * shape.struck
    return (
        f'<text x="{shape.x:.1f}" y="{shape.y + shape.size * 0.35:.1f}" font-size="{shape.size}"'
        f' textLength="{shape.width:.1f}" lengthAdjust="spacingAndGlyphs" fill="{escape(shape.colour)}"{struck}>'
        f"{escape(_NOT_XML.sub(' ', shape.text))}</text>"
    )
