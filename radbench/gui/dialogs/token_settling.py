"""The doctors' analyses or arcs of a sentence side by side, of which one version becomes the gold."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog

from radbench.document import Token
from radbench.gui.desk.tables import Cell, CellsTable
from radbench.gui.session import Session
from radbench.gui.translation import tr
from radbench.gui.widgets import button, card, column, plain_caption, plain_label, row
from radbench.project import teamwork
from radbench.project.token_differences import TokenDifference


class TokenSettlingView(QDialog):
    def __init__(self, session: Session, difference: TokenDifference, later: Iterator[TokenDifference]) -> None:
        super().__init__(session.window)
        self._session, self.difference, self._later = session, difference, later
        self.setWindowTitle(tr("Settle differences"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text, versions = session.project.report(difference.report).text, difference.versions
        words = [text[token.start : token.end] for token in next(iter(versions.values()))]
        self.table = CellsTable([("", 1), (tr("Word"), 6), *((name[:24], 11) for name in versions)], "")
        self.table.cells.set_rows([self._row(index, words) for index in range(len(words))])
        self.table.mark_row(next(filter(difference.differs_at, range(len(words)))))
        buttons = row(button(tr("Open at the desk"), self._open_at_desk), button(tr("Skip"), self._go_on), None)
        for number, name in enumerate(versions, 1):
            taking = button(f"{plain_caption(name[:24])}  {number}", partial(self._take, name), primary=True)
            QShortcut(QKeySequence(str(number)), taking).activated.connect(taking.click)
            buttons.addWidget(taking)
        layer = tr("Arcs") if difference.layer == "dependencies" else tr("Words")
        heading = plain_label(f"{difference.report[:60]}  ·  {layer}", "heading")
        advice = plain_label(tr("Choose whose version is right, or mend the sentence at the desk."), "muted", wrap=True)
        self.setLayout(column(heading, card(self.table), advice, buttons, margin=14, spacing=10))
        self.resize(980, 560)

    def _row(self, index: int, words: list[str]) -> tuple[Cell, ...]:
        def wording(token: Token) -> str:
            if self.difference.layer == "dependencies":
                return f"{token.deprel or ''}  →  {words[token.head - 1]} ({token.head})" if token.head else "root"
            return token.analysis or f"{token.lemma or ''} {token.upos or ''}"

        differs = self.difference.differs_at(index)
        texts = ("≠" * differs, words[index], *(wording(each[index]) for each in self.difference.versions.values()))
        return tuple(Cell(text, "ink" if differs else "muted", strong=differs) for text in texts)

    def _take(self, name: str) -> None:
        if self._session.attempt(lambda: teamwork.take_version(self._session.project, self.difference, name)):
            self._go_on()

    def _go_on(self) -> None:
        self.accept()
        settle_tokens(self._session, self._later)

    def _open_at_desk(self) -> None:
        start = self.difference.span[0]
        self._session.open_report(self.difference.report, (start, start))
        self.accept()


def settle_tokens(session: Session, differences: Iterator[TokenDifference]) -> None:
    if difference := next(differences, None):
        TokenSettlingView(session, difference, differences).open()
    else:
        session.notify(tr("That was the last difference."))
