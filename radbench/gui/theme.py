"""The light and dark themes: their colours, the style sheet made from them, and icons in their ink."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from radbench.paths import UI


@dataclass(frozen=True, slots=True)
class Theme:
    """Every colour is #rrggbb."""

    dark: bool
    window: str  # behind the panes
    paper: str  # behind text
    stripe: str
    line: str
    ink: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    selection: str
    current: str  # behind the sentence that is being worked on
    good: str
    warning: str
    bad: str


@cache
def load_theme(name: str) -> Theme:
    return Theme(**json.loads((UI / "themes" / f"{name}.json").read_text(encoding="utf-8")))


class _Themes(QObject):
    changed = Signal()
    current: Theme | None = None


themes = _Themes()


def theme() -> Theme:
    """The colours in use. Ask when painting, or keep them and connect to `themes.changed`."""
    return themes.current or load_theme("light")


def apply_theme(name: str) -> None:
    """Use `light`, `dark`, or for `system` whichever the desktop uses."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if name not in ("light", "dark"):
        name = "dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    colours = load_theme(name)
    if colours is themes.current:
        return
    if themes.current is None:
        app.setStyle("Fusion")
    themes.current = colours
    app.setPalette(_palette(colours))
    sheet = Template((UI / "themes" / "window.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(colours), icons=(UI / "icons").as_posix()))
    themes.changed.emit()


def _palette(colours: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.paper), QColor(colours.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for colour, roles in (
        (colours.ink, texts),
        (colours.paper, (role.Base, role.ToolTipBase)),
        (colours.stripe, (role.AlternateBase,)),
        (colours.selection, (role.Highlight,)),
        (colours.accent, (role.Accent, role.Link)),
        (colours.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return palette


def icon(name: str) -> QIcon:
    """An icon of ui/icons in the theme's ink."""
    return _icon(name, theme())


@cache
def _icon(name: str, colours: Theme) -> QIcon:
    drawing, made = (UI / "icons" / f"{name}.svg").read_bytes(), QIcon()
    for mode, colour in ((QIcon.Mode.Normal, colours.ink), (QIcon.Mode.Disabled, colours.faint)):
        pixmap = QPixmap(64, 64)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(QByteArray(drawing.replace(b"currentColor", colour.encode()))).render(painter)
        made.addPixmap(pixmap, mode)
    return made
