"""Where a sentence's words and dependency arcs lie. Arcs rise above the words, and never cross a word or a label."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from radbench.document import Token
from radbench.gui.figures import text_width
from radbench.language.analysis import BOUNDARY

WORD_SIZE, LABEL_SIZE = 14, 10
_LEVEL, _WORD_HEIGHT, _MARGIN = 17, 26, 12


@dataclass(frozen=True, slots=True)
class Arc:
    """From the word `index` to its head. The root has no end."""

    index: int
    start: QPointF
    end: QPointF | None
    label: QRectF
    text: str


@dataclass(frozen=True, slots=True)
class ArcLayout:
    words: list[QRectF]
    arcs: list[Arc]
    width: int
    height: int


def _label(token: Token, tokens: Sequence[Token]) -> str:
    """With the group that the arc lands on, unless its head is known to have only one."""
    analysis = tokens[token.head - 1].analysis if token.head else None
    is_plain = not token.head_group or (token.head_group == 1 and analysis and BOUNDARY not in analysis)
    return (token.deprel or "?") + ("" if is_plain else f" ·{token.head_group}")


def arrange_arcs(words: Sequence[str], tokens: Sequence[Token]) -> ArcLayout:
    links = {index: token.head - 1 for index, token in enumerate(tokens) if token.head}
    # Each gap between neighbours remembers the highest arc over it; a longer arc goes one higher.
    over, levels = [0] * len(tokens), {}
    for index in sorted(links, key=lambda index: abs(index - links[index])):
        left, right = sorted((index, links[index]))
        levels[index] = max(over[left:right], default=0) + 1
        over[left:right] = [levels[index]] * (right - left)
    top_level = max(levels.values(), default=0) + 1
    base = _MARGIN + top_level * _LEVEL

    label_widths = [text_width(_label(token, tokens), LABEL_SIZE) + 8 for token in tokens]
    boxes: list[QRectF] = []
    for index, word in enumerate(words):
        width, x = max(text_width(word, WORD_SIZE) + 12, 24), float(_MARGIN)
        if boxes:
            between = [label_widths[a] for a, b in ((index, index - 1), (index - 1, index)) if links.get(a) == b]
            x = max(boxes[-1].right() + 6, boxes[-1].center().x() + max(between, default=0) + 24 - width / 2)
        boxes.append(QRectF(x, base, width, _WORD_HEIGHT))

    arcs = []
    for index, token in enumerate(tokens):
        if token.head is None:
            continue
        start, end, level = QPointF(boxes[index].center().x(), base), None, top_level
        if index in links:
            side = 1 if links[index] > index else -1
            level = levels[index]
            start += QPointF(side * 3, 0)
            end = QPointF(boxes[links[index]].center().x() - side * 7, base)
        label = QRectF(0, 0, label_widths[index], 14)
        label.moveCenter(QPointF((start.x() + (end or start).x()) / 2, base - level * _LEVEL))
        arcs.append(Arc(index, start, end, label, _label(token, tokens)))
    return ArcLayout(boxes, arcs, round(boxes[-1].right() + 2 * _MARGIN) if boxes else 0, base + _WORD_HEIGHT + 8)
