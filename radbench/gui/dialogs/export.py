"""The export dialog: what the format cannot hold and how much will be masked, before anything is written."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QSpinBox

from radbench.api import exporting
from radbench.formats.exporting import Exported, ExportOptions
from radbench.formats.losses import FEATURES, losses
from radbench.formats.writing import FORMATS
from radbench.gui.files import ask_save
from radbench.gui.session import Session
from radbench.gui.translation import tr, tr_count
from radbench.gui.widgets import column, hairline, open_form, plain_label, row


def export_dataset(session: Session) -> None:
    ExportDialog(session)


class ExportDialog:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._survey: Exported | None = None
        self._format = QComboBox()
        self._format.setObjectName("format")
        for name, kind in FORMATS.items():
            is_table = kind.module == "findings_table"
            self._format.addItem(tr("Findings table: {format}", format=kind.title) if is_table else kind.title, name)
        self._losses, self._masking = plain_label(wrap=True), plain_label(tone="muted", wrap=True)
        self._losses.setObjectName("losses")
        self._losses.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._masking.setObjectName("masking")
        self._mask = QCheckBox(tr("Mask identifiers"))
        self._mask.setChecked(True)
        self._split, self._card = QCheckBox(tr("Split into train, dev and test")), QCheckBox(tr("Add a data card"))
        self._dev, self._test = (QSpinBox(maximum=45, value=10, suffix=" %") for _ in range(2))
        body = column(
            row(plain_label(tr("Format")), self._format, None),
            *(self._losses, None, hairline(), self._mask, self._masking, hairline()),
            row(self._split, None, plain_label("dev"), self._dev, plain_label("test"), self._test),
            plain_label(tr("A patient's reports, and reports with the same text, stay in one part."), "muted", True),
            self._card,
            spacing=8,
        )
        dialog = open_form(session.window, tr("Export the dataset"), body, lambda: self._ask_where(), QSize(580, 500))
        self._ok = dialog.findChildren(QDialogButtonBox)[0].button(QDialogButtonBox.StandardButton.Ok)
        self._ok.setText(tr("Export…"))
        for signal in (self._format.currentIndexChanged, self._mask.toggled, self._split.toggled):
            signal.connect(lambda: self._show())
        job = session.jobs.run("", exporting.survey, session.project.path, done=self._surveyed)
        dialog.finished.connect(lambda: job.cancel())
        self._show()

    def _surveyed(self, survey: Exported) -> None:
        self._survey = survey
        self._show()

    def _show(self) -> None:
        name, survey = self._format.currentData(), self._survey
        is_known = survey is not None or not FORMATS[name].lacks
        lost = losses(survey.features, name) if survey else {}
        lines = [tr("This format cannot hold:"), *(f"  •  {tr(FEATURES[key])}: {count}" for key, count in lost.items())]
        nothing = tr("This format holds everything in the project.") if is_known else tr("Looking through the reports…")
        self._losses.setText("\n".join(lines) if lost else nothing)
        if not self._mask.isChecked():
            self._masking.setText(tr("Names and numbers will be in the export. Share it only where that is allowed."))
        elif survey is None:
            self._masking.setText(tr("Looking through the reports…"))
        else:
            found = tr_count(
                "{count} identifier will be masked.", "{count} identifiers will be masked.", survey.masked or 0
            )
            self._masking.setText(f"{found} {tr('Masking can miss some: check before sharing.')}")
        for share in (self._dev, self._test):
            share.setEnabled(self._split.isChecked())
        self._ok.setEnabled(is_known)

    def _ask_where(self) -> None:
        session, dev, test = self._session, self._dev.value(), self._test.value()
        split = (100 - dev - test, dev, test) if self._split.isChecked() else None
        options = ExportOptions(
            self._format.currentData(), not self._mask.isChecked(), split, card=self._card.isChecked()
        )
        kind, name = FORMATS[options.to], session.project.path.stem

        def done(result: Exported) -> None:
            said = [tr_count("{count} report exported", "{count} reports exported", result.reports)]
            if result.masked is not None:
                said.append(tr_count("{count} identifier masked", "{count} identifiers masked", result.masked))
            session.notify(", ".join(said))

        def export(out: Path) -> None:
            session.jobs.run(tr("Exporting…"), exporting.export_project, session.project.path, out, options, done=done)

        if split or options.card or not kind.suffix:
            ask_save(session.window, tr("Name a folder for the dataset"), "", f"{name}-{options.to}", export)
        else:
            ask_save(session.window, tr("Export the dataset"), f"{kind.title} (*{kind.suffix})", name, export)
