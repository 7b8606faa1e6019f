"""From a sentence's tags to shapes: concepts as ovals, relations as rectangles, roles on the edges."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil

from radbench.document import Phrase, Scheme
from radbench.graphs.concepts import Group, TagRef, ordered_roles, role_edges
from radbench.graphs.layout import Layout, Placement, Sketch
from radbench.graphs.shapes import Arrow, Box, Figure, Shape, Text, mix, moved

UNLABELLED = "#999999"
ASSERTION_MARKS = {"absent": "∅", "uncertain": "?"}
_WORDS, _CAPTION, _RELATION, _ROLE = 13, 10, 11, 10
_MARGIN, _GAP, _HEADING, _WIDEST_WORDS = 12, 12, 28, 220
_TOLERATED = 1.2  # a part may be this much too wide, and be shrunk, if that saves height


def rough_width(text: str, size: int) -> float:
    return len(text) * size * 0.56


@dataclass(frozen=True)
class Look:
    """How graphs are drawn. `measure` gives a line's width at a pixel size; `name` puts the scheme's names in words."""

    scheme: Scheme
    compact: bool = False
    paper: str = "#ffffff"
    ink: str = "#1c2430"
    muted: str = "#5b6675"
    measure: Callable[[str, int], float] = rough_width
    name: Callable[[str], str] = str

    def fitted(self, text: str, size: int, width: float) -> str:
        text = " ".join(text.split())
        kept = len(text)
        shown = text
        while kept > 1 and (needed := self.measure(shown, size)) > width:
            kept = min(kept - 1, int(kept * width / needed))
            shown = text[:kept].rstrip() + "…"
        return shown


@dataclass(frozen=True, slots=True)
class _Edge:
    source: TagRef
    target: TagRef
    text: str
    relation: TagRef
    suggested: bool


def label_colour(scheme: Scheme, name: str) -> str:
    label = scheme.label(name)
    return label.colour if label else UNLABELLED


def phrase_caption(phrase: Phrase, name: Callable[[str], str]) -> str:
    """The label in words, so that colour is never the only signal. An absent or uncertain finding says that instead."""
    mark = ASSERTION_MARKS.get(phrase.assertion or "")
    return f"{mark} {name(phrase.assertion or '')}" if mark else name(phrase.label)


class SentenceGraph:
    """One sentence's graph: `sketch` goes to the layout, and `figure` draws what comes back."""

    def __init__(self, group: Group, text: str, look: Look) -> None:
        self._look = look
        self._heading = text[group.span[0] : min(group.span[1], group.span[0] + 300)]
        self._nodes: dict[TagRef, Figure] = {("phrase", p.id): self._concept(p, text) for p in group.phrases}
        self._edges: list[_Edge] = []
        for relation in group.relations:
            tag: TagRef = ("relation", relation.id)
            name = look.name(relation.type)
            if look.compact and len(relation.args) == 2:
                source, target = (relation.args[role] for role in ordered_roles(relation, look.scheme))
                self._edges.append(_Edge(("phrase", source), ("phrase", target), name, tag, relation.suggested))
                continue
            self._nodes[tag] = self._rectangle(name, tag, relation.suggested)
            for start, end, role in role_edges(relation, look.scheme):
                self._edges.append(_Edge(start, end, look.name(role), tag, relation.suggested))
        index = {tag: number for number, tag in enumerate(self._nodes)}
        self.sketch = Sketch(
            tuple((int(node.width), int(node.height)) for node in self._nodes.values()),
            tuple((index[e.source], index[e.target], (ceil(look.measure(e.text, _ROLE)) + 8, 13)) for e in self._edges),
        )

    def figure(self, layout: Layout, width: float) -> Figure:
        """The connected parts in rows under the sentence, wider than `width` only if a single part is."""
        room = width - 2 * _MARGIN
        parts = [min(ways, key=lambda way: (max(way.width, room * _TOLERATED), way.height)) for ways in layout]
        parts.sort(key=lambda part: not part.routes)  # phrases without a relation come last
        room = max([room, *(part.width for part in parts)])
        heading = self._look.fitted(self._heading, _RELATION, room)
        shapes: list[Shape] = [
            Text(
                _MARGIN, _HEADING / 2 + 1, self._look.measure(heading, _RELATION), heading, _RELATION, self._look.muted
            )
        ]
        x, y, row_height = 0.0, float(_HEADING + 2), 0.0
        for part in parts:
            if x and x + part.width > room:
                x, y, row_height = 0, y + row_height + _GAP, 0
            shapes += (moved(shape, _MARGIN + x, y) for shape in self._shapes(part))
            x, row_height = x + part.width + _GAP, max(row_height, part.height)
        width, height = room + 2 * _MARGIN, y + row_height + _MARGIN
        card = Box(0.5, 0.5, width - 1, height - 1, 8, self._look.paper, mix(self._look.paper, self._look.ink, 0.14))
        return Figure(width, height, (card, *shapes))

    def _shapes(self, part: Placement) -> Iterator[Shape]:
        look, nodes = self._look, list(self._nodes.values())
        for index, route in part.routes.items():
            edge = self._edges[index]
            yield Arrow(route.points, route.tip, look.muted, edge.suggested, edge.relation)
            yield self._centred(*route.label, edge.text, _ROLE, look.muted, edge.relation)
        for index, (x, y) in part.centres.items():
            node = nodes[index]
            yield from (moved(shape, x - node.width / 2, y - node.height / 2) for shape in node.shapes)

    def _centred(
        self, x: float, y: float, text: str, size: int, colour: str, tag: TagRef, struck: bool = False
    ) -> Text:
        width = self._look.measure(text, size)
        return Text(x - width / 2, y, width, text, size, colour, struck, tag)

    def _concept(self, phrase: Phrase, text: str) -> Figure:
        look = self._look
        tag: TagRef = ("phrase", phrase.id)
        words, caption = look.fitted(phrase.words(text), _WORDS, _WIDEST_WORDS), phrase_caption(phrase, look.name)
        width, height = ceil(max(look.measure(words, _WORDS), look.measure(caption, _CAPTION), 24)) + 24, 36
        colour = label_colour(look.scheme, phrase.label)
        fill = mix(look.paper, colour, 0.08 if phrase.suggested else 0.26)
        shapes = (
            Box(0, 0, width, height, height / 2, fill, mix(colour, look.ink, 0.22), phrase.suggested, tag),
            self._centred(width / 2, 13, words, _WORDS, look.ink, tag, struck=phrase.assertion == "absent"),
            self._centred(width / 2, 27, caption, _CAPTION, mix(colour, look.ink, 0.55), tag),
        )
        return Figure(width, height, shapes)

    def _rectangle(self, name: str, tag: TagRef, suggested: bool) -> Figure:
        look = self._look
        width, height = ceil(look.measure(name, _RELATION)) + 14, 20
        box = Box(
            0, 0, width, height, 2, mix(look.paper, look.ink, 0.02 if suggested else 0.1), look.muted, suggested, tag
        )
        return Figure(width, height, (box, self._centred(width / 2, height / 2, name, _RELATION, look.ink, tag)))
