"""Working with other doctors: merging their copies, measuring agreement, and the blind subset."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QMessageBox, QSpinBox

from radbench.gui.desk.tables import Cell, CellsTable
from radbench.gui.dialogs.settling import settle_differences
from radbench.gui.files import ask_files
from radbench.gui.session import Session
from radbench.gui.translation import later, term, tr, tr_count
from radbench.gui.widgets import button, card, column, confirm, open_form, plain_label, row, show_message
from radbench.project import choosing, teamwork, transfer
from radbench.project.database import SUFFIX
from radbench.project.importing import Imported
from radbench.project.jobs import Job
from radbench.project.listing import ReportFilter

_LAYERS = {
    "phrases": later("Phrases"),
    "relations": later("Relations"),
    "morphology": later("Words"),
    "dependencies": later("Arcs"),
}


def merge_copies(session: Session) -> None:
    project = session.project

    def start(copies: list[Path]) -> None:
        def ended() -> None:
            session.learner.paused = was_paused
            if job.cancelled or job.error:
                project.reload()

        was_paused, session.learner.paused = session.learner.paused, True
        call = (transfer.merge_files, project.path, copies, project.author)
        job = session.jobs.run(tr("Merging…"), *call, done=done, ended=ended, modal=True)

    def done(result: tuple[Imported, list[str]]) -> None:
        imported, errors = result
        project.imported(imported)
        counts = {"added": imported.added, "merged": len(set(imported.merged)), "same": imported.unchanged}
        lines = [tr("Reports added: {added}. With new tags: {merged}. Unchanged: {same}.", **counts), *errors]
        lines += (
            tr("{old} has another text there, and was added as {new}.", old=a, new=b) for a, b in imported.renamed[:5]
        )
        if disputed := len(set(imported.disputed)):
            one, many = (
                later("{count} report has differences to settle."),
                later("{count} reports have differences to settle."),
            )
            question = "\n\n".join([*lines, tr_count(one, many, disputed)])
            box = confirm(session.window, question, tr("Settle them now"), lambda: settle_differences(session))
            box.button(QMessageBox.StandardButton.Cancel).setText(tr("Later"))
        else:
            show_message(
                session.window, "\n\n".join(lines), QMessageBox.Icon.Warning if errors else QMessageBox.Icon.Information
            )

    if project.read_only:
        session.fail(tr("This project is open for reading only."))
    else:
        ask_files(session.window, tr("Merge colleagues' copies"), f"{tr('Projects')} (*{SUFFIX})", start)


class AgreementView(QDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window)
        self._session = session
        self._job: Job[Any] | None = None
        self.setWindowTitle(tr("Agreement"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        names = teamwork.annotators(session.project)
        self.first, self.second, self.blind_only = QComboBox(), QComboBox(), QComboBox()
        self.blind_only.addItems([tr("All reports"), tr("The blind subset")])
        for index, choice in enumerate((self.first, self.second)):
            choice.addItems(names)
            choice.setCurrentIndex(index)
        for choice, name in (
            (self.first, tr("First doctor")),
            (self.second, tr("Second doctor")),
            (self.blind_only, tr("Reports")),
        ):
            choice.setAccessibleName(name)
            choice.setMinimumWidth(150)
            choice.setEnabled(len(names) > 1)
            choice.currentIndexChanged.connect(self._measure)
        columns = [
            (tr("Layer and type"), 34),
            (tr("Both"), 14),
            (tr("Only the first"), 19),
            (tr("Only the second"), 19),
            ("F1", 14),
        ]
        self.table = CellsTable(
            columns, tr("Merge a colleague's copy in which some of the same sentences are confirmed.")
        )
        self.summary = plain_label("", "muted", wrap=True)
        ending = row(self.summary, button(tr("Close"), self.accept))
        ending.setStretch(0, 1)
        choices = row(self.first, plain_label("↔"), self.second, None, self.blind_only)
        self.setLayout(column(choices, card(self.table), ending, margin=14, spacing=10))
        self.resize(680, 560)
        self.finished.connect(self._stop)
        if len(names) > 1:
            self._measure()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _measure(self) -> None:
        self._stop()
        self.table.set_advice(tr("Measuring…"))
        self.table.cells.set_rows([])
        self.summary.clear()
        names, blind_only = (self.first.currentText(), self.second.currentText()), self.blind_only.currentIndex() == 1
        call = (transfer.measure_agreement, self._session.project.path, *names, blind_only)
        self._job = self._session.jobs.run("", *call, done=self._show)

    def _show(self, figures: dict[str, Any]) -> None:
        def cells(name: str, counts: list[dict[str, int]], strong: bool = False) -> tuple[Cell, ...]:
            both, first, second = (sum(each.get(key, 0) for each in counts) for key in ("both", "first", "second"))
            texts = name, str(both), str(first), str(second), _decimal(2 * both / (2 * both + first + second))
            return tuple(Cell(text, strong=strong) for text in texts)

        rows = []
        for layer, kinds in figures["by_layer"].items():
            rows.append(cells(tr(_LAYERS[layer]), list(kinds.values()), strong=True))
            rows += (cells(f"    {term(kind)}", [counts]) for kind, counts in kinds.items())
        self.table.set_advice(tr("These two have confirmed no tags in the same sentences."))
        self.table.cells.set_rows(rows)
        lines = [tr_count("{count} report compared.", "{count} reports compared.", figures["reports"])]
        if (kappa := figures["assertion_kappa"]) is not None:
            lines.append(tr("Kappa of present, absent and uncertain: {kappa}", kappa=_decimal(kappa)))
        self.summary.setText(" ".join(lines))


def _decimal(number: float) -> str:
    return f"{number:.2f}".replace(".", tr("."))


def show_agreement(session: Session) -> None:
    AgreementView(session).open()


def choose_blind_subset(session: Session) -> None:
    project = session.project
    blind = len(project.listing(ReportFilter(blind=True)))
    size = QSpinBox(maximum=len(project))
    size.setMinimumWidth(90)
    size.setValue(blind or min(20, len(project) // 10))
    size.setAccessibleName(tr("Reports without suggestions"))

    def apply() -> None:
        chosen = choosing.blind_sample(project, size.value())
        if session.attempt(lambda: choosing.set_blind(project, chosen)) is not None:
            session.notify(tr_count("{count} report is blind", "{count} reports are blind", len(chosen)))

    advice = tr(
        "Doctors who see the same suggestions agree more than they would on their own. A blind report shows none. "
        "They are drawn from the reports that nobody has started, so choose them before you hand out copies."
    )
    body = column(
        plain_label(advice, wrap=True), row(plain_label(tr("Reports without suggestions")), size, None), spacing=12
    )
    open_form(session.window, tr("Blind subset"), body, apply)
