"""Reviewing what exports will mask in the open report."""

import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QListWidgetItem

from radbench.document import Identifier, edits
from radbench.document.masking import identifiers_of
from radbench.gui.session import Session
from radbench.gui.translation import later, term, tr
from radbench.gui.widgets import button, column, open_form, plain_label, row
from radbench.text.identifiers import KINDS

_CONTEXT = 30  # characters on each side


def mask_selection(session: Session) -> None:
    """Mask the selected words, or stop masking them if they already are."""
    start, end = session.current.selection.span
    known = identifiers_of(session.current.report)
    covering = [each for each in known if each.start <= start and end <= each.end]
    changed = [each for each in known if each not in covering] if covering else [*known, Identifier(start, end, "name")]
    session.edit(later("Correct the identifiers"), lambda report: edits.set_identifiers(report, changed))


def review_identifiers(session: Session) -> None:
    IdentifierReview(session)


class IdentifierReview:
    def __init__(self, session: Session) -> None:
        self._session, self._text = session, session.current.report.text
        self._listed: list[Identifier] = []
        self._list, self._kind = QListWidget(), QComboBox()
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for identifier in identifiers_of(session.current.report):
            self._append(identifier)
        for kind in KINDS:
            self._kind.addItem(term(kind), kind)
        self._words = QLineEdit(placeholderText=tr("Words that were missed"))
        self._notice = plain_label(tone="bad")
        body = column(
            plain_label(tr("Exports mask what is ticked. Untick what identifies nobody."), "muted", wrap=True),
            self._list,
            row(self._words, self._kind, button(tr("Add"), lambda: self._add())),
            self._notice,
        )
        open_form(session.window, tr("Identifiers"), body, lambda: self._save(), QSize(680, 420))
        self._list.setCurrentRow(0)
        (self._list if self._listed else self._words).setFocus()

    def _append(self, identifier: Identifier) -> None:
        start, end, text = identifier.start, identifier.end, self._text
        shown = f"{text[max(start - _CONTEXT, 0) : start]}«{text[start:end]}»{text[end : end + _CONTEXT]}"
        item = QListWidgetItem(f"{term(identifier.kind)}:   {' '.join(shown.split())}", self._list)
        item.setCheckState(Qt.CheckState.Checked)
        self._listed.append(identifier)

    def _add(self) -> bool:
        """Every place where the typed words stand. False if they are nowhere."""
        if not (words := self._words.text().split()):
            return True
        pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?!\w)"
        spans = [match.span() for match in re.finditer(pattern, self._text, re.IGNORECASE)]
        known = {(each.start, each.end): row for row, each in enumerate(self._listed)}
        for span in spans:
            if span in known:
                self._list.item(known[span]).setCheckState(Qt.CheckState.Checked)
            else:
                self._append(Identifier(*span, self._kind.currentData()))
        self._notice.setText("" if spans else tr("These words are not in the report."))
        if spans:
            self._words.clear()
        return bool(spans)

    def _save(self) -> None:
        # Words that were typed are meant, also when Enter was pressed in place of Add.
        if not self._add():
            self._session.fail(self._notice.text())
        states = (self._list.item(row).checkState() for row in range(len(self._listed)))
        ticked = [each for each, state in zip(self._listed, states, strict=True) if state == Qt.CheckState.Checked]
        self._session.edit(later("Correct the identifiers"), lambda report: edits.set_identifiers(report, ticked))
