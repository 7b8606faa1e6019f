"""The sheet of cards that the graph view shows. A card is laid out, in another process, when it comes into sight."""

from bisect import bisect_right
from concurrent.futures import Future
from dataclasses import dataclass

from PySide6.QtCore import QObject, QPointF, QRectF, QTimer, Signal

from radbench.graphs.concepts import Group, TagRef
from radbench.graphs.drawing import Look, SentenceGraph
from radbench.graphs.layout import Layout, Sketch, lay_out, layout_process
from radbench.graphs.shapes import Figure

_GAP, _LEAST_SCALE, _MOST_KEPT = 6, 0.62, 2000
_LOOK_AHEAD = 900  # cards this far beyond the view are laid out too


@dataclass
class Card:
    group: Group
    words: str
    top: float = 0
    height: float = 150  # a guess, until it is laid out
    scale: float = 1  # below 1 if it had to shrink to fit the width
    graph: SentenceGraph | None = None
    figure: Figure | None = None
    fresh: bool = False  # until then, the figure is the one from before the last change

    def on_sheet(self, box: QRectF) -> QRectF:
        return QRectF(box.topLeft() * self.scale + QPointF(_GAP, self.top), box.size() * self.scale)

    def tag_at(self, point: QPointF) -> TagRef | None:
        if not self.figure or not self.fresh:
            return None
        return self.figure.tag_at((point.x() - _GAP) / self.scale, (point.y() - self.top) / self.scale)


class Cards(QObject):
    laid_out = Signal()  # call `arrange` again

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.width = self.height = 0.0
        self._by_sentence: dict[int, Card] = {}
        self._cards: list[Card] = []
        self._layouts: dict[Sketch, Layout] = {}
        self._waiting: dict[Sketch, Future[Layout]] = {}
        self._failed: set[Sketch] = set()
        self._text, self._room = "", 0.0
        self._look: Look | None = None
        self._ready = False
        self._poll = QTimer(self, interval=15)
        self._poll.timeout.connect(self._collect)

    @property
    def settled(self) -> bool:
        return not self._waiting and not self._ready

    def clear(self) -> None:
        self._by_sentence, self._cards = {}, []
        self._waiting = {sketch: future for sketch, future in self._waiting.items() if not future.cancel()}
        self._failed.clear()
        if len(self._layouts) > _MOST_KEPT:
            self._layouts.clear()

    def arrange(self, groups: list[Group], text: str, look: Look, width: float) -> None:
        room = max(width - 2 * _GAP, 120)
        restyled = (look, room) != (self._look, self._room)
        self._text, self._look, self._room = text, look, room
        before, self._by_sentence = self._by_sentence, {}
        top, self.width = float(_GAP), 0.0
        for index, group in enumerate(groups):
            if not group.phrases:
                continue
            words = text[group.span[0] : group.span[1]]
            card = self._by_sentence[index] = before.get(index) or Card(group, words)
            if restyled or card.group != group or card.words != words:
                card.group, card.words, card.graph, card.fresh = group, words, None, False
                if card.figure and not restyled:
                    self._prepare(card)
            elif card.graph and not card.fresh:
                self._draw(card)
            card.top = top
            top += card.height + _GAP
            if card.figure:
                self.width = max(self.width, card.figure.width * card.scale + 2 * _GAP)
        self._cards = list(self._by_sentence.values())
        self.height = top if self._cards else 0

    def of_sentence(self, index: int) -> Card | None:
        return self._by_sentence.get(index)

    def from_sentence(self, index: int) -> Card | None:
        """The sentence's card, or the next one if it has none."""
        return next((card for number, card in self._by_sentence.items() if number >= index), None)

    def at_height(self, y: float) -> Card | None:
        return self._cards[self._index_at(y)] if self._cards else None

    def between(self, top: float, bottom: float) -> list[Card]:
        """The cards in sight. Those that are not drawn yet are started on, and so are their neighbours."""
        shown = self._cards[self._index_at(top) : self._index_at(bottom) + 1]
        near = self._cards[self._index_at(top - _LOOK_AHEAD) : self._index_at(bottom + _LOOK_AHEAD) + 1]
        for card in shown + near:
            if not card.graph:
                self._prepare(card, draw=False)
        return shown

    def _index_at(self, y: float) -> int:
        return max(bisect_right(self._cards, y, key=lambda card: card.top) - 1, 0)

    def _prepare(self, card: Card, draw: bool = True) -> None:
        assert self._look
        card.graph = SentenceGraph(card.group, self._text, self._look)
        sketch = card.graph.sketch
        if not sketch.edges:
            self._layouts[sketch] = lay_out(sketch)  # needs no Graphviz
        if sketch not in self._layouts:
            if sketch not in self._waiting and sketch not in self._failed:
                self._waiting[sketch] = layout_process.submit(sketch)
        elif draw:
            self._draw(card)
        else:
            self._ready = True
        if not self._poll.isActive():
            self._poll.start()

    def _draw(self, card: Card) -> None:
        if card.graph and (layout := self._layouts.get(card.graph.sketch)) is not None:
            card.figure, card.fresh = card.graph.figure(layout, self._room), True
            card.scale = max(self._room / card.figure.width, _LEAST_SCALE)
            card.height = card.figure.height * card.scale

    def _collect(self) -> None:
        for sketch in [sketch for sketch, future in self._waiting.items() if future.done()]:
            future = self._waiting.pop(sketch)
            if not future.cancelled() and future.exception() is None:
                self._layouts[sketch], self._ready = future.result(), True
            else:
                # The process died. One more try, unless this sketch is what kills it.
                if sketch not in self._failed:
                    self._waiting[sketch] = layout_process.submit(sketch)
                self._failed.add(sketch)
        if self._ready:
            self._ready = False
            self.laid_out.emit()
        if self.settled:
            self._poll.stop()
