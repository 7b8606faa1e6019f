"""A rule as its tree (thesis Figures 4.9 to 4.11), and a rule laid over a sentence. Qt and SVG paint both."""

from dataclasses import dataclass
from typing import NamedTuple

from radbench.document import Span
from radbench.graphs.drawing import Look, label_colour
from radbench.graphs.shapes import Arrow, Box, Figure, Point, Shape, Text, bounds, mix, moved
from radbench.rules.facts import LINK_FACTS
from radbench.rules.inquiry import Sighting, Word
from radbench.rules.rule import Constraint, Rule
from radbench.rules.wording import Wording

_TITLE, _LINE, _SMALL, _WORD = 13, 12, 10, 14  # sizes of type
_LEADING, _PADDING, _MARGIN, _GAP, _WIDEST = 17, 9, 10, 18, 330
_LEVEL = 15


@dataclass(frozen=True)
class Pen:
    look: Look
    wording: Wording
    good: str = "#187a45"
    bad: str = "#c0362c"
    accent: str = "#1f62c9"

    def text(self, x: float, y: float, text: str, size: int, colour: str, struck: bool = False) -> Text:
        shown = self.look.fitted(text, size, _WIDEST)
        return Text(x, y, self.look.measure(shown, size), shown, size, colour, struck)

    def centred(self, x: float, y: float, text: str, size: int, colour: str) -> Text:
        line = self.text(0, y, text, size, colour)
        return self.text(x - line.width / 2, y, text, size, colour)


def line(start: Point, end: Point, colour: str, dashed: bool = False, pointed: bool = False) -> Arrow:
    """A pointed line must be upright."""
    stop = (end[0], end[1] + (7 if end[1] < start[1] else -7)) if pointed else end
    return Arrow((start, start, stop, stop), end, colour, dashed)


class RuleDrawing(NamedTuple):
    figure: Figure
    lines: list[tuple[Text, Constraint]]

    def constraint_at(self, x: float, y: float) -> Constraint | None:
        for text, constraint in self.lines:
            left, top, width, height = bounds(text)
            if left <= x <= left + width and top <= y <= top + height:
                return constraint
        return None


def draw_rule(rule: Rule, pen: Pen, removed: frozenset[Constraint] = frozenset(), brief: bool = False) -> RuleDrawing:
    """The root is on top. `removed` constraints are struck through. `brief` runs the absent morphemes together."""
    tree = _Tree(rule, pen, removed - rule.constraints, brief)
    width, height = tree.place(0, _MARGIN, _MARGIN)
    return RuleDrawing(Figure(width + 2 * _MARGIN, height + 2 * _MARGIN, tuple(tree.shapes)), tree.lines)


class _Tree:
    def __init__(self, rule: Rule, pen: Pen, removed: frozenset[Constraint], brief: bool) -> None:
        self.rule, self.pen, self.removed, self.brief = rule, pen, removed, brief
        self.shapes: list[Shape] = []
        self.lines: list[tuple[Text, Constraint]] = []

    def _write(self, constraints: list[Constraint], x: float, y: float) -> tuple[float, float]:
        """One constraint a line. Returns the width and the height."""
        pen, written = self.pen, list[Text]()
        absent = [c for c in constraints if self.brief and c.kind in ("tag", "suffix") and not c.required]
        absent = absent if len(absent) > 3 else []
        for constraint in (c for c in constraints if c not in absent):
            gone = constraint in self.removed
            colour = pen.look.muted if gone else pen.good if constraint.required else pen.bad
            words = f"{'+' if constraint.required else '−'} {pen.wording.predicate(self.rule, constraint)}"
            written.append(pen.text(x, y + (len(written) + 0.5) * _LEADING, words, _LINE, colour, gone))
            self.lines.append((written[-1], constraint))
        if absent:
            words = f"− ({len(absent)}) {' '.join(constraint.value for constraint in absent)}"
            written.append(pen.text(x, y + (len(written) + 0.5) * _LEADING, words, _SMALL, pen.bad))
        self.shapes += written
        return max((text.width for text in written), default=0), len(written) * _LEADING

    def _constraints(self, number: int, on_link: bool) -> list[Constraint]:
        shown = self.rule.constrained(self.rule.constraints | self.removed).constraints_on(number)
        return sorted((c for c in shown if (c.kind in LINK_FACTS) == on_link), key=lambda c: c.fact != "before")

    def place(self, number: int, x: float, y: float) -> tuple[float, float]:
        """Draw a node and all below it. Returns the width and the height."""
        pen, look, node = self.pen, self.pen.look, self.rule.nodes[number]
        behind = len(self.shapes)
        title = pen.text(x + _PADDING, y + 14, pen.wording.node(self.rule, number), _TITLE, look.ink)
        labels = pen.text(title.x + title.width + 8, y + 14, pen.wording.labels(node.labels), _LINE, look.muted)
        self.shapes += [title, labels] if labels.text else [title]
        inner, height = self._write(self._constraints(number, False), x + _PADDING, y + 25)
        box_width = max(inner, labels.x + labels.width - title.x, 60) + 2 * _PADDING
        bottom = y + 28 + height + 3 * bool(height)
        left, lowest, reach = x, bottom, box_width
        for child in self.rule.children(number):
            stem = left + 22
            words, depth = self._write(self._constraints(child, True), stem + 12, bottom + 8)
            top = bottom + max(depth + 16, 30)
            self._link(child, stem, bottom, top)
            width, below = self.place(child, left, top)
            box_width = max(box_width, stem + 22 - x)
            reach, lowest = left + max(width, words + 34) - x, max(lowest, top + below)
            left = x + reach + _GAP
        colour = label_colour(look.scheme, node.labels[0]) if len(node.labels) == 1 else pen.accent
        fill, stroke = (mix(look.paper, colour, 0.1), colour) if node.role else (look.paper, look.muted)
        self.shapes.insert(behind, Box(x, y, box_width, bottom - y, 7, fill, stroke, not node.role))
        return max(box_width, reach), lowest - y

    def _link(self, child: int, x: float, top: float, bottom: float) -> None:
        """An arrow runs from the dependent to its head, and a dashed line joins phrases that need only be near."""
        upwards, downwards = (Constraint(child, fact) in self.rule.constraints for fact in ("dependent", "governor"))
        ends = ((x, top), (x, bottom)) if downwards else ((x, bottom), (x, top))
        pointed = upwards or downwards
        self.shapes.append(line(*ends, self.pen.look.muted, self.rule.nodes[child].link == "near", pointed))


