"""Line and bar plots as shapes, so that they are painted and saved like any other figure."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from radbench.graphs.drawing import Look
from radbench.graphs.shapes import Arrow, Box, Figure, Point, Shape, Text, mix

_TYPE = 11
_LEFT, _RIGHT, _BELOW, _ROW = 46, 18, 40, 16


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    colour: str
    points: Sequence[Point]
    dashed: bool = False


@dataclass(frozen=True, slots=True)
class Plot:
    """With `categories` it has bars, and each x is the number of a category."""

    x_title: str
    y_title: str
    series: Sequence[Series]
    categories: Sequence[str] = ()
    x_range: Point | None = None
    y_range: Point | None = None


def ticks(low: float, high: float, count: int) -> list[float]:
    """Round numbers that enclose the range."""
    high = high if high > low else low + 1
    rough = (high - low) / max(count, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    return [round(n * step, 10) for n in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]


def _path(points: Sequence[Point], colour: str, dashed: bool = False) -> Arrow:
    pieces = (point for start, end in pairwise(points) for point in (start, end, end))
    return Arrow((points[0], *pieces), points[-1], colour, dashed)


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (value - low) / (high - low) * (end - start)


def draw_plot(plot: Plot, look: Look, width: float, height: float) -> Figure:
    shapes: list[Shape] = []

    def write(x: float, y: float, text: str, anchor: float = 0, colour: str = look.muted) -> float:
        shown = look.fitted(text, _TYPE, width - 40)
        size = look.measure(shown, _TYPE)
        shapes.append(Text(x - anchor * size, y, size, shown, _TYPE, colour))
        return size

    x, y = write(8, 12, plot.y_title, colour=look.ink) + 28, 12.0
    for series in plot.series if len(plot.series) > 1 else ():
        if x + look.measure(series.name, _TYPE) + 16 > width:
            x, y = 8, y + _ROW
        shapes.append(Box(x, y - 4, 8, 8, 2, series.colour, series.colour))
        x += write(x + 13, y, series.name) + 26
    top, bottom, right = y + 18, max(height - _BELOW, y + 40), width - _RIGHT
    xs, ys = ([point[axis] for series in plot.series for point in series.points] or [0] for axis in (0, 1))
    y_ticks = ticks(*(plot.y_range or (min(0, *ys), max(ys))), max(int((bottom - top) // 32), 2))
    to_y = _scale(y_ticks[0], y_ticks[-1], bottom, top)
    for tick in y_ticks:
        shapes.append(_path([(_LEFT, to_y(tick)), (right, to_y(tick))], mix(look.paper, look.muted, 0.18)))
        write(_LEFT - 6, to_y(tick), f"{tick:g}", 1)
    if plot.categories:
        to_x = _scale(-0.5, len(plot.categories) - 0.5, _LEFT, right)
        marks = list(enumerate(plot.categories))
    else:
        x_ticks = ticks(*(plot.x_range or (min(0, *xs), max(xs))), int(width // 70))
        to_x, marks = _scale(x_ticks[0], x_ticks[-1], _LEFT, right), [(t, f"{t:g}") for t in x_ticks]  # type: ignore[misc]
    for place, name in marks:
        write(to_x(place), bottom + 12, name, 0.5)
    write((_LEFT + right) / 2, bottom + 29, plot.x_title, 0.5, look.ink)
    for number, series in enumerate(plot.series):
        points = [(to_x(a), to_y(b)) for a, b in series.points]
        if plot.categories:
            bar = 0.7 * (to_x(1) - to_x(0)) / len(plot.series)
            offset = (number - len(plot.series) / 2) * bar
            shapes += [Box(a + offset, b, bar - 2, bottom - b, 1, series.colour, series.colour) for a, b in points]
            continue
        if len(points) > 1:
            shapes.append(_path(points, series.colour, series.dashed))
        dots = points if len(points) <= 12 else ()
        shapes += [Box(a - 2.5, b - 2.5, 5, 5, 2.5, series.colour, series.colour) for a, b in dots]
    return Figure(width, bottom + _BELOW, tuple(shapes))
