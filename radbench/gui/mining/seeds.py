"""The seed sentences: the shipped ones, and a person's own."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from radbench.gui.bench import table
from radbench.gui.mining.parts import language_choice
from radbench.gui.session import Session
from radbench.gui.translation import later, tr
from radbench.gui.widgets import button, column, plain_label, row
from radbench.mining.causal.seeds import LONGEST_SEED, Seed, shipped_seeds
from radbench.project import causes
from radbench.project.history import Change

# Each is the label of an undo step.
_STEPS = later("Add a seed"), later("Remove a seed")


class SeedsPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._own: list[Seed] = []
        self.table = table.ItemTable(tr("Seeds"), [(tr("Seed sentence"), 74), (tr("States"), 26)], "", self._cells)
        self.text = QLineEdit(maxLength=LONGEST_SEED)
        self.text.setAccessibleName(tr("Seed sentence"))
        self.text.setPlaceholderText(tr("The [mass] compresses the [ureter]."))
        self.lang, self.causal = language_choice(session), QCheckBox(tr("States a cause"))
        self.causal.setChecked(True)
        self.removing = button(tr("Remove"), self._remove)
        advice = plain_label(tr("Write a short sentence, with brackets around its two nouns."), "muted", wrap=True)
        choices = row(self.lang, self.causal, None, button(tr("Add"), self._add), self.removing)
        self.setLayout(column(self.table, column(advice, self.text, choices, margin=6), spacing=0))
        self.text.returnPressed.connect(self._add)
        self.lang.currentIndexChanged.connect(self._fill)
        self.table.item_changed.connect(self._offer_removal)
        session.changed.connect(self._changed)
        self._fill()

    def _cells(self, seed: Seed) -> list[table.Entry]:
        kind = tr("a cause") if seed.causal else tr("no cause")
        return [table.words(seed.text.replace("*", ""), strong=seed in self._own), table.words(kind, "muted")]

    def _changed(self, change: Change) -> None:
        if causes.SEEDS in change.settings:
            self._fill()

    def _fill(self) -> None:
        self._own, lang = causes.own_seeds(self._session.project), self.lang.currentData()
        self.table.set_items([*(seed for seed in reversed(self._own) if seed.lang == lang), *shipped_seeds(lang)])
        self._offer_removal()

    def _offer_removal(self) -> None:
        self.removing.setEnabled(self.table.item in self._own)

    def _add(self) -> None:
        seed = Seed(self.text.text(), self.lang.currentData(), self.causal.isChecked())
        if self._session.attempt(lambda: causes.add_seed(self._session.project, seed)):
            self.text.clear()
            self.table.select(self._own[-1])
            self._session.notify(tr("The seed is added. Find the causal sentences again to use it."))

    def _remove(self) -> None:
        if seed := self.table.item:
            self._session.attempt(lambda: causes.remove_seed(self._session.project, seed))
