"""Relations in their sentences: a list, and the chosen one drawn over its dependency tree."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabBar, QWidget

from radbench.document import relation_key
from radbench.graphs.shapes import Box
from radbench.gui.bench.canvas import Canvas, wording
from radbench.gui.bench.table import Entry, ItemTable, words
from radbench.gui.session import Session
from radbench.gui.translation import later, term, tr
from radbench.gui.widgets import button, card, plain_caption, plain_label, plain_tooltip, row
from radbench.project.bench.choices import accept_sighting
from radbench.rules.drawing import draw_sighting
from radbench.rules.inquiry import Group, Sighting

_MARKS = {"right": ("✓", "good"), "wrong": ("✗", "bad"), "unreviewed": ("○", "muted")}
_GROUPS = {
    "gained": (later("Gained"), later("The edit gains nothing.")),
    "lost": (later("Lost"), later("The edit loses nothing.")),
    "right": (later("Correct"), later("It finds no tagged relation.")),
    "wrong": (later("Wrong"), later("It makes no errors in the confirmed sentences.")),
    "near": (later("Near misses"), later("No tagged relation is missed by only one or two constraints.")),
    "unreviewed": (later("Unreviewed"), later("It finds nothing in the unreviewed sentences.")),
}


def phrases_of(sighting: Sighting) -> str:
    parts = sorted(sighting.key.parts, key=lambda part: part[1:])
    return " · ".join(sighting.written(start, end) for _, start, end in parts)


def failures_of(sighting: Sighting) -> str:
    rule, say = sighting.rule, wording()
    return "; ".join(say.constraint(rule, constraint) for constraint in sighting.failed) if rule else ""


def tally(group: Group) -> str:
    """Such as `3 ✓  1 ✗`."""
    return "  ".join(f"{number} {_MARKS[standing][0]}" for standing, number in group.counts.items()) or "0"


def open_sighting(session: Session, sighting: Sighting) -> None:
    """On the desk, with the relation selected if the report has it."""
    if sighting.report not in session.project:
        return
    report = session.project.report(sighting.report)
    phrases, span = report.phrases_by_id(), min(part[1:] for part in sighting.key.parts)
    same = next((r for r in report.relations or () if relation_key(r, phrases) == sighting.key), None)
    session.open_report(sighting.report, span, ("relation", same.id) if same else None)


def _entries(sighting: Sighting) -> list[Entry]:
    mark = ("≈", "warning") if sighting.failed else _MARKS[sighting.standing]
    return [words(*mark), words(phrases_of(sighting)), words(failures_of(sighting) or sighting.text, "muted")]


class SentenceView:
    """The card that draws one sighting. A click on the drawing opens the sentence on the desk."""

    def __init__(self, session: Session, advice: str = "") -> None:
        self._session = session
        self.sighting: Sighting | None = None
        self.canvas = Canvas(session, tr("Sentence"), advice)
        self.canvas.is_clickable = lambda point: True
        self.canvas.clicked.connect(lambda _: self.open())
        self.caption = plain_label("", "muted", wrap=True)
        self.accept_button = button(tr("Tag it (A)"), self.accept)
        self.accept_button.setToolTip(plain_tooltip(tr("The match is right, and the tag was missing.")))
        self.open_button = button(tr("Open (Enter)"), self.open)
        top = row(self.caption, self.accept_button, self.open_button, margin=4)
        top.setStretch(0, 1)
        self.widget = card(top, self.canvas)
        self.show(None)

    def show(self, sighting: Sighting | None, caption: str = "") -> None:
        self.sighting = sighting
        self.open_button.setVisible(sighting is not None)
        self.accept_button.setVisible(self._can_accept)
        self.canvas.show_drawing((lambda pen, _: draw_sighting(sighting, pen)) if sighting else None)
        self.caption.setText(caption or (self._described(sighting) if sighting else ""))
        if figure := self.canvas.figure:
            middle = next(shape for shape in reversed(figure.shapes) if isinstance(shape, Box))
            self.canvas.reveal(middle.x + middle.width / 2, figure.height)

    def _described(self, sighting: Sighting) -> str:
        if sighting.failed:
            return tr("Missed, because this does not hold: {conditions}", conditions=failures_of(sighting))
        verdicts = {
            "right": tr("Tagged as {type}"),
            "wrong": tr("Not tagged as {type}, in a confirmed sentence"),
            "unreviewed": tr("Would be suggested as {type}"),
        }
        return f"{verdicts[sighting.standing].format(type=term(sighting.key.kind))}  ·  {sighting.report}"

    @property
    def _can_accept(self) -> bool:
        return bool(self.sighting and self.sighting.standing != "right" and not self._session.project.read_only)

    def open(self) -> None:
        if self.sighting:
            open_sighting(self._session, self.sighting)

    def accept(self) -> None:
        session, sighting = self._session, self.sighting
        if not sighting or not self._can_accept:
            return
        if session.attempt(lambda: accept_sighting(session.project, sighting, later("Tag a rule's match"))):
            session.notify(tr("Tagged: {phrases}", phrases=phrases_of(sighting)))

    def follow(self, table: ItemTable[Sighting], caption: Callable[[Sighting], str] = lambda sighting: "") -> None:
        """Show what is chosen in a table, and take its keys."""
        table.item_changed.connect(lambda: self.show(table.item, caption(table.item) if table.item else ""))
        table.item_opened.connect(self.open)
        key = QShortcut(QKeySequence("A"), table, context=Qt.ShortcutContext.WidgetShortcut, autoRepeat=False)
        key.activated.connect(self.accept)


def sighting_table(
    name: str, advice: str, entries: Callable[[Sighting], Sequence[Entry]] = _entries
) -> ItemTable[Sighting]:
    columns = [("", 5), (tr("Phrases"), 40), (tr("Sentence"), 55)]
    return ItemTable(name, columns, advice, entries, lambda sighting: (sighting.report, sighting.key))


class MatchList:
    """Groups of sightings under tabs that count them."""

    def __init__(self, sentence: SentenceView, advice: str) -> None:
        self._advice = advice
        self.groups: Mapping[str, Group] = {}
        self.tabs = QTabBar()
        self.tabs.setExpanding(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideMiddle)
        self.tabs.setUsesScrollButtons(False)
        self.table = sighting_table(tr("Matches"), advice)
        self.more = plain_label("", "muted")
        self.more.setContentsMargins(6, 2, 6, 2)
        self.widget: QWidget = card(row(self.tabs, None), self.table, self.more)
        self.tabs.currentChanged.connect(lambda _: self._fill())
        sentence.follow(self.table)

    @property
    def current(self) -> str:
        return str(self.tabs.tabData(self.tabs.currentIndex()) or "")

    def choose(self, name: str) -> None:
        self.tabs.setCurrentIndex([self.tabs.tabData(place) for place in range(self.tabs.count())].index(name))

    def show(self, groups: Mapping[str, Group]) -> None:
        """The open tab stays, unless it is gone or an edit has left it empty while its fellow is not."""
        names, wanted = [name for name in _GROUPS if name in groups], self.current
        changes = [name for name in ("gained", "lost") if name in groups and groups[name].total]
        starts_edit = "gained" in groups and "gained" not in self.groups
        if wanted not in names or (changes and wanted not in changes and (starts_edit or wanted in ("gained", "lost"))):
            wanted = next(iter(changes or [name for name in names if groups[name].total] or names), "")
        self.groups = groups
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for name in names:
            self.tabs.setTabData(self.tabs.addTab(plain_caption(f"{tr(_GROUPS[name][0])} {groups[name].total}")), name)
        self.tabs.setCurrentIndex(names.index(wanted) if names else -1)
        self.tabs.blockSignals(False)
        self._fill()

    def _fill(self) -> None:
        group = self.groups.get(self.current, Group())
        self.table.set_items(group.sightings, tr(_GROUPS[self.current][1]) if self.groups else self._advice)
        self.more.setText(tr("Showing {shown} of {all}", shown=len(group.sightings), all=group.total))
        self.more.setVisible(len(group.sightings) < group.total)
