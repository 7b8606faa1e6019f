"""The shapes that a graph is drawn with. One geometry serves the window, SVG, PNG and PDF."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import hypot

from radbench.graphs.concepts import TagRef

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle, or an oval when the radius is half its height."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: str
    stroke: str
    dashed: bool = False
    tag: TagRef | None = None


@dataclass(frozen=True, slots=True)
class Arrow:
    """A start point, then three points for each cubic Bézier piece. The head runs from the last point to the tip."""

    points: tuple[Point, ...]
    tip: Point
    stroke: str
    dashed: bool = False
    tag: TagRef | None = None

    def head(self) -> tuple[Point, Point, Point]:
        (x, y), (tip_x, tip_y) = self.points[-1], self.tip
        scale = 3 / (hypot(tip_x - x, tip_y - y) or 1)
        across_x, across_y = (y - tip_y) * scale, (tip_x - x) * scale
        return self.tip, (x + across_x, y + across_y), (x - across_x, y - across_y)


@dataclass(frozen=True, slots=True)
class Text:
    """One line, given by its left end and its middle height."""

    x: float
    y: float
    width: float
    text: str
    size: int
    colour: str
    struck: bool = False
    tag: TagRef | None = None


Shape = Box | Arrow | Text


@dataclass(frozen=True, slots=True)
class Figure:
    width: float
    height: float
    shapes: tuple[Shape, ...]

    def tag_at(self, x: float, y: float) -> TagRef | None:
        for shape in reversed(self.shapes):
            if shape.tag and not isinstance(shape, Arrow):
                left, top, width, height = bounds(shape)
                if left <= x <= left + width and top <= y <= top + height:
                    return shape.tag
        return None


def bounds(shape: Box | Text) -> tuple[float, float, float, float]:
    if isinstance(shape, Box):
        return shape.x, shape.y, shape.width, shape.height
    return shape.x - 3, shape.y - shape.size * 0.8, shape.width + 6, shape.size * 1.6


def moved(shape: Shape, right: float, down: float) -> Shape:
    if isinstance(shape, Arrow):
        *points, tip = ((x + right, y + down) for x, y in (*shape.points, shape.tip))
        return replace(shape, points=tuple(points), tip=tip)
    return replace(shape, x=shape.x + right, y=shape.y + down)


def stacked(figures: list[Figure], gap: float = 8) -> Figure:
    shapes: list[Shape] = []
    top = 0.0
    for figure in figures:
        shapes += (moved(shape, 0, top) for shape in figure.shapes)
        top += figure.height + gap
    return Figure(max((figure.width for figure in figures), default=1), max(top - gap, 1), tuple(shapes))


@lru_cache(maxsize=1024)
def mix(colour: str, other: str, share: float) -> str:
    """`colour` with a share of `other` stirred in; both are #rrggbb."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(mine + (theirs - mine) * share) for mine, theirs in pairs).hex()
