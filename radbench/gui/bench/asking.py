"""Putting questions to the bench's worker, so that the window never waits for an answer."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer

from radbench.gui.session import Session
from radbench.gui.translation import tr
from radbench.project.jobs import Job, Worker

_POLL_MS = 5
Answered = Callable[[Any], object]


class Asker(QObject):
    """A view has one topic. Only its latest question is answered, so typing never builds up a queue."""

    def __init__(self, session: Session, low_priority: bool = False) -> None:
        super().__init__(session)
        self._session, self._worker = session, Worker(low_priority=low_priority)
        self._waiting: dict[str, tuple[Callable[..., Any], tuple[Any, ...], Answered]] = {}
        self._running: tuple[str, Job[Any], Answered | None] | None = None
        self.refusals: dict[str, Callable[[str], object]] = {}  # by topic, for errors that a view shows itself
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._check)
        session.closing.connect(self._close)

    @staticmethod
    def of(session: Session) -> "Asker":
        """The one that all views share, whose worker keeps the project's analysed sentences."""
        if not (shared := session.findChild(Asker, "bench")):
            shared = Asker(session)
            shared.setObjectName("bench")
        return shared

    @property
    def job(self) -> Job[Any] | None:
        return self._running[1] if self._running else None

    @property
    def busy(self) -> bool:
        return bool(self._running or self._waiting)

    def ask(self, topic: str, answered: Answered, lang: str, question: str, *arguments: Any) -> None:
        """`question` names a method of `project.bench.questions.Bench`."""
        from radbench.project.bench.questions import ask

        self.run(topic, answered, ask, lang, question, *arguments)

    def run(self, topic: str, answered: Answered, function: Callable[..., Any], *arguments: Any) -> None:
        """Call `function(project path, *arguments)` in the worker."""
        self.forget(topic)
        self._waiting[topic] = function, arguments, answered
        self._poll.start()
        if not self._running:
            self._next()

    def forget(self, topic: str) -> None:
        self._waiting.pop(topic, None)
        if self._running and self._running[0] == topic:
            self._running = topic, self._running[1], None

    def _next(self) -> None:
        topic = next(iter(self._waiting))
        function, arguments, answered = self._waiting.pop(topic)
        self._running = topic, self._worker.submit(function, self._session.project.path, *arguments), answered

    def _check(self) -> None:
        if self._running and self._running[1].poll():
            (topic, job, answered), self._running = self._running, None
            if answered and job.error:
                self.refusals.get(topic, self._session.fail)(tr(str(job.error)))
            elif answered:
                answered(job.result())
        if not self._running and self._waiting:
            self._next()
        elif not self._running:
            self._poll.stop()

    def _close(self) -> None:
        self._poll.stop()
        self._waiting, self._running = {}, None
        self._worker.close()
