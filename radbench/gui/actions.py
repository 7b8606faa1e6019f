"""The window's commands: one QAction each, which gives a command its menu item, its keys and its buttons."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from radbench.gui.desk.open_report import OpenReport
from radbench.gui.theme import icon, themes
from radbench.gui.translation import tr
from radbench.gui.widgets import plain_tooltip
from radbench.gui.workspaces import Need


def key_text(action: QAction) -> str:
    """The action's first key as this desktop writes it."""
    held, plus, key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText).rpartition("+")
    names = {"Return": "Enter", "Space": tr("Space"), "Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}
    return held + plus + names.get(key, key)


class Actions(QObject):
    def __init__(self, window: QWidget, state: OpenReport) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self._named: dict[str, QAction] = {}
        self._icons: dict[QAction, str] = {}
        self.needs: dict[QAction, Need] = {}
        state.changed.connect(self.enable)
        state.selected.connect(self.enable)
        themes.changed.connect(self._tint)

    def __getitem__(self, name: str) -> QAction:
        return self._named[name]

    def add(
        self,
        name: str,
        title: str,
        run: Callable[[], object],
        keys: str = "",
        *,
        needs: Need = "nothing",
        within: Sequence[QWidget] = (),
        picture: str = "",
        repeats: bool = False,
    ) -> QAction:
        """`keys` are apart by `; `. They work in the whole window, or only `within` some widgets."""
        action = self._named[name] = QAction(title, self)
        action.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
        # A key that is held down must not confirm sentences unseen.
        action.setAutoRepeat(repeats)
        action.setToolTip(plain_tooltip(f"{action.iconText()}  ({key_text(action)})" if keys else action.iconText()))
        action.triggered.connect(lambda: run())
        if within:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        for widget in within or [self._window]:
            widget.addAction(action)
        if picture:
            self._icons[action] = picture
            action.setIcon(icon(picture))
            action.setIconVisibleInMenu(False)
        if needs != "nothing":
            self.needs[action] = needs
        return action

    def toggle(self, name: str, title: str, on: bool, switch: Callable[[bool], object], keys: str = "") -> QAction:
        action = self.add(name, title, lambda: switch(self[name].isChecked()), keys)
        action.setCheckable(True)
        action.setChecked(on)
        return action

    def remove(self, name: str) -> None:
        action = self._named.pop(name)
        self.needs.pop(action, None)
        action.setShortcuts([])
        action.setVisible(False)
        action.deleteLater()

    def enable(self) -> None:
        state = self._state
        start, end = state.selection.span
        label = state.scheme.label(state.phrase.label) if state.phrase else None
        met = {
            "report": bool(state.report.id),
            "words": start < end and not state.relation,
            "phrase": state.phrase is not None,
            "finding": label is not None and label.takes_assertion,
            "relation": state.relation is not None,
            "tag": state.selection.tag is not None,
        }
        for action, need in self.needs.items():
            action.setEnabled(met[need])

    def _tint(self) -> None:
        for action, name in self._icons.items():
            action.setIcon(icon(name))
