"""The Search workspace: a query, its hits, and the findings, sites and recommendations that go with it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QSplitter, QStackedWidget, QWidget

from radbench.errors import RadbenchError
from radbench.gui.desk.tables import Cell, CellsTable
from radbench.gui.search import dialogs
from radbench.gui.search.filters import Filters, understood_words
from radbench.gui.search.hits import HitList
from radbench.gui.session import Session
from radbench.gui.translation import tr, tr_count
from radbench.gui.widgets import EmptyState, button, card, column, hairline, plain_label, row
from radbench.project.history import Change
from radbench.project.jobs import Job, Worker
from radbench.project.search import tasks
from radbench.project.search.answers import Shown, Summary
from radbench.project.search.index import Index, update_index
from radbench.project.search.query import LONGEST_QUERY, Options

_PAUSE_MS = 400  # after an edit, before the index follows it


def focus_search(session: Session) -> None:
    session.workspace_wanted.emit("search")
    for workspace in session.window.findChildren(SearchWorkspace):
        workspace.query.setFocus()
        workspace.query.selectAll()


class SearchWorkspace(QWidget):
    """Queries are answered at once from the index as it is, and again when it has caught up."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._path = session, session.project.path
        self._worker, self._indexer = Worker(), Worker(low_priority=True)
        self._asked: tuple[str, Options] | None = None
        self._turn = self._count = self._fetched = 0  # an answer to an earlier turn is dropped
        self._indexing: Job[Any] | None = None
        self._is_indexed = False  # for a read-only project, whose index is in the worker's memory
        self._pending = 0
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._catch_up)

        self.query = QLineEdit(maxLength=LONGEST_QUERY, clearButtonEnabled=True)
        self.query.setPlaceholderText(tr("A finding and its place, such as: cyst in the left kidney"))
        self.query.setAccessibleName(tr("Search"))
        self.query.returnPressed.connect(self.search)
        self.setFocusProxy(self.query)
        self.filters = Filters()
        self.filters.changed.connect(self.search)
        synonyms = button(tr("Synonyms…"), lambda: dialogs.SynonymEditor(session))
        synonyms.setEnabled(not session.project.read_only)
        evaluate = button(tr("Evaluate…"), lambda: dialogs.evaluate(session))
        asking = row(self.query, button(tr("Find"), self.search, primary=True), synonyms, evaluate)

        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self._hits_pane())
        splitter.addWidget(self._summary_pane())
        splitter.setSizes([900, 420])
        layout = column(card(column(asking, self.filters, margin=7)), splitter, spacing=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._show_nothing(tr("Search by meaning"), self._advice())
        session.changed.connect(self._changed)
        session.closing.connect(self._close)
        self._ask(lambda _: None, tasks.warm_up)

    def _hits_pane(self) -> QWidget:
        self.count, self.state = plain_label(tone="heading"), plain_label(tone="muted")
        self.understood = plain_label(tone="muted", wrap=True)
        self.understood.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.export = button(tr("Export the cohort…"), self._export)
        self.hits, self.empty, self._pages = HitList(), EmptyState("", ""), QStackedWidget()
        self.hits.opened.connect(self._open)
        self.hits.more_wanted.connect(self._fetch_more)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.hits)
        heading = column(
            row(self.count, self.state, None, self.export, spacing=12), self.understood, margin=7, spacing=2
        )
        return card(heading, hairline(), self._pages)

    def _summary_pane(self) -> QWidget:
        titles = (tr("Sites"), tr("Findings that go with it"), tr("Recommendations"))
        self.sites, self.findings, self.recommendations = tables = [
            CellsTable([(title, 4), (tr("Reports"), 1)], "") for title in titles
        ]
        self.summarised = plain_label(tone="muted")
        self.summarised.setContentsMargins(6, 2, 6, 2)
        pane = QWidget()
        pane.setLayout(column(*map(card, tables), self.summarised, spacing=4))
        pane.setMinimumSize(QSize(260, 0))
        return pane

    @staticmethod
    def _advice() -> str:
        return tr(
            "Suffixes, spelling, word order and synonyms make no difference. What a report denies is left out, "
            "unless you ask for it: no pleural effusion. A size goes in the query too: nodule > 10 mm."
        )

    @property
    def is_busy(self) -> bool:
        return bool(self._pending or self._indexing or self._pause.isActive())

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def search(self) -> None:
        self._turn += 1
        self._asked = None
        if not self.query.text().strip():
            self._show_nothing(tr("Search by meaning"), self._advice())
            return
        try:
            self._asked = self.query.text(), self.filters.options()
        except RadbenchError as error:
            self._refuse(error)
            return
        self._find(keep_place=False)
        self._catch_up(again=False)

    def _ask(self, done: Callable[[Any], object], task: Callable[..., Any], *arguments: Any) -> None:
        job, turn = self._worker.submit(task, self._path, *arguments), self._turn
        self._pending += 1

        def ended() -> None:
            self._pending -= 1
            if job.error:
                job.cancelled = True  # it is told in place of the hits, not in a dialog
                if turn == self._turn:
                    self._refuse(job.error)

        self._session.jobs.watch(job, lambda result: turn == self._turn and done(result), ended=ended)

    def _find(self, keep_place: bool) -> None:
        if self._asked:
            self._turn += 1
            count = max(self._fetched * keep_place, tasks.PAGE)
            self._ask(lambda found: self._show_found(found, count, keep_place), tasks.find, *self._asked, count)

    def _show_found(self, found: tasks.Found, fetched: int, keep_place: bool) -> None:
        if not found.count:
            advice = tr("Leave out a word or a filter, or add the word that your reports use to the synonyms.")
            self._show_nothing(tr("No report matches"), advice)
        self._count, self._fetched = found.count, fetched
        self.count.setText(tr_count("{count} report", "{count} reports", found.count))
        meaning = understood_words(found.understood) or ", ".join(found.terms)
        self.understood.setText(tr("Understood as:  {meaning}", meaning=meaning) if meaning else "")
        if found.count:
            self.hits.show_hits(found.first, keep_place)
            self._pages.setCurrentWidget(self.hits)
            self.export.setEnabled(True)
            self._ask(self._show_summary, tasks.summary)

    def _fetch_more(self) -> None:
        if not self._pending and self._fetched < self._count:
            self._ask(self.hits.add_hits, tasks.page, self._fetched)
            self._fetched += tasks.PAGE

    def _show_summary(self, summary: Summary | None) -> None:
        summary = summary or Summary(0, [], [], [])
        tables = (self.sites, self.findings, self.recommendations)
        for table, lines in zip(tables, (summary.sites, summary.findings, summary.recommendations), strict=True):
            table.cells.set_rows([(Cell(text), Cell(str(count), "muted")) for text, count in lines])
            table.set_advice(tr("None in these reports") if summary.reports else "")
        self.summarised.setText(tr("Counted in the best {count} reports", count=summary.reports))
        self.summarised.setVisible(0 < summary.reports < self._count)
        self.hits.offer_more()

    def _show_nothing(self, heading: str, advice: str) -> None:
        self._count = self._fetched = 0
        self.empty.heading.setText(heading)
        self.empty.advice.setText(advice)
        self._pages.setCurrentWidget(self.empty)
        self.hits.show_hits([])
        self.count.setText("")
        self.understood.setText("")
        self.export.setEnabled(False)
        self._show_summary(None)

    def _refuse(self, error: RadbenchError) -> None:
        message = tr(str(error))
        self._show_nothing(tr("This cannot be searched"), message[:1].upper() + message[1:])

    def _open(self, hit: Shown) -> None:
        span = None
        if hit.passages:
            (start, end), marks = hit.passages[0].span, hit.passages[0].marks
            span = (start + marks[0][0], start + marks[-1][1]) if marks else (start, end)
        self._session.open_report(hit.id, span)

    def _export(self) -> None:
        if self._asked:
            dialogs.export_cohort(self._session, *self._asked)

    # The index

    def _changed(self, change: Change) -> None:
        # The learner's idle refresh is not followed: it stores what the index has already worked out.
        if self.isVisible() and (not change.suggestions_only or "model" in change.settings):
            self._pause.start()

    def _catch_up(self, again: bool = True) -> None:
        """Update the index in the background if it is behind. With `again`, a query is repeated in any case."""
        project = self._session.project
        if self._indexing:
            if again:
                self._pause.start()  # what it is indexing may be out of date already
            return
        if self._is_indexed or Index(project).is_current:
            self.state.setText("")
            if again:
                self._find(keep_place=True)
            return
        worker, task = (self._worker, tasks.update) if project.read_only else (self._indexer, update_index)
        self._indexing = worker.submit(task, self._path)
        self.state.setText(tr("Indexing: some reports may be missing"))
        self._session.jobs.watch(self._indexing, self._indexed, title=tr("Indexing…"), ended=self._indexing_ended)

    def _indexing_ended(self) -> None:
        if self._indexing and (self._indexing.cancelled or self._indexing.error):
            self._pause.stop()
        self._indexing = None
        self.state.setText(tr("The index is not up to date: search again to finish it"))

    def _indexed(self, count: int | None) -> None:
        self._is_indexed = self._session.project.read_only
        self.state.setText("")
        self._find(keep_place=True)

    def _close(self) -> None:
        self._pause.stop()
        self._worker.close()
        self._indexer.close()
