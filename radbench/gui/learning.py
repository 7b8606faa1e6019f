"""The choice of the method that makes the suggestions."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from radbench.gui.session import Session
from radbench.gui.translation import later, tr
from radbench.gui.widgets import plain_tooltip

METHODS = {
    "auto": (later("Most accurate"), later("A phrase tagger and a relation scorer, which learn from your tags.")),
    "rules": (later("Learned rules"), later("Only the covering learner's rules, which you can read and edit.")),
    "svm": (later("SVM"), later("One support vector machine for each rule structure.")),
    "templates": (later("Templates"), later("Written patterns, which need no training.")),
}
PHRASE_LEARNERS = {"default": later("Most accurate"), "chunker": later("Five-class SVM chunker")}


def phrase_learner(session: Session) -> str:
    return str(session.project.setting("rule_settings", {}).get("phrase_learner", "default"))


def choose_phrase_learner(session: Session, name: str) -> None:
    if name != phrase_learner(session):
        settings = session.project.setting("rule_settings", {}) | {"phrase_learner": name}
        session.attempt(lambda: session.project.set_setting("rule_settings", settings, later("Change the method")))
        session.learner.retrain()


class MethodChoice(QComboBox):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName(tr("Suggestions from"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setEnabled(not session.project.read_only)
        for index, (name, (title, meaning)) in enumerate(METHODS.items()):
            self.addItem(tr(title), name)
            self.setItemData(index, plain_tooltip(tr(meaning)), Qt.ItemDataRole.ToolTipRole)
        self._show_method()
        self.activated.connect(lambda index: self.choose(self.itemData(index)))
        session.changed.connect(lambda change: self._show_method() if "method" in change.settings else None)

    def choose(self, name: str) -> None:
        session = self._session
        if name != session.project.setting("method", "auto"):
            session.attempt(
                lambda: session.project.set_setting("method", name, later("Change the method"), retrain=True)
            )
            session.learner.retrain()
        self._show_method()

    def _show_method(self) -> None:
        self.setCurrentIndex(self.findData(self._session.project.setting("method", "auto")))
