"""Where Graphviz puts boxes of given sizes. It sees numbers only, never the text of a report.

A program that uses Qt must lay out through `layout_process`: Graphviz holds the interpreter while it works, and
loading its libraries before Qt's crashes on X11.
"""

import multiprocessing
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any

from radbench.graphs.shapes import Point
from radbench.process import follow_parent

Size = tuple[int, int]
_POINTS_PER_INCH = 72
# Past this many nodes in one connected part, Graphviz is told to settle for its first answer.
_LARGE = 80


@dataclass(frozen=True, slots=True)
class Sketch:
    """The sizes of the nodes, and for each edge its two nodes and the size of its label."""

    nodes: tuple[Size, ...]
    edges: tuple[tuple[int, int, Size], ...]


@dataclass(frozen=True, slots=True)
class Route:
    points: tuple[Point, ...]
    tip: Point
    label: Point


@dataclass(frozen=True, slots=True)
class Placement:
    """One connected part, laid out: the centres of its nodes and the routes of its edges, by their index."""

    width: float
    height: float
    centres: dict[int, Point]
    routes: dict[int, Route]


# For each connected part, the ways to draw it: across and downward.
Layout = tuple[tuple[Placement, ...], ...]


def lay_out(sketch: Sketch) -> Layout:
    if not sketch.edges:
        return tuple(_alone(sketch, node) for node in range(len(sketch.nodes)))
    import networkx as nx

    graph: nx.MultiDiGraph[int] = nx.MultiDiGraph()
    graph.add_nodes_from(range(len(sketch.nodes)))
    for index, (source, target, _) in enumerate(sketch.edges):
        graph.add_edge(source, target, index)
    parts = []
    for nodes in sorted(map(sorted, nx.weakly_connected_components(graph))):
        edges = sorted(index for _, _, index in graph.out_edges(nodes, keys=True))
        parts.append(
            tuple(_placed(sketch, nodes, edges, way) for way in ("LR", "TB")) if edges else _alone(sketch, nodes[0])
        )
    return tuple(parts)


def _alone(sketch: Sketch, node: int) -> tuple[Placement, ...]:
    width, height = sketch.nodes[node]
    return (Placement(width, height, {node: (width / 2, height / 2)}, {}),)


def _placed(sketch: Sketch, nodes: list[int], edges: list[int], direction: str) -> Placement:
    import pygraphviz

    graph = pygraphviz.AGraph(strict=False, directed=True, rankdir=direction, ranksep=0.17, nodesep=0.13)
    if len(nodes) > _LARGE:
        graph.graph_attr.update(nslimit=1, nslimit1=1, mclimit=0.1)
    graph.node_attr.update(shape="box", style="rounded", fixedsize=True, label="")
    for node in nodes:
        width, height = sketch.nodes[node]
        graph.add_node(node, width=width / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH)
    for index in edges:
        source, target, (width, height) = sketch.edges[index]
        room = f'<<TABLE BORDER="0" FIXEDSIZE="TRUE" WIDTH="{width}" HEIGHT="{height}"><TR><TD></TD></TR></TABLE>>'
        graph.add_edge(source, target, key=str(index), label=room, arrowsize=0.6)
    graph.layout("dot")
    _, _, total_width, total_height = map(float, graph.graph_attr["bb"].split(","))

    def point(written: str) -> Point:
        x, y = written.split(",")[-2:]
        return float(x), total_height - float(y)

    def route(edge: Any) -> Route:
        tip, *points = map(point, edge.attr["pos"].split())
        return Route(tuple(points), tip, point(edge.attr["lp"]))

    centres = {node: point(graph.get_node(node).attr["pos"]) for node in nodes}
    routes = {index: route(graph.get_edge(*sketch.edges[index][:2], key=str(index))) for index in edges}
    graph.close()
    return Placement(total_width, total_height, centres, routes)


class LayoutProcess:
    """Lays sketches out in a process of its own, which starts when first needed and again if it dies."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, sketch: Sketch) -> Future[Layout]:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), follow_parent)
        try:
            return self._pool.submit(lay_out, sketch)
        except BrokenProcessPool:
            self.close()
            return self.submit(sketch)

    def warm_up(self) -> None:
        """Start the process and load Graphviz, while the caller loads what it needs itself."""
        self.submit(Sketch(((9, 9), (9, 9)), ((0, 1, (9, 9)),)))

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None


layout_process = LayoutProcess()
