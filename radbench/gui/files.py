"""Asking for files. Each function opens the desktop's own dialog and returns at once."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget


def _dialog(parent: QWidget, title: str, kinds: str, chosen: Callable[[list[Path]], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: chosen([Path(name) for name in dialog.selectedFiles()]))
    return dialog


def ask_files(
    parent: QWidget, title: str, kinds: str, chosen: Callable[[list[Path]], object], many: bool = True
) -> None:
    """`kinds` is Qt's filter, such as `Projects (*.radbench);;All files (*)`."""
    dialog = _dialog(parent, title, kinds, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if many else QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, title, "", lambda paths: chosen(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def ask_save(parent: QWidget, title: str, kinds: str, name: str, chosen: Callable[[Path], object]) -> None:
    """A name typed without a suffix gets that of the chosen kind."""
    dialog = _dialog(parent, title, kinds, lambda paths: chosen(paths[0]))

    def follow(kind: str) -> None:
        dialog.setDefaultSuffix(kind.partition("*.")[2].rstrip(")").partition(" ")[0])

    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.filterSelected.connect(follow)
    follow(kinds.partition(";;")[0])
    dialog.selectFile(name)
    dialog.open()