def draw_sighting(sighting: Sighting, pen: Pen) -> Figure:
    """The dependency tree above the words, the rule's nodes on them, and the relation below."""
    look, words, rule = pen.look, sighting.words, sighting.rule
    faint = mix(look.paper, look.muted, 0.55)
    lefts, rights = [float(_MARGIN + 4)], list[float]()
    for word in words:
        width = pen.text(0, 0, sighting.written(word.start, word.end), _WORD, look.ink).width
        rights.append(lefts[-1] + width)
        lefts.append(rights[-1] + 16)
    middles = [(left + right) / 2 for left, right in zip(lefts, rights, strict=False)]

    def under(span: Span) -> list[int]:
        return [number for number, word in enumerate(words) if word.start < span[1] and span[0] < word.end] or [0]

    named = [(look.name(role), (start, end), role) for role, start, end in sighting.key.parts]
    if rule:
        connectors = (n for n, node in enumerate(rule.nodes) if not node.role)
        named += [(pen.wording.node(rule, n), sighting.placed[n], "") for n in connectors]
    covered = {number for _, span, _ in named for number in under(span)}
    shapes, levels = _arcs(words, middles, covered, pen, faint)
    centres = {}
    for name, span, role in named:
        first, *_, last = under(span) * 2
        colour = label_colour(look.scheme, sighting.labels[role]) if role else look.muted
        box = (lefts[first] - 5, 1, rights[last] - lefts[first] + 10, 24, 6)
        shapes.append(Box(*box, mix(look.paper, colour, 0.16 if role else 0), colour, not role))
        centres[role] = (lefts[first] + rights[last]) / 2
        shapes.append(pen.centred(centres[role], 35, name, _LINE - 1, look.ink if role else look.muted))
    for number, word in enumerate(words):
        colour = look.ink if number in covered else look.muted
        shapes.append(pen.text(lefts[number], 13, sighting.written(word.start, word.end), _WORD, colour))
    shapes += _relation(sighting, [x for role, x in centres.items() if role], pen)
    above = _MARGIN + levels * _LEVEL + 4
    return Figure(lefts[-1] + _MARGIN + 20, above + 72, tuple(moved(shape, 0, above) for shape in shapes))


def _arcs(words: list[Word], middles: list[float], covered: set[int], pen: Pen, faint: str) -> tuple[list[Shape], int]:
    heads = {n: word.head for n, word in enumerate(words) if word.head >= 0 and word.deprel != "punct"}
    over = [0] * len(middles)
    arrows: list[Shape] = []
    labels: list[Shape] = []
    for number in sorted(heads, key=lambda number: abs(number - heads[number])):
        low, high = sorted((number, heads[number]))
        level = max(over[low:high], default=0) + 1
        over[low:high] = [level] * (high - low)
        side, y = (1 if heads[number] > number else -1), -level * _LEVEL - 2
        start, end = middles[number] + 2 * side, middles[heads[number]] - 6 * side
        corner, inside = 5 * side, {number, heads[number]} <= covered
        rise = ((start, 0), (start, y), (start, y), (start + corner, y))
        fall = ((start + corner, y), (end - corner, y), (end - corner, y), (end, y), (end, y), (end, -6))
        arrows.append(Arrow((*rise, *fall), (end, 0), pen.accent if inside else faint))
        colour = pen.accent if inside else pen.look.muted
        label = pen.centred((start + end) / 2, y, words[number].deprel, _SMALL - 1, colour)
        labels += [Box(label.x - 1, y - 4, label.width + 2, 8, 0, pen.look.paper, pen.look.paper), label]
    return arrows + labels, max(over, default=0)


def _relation(sighting: Sighting, centres: list[float], pen: Pen) -> list[Shape]:
    failed = bool(sighting.failed)
    colour = {"right": pen.good, "wrong": pen.bad}.get(sighting.standing, pen.accent)
    name = pen.centred((min(centres) + max(centres)) / 2, 58, pen.look.name(sighting.key.kind), _LINE - 1, colour)
    name = pen.text(max(name.x, _MARGIN), 58, name.text, _LINE - 1, colour)
    lines: list[Shape] = [line((x, 43), (x, 58), colour, failed) for x in centres]
    lines.append(line((min(centres), 58), (max(centres), 58), colour, failed))
    return [*lines, Box(name.x - 6, 49, name.width + 12, 18, 3, pen.look.paper, colour, failed), name]
