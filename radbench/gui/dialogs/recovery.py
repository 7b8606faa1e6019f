"""The way back from a damaged project, or to an earlier state of a sound one."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from radbench.gui.desk.tables import Cell, CellsTable
from radbench.gui.files import ask_save
from radbench.gui.session import Session
from radbench.gui.translation import tr
from radbench.gui.widgets import button, card, column, confirm, open_form, plain_label, row, show_message
from radbench.project import backups
from radbench.project.backups import Backup
from radbench.project.database import SUFFIX


def _when(backup: Backup) -> str:
    return f"{backup.time.astimezone():%Y-%m-%d %H:%M}"


def offer_recovery(parent: QWidget | None, path: Path, restore: Callable[[Backup], object]) -> QMessageBox:
    backup = backups.last_good(path)
    if backup is None:
        return show_message(
            parent, tr("{file} is damaged or is not a project, and this computer has no backup of it.", file=path)
        )
    question = tr(
        "{file} is damaged. Its last good backup is from {time}. The damaged file will be kept beside it.",
        file=path,
        time=_when(backup),
    )
    return confirm(parent, question, tr("Restore the backup"), lambda: restore(backup))


def show_backups(session: Session) -> None:
    path = session.project.path
    table = CellsTable([(tr("Made at"), 2), (tr("Size"), 1)], tr("No backup yet."))
    found: list[Backup] = []

    def show() -> None:
        found[:] = backups.backups(path)
        sizes = (f"{backup.path.stat().st_size / 1e6:.1f} MB".replace(".", tr(".")) for backup in found)
        table.cells.set_rows([(Cell(_when(backup)), Cell(size)) for backup, size in zip(found, sizes, strict=True)])
        table.mark_row(0 if found else None)
        saving.setEnabled(bool(found))

    def ask_where() -> None:
        def save(target: Path) -> None:
            if session.attempt(lambda: backups.copy_out(backup, target)):
                session.notify(tr("Saved {file}", file=target.name))

        backup = found[max(table.currentIndex().row(), 0)]
        name = f"{path.stem} {backup.time.astimezone():%Y-%m-%d %H%M}"
        ask_save(dialog, tr("Save as a project"), f"{tr('Projects')} (*{SUFFIX})", name, save)

    def back_up() -> None:
        session.jobs.run(tr("Backing up…"), backups.back_up, path, done=lambda backup: show(), modal=True)

    saving = button(tr("Save as a project…"), ask_where)
    advice = tr(
        "Backups are made while you work, and thin out with age. They hold the reports, and lie in {folder}",
        folder=backups.backup_folder(path),
    )
    body = column(
        card(table),
        row(button(tr("Back up now"), back_up), saving, None),
        plain_label(advice, "muted", True),
        spacing=10,
    )
    dialog = open_form(session.window, tr("Backups"), body)
    dialog.resize(540, 440)
    show()
