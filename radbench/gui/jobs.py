"""Watching background jobs from the window: their progress, their cancel button, and what happens when they end."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from radbench.errors import RadbenchError
from radbench.gui.translation import tr
from radbench.gui.widgets import plain_label, show_message
from radbench.project import jobs
from radbench.project.jobs import Job

_STEPS = 1000


@dataclass(frozen=True, slots=True)
class Watched:
    job: Job[Any]
    title: str
    done: Callable[[Any], object]
    ended: Callable[[], object] | None
    dialog: QProgressDialog | None


class Jobs(QObject):
    polled = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.running: list[Watched] = []
        self._poll = QTimer(self, interval=25)
        self._poll.timeout.connect(self._check)

    def run(
        self,
        title: str,
        work: Callable[..., Any],
        *arguments: Any,
        done: Callable[[Any], object],
        ended: Callable[[], object] | None = None,
        modal: bool = False,
    ) -> Job[Any]:
        """Run the Qt-free, module-level `work(*arguments, progress=...)` in a process of its own."""
        return self.watch(jobs.start(work, *arguments), done, title=title, ended=ended, modal=modal)

    def watch(
        self,
        job: Job[Any],
        done: Callable[[Any], object],
        *,
        title: str = "",
        ended: Callable[[], object] | None = None,
        modal: bool = False,
    ) -> Job[Any]:
        """Call `done` with the job's result, or show its error. `ended` comes first, and also after a cancel or error.

        A job with a title shows its progress and a cancel button: in the status bar, or with `modal` in a dialog.
        """
        dialog = None
        if modal:
            dialog = QProgressDialog("", tr("Cancel"), 0, 0, self._window)
            bar = QProgressBar(textVisible=False, maximum=0)
            bar.setFixedHeight(8)
            dialog.setBar(bar)
            dialog.setLabel(plain_label(title))
            dialog.setWindowTitle("radbench")
            dialog.setAutoReset(False)
            dialog.setMinimumWidth(380)
            dialog.canceled.connect(job.cancel)
            dialog.setWindowModality(Qt.WindowModality.WindowModal)
            dialog.show()
        self.running.append(Watched(job, title, done, ended, dialog))
        self._poll.start()
        return job

    def close(self) -> None:
        self._poll.stop()
        for watched in self.running:
            watched.job.cancel()
        self.running.clear()

    def _check(self) -> None:
        for watched in list(self.running):
            if watched not in self.running:
                continue
            if watched.job.poll():
                self.running.remove(watched)
                self._finish(watched)
            elif watched.dialog and watched.job.fraction:
                watched.dialog.setMaximum(_STEPS)
                watched.dialog.setValue(round(watched.job.fraction * _STEPS))
        if not self.running:
            self._poll.stop()
        self.polled.emit()

    def _finish(self, watched: Watched) -> None:
        if watched.dialog:
            watched.dialog.hide()
            watched.dialog.deleteLater()
        if watched.ended:
            watched.ended()
        if watched.job.cancelled:
            return
        try:
            watched.done(watched.job.result())
        except RadbenchError as error:
            show_message(self._window, str(error))
