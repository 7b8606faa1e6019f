"""Where the report's letters and phrases lie on the page: one paragraph for each sentence or heading."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QTextLayout, QTextLine, QTextOption

from radbench.document import Phrase, Report, Span
from radbench.project.summary import is_heading

GUTTER, RIGHT_MARGIN = 40, 14
# Each becomes one space, so that a line wrapped in mid-sentence reads on and no offset moves.
_BREAKS = re.compile("[\x00-\x1f\x85\u2028\u2029]")


class Typeface:
    """The fonts and spacing at one text zoom."""

    def __init__(self, zoom: float) -> None:
        self.body, self.heading, self.caption = QFont(), QFont(), QFont()
        self.body.setPixelSize(round(15 * zoom))
        self.body.setWordSpacing(5 * zoom)
        self.heading.setPixelSize(round(12 * zoom))
        self.heading.setWeight(QFont.Weight.DemiBold)
        self.caption.setPixelSize(round(10 * zoom))
        self.caption_metrics = QFontMetricsF(self.caption)
        self.lane = round(13 * zoom)
        self.padding = round(4 * zoom)


@dataclass(frozen=True, slots=True)
class Mark:
    """One line's piece of a phrase, in its paragraph's coordinates. The caption lies under the words."""

    phrase: Phrase
    words: QRectF
    caption: QRectF
    first: bool
    last: bool


class Paragraph:
    def __init__(self, text: str, span: Span, is_sentence: bool, lanes: int, face: Typeface, width: float) -> None:
        self.start, self.end = span
        self.is_sentence = is_sentence
        self._face, self._right = face, width
        shown = _BREAKS.sub(" ", text[self.start : self.end])
        # Qt counts UTF-16 units, in which an emoji is two.
        self._units = list(accumulate((1 + (letter > "\uffff") for letter in shown), initial=0))
        self._shown = shown
        self.layout = QTextLayout(shown, face.body if is_sentence else face.heading)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.layout.setTextOption(option)
        self.layout.setCacheEnabled(True)
        self.lines: list[QTextLine] = []
        self.height = float(face.padding if is_sentence else 2 * face.padding)
        self.layout.beginLayout()
        while (line := self.layout.createLine()).isValid():
            line.setLineWidth(max(width - GUTTER - RIGHT_MARGIN, 60))
            line.setPosition(QPointF(GUTTER, self.height))
            self.height += round(line.height()) + lanes * face.lane + face.padding
            self.lines.append(line)
        self.layout.endLayout()
        self._line_starts = [line.textStart() for line in self.lines]
        self._phrases: list[tuple[Phrase, int]] = []
        self._marks: list[Mark] | None = None
        self.version = 0  # of its phrases

    def set_phrases(self, phrases: list[tuple[Phrase, int]]) -> None:
        """The phrases that touch this paragraph, each with its lane."""
        if phrases != self._phrases:
            self._phrases, self._marks = phrases, None
            self.version += 1

    def rectangles(self, start: int, end: int) -> Iterator[QRectF]:
        """What a stretch of the report covers here, line by line."""
        start, end = max(start, self.start), min(end, self.end)
        if start >= end:
            return
        first, last = self._units[start - self.start], self._units[end - self.start]
        for line in self.lines[bisect_right(self._line_starts, first) - 1 : bisect_left(self._line_starts, last)]:
            left = _x(line, max(first, line.textStart()))
            right = min(_x(line, min(last, line.textStart() + line.textLength())), GUTTER + line.naturalTextWidth())
            yield QRectF(left, line.y(), right - left, round(line.height()))

    def offset_at(self, point: QPointF, between: bool) -> int:
        """The letter under a point, or with `between` the nearest gap between letters."""
        line = self.lines[max(bisect_right(self.lines, point.y() + 2, key=QTextLine.y) - 1, 0)]
        where = QTextLine.CursorPosition
        unit = line.xToCursor(point.x(), where.CursorBetweenCharacters if between else where.CursorOnCharacter)
        return self.start + bisect_right(self._units, unit) - 1

    def marks(self) -> list[Mark]:
        if self._marks is None:
            self._marks = []
            next_in_lane: dict[tuple[float, int], float] = {}
            pieces = [
                (box, phrase, lane, number == 0, number == len(boxes) - 1)
                for phrase, lane in self._phrases
                for boxes in [[box for span in phrase.spans for box in self.rectangles(*span)]]
                for number, box in enumerate(boxes)
            ]
            # From the right, so that a caption knows how far it may run before the next one.
            for box, phrase, lane, first, last in sorted(pieces, key=lambda piece: -piece[0].left()):
                # A box stays clear of the comma or bracket that touches it.
                before, after = (
                    self._shown[at - self.start : at - self.start + 1] for at in (phrase.start - 1, phrase.end)
                )
                tight_left = first and phrase.start > self.start and before.strip()
                words = box.adjusted(0 if tight_left else -2, 0, 0 if last and after.strip() else 2, 0)
                room = next_in_lane.get((box.top(), lane), self._right) - words.left() - 3
                next_in_lane[box.top(), lane] = words.left()
                caption = QRectF(words.left(), words.bottom() + lane * self._face.lane, room, self._face.lane)
                self._marks.append(Mark(phrase, words, caption, first, last))
        return self._marks


def _x(line: QTextLine, unit: int) -> float:
    x: float = line.cursorToX(unit)[0]  # type: ignore[index]
    return x


def _stretches(report: Report) -> Iterator[tuple[Span, bool]]:
    """The sentences, and whatever is written between them, each with whether it is to be reviewed."""
    spans = [(s.start, s.end) for s in report.sentences] if report.sentences else [(0, len(report.text))]
    reached = 0
    for start, end in [*spans, (len(report.text), len(report.text))]:
        gap = report.text[reached:start]
        if gap.strip():
            yield (start - len(gap.lstrip()), reached + len(gap.rstrip())), False
        if start < end:
            yield (start, end), not is_heading(report.text, (start, end))
        reached = max(reached, end)


class Page:
    """The paragraphs, top to bottom. A paragraph is laid out again only if its text or its lanes change."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.tops: list[float] = [0]
        self._setting: tuple[Typeface, float] | None = None
        self._kept: dict[tuple[Span, bool, int, str], Paragraph] = {}

    @property
    def height(self) -> float:
        return self.tops[-1]

    def arrange(self, report: Report, face: Typeface, width: float) -> None:
        kept = self._kept if self._setting == (face, width) else {}
        self._setting, self._kept = (face, width), {}
        stretches = list(_stretches(report))
        later_starts = [span[0] for span, _ in stretches[1:]]
        placed: list[list[tuple[Phrase, int]]] = [[] for _ in stretches]
        lanes = [int(is_sentence) for _, is_sentence in stretches]
        lane_ends: list[int] = []
        # Overlapping phrases go into lanes, so that each has a caption of its own.
        for phrase in sorted(report.phrases or (), key=lambda phrase: (phrase.start, phrase.end)) if stretches else ():
            lane = 0
            while lane < len(lane_ends) and lane_ends[lane] > phrase.start:
                lane += 1
            lane_ends[lane : lane + 1] = [phrase.end]
            for index in range(bisect_right(later_starts, phrase.start), bisect_left(later_starts, phrase.end) + 1):
                placed[index].append((phrase, lane))
                lanes[index] = max(lanes[index], lane + 1)
        self.paragraphs = []
        for (span, is_sentence), count, phrases in zip(stretches, lanes, placed, strict=True):
            key = (span, is_sentence, count, report.text[span[0] : span[1]])
            paragraph = self._kept[key] = kept.get(key) or Paragraph(report.text, span, is_sentence, count, face, width)
            paragraph.set_phrases(phrases)
            self.paragraphs.append(paragraph)
        self.tops = list(accumulate((paragraph.height for paragraph in self.paragraphs), initial=4.0))

    def index_at_height(self, y: float) -> int:
        return min(max(bisect_right(self.tops, y) - 1, 0), len(self.paragraphs) - 1)

    def index_at_offset(self, offset: int) -> int:
        return max(bisect_right(self.paragraphs, offset, key=lambda paragraph: paragraph.start) - 1, 0)

    def rectangles(self, start: int, end: int) -> list[QRectF]:
        """What a stretch covers, in the page's coordinates."""
        indices = range(self.index_at_offset(start), self.index_at_offset(end) + 1) if self.paragraphs else ()
        return [box.translated(0, self.tops[i]) for i in indices for box in self.paragraphs[i].rectangles(start, end)]
