"""The status bar: passing messages, and what is going on in the background."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QToolButton

from radbench.gui.session import Session
from radbench.gui.translation import later, tr
from radbench.gui.widgets import plain_label

_MESSAGE_MS = 7000
_ACTIVITIES = {
    "suggesting": later("Reading this report…"),
    "training": later("Learning from your tags…"),
    "refreshing": later("Reading the other reports…"),
}


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.message, self.activity = plain_label(), plain_label(tone="muted")
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedSize(110, 6)
        self.cancel = QToolButton()
        self.cancel.setText(tr("Cancel"))
        self.cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.cancel.clicked.connect(self._cancel)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 8, 0)
        self.setFixedHeight(self.cancel.sizeHint().height() + 4)
        self.addWidget(self.message, 1)
        for widget in (self.activity, self.progress, self.cancel):
            self.addPermanentWidget(widget)
        self._fade = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._fade.timeout.connect(self.message.clear)
        session.notified.connect(self._say)
        session.learner_polled.connect(self._show_activity)
        session.jobs.polled.connect(self._show_activity)
        self._show_activity()

    def _say(self, text: str) -> None:
        self.message.setText(" ".join(text.split()))
        self._fade.start()

    def _show_activity(self) -> None:
        state = self._session.learner.state
        text, fraction, stoppable = (
            tr(_ACTIVITIES.get(state.activity, "")),
            state.fraction,
            state.activity == "training",
        )
        for watched in self._session.jobs.running:
            if watched.title and not watched.dialog:
                text, fraction, stoppable = watched.title, watched.job.fraction, True
        self.activity.setText(
            text or (tr("Open for reading only") if self._session.project.read_only else tr("All saved"))
        )
        self.progress.setValue(round(fraction * 100))
        self.progress.setVisible(stoppable)
        self.cancel.setVisible(stoppable)

    def _cancel(self) -> None:
        if titled := [watched for watched in self._session.jobs.running if watched.title]:
            titled[-1].job.cancel()
        else:
            self._session.learner.cancel()
