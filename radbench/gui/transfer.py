"""Reports in: chosen, dropped or pasted."""

from pathlib import Path

from PySide6.QtWidgets import QApplication, QMessageBox

from radbench.document import Report
from radbench.formats.previews import Preview, is_table, previews
from radbench.formats.source import ReadOptions
from radbench.gui.dialogs.table_preview import TablePreview
from radbench.gui.files import ask_files, ask_folder
from radbench.gui.session import Session
from radbench.gui.translation import tr
from radbench.gui.widgets import show_message
from radbench.project import transfer
from radbench.project.importing import Imported

_ERRORS_SHOWN = 8


def import_reports(session: Session) -> None:
    ask_files(session.window, tr("Import reports"), "", lambda paths: import_paths(session, paths))


def import_folder(session: Session) -> None:
    ask_folder(session.window, tr("Import a folder"), lambda path: import_paths(session, [path]))


def import_paths(session: Session, paths: list[Path]) -> None:
    """Import what was chosen or dropped. Tables are shown first."""

    def show(tables: list[Preview]) -> None:
        if tables:
            TablePreview(session.window, tables, lambda columns: _import(session, paths, ReadOptions(columns=columns)))
        else:
            _import(session, paths, ReadOptions())

    if any(path.is_dir() or is_table(path) for path in paths):
        session.jobs.run(tr("Importing…"), previews, paths, done=show, modal=True)
    else:
        show([])


def _import(session: Session, paths: list[Path], options: ReadOptions) -> None:
    project, known = session.project, len(session.project)

    def resume() -> None:
        session.learner.paused = False
        if job.cancelled or job.error:
            project.reload()

    def done(result: tuple[Imported, list[str]]) -> None:
        imported, errors = result
        project.imported(imported)
        if imported.added:
            session.open_report(project.listing()[known].id)
        more = [tr("… and {count} more", count=len(errors) - _ERRORS_SHOWN)] * (len(errors) > _ERRORS_SHOWN)
        if errors:
            session.fail("\n\n".join([*errors[:_ERRORS_SHOWN], *more]))
        if imported.merged or imported.renamed or job.warnings:
            notes = [imported.summary(), *list(dict.fromkeys(job.warnings))[:_ERRORS_SHOWN]]
            show_message(session.window, "\n\n".join(notes), QMessageBox.Icon.Information)
        session.notify(tr("{added} added, {known} already there", added=imported.added, known=imported.unchanged))

    session.learner.paused = True
    call = (transfer.import_files, project.path, paths, options)
    job = session.jobs.run(tr("Importing…"), *call, done=done, ended=resume, modal=True)


def paste_report(session: Session) -> None:
    text = QApplication.clipboard().text()
    if not text.strip():
        session.notify(tr("Copy the text of a report first."))
        return
    project = session.project
    name = next(name for number in range(1, len(project) + 2) if (name := f"pasted-{number}") not in project)
    if session.attempt(lambda: project.add([Report(name, text)])) and name in project:
        session.open_report(name)
