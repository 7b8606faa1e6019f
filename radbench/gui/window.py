"""The main window: one project, its workspaces under tabs, and the menus."""

from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QTabBar, QWidget

from radbench.gui.actions import Actions
from radbench.gui.desk.desk import Desk
from radbench.gui.learning import MethodChoice
from radbench.gui.menus import Menus
from radbench.gui.preferences import Preferences
from radbench.gui.session import Session
from radbench.gui.status import StatusBar
from radbench.gui.translation import tr
from radbench.gui.widgets import column, confirm, plain_label, row, tool_button
from radbench.gui.workspaces import WORKSPACES
from radbench.project.database import SUFFIX
from radbench.project.project import Project


class MainWindow(QMainWindow):
    project_wanted = Signal(Path, bool)  # and whether to create it
    sample_wanted = Signal()
    language_wanted = Signal(str)

    def __init__(self, project: Project, preferences: Preferences) -> None:
        super().__init__()
        self.setWindowTitle(f"{project.path.stem} — radbench")
        self.setAcceptDrops(True)
        self.session = session = Session(project, preferences, self)
        self.commands = Actions(self, session.current)
        self.desk = Desk(session, self.commands)
        self.method = MethodChoice(session)
        self.status = StatusBar(session)
        self.setStatusBar(self.status)
        self._started = self._finished = False

        self._workspaces: dict[str, QWidget] = {"reports": self.desk}
        self._names = ["reports", *(workspace.name for workspace in WORKSPACES)]
        self._stack, self.tabs = QStackedWidget(), QTabBar()
        self._stack.addWidget(self.desk)
        self.tabs.setExpanding(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for title in (tr("Reports"), *(tr(workspace.title) for workspace in WORKSPACES)):
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(lambda index: self.show_workspace(self._names[index]))
        session.workspace_wanted.connect(self.show_workspace)
        self.menus = Menus(self)

        buttons = [tool_button(self.commands[name]) for name in ("undo", "redo", "switch_theme", "keys")]
        top = row(self.tabs, None, plain_label(tr("Suggestions from"), "muted"), self.method, *buttons, spacing=4)
        whole = column(top, self._stack, spacing=4)
        whole.setContentsMargins(8, 0, 8, 0)
        middle = QWidget()
        middle.setLayout(whole)
        self.setCentralWidget(middle)
        self._restore_layout()
        self.desk.resume()

    def show_workspace(self, name: str) -> QWidget:
        """Bring a workspace to the front, building it the first time."""
        if name not in self._workspaces:
            target = next(workspace.target for workspace in WORKSPACES if workspace.name == name)
            self._workspaces[name] = resolve_name(target)(self.session)
            self._stack.addWidget(self._workspaces[name])
        widget = self._workspaces[name]
        if self._stack.currentWidget() is not widget:
            self._stack.setCurrentWidget(widget)
            self.tabs.setCurrentIndex(self._names.index(name))
            widget.setFocus()
            # They would edit a report that is out of sight.
            for menu in ("review", "tag", "go"):
                self.menus.named[menu].menuAction().setEnabled(widget is self.desk)
        return widget

    def _splitters(self) -> dict[str, QSplitter]:
        return {
            splitter.objectName(): splitter for splitter in self.desk.findChildren(QSplitter) if splitter.objectName()
        }

    def _restore_layout(self) -> None:
        saved = {
            name: QByteArray.fromHex(str(state).encode()) for name, state in self.session.preferences.layout.items()
        }
        if not self.restoreGeometry(saved.get("window", QByteArray())):
            self.resize(QSize(1500, 920).boundedTo(self.screen().availableSize()))
        for name, splitter in self._splitters().items():
            splitter.restoreState(saved.get(name, QByteArray()))

    def finish(self, close_project: bool = True) -> None:
        """Stop the background work and remember the place and the layout."""
        if self._finished:
            return
        self._finished = True
        states = {"window": self.saveGeometry()} | {name: each.saveState() for name, each in self._splitters().items()}
        self.session.preferences.layout = {name: bytes(state.data()).hex() for name, state in states.items()}
        self.session.preferences.save()
        self.session.close()
        # Nothing may ask the closed project for rows to paint.
        self.setUpdatesEnabled(False)
        if close_project:
            self.session.project.close()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._started:
            self._started = True
            QTimer.singleShot(0, self, self._start)

    def _start(self) -> None:
        if not self._finished:
            self.session.start()
            self.session.current.selected.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Learning starts again by itself next time; an export or an evaluation does not, so ask first."""
        if titles := [watched.title for watched in self.session.jobs.running if watched.title]:
            event.ignore()
            confirm(self, tr("This is not finished yet: {job}", job=titles[0]), tr("Stop it and close"), self._abandon)
        else:
            self.finish()

    def _abandon(self) -> None:
        self.finish()
        self.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        """A project is opened; anything else is imported."""
        from radbench.gui.transfer import import_paths

        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if len(paths) == 1 and paths[0].suffix == SUFFIX:
            self.project_wanted.emit(paths[0], False)
        elif paths:
            import_paths(self.session, paths)
