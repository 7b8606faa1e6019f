"""The reports workspace: the list, the report with its panels, and the graph."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QSizePolicy, QSplitter, QStackedWidget, QTabWidget, QWidget

from radbench.gui.actions import Actions
from radbench.gui.desk.action_bar import ActionBar
from radbench.gui.desk.arcs import ArcsPanel
from radbench.gui.desk.commands import DeskCommands
from radbench.gui.desk.graph_view import GraphView
from radbench.gui.desk.highlighting import IdentifierMarks
from radbench.gui.desk.key_button import KeyButton
from radbench.gui.desk.morphology import Readings, WordsPanel
from radbench.gui.desk.open_report import Selection
from radbench.gui.desk.report_list import ReportList
from radbench.gui.desk.tables import FindingsTable, RelationsTable
from radbench.gui.desk.text_view import TextView
from radbench.gui.session import Session
from radbench.gui.translation import later, tr
from radbench.gui.widgets import EmptyState, card, column, hairline, plain_label, row, tool_button
from radbench.project.history import Change
from radbench.project.summary import is_heading, kind_of, open_spans

_NO_FINDINGS = later("No findings yet. Select the words of a finding in the text and give them its label.")
_NO_GRAPH = later("The graph appears here once the report has phrases. Select some words and give them a label.")
_ZOOMS = (70, 80, 90, 100, 110, 125, 150, 175, 200, 250)


def _splitter(name: str, direction: Qt.Orientation, parts: list[tuple[QWidget, int]]) -> QSplitter:
    splitter = QSplitter(direction, handleWidth=6, childrenCollapsible=False)
    splitter.setObjectName(name)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([share * 100 for _, share in parts])
    return splitter


class Desk(QStackedWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._state = session, session.current
        state, readings = session.current, Readings(session)
        self.reports, self.text, self.graph = ReportList(session), TextView(state), GraphView(state)
        self.findings, self.relations = FindingsTable(state), RelationsTable(state)
        self.words, self.arcs = WordsPanel(session, actions, readings), ArcsPanel(session, actions, readings)
        self.tag_views: list[QWidget] = [self.text, self.graph, self.findings, self.relations]
        self.identifiers = IdentifierMarks(session, self.text)
        self.work = QWidget()
        self._waiting: bool | None = None
        self.commands = DeskCommands(self, session, actions)
        self.bar = ActionBar(state, actions)
        self.title, self.progress = plain_label(tone="heading"), plain_label(tone="muted")
        self.panels = QTabWidget()
        self._build(actions)
        self._connect()
        self.text.set_zoom(min(max(session.preferences.zoom_percent, _ZOOMS[0]), _ZOOMS[-1]) / 100)
        self.graph.compact = session.preferences.compact_graph

    def _build(self, actions: Actions) -> None:
        panels = {"show_findings": self.findings, "show_relations": self.relations, "show_words": self.words}
        for name, panel in (panels | {"show_arcs": self.arcs}).items():
            self.panels.setTabToolTip(self.panels.addTab(panel, actions[name].text()), actions[name].toolTip())
        self.panels.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for label in (self.title, self.progress):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.finish = KeyButton(actions["finish"], tr("Finish and next"))
        heading = row(column(self.title, self.progress, spacing=0), self.finish)
        heading.setStretch(0, 1)
        heading.setContentsMargins(12, 4, 6, 4)
        tools = [tool_button(actions[name]) for name in ("compact", "graph_out", "graph_in", "graph_fit", "save_graph")]
        graph_heading = row(plain_label(tr("Graph"), "heading"), None, *tools, spacing=1)
        graph_heading.setContentsMargins(10, 3, 4, 3)

        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        middle = _splitter(
            "panels", down, [(card(heading, hairline(), self.text, hairline(), self.bar), 66), (card(self.panels), 34)]
        )
        self.work.setLayout(
            row(_splitter("graph", across, [(middle, 62), (card(graph_heading, hairline(), self.graph), 38)]))
        )
        whole = _splitter("list", across, [(card(self.reports), 17), (self.work, 83)])
        self.addWidget(whole)
        self.setFocusProxy(self.text)

    def offer_import(self, *commands: QAction) -> None:
        advice = tr("Drop files or a folder here: text, Word, PDF, Excel, HL7, DICOM or JSON Lines.")
        buttons = [KeyButton(command, primary=command is commands[0]) for command in commands]
        self.addWidget(card(EmptyState(tr("This project has no reports yet"), advice, *buttons)))

    def _connect(self) -> None:
        tagging, reviewing = self.commands.tagging, self.commands.reviewing
        for view in (self.text, self.graph):
            view.phrase_clicked.connect(tagging.click)
            view.phrases_linked.connect(lambda *names: tagging.link(names))
        for source in (self.text, self.graph, self.findings, self.relations, self.bar):
            source.menu_wanted.connect(self.commands.pop_up)
        self.text.sentence_ticked.connect(reviewing.toggle_sentence)
        self.text.phrase_resized.connect(tagging.drag_boundary)
        self.text.zoom_wanted.connect(self.zoom_text)
        self.graph.removal_wanted.connect(reviewing.reject)
        self.reports.report_entered.connect(self.text.setFocus)
        self.panels.tabBarClicked.connect(self._enter_panel)
        self._state.opened.connect(self._start_at_open_sentence)
        self._state.changed.connect(self._describe)
        self._state.changed.connect(self._advise)
        self._session.learner_polled.connect(self._advise)
        self._session.changed.connect(self._hear)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._show_focus)

    def resume(self) -> None:
        """Open the report and the sentence at which the user stopped."""
        name, offset = self._session.project.setting("place", ["", 0])
        if name in self._session.project:
            self._session.open_report(name, (offset, offset) if offset else None)
        self._hear(Change(listing=True))
        self.text.setFocus()

    def _hear(self, change: Change) -> None:
        if change.listing and not self._state.report.id:
            listing = self.reports.listing if len(self.reports.listing) else self._session.project.listing()
            if len(listing):
                self._session.open_report(listing[0].id)
            else:
                self.setCurrentIndex(1)

    def _start_at_open_sentence(self) -> None:
        state = self._state
        if not state.report.id:
            return
        if self.currentIndex():
            self.setCurrentIndex(0)
            self.text.setFocus()
        self.title.setText(kind_of(state.report) or state.report.id)
        for start, _ in open_spans(state.report)[:1]:
            state.selection = Selection((start, start))

    def _describe(self) -> None:
        report = self._state.report
        if not report.id:
            return
        total = sum(not is_heading(report.text, group.span) for group in self._state.groups)
        left = len(open_spans(report))
        done = tr("{done} of {total} sentences confirmed", done=total - left, total=total) if left else tr("Done")
        self.finish.primary = not left
        self.finish.update()
        self.progress.setText(" · ".join(filter(None, (report.id, done, " ".join(report.note.split())))))

    def _enter_panel(self, index: int) -> None:
        if panel := self.panels.widget(index):
            self.panels.setCurrentIndex(index)
            (panel if panel in (self.words, self.arcs) else self.text).setFocus()

    def show_panel(self, index: int) -> None:
        """Go to a panel. Its key, pressed again, goes back to the findings and the text."""
        self._enter_panel(0 if self.panels.currentIndex() == index and not self.text.hasFocus() else index)

    def focus_next_pane(self) -> None:
        panes = [self.reports.table, self.text, self.panels.currentWidget(), self.graph]
        focused = self.window().focusWidget()
        here = next(
            (n for n, pane in enumerate(panes) if focused and (pane is focused or pane.isAncestorOf(focused))), 0
        )
        panes[(here + 1) % len(panes)].setFocus()

    def zoom_text(self, step: int) -> None:
        preferences = self._session.preferences
        index = min(range(len(_ZOOMS)), key=lambda index: abs(_ZOOMS[index] - preferences.zoom_percent)) + step
        preferences.change(zoom_percent=_ZOOMS[min(max(index, 0), len(_ZOOMS) - 1)] if step else 100)
        self.text.set_zoom(preferences.zoom_percent / 100)

    def set_compact(self, compact: bool) -> None:
        self._session.preferences.change(compact_graph=compact)
        self.graph.set_compact(compact)

    def _advise(self) -> None:
        """What the empty table and the empty graph say."""
        if self._waiting != (waiting := self._session.awaits_suggestions):
            self._waiting, reading = waiting, tr("Reading this report…") * waiting
            self.findings.set_advice(reading or tr(_NO_FINDINGS))
            self.graph.set_advice(reading or tr(_NO_GRAPH))

    def _show_focus(self) -> None:
        """A pane other than the text gets a coloured border while the keys go to it."""
        focused = self.window().focusWidget()
        hints = {
            self.words: tr("↑ and ↓ choose a word, and a digit picks its reading. Esc goes back."),
            self.arcs: tr("Drag a word onto the word that it depends on. Esc goes back."),
        }
        self.bar.set_hint(next((hint for panel, hint in hints.items() if focused and panel.isAncestorOf(focused)), ""))
        for pane in (self.reports, self.panels, self.graph):
            frame, inside = pane.parentWidget(), focused is not None and (pane is focused or pane.isAncestorOf(focused))
            if frame and bool(frame.property("focused")) != inside:
                frame.setProperty("focused", inside)
                frame.style().polish(frame)
                frame.update()
