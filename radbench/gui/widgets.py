"""Small parts that every view uses. Qt reads markup in labels, tooltips and menus; these show text as text."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QMessageBox,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from radbench.gui.translation import tr_message


def plain_label(text: str = "", tone: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads markup. The tone is `muted`, `good`, `bad` or `heading`."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setProperty("tone", tone)
    label.setWordWrap(wrap)
    return label


def plain_tooltip(text: str) -> str:
    return f'<p style="white-space:pre-wrap">{escape(text)}</p>' if text else ""


def plain_caption(text: str) -> str:
    """For a menu item, button or tab, where & marks a key and a tab starts the shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def _filled(layout: QBoxLayout, parts: Sequence[QWidget | QLayout | None], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    """Side by side; None takes up the spare room."""
    layout = QHBoxLayout()
    _filled(layout, parts, margin, spacing)
    return layout


def column(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout()
    _filled(layout, parts, margin, spacing)
    return layout


def card(*parts: QWidget | QLayout | None) -> QFrame:
    """A pane: parts one under another, on paper with a rounded border."""
    frame = QFrame()
    frame.setProperty("card", True)
    frame.setLayout(column(*parts, margin=3, spacing=0))
    return frame


def hairline() -> QFrame:
    line = QFrame()
    line.setProperty("hairline", True)
    line.setFixedHeight(1)
    return line


def button(text: str, pressed: Callable[[], object], primary: bool = False) -> QPushButton:
    made = QPushButton(text)
    made.setProperty("primary", primary)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: pressed())
    return made


def tool_button(action: QAction, with_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


class EmptyState(QWidget):
    """Stands where there is nothing to show yet, and says what to do next."""

    def __init__(self, heading: str, advice: str, *buttons: QWidget) -> None:
        super().__init__()
        self.heading, self.advice = plain_label(heading, "heading", wrap=True), plain_label(advice, "muted", wrap=True)
        for label in (self.heading, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, self.heading, self.advice, row(None, *buttons, None), None, margin=16, spacing=10))


def show_message(parent: QWidget | None, text: str, kind: QMessageBox.Icon = QMessageBox.Icon.Warning) -> QMessageBox:
    """Open a message and return at once. Buttons can still be added to it."""
    box = QMessageBox(kind, "radbench", "", QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(tr_message(text))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box


def confirm(parent: QWidget | None, question: str, answer: str, agreed: Callable[[], object]) -> QMessageBox:
    """Ask before doing something. `answer` is the wording of the button that does it."""
    box = show_message(parent, question, QMessageBox.Icon.Question)
    box.setStandardButtons(QMessageBox.StandardButton.Cancel)
    box.addButton(answer, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: agreed())
    return box


def open_form(
    parent: QWidget, title: str, body: QLayout, accepted: Callable[[], object] | None = None, size: QSize | None = None
) -> QDialog:
    """Open a dialog around `body` and return at once: with OK and Cancel, or with Close if nothing is to be done."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    standard = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(standard.Ok | standard.Cancel if accepted else standard.Close)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    if accepted:
        dialog.accepted.connect(accepted)
    dialog.setLayout(column(body, buttons, margin=14, spacing=12))
    dialog.setMinimumWidth(440)
    if size:
        dialog.resize(size)
    dialog.open()
    return dialog


def popup_menu(parent: QWidget) -> QMenu:
    """A menu for one use."""
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def choose(parent: QWidget, at: QPoint, choices: Sequence[tuple[str, Callable[[], object]]]) -> QMenu:
    """A pop-up list at a point of the screen. Enter takes the first choice, and a digit one of the first nine."""
    menu = popup_menu(parent)
    for number, (text, chosen) in enumerate(choices, 1):
        action = menu.addAction((f"&{number}   " if number <= 9 else "") + plain_caption(text))
        action.triggered.connect(lambda _=False, chosen=chosen: chosen())
    menu.popup(at)
    menu.setActiveAction(menu.actions()[0])
    return menu
