"""The synonym editor, the evaluation of the search, and the export of a cohort."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QLineEdit, QMessageBox, QPlainTextEdit

from radbench.api.cohorts import export_cohort as write_cohort
from radbench.errors import RadbenchError
from radbench.formats.exporting import Exported
from radbench.gui.desk.tables import Cell, CellsTable
from radbench.gui.files import ask_files, ask_save
from radbench.gui.search.filters import mode_name
from radbench.gui.session import Session
from radbench.gui.translation import LANGUAGES, language, tr, tr_count
from radbench.gui.widgets import column, open_form, plain_label, row, show_message
from radbench.project.search.index import SYNONYMS, Index, set_synonyms
from radbench.project.search.judging import compare_modes
from radbench.project.search.query import Options
from radbench.project.search.synonyms import read_synonyms, shipped_lists
from radbench.text.folding import fold


class SynonymEditor:
    """The project's own lines beside the shipped ones. It cannot be saved while a line cannot be read."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._own: dict[str, str] = dict(session.project.setting(SYNONYMS, {}))
        used = Index(session.project).languages
        self.language = QComboBox()
        for lang in sorted(
            {*shipped_lists(), *used, *self._own}, key=lambda lang: (lang not in used, lang != language())
        ):
            self.language.addItem(LANGUAGES.get(lang, lang), lang)
        self.lines = QPlainTextEdit(placeholderText=tr("kırık = fraktür = fx"), tabChangesFocus=True)
        self.shipped = QPlainTextEdit(readOnly=True)
        self.filter = QLineEdit(placeholderText=tr("Find in the shipped list"), clearButtonEnabled=True)
        self.fault = plain_label(tone="bad", wrap=True)
        notation = tr(
            "a = b: the same thing.   a < b: a is a part or a kind of b.   a = b + c: a means both.   "
            "- a: forget the shipped term.   Put new organs under the heading [sites]."
        )
        own = column(row(plain_label(tr("This project's lines"), "heading"), None, self.language), self.lines)
        shipped = column(row(plain_label(tr("Shipped"), "heading"), self.filter, spacing=12), self.shipped)
        body = column(row(own, shipped, spacing=12), plain_label(notation, "muted", wrap=True), self.fault)
        self.dialog: QDialog = open_form(session.window, tr("Synonyms"), body, lambda: self._save(), QSize(980, 540))
        self.language.currentIndexChanged.connect(self._show_language)
        self.filter.textChanged.connect(self._show_shipped)
        self.lines.textChanged.connect(self._check)
        self._show_language()
        self.lines.setFocus()

    def _show_language(self) -> None:
        self.lines.setPlainText(self._own.get(self.language.currentData(), ""))
        self._show_shipped()

    def _show_shipped(self) -> None:
        wanted, lines = fold(self.filter.text().strip()), shipped_lists().get(self.language.currentData(), "")
        self.shipped.setPlainText("\n".join(line for line in lines.splitlines() if wanted in fold(line)))

    def _check(self) -> None:
        self._own[self.language.currentData()] = self.lines.toPlainText()
        self.fault.setText("")
        try:
            for lang, lines in self._own.items():
                read_synonyms(lines, LANGUAGES.get(lang, lang))
        except RadbenchError as error:
            self.fault.setText(str(error))
        for buttons in self.dialog.findChildren(QDialogButtonBox):
            buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not self.fault.text())

    def _save(self) -> None:
        self._session.attempt(lambda: set_synonyms(self._session.project, self._own))


def evaluate(session: Session) -> None:
    def run(paths: list[Path]) -> None:
        title = tr("Evaluating the search…")
        session.jobs.run(title, compare_modes, session.project.path, paths[0], done=show)

    def show(rows: list[dict[str, Any]]) -> None:
        scores = {"recall": tr("Recall"), "precision": tr("Precision"), "f1": "F1", "map": "MAP"}
        table = CellsTable([(tr("Match by"), 3), *((title, 1) for title in scores.values())], "")
        best = max(each["f1"] for each in rows)
        table.cells.set_rows(
            [
                (
                    Cell(mode_name(each["mode"], each["scope"], each["threshold"]), strong=each["f1"] == best),
                    *(Cell(f"{each[name]:.3f}", strong=each["f1"] == best) for name in scores),
                )
                for each in rows
            ]
        )
        open_form(session.window, tr("Evaluation of the search"), column(table), size=QSize(680, 350))

    ask_files(session.window, tr("Judged queries"), "JSON Lines (*.jsonl)", run, many=False)


def export_cohort(session: Session, query: str, options: Options) -> None:
    def run(out: Path) -> None:
        session.jobs.run(tr("Exporting…"), write_cohort, session.project.path, query, out, options, done=tell)

    def tell(result: Exported) -> None:
        saved = tr_count("{count} report was exported.", "{count} reports were exported.", result.reports)
        masked = tr("Identifiers masked: {count}. Masking can miss some: check before sharing.", count=result.masked)
        show_message(session.window, f"{saved}\n{masked}", QMessageBox.Icon.Information)

    kinds = (
        tr("Only the table of findings, Excel (*.xlsx)"),
        tr("Only the table of findings, CSV (*.csv)"),
        tr("The reports with all their tags, JSON Lines (*.jsonl)"),
    )
    ask_save(session.window, tr("Export the cohort"), ";;".join(kinds), "cohort", run)
