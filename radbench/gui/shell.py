"""The running program: it opens projects, and gives each a new window in the place of the last."""

import gc
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QLibraryInfo, QLocale, QObject, QTranslator, Signal
from PySide6.QtGui import QFileOpenEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QApplication

from radbench.errors import RadbenchError
from radbench.gui.preferences import Preferences
from radbench.gui.sample import sample_path, sample_project
from radbench.gui.theme import apply_theme
from radbench.gui.translation import LANGUAGES, set_language, tr
from radbench.gui.widgets import confirm, show_message
from radbench.gui.window import MainWindow
from radbench.paths import UI
from radbench.project import backups
from radbench.project.database import ProjectDamaged, ProjectInUse, ProjectReadOnly
from radbench.project.project import Project


class Application(QApplication):
    """On macOS a project that is double-clicked arrives as an event, not as an argument."""

    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


class _QtWording(QTranslator):
    """Qt's own translations, but keys keep the names that are printed on them."""

    def translate(self, context: str, source: str, disambiguation: str | None = None, count: int = -1) -> str:
        return source if context == "QShortcut" else super().translate(context, source, disambiguation, count) or source


class Shell(QObject):
    def __init__(self) -> None:
        super().__init__()
        # Or each full collection would stall the window to walk through all that the imports made.
        gc.freeze()
        self.preferences = Preferences.load()
        self.window: MainWindow | None = None
        self._qt_wording = _QtWording(self)
        self._message: object = None  # keeps a message alive that has no window to belong to
        self._faults: set[str] = set()
        QGuiApplication.setApplicationName("radbench")
        QGuiApplication.setDesktopFileName("radbench")
        QGuiApplication.setWindowIcon(QIcon(str(UI / "icons" / "radbench.svg")))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._apply_language()
        self._apply_theme()

    def start(self, path: Path | None) -> None:
        """Open the project that was asked for, else the last one, else the sample."""
        last = next((Path(name) for name in self.preferences.recent[:1] if Path(name).is_file()), None)
        wanted = path or last or sample_project()
        try:
            self._open(wanted)
        except RadbenchError as error:
            # Whoever named the project is told where they did so. The bundle has no terminal to say it in.
            can_recover = isinstance(error, ProjectDamaged) and backups.backups(wanted)
            if path and not can_recover and not getattr(sys, "frozen", False):
                raise
            if isinstance(error, ProjectDamaged) and wanted.resolve() == sample_path().resolve():
                backups.set_aside(wanted)  # or the window could never be opened again
                self._open(sample_project())
                self._message = show_message(
                    self.window, tr("The sample project could not be read, and was made anew.")
                )
            else:
                self._open(sample_project())
                self._refuse(wanted, error)

    def open(self, path: Path, create: bool = False, read_only: bool = False) -> None:
        """Switch to a project. If it cannot be opened, say why and keep the one that is open."""
        if self.window and path.resolve() == self.window.session.project.path.resolve():
            return
        try:
            self._open(path, create, read_only)
        except RadbenchError as error:
            self._refuse(path, error)

    def open_sample(self) -> None:
        self.open(sample_project())

    def _open(self, path: Path, create: bool = False, read_only: bool = False) -> None:
        try:
            project = Project(path, create=create, read_only=read_only, author=self.preferences.author)
        except (ProjectInUse, ProjectReadOnly) as error:
            if read_only:
                raise
            self._message = confirm(
                self.window, str(error), tr("Open for reading"), lambda: self.open(path, read_only=True)
            )
            return
        self.preferences.remember(path)
        self._show(project)

    def _refuse(self, path: Path, error: RadbenchError) -> None:
        def restore(backup: backups.Backup) -> None:
            if self.window and path == self.window.session.project.path:
                self.open_sample()  # the damage showed while it was open
            try:
                backups.restore(path, backup)
            except RadbenchError as error:
                self._message = show_message(self.window, str(error))
            else:
                self.open(path)

        if isinstance(error, ProjectDamaged):
            from radbench.gui.dialogs.recovery import offer_recovery

            self._message = offer_recovery(self.window, path, restore)
        else:
            self._message = show_message(self.window, str(error))

    def _show(self, project: Project) -> None:
        old = self.window
        if old:
            old.finish(close_project=old.session.project is not project)
        self.window = window = MainWindow(project, self.preferences)
        window.project_wanted.connect(self.open)
        window.session.damaged.connect(lambda error: self._refuse(project.path, error))
        window.sample_wanted.connect(self.open_sample)
        window.language_wanted.connect(self._change_language)
        window.show()
        if old:
            old.close()
            old.deleteLater()

    def _change_language(self, lang: str) -> None:
        self.preferences.change(language=lang)
        self._apply_language()
        if self.window:
            self._show(self.window.session.project)

    def _apply_language(self) -> None:
        lang = self.preferences.language or QLocale.system().name()[:2]
        lang = lang if lang in LANGUAGES else "en"
        set_language(lang)
        QGuiApplication.removeTranslator(self._qt_wording)
        if lang != "en" and self._qt_wording.load(
            f"qtbase_{lang}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        ):
            QGuiApplication.installTranslator(self._qt_wording)

    def _apply_theme(self) -> None:
        apply_theme(self.preferences.theme)

    def report_fault(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """Say once where the program failed. An unforeseen error's own words could quote a report, so they stay out."""
        if isinstance(error, RadbenchError):
            self._message = show_message(self.window, str(error))
            return
        details = "".join(traceback.format_tb(trace)) + kind.__name__
        said = tr("Something went wrong, and the last action may not have been done. Your earlier work is saved.")
        if self.window:
            self.window.session.notify(said)
        if details not in self._faults:
            self._faults.add(details)
            print(details, file=sys.stderr)
            box = self._message = show_message(self.window, said)
            box.setDetailedText(details)
