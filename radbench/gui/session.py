"""One open project, as every workspace and dialog sees it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from radbench.document import Span
from radbench.errors import RadbenchError
from radbench.graphs.concepts import TagRef
from radbench.gui.desk.open_report import NO_REPORT, OpenReport
from radbench.gui.jobs import Jobs
from radbench.gui.preferences import Preferences
from radbench.gui.translation import tr, tr_message
from radbench.gui.widgets import show_message
from radbench.project.database import ProjectDamaged
from radbench.project.history import Change
from radbench.project.learning import Learner
from radbench.project.models import BUILT_IN
from radbench.project.project import Edit, Project
from radbench.project.schemes import model_names

_POLL_MS = 30


class Session(QObject):
    """Lives as long as its window. Another project gets another window, so a workspace never sees a switch."""

    changed = Signal(Change)  # every edit, undo, import and refresh of suggestions
    model_changed = Signal()  # another model is in use
    learner_polled = Signal()
    notified = Signal(str)
    workspace_wanted = Signal(str)
    damaged = Signal(object)  # with the ProjectDamaged that was met
    closing = Signal()

    def __init__(self, project: Project, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self.project, self.preferences, self.window = project, preferences, window
        self.current = OpenReport(self)
        self.learner = Learner(project)
        self.jobs = Jobs(window)
        self._scheme, self.current.names = project.scheme, model_names(project)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._poll_learner)
        project.listeners.append(self._hear)

    def start(self) -> None:
        """Begin the background work, once the window is on the screen."""
        self._poll.start()

    def close(self) -> None:
        self._poll.stop()
        self.closing.emit()
        self.jobs.close()
        self.learner.close()
        self.project.listeners.remove(self._hear)
        if self.current.report.id and not self.project.read_only:
            place = [self.current.report.id, self.current.selection.span[0]]
            self.attempt(lambda: self.project.remember("place", place))

    @property
    def awaits_suggestions(self) -> bool:
        """Whether the open report has no tags only because the model has not read it yet."""
        coming = not (self.learner.has_suggested or self.learner.paused or self.project.read_only)
        return coming and self.current.report.phrases is None

    def notify(self, text: str) -> None:
        """A passing line in the status bar."""
        self.notified.emit(text)

    def fail(self, text: str) -> None:
        """A message that the user must see."""
        show_message(self.window, text)

    def attempt(self, action: Callable[[], Any]) -> Any:
        """What `action` returns, or None after showing its RadbenchError."""
        try:
            return action()
        except ProjectDamaged as error:
            self.damaged.emit(error)
            return None
        except RadbenchError as error:
            self.fail(str(error))
            return None

    def edit(self, label: str, edit: Edit) -> Change:
        """Edit the open report. A refusal is explained in the status bar, and a failure to save in a message."""
        report = self.project.report(self.current.report.id)
        try:
            edited = edit(report)
        except RadbenchError as error:
            refusal = tr_message(str(error))
            self.notify(refusal[:1].upper() + refusal[1:])
            return Change()
        return self.attempt(lambda: self.project.edit(report.id, label, lambda _: edited)) or Change()

    def open_report(self, report_id: str, span: Span | None = None, tag: TagRef | None = None) -> None:
        """Bring a report to the desk, with a stretch of its text or a tag selected."""
        self.workspace_wanted.emit("reports")
        if report_id != self.current.report.id:
            if (report := self.attempt(lambda: self.project.report(report_id))) is None:
                return
            self.current.show(report, self._scheme)
            self.learner.focus(report_id)
            if not self.project.read_only:
                self.attempt(lambda: self.project.remember("place", [report_id, 0]))
        if tag and tag[1] in (self.current.phrases if tag[0] == "phrase" else self.current.relations):
            self.current.select_tag(tag)
        elif span:
            self.current.select_words(*(min(offset, len(self.current.report.text)) for offset in span))

    def _hear(self, change: Change) -> None:
        shown = self.current.report.id
        if "scheme" in change.settings:
            self._scheme, self.current.names = self.project.scheme, model_names(self.project)
        if shown and change.listing and shown not in self.project:
            self.current.show(NO_REPORT, self._scheme)
        elif shown and (shown in change.reports or change.settings or change.listing):
            self.current.show(self.project.report(shown), self._scheme)
        self.changed.emit(change)
        if "model" in change.settings:
            if self.learner.models.current != BUILT_IN:
                said = tr("The suggestions now follow what you have confirmed.")
                self.notify(" ".join([said, *map(tr_message, self.learner.warnings)]))
            self.model_changed.emit()

    def _poll_learner(self) -> None:
        asking = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        self.learner.poll(hold_suggestions=asking is not None and not isinstance(asking, QMessageBox))
        while self.learner.errors:
            self.fail(self.learner.errors.pop(0))
        if damage := self.learner.damage:
            self.learner.damage = None
            self.damaged.emit(damage)
        self.learner_polled.emit()
