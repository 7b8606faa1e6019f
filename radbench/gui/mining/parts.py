"""What the mining tools share."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton

from radbench.gui.session import Session
from radbench.gui.translation import LANGUAGES, tr


def combo(name: str, choices: Iterable[tuple[str, object]] = ()) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    for text, value in choices:
        box.addItem(text, value)
    return box


def language_choice(session: Session) -> QComboBox:
    """Begins at the language of the open report."""
    own = session.current.report.lang
    box = combo(tr("Language"), ((LANGUAGES.get(lang, lang), lang) for lang in {*LANGUAGES, own or "tr"}))
    box.model().sort(0)
    box.setCurrentIndex(max(box.findData(own), 0))
    return box


def filter_box(changed: Callable[[str], object]) -> QLineEdit:
    box = QLineEdit(placeholderText=tr("Filter"), clearButtonEnabled=True)
    box.setAccessibleName(tr("Filter"))
    box.textChanged.connect(changed)
    return box


def start_mining(
    session: Session,
    trigger: QPushButton,
    title: str,
    work: Callable[..., Any],
    *args: Any,
    done: Callable[[Any], object],
) -> None:
    """Run `work(project's path, *args)` in the background, with its button off until it ends or is cancelled."""
    if not len(session.project):
        session.fail(tr("There are no reports to mine. Import some first."))
        return

    def finished(result: Any) -> None:
        done(result)
        if job.warnings:
            session.fail("\n".join(job.warnings))

    trigger.setEnabled(False)
    job = session.jobs.run(
        title, work, session.project.path, *args, done=finished, ended=lambda: trigger.setEnabled(True)
    )
