"""The menu bar, and the commands that belong to the window as a whole."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QMenu, QMessageBox

from radbench.document.edits.common import overlap
from radbench.gui.files import ask_files, ask_save
from radbench.gui.learning import METHODS, PHRASE_LEARNERS, choose_phrase_learner, phrase_learner
from radbench.gui.shortcuts import show_shortcuts
from radbench.gui.theme import apply_theme, theme
from radbench.gui.translation import LANGUAGES, language, tr
from radbench.gui.widgets import column, open_form, plain_caption, plain_label, show_message
from radbench.gui.workspaces import COMMANDS, Menu
from radbench.project.database import SUFFIX

if TYPE_CHECKING:
    from radbench.gui.window import MainWindow

_SHEET_ORDER = ("review", "tag", "go", "edit", "view", "file", "project", "help")


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._session, self._commands = window, window.session, window.commands
        titles = {"file": tr("&File"), "edit": tr("&Edit"), "review": tr("&Review"), "tag": tr("&Tag")}
        titles |= {"go": tr("&Go"), "view": tr("&View"), "project": tr("&Project"), "help": tr("&Help")}
        self.named = {name: window.menuBar().addMenu(title) for name, title in titles.items()}
        self._file()
        self._edit()
        self._view()
        self._project()
        for name, menu in self.named.items():
            window.desk.commands.fill(name, menu)
        for command in COMMANDS:
            if command.menu != "file":
                self._registered(command.menu, command.target)
        self._help()
        self.named["file"].addSeparator()
        self._add("file", "quit", tr("Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        self._commands.enable()

    def _add(
        self, menu: str, name: str, title: str, run: Callable[[], object], keys: str = "", picture: str = ""
    ) -> QAction:
        action = self._commands.add(name, title, run, keys, picture=picture)
        self.named[menu].addAction(action)
        return action

    def _registered(self, menu: Menu, target: str) -> None:
        command = next(command for command in COMMANDS if command.target == target)
        # A plain letter must stay free for typing, so such keys work only on the desk's views.
        within = self._window.desk.tag_views if command.keys and "Ctrl" not in command.keys else ()

        def run() -> None:
            resolve_name(target)(self._session)

        action = self._commands.add(
            target.partition(":")[2], tr(command.title), run, command.keys, needs=command.needs, within=within
        )
        self.named[menu].addAction(action)
        self._window.desk.commands.offer(action, command.needs)

    def _choices(
        self, menu: QMenu, titles: Mapping[str, str], current: Callable[[], str], choose: Callable[[str], object]
    ) -> None:
        """A submenu in which one item is ticked."""

        def tick() -> None:
            for name, action in actions.items():
                action.setChecked(name == current())

        actions = {name: menu.addAction(title) for name, title in titles.items()}
        for name, action in actions.items():
            action.setCheckable(True)
            action.triggered.connect(lambda _=False, name=name: choose(name))
        menu.aboutToShow.connect(tick)

    def _file(self) -> None:
        window, menu = self._window, self.named["file"]
        kinds = f"{tr('Projects')} (*{SUFFIX})"

        def create(path: Path) -> None:
            if path.exists():
                self._session.fail(tr("{file} is already there and was not replaced. Choose another name.", file=path))
            else:
                window.project_wanted.emit(path.with_name(path.name.removesuffix(SUFFIX) + SUFFIX), True)

        def pick() -> None:
            ask_files(
                window,
                tr("Open a project"),
                kinds,
                lambda paths: window.project_wanted.emit(paths[0], False),
                many=False,
            )

        self._add(
            "file",
            "new",
            tr("New project…"),
            lambda: ask_save(window, tr("New project"), kinds, tr("reports"), create),
            "Ctrl+N",
        )
        self._add("file", "open", tr("Open a project…"), pick, "Ctrl+O")
        recent = menu.addMenu(tr("Recent projects"))
        for name in self._session.preferences.recent[1:]:
            action = recent.addAction(plain_caption(f"{Path(name).stem}  —  {Path(name).parent}"))
            action.triggered.connect(lambda _=False, name=name: window.project_wanted.emit(Path(name), False))
        recent.addSeparator()
        recent.addAction(tr("The sample project")).triggered.connect(window.sample_wanted)
        menu.addSeparator()
        for command in COMMANDS:
            if command.menu == "file":
                self._registered("file", command.target)
        self._window.desk.offer_import(self._commands["import_reports"], self._commands["import_folder"])

    def _edit(self) -> None:
        project = self._session.project
        undo = self._add("edit", "undo", tr("Undo"), lambda: self._replay(undo=True), "Ctrl+Z", "undo")
        redo = self._add("edit", "redo", tr("Redo"), lambda: self._replay(undo=False), "Ctrl+Y; Ctrl+Shift+Z", "redo")

        def name_steps() -> None:
            for action, verb, label in ((undo, tr("Undo"), project.undo_label), (redo, tr("Redo"), project.redo_label)):
                action.setEnabled(label is not None)
                action.setText(plain_caption(f"{verb}: {tr(label)}") if label else verb)

        name_steps()
        self._session.changed.connect(name_steps)

    def _replay(self, undo: bool) -> None:
        """Undo or redo, and go to the sentence in which it happened."""
        session = self._session
        change = session.attempt(session.project.undo if undo else session.project.redo)
        if change:
            if len(change.reports) == 1 and self._window.desk.isVisible():
                session.open_report(change.reports[0])
                if change.place and not overlap(change.place, session.current.group.span):
                    session.current.select_sentence(session.current.index_at(change.place[0]))
            session.notify((tr("Undone: {step}") if undo else tr("Redone: {step}")).format(step=tr(change.label)))

    def _view(self) -> None:
        window, menu, preferences = self._window, self.named["view"], self._session.preferences
        for index in range(window.tabs.count()):
            show = partial(window.tabs.setCurrentIndex, index)
            self._add("view", f"workspace_{index}", window.tabs.tabText(index), show, f"Ctrl+{index + 1}")
        menu.addSeparator()
        titles = {"system": tr("As the desktop"), "light": tr("Light"), "dark": tr("Dark")}
        self._choices(menu.addMenu(tr("Theme")), titles, lambda: preferences.theme, self._set_theme)
        self._add("view", "switch_theme", tr("Switch between light and dark"), self._switch_theme, "Ctrl+D", "theme")
        self._choices(menu.addMenu("Language / Dil"), LANGUAGES, language, window.language_wanted.emit)

    def _switch_theme(self) -> None:
        self._set_theme("light" if theme().dark else "dark")

    def _set_theme(self, name: str) -> None:
        self._session.preferences.change(theme=name)
        apply_theme(name)

    def _project(self) -> None:
        session, menu = self._session, self.named["project"]
        self._add("project", "learn", tr("Learn now"), session.learner.retrain, "F5")
        titles = {name: tr(title) for name, (title, _) in METHODS.items()}
        self._choices(
            menu.addMenu(tr("Suggestions from")), titles, self._window.method.currentData, self._window.method.choose
        )
        self._choices(
            menu.addMenu(tr("Phrases from")),
            {name: tr(title) for name, title in PHRASE_LEARNERS.items()},
            lambda: phrase_learner(session),
            lambda name: choose_phrase_learner(session, name),
        )
        self._add("project", "author", tr("Your name…"), self._ask_author)
        menu.addSeparator()

    def _ask_author(self) -> None:
        session = self._session
        name = QLineEdit(session.project.author)

        def save() -> None:
            session.project.author = name.text().strip() or session.project.author
            session.preferences.change(author=session.project.author)

        advice = plain_label(
            tr("Each tag records who made it. Your colleagues see this name when you merge your work."), wrap=True
        )
        open_form(self._window, tr("Your name"), column(advice, name), save)

    def _help(self) -> None:
        self._add(
            "help",
            "keys",
            tr("Keys and mouse"),
            lambda: show_shortcuts(self._window, map(self.named.__getitem__, _SHEET_ORDER)),
            "F1",
            "keys",
        )
        self._add("help", "about", tr("About radbench"), self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def _about(self) -> None:
        from importlib.metadata import version

        lines = (
            f"radbench {version('radbench')}",
            tr("Turns radiology reports into structured findings. Your reports stay on this computer."),
            tr("This is a research tool and not a medical device."),
        )
        show_message(self._window, "\n\n".join(lines), QMessageBox.Icon.Information)
