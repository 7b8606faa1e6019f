"""Makes the pictures in docs/images from the real window on the sample project: `python packaging/screenshots.py`."""

import os
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"


def take_pictures(lang):
    from radbench.gui.preferences import Preferences
    from radbench.gui.shell import Shell
    from tests.gui.driving import Driver

    Preferences(author="radbench", language=lang, theme="light").save()
    shell = Shell()
    shell.start(None)
    shell.window.resize(1366, 768)
    app = Driver(shell.window)

    def save(name, widget):
        app.settle()
        app.window.status.message.clear()
        widget.grab().save(str(IMAGES / f"{name}.{lang}.png"))

    app.session.open_report({"en": "05-abdomen-ct", "tr": "01-batin-bt"}[lang])
    app.settle()
    first_finding = next(row for row in app.state.findings if row.section == "findings")
    while app.state.group.span[0] <= first_finding.sentence[0]:
        app.press("Return")
    save("desk", app.window)
    app.press("G", "W")
    save("why", app.dialog())
    app.press("Esc", "Esc", "M", "Down")
    save("words", app.desk.panels.parentWidget())
    app.press("D", "Ctrl+D", "Ctrl+G")
    save("dark", app.window)
    shell.window.close()


def main():
    sys.path.insert(0, str(ROOT))
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    program = QApplication([])
    program.setQuitOnLastWindowClosed(False)
    IMAGES.mkdir(exist_ok=True)
    for lang in ("en", "tr"):
        with tempfile.TemporaryDirectory() as home:
            os.environ["RADBENCH_HOME"] = home
            take_pictures(lang)


if __name__ == "__main__":
    main()
