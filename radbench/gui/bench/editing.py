"""What the rule editor and the template editor share: a text box that points at faults, and the line under it."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QTextEdit

from radbench.graphs.shapes import mix
from radbench.gui.bench.sightings import tally
from radbench.gui.theme import theme
from radbench.gui.translation import tr
from radbench.gui.widgets import plain_label
from radbench.rules.inquiry import Group
from radbench.rules.notation import NotationError


class CodeBox(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(12)
        self.setFont(font)
        self.setStyleSheet("QPlainTextEdit { background: palette(window); border-radius: 5px; }")
        self.verdict: QLabel = plain_label("", "muted", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    @property
    def text(self) -> str:
        """`toPlainText` would change non-breaking spaces."""
        return self.document().toRawText().replace("\u2029", "\n")

    def set_text(self, text: str) -> None:
        """Without a signal, and without moving the cursor if nothing changes."""
        if text != self.text:
            self.blockSignals(True)
            self.setPlainText(text)
            self.blockSignals(False)

    def say(self, text: str, tone: str = "muted") -> None:
        self.setExtraSelections([])
        self.verdict.setText(text)
        self.verdict.setProperty("tone", tone)
        self.verdict.style().polish(self.verdict)

    def say_preview(self, groups: Mapping[str, Group]) -> None:
        self.say(
            tr("Gains {gained}, loses {lost}", gained=tally(groups["gained"]), lost=tally(groups["lost"])), "heading"
        )

    def point_at(self, error: NotationError) -> None:
        cause = tr(error.cause).format(**error.values)
        self.say(tr("Line {line}, column {column}: {cause}", line=error.line, column=error.column, cause=cause), "bad")
        cursor, before = self.textCursor(), self.text[: min(error.position, len(self.text) - 1)]
        cursor.setPosition(len(before.encode("utf-16-le", "surrogatepass")) // 2)  # as Qt counts
        cursor.movePosition(QTextCursor.MoveOperation.EndOfWord, QTextCursor.MoveMode.KeepAnchor)
        if not cursor.hasSelection():
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor)
        look = QTextCharFormat()
        look.setBackground(QColor(mix(theme().paper, theme().bad, 0.3)))
        mark = QTextEdit.ExtraSelection()
        mark.cursor, mark.format = cursor, look
        self.setExtraSelections([mark])
