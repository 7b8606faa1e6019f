"""Marks the identifiers of the open report in its text."""

from PySide6.QtCore import QObject, QTimer

from radbench.document.masking import identifiers_of
from radbench.gui.desk.text_view import TextView
from radbench.gui.session import Session


class IdentifierMarks(QObject):
    def __init__(self, session: Session, text: TextView) -> None:
        super().__init__(text)
        self._session, self._text = session, text
        self._marked: object = None
        # The report is painted first, and searched a moment later.
        self._soon = QTimer(self, singleShot=True, interval=40)
        self._soon.timeout.connect(self._mark)
        session.current.changed.connect(self._follow)

    def set_shown(self, shown: bool) -> None:
        self._session.preferences.change(show_identifiers=shown)
        self._mark()

    def _follow(self) -> None:
        report = self._session.current.report
        if self._marked != (now := (report.id, report.text, report.identifiers)):
            self._marked = now
            self._soon.start()

    def _mark(self) -> None:
        shown = self._session.preferences.show_identifiers
        self._text.show_identifiers(identifiers_of(self._session.current.report) if shown else ())
