"""Loading vocabularies, and giving a phrase a concept code."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from radbench.document import Code, Phrase, Report, edits
from radbench.gui.desk.tables import Cell, CellsTable
from radbench.gui.files import ask_files
from radbench.gui.session import Session
from radbench.gui.translation import later, tr, tr_count
from radbench.gui.widgets import button, card, column, confirm, open_form, plain_label, row
from radbench.mining import codes
from radbench.project.coding import code_book

_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}


def _load(session: Session, parent: QWidget, loaded: Callable[[], object]) -> None:
    def start(paths: list[Path]) -> None:
        session.jobs.run(tr("Loading the vocabulary…"), codes.load_vocabulary, paths[0], done=done, modal=True)

    def done(vocabulary: codes.Vocabulary) -> None:
        session.notify(tr_count("{count} term loaded", "{count} terms loaded", vocabulary.terms))
        loaded()

    ask_files(
        parent, tr("Load a vocabulary"), f"{tr('Vocabularies')} (*.csv *.tsv *.txt *.json);;* (*)", start, many=False
    )


def manage_vocabularies(session: Session) -> None:
    advice = tr("Load a table of codes and terms, SNOMED CT RF2 descriptions, or the RadLex body-parts file.")
    table = CellsTable([(tr("Vocabulary"), 3), (tr("Terms"), 1)], advice)
    loaded: list[codes.Vocabulary] = []

    def show() -> None:
        loaded[:] = session.attempt(codes.vocabularies) or []
        table.cells.set_rows([(Cell(each.name), Cell(tr_count("{count}", "{count}", each.terms))) for each in loaded])
        table.mark_row(0 if loaded else None)
        removing.setEnabled(bool(loaded))

    def ask_to_remove() -> None:
        def remove() -> None:
            chosen.path.unlink(missing_ok=True)
            show()

        chosen = loaded[max(table.currentIndex().row(), 0)]
        confirm(dialog, tr("Remove {name}? The codes that you gave stay.", name=chosen.name), tr("Remove"), remove)

    removing = button(tr("Remove"), ask_to_remove)
    note = plain_label(
        tr("Vocabularies stay on this computer. A project holds only the codes that you gave."), "muted", True
    )
    buttons = row(button(tr("Load a vocabulary…"), lambda: _load(session, dialog, show), primary=True), removing, None)
    dialog = open_form(session.window, tr("Vocabularies"), column(card(table), buttons, note, spacing=10))
    dialog.resize(540, 360)
    show()


class CodePicker(QDialog):
    """The phrase's own codes come first, then those that its term was given before, then what the search finds."""

    def __init__(self, session: Session, phrase: Phrase) -> None:
        super().__init__(session.window)
        self._session, self._phrase, report = session, phrase, session.current.report
        self._words = " ".join(phrase.words(report.text).replace("…", " ").split())
        self._earlier = code_book(session.project).codes(self._words, report.lang)
        self._vocabularies: list[codes.Vocabulary] = []
        self.found: list[Code] = []
        self.setWindowTitle(tr("Concept code"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.query = QLineEdit(self._words, placeholderText=tr("A term or a code"), clearButtonEnabled=True)
        self.query.setAccessibleName(tr("A term or a code"))
        self.query.textChanged.connect(self._search)
        self.table = CellsTable([(tr("Term"), 44), (tr("Code"), 18), (tr("Vocabulary"), 19), ("", 19)], "")
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.doubleClicked.connect(self._give)
        self._giving = button(tr("Give this code"), self._give, primary=True)
        removing = button(tr("Remove its codes"), lambda: self._set(()))
        removing.setEnabled(bool(phrase.codes))
        loading = button(tr("Load a vocabulary…"), lambda: _load(session, self, self._reload))
        buttons = row(loading, removing, None, button(tr("Cancel"), self.reject), self._giving)
        heading = plain_label(self._words[:80], "heading")
        self.setLayout(column(heading, self.query, card(self.table), buttons, margin=14, spacing=10))
        self.resize(700, 460)
        self._reload()

    def _reload(self) -> None:
        self._vocabularies = self._session.attempt(codes.vocabularies) or []
        self.table.set_advice(
            tr("No term begins with these words. Try fewer, or the vocabulary's own language.")
            if self._vocabularies
            else tr("Load a table of codes and terms, SNOMED CT RF2 descriptions, or the RadLex body-parts file.")
        )
        self._search()
        self.activateWindow()
        self.query.setFocus()
        self.query.selectAll()

    def _search(self) -> None:
        typed, given = self.query.text(), () if self._phrase.suggested else self._phrase.codes
        known = (*self._phrase.codes, *self._earlier) if typed in ("", self._words) else ()
        self.found = list(dict.fromkeys((*known, *codes.search(self._vocabularies, typed))))

        def cells(code: Code) -> tuple[Cell, ...]:
            note = (
                Cell(f"✓ {tr('given')}", "good")
                if code in given
                else Cell(tr("given before") * (code in known), "muted")
            )
            return Cell(code.term), Cell(code.code), Cell(code.system, "muted"), note

        self.table.cells.set_rows(list(map(cells, self.found)))
        self.table.mark_row(0 if self.found else None)
        self._giving.setEnabled(bool(self.found))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._give()
        elif event.key() in _STEPS and self.found:
            wanted = self.table.currentIndex().row() + _STEPS[Qt.Key(event.key())]
            self.table.mark_row(min(max(wanted, 0), len(self.found) - 1))
        else:
            super().keyPressEvent(event)

    def _give(self) -> None:
        """A phrase has one code of each vocabulary."""
        if self.found:
            chosen = self.found[max(self.table.currentIndex().row(), 0)]
            self._set((*(code for code in self._phrase.codes if code.system != chosen.system), chosen))

    def _set(self, given: tuple[Code, ...]) -> None:
        phrase, by = self._phrase, self._session.project.origin()

        def edit(report: Report) -> Report:
            # A refresh may have withdrawn the suggestion while the picker was open.
            report = edits.add_phrase(report, phrase.spans, phrase.label, phrase.assertion, by=by)
            name = next(p.id for p in report.phrases or () if (p.spans, p.label) == (phrase.spans, phrase.label))
            return edits.set_codes(report, name, given, by=by)

        self._session.edit(later("Change a code"), edit)
        self.accept()


def pick_code(session: Session) -> None:
    if phrase := session.current.phrase:
        CodePicker(session, phrase).open()
