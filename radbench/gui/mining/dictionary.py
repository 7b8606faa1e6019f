"""The archive's terms, sorted into the scheme's labels."""

from PySide6.QtWidgets import QComboBox

from radbench.gui.bench.table import Entry as Cell
from radbench.gui.bench.table import ItemTable, count, share, words
from radbench.gui.mining.listing import ListTool
from radbench.gui.mining.parts import combo
from radbench.gui.session import Session
from radbench.gui.translation import term, tr, tr_count
from radbench.gui.widgets import button, column, confirm
from radbench.mining.entities import Entry
from radbench.project import mining


def _cells(entry: Entry) -> list[Cell]:
    def vote(label: str) -> Cell:
        return words(term(label) or "–", "muted" if label == entry.label else "warning")

    label = words(term(entry.label) or "–", "ink" if entry.is_sure else "muted")
    confidence = words(tr("your tag"), "good") if entry.tagged else share(entry.confidence)
    confidence = confidence._replace(value=entry.confidence)
    return [
        words(entry.term, strong=entry.is_sure),
        label,
        confidence,
        count(entry.frequency),
        vote(entry.svm),
        vote(entry.tree),
    ]


class DictionaryTool(ListTool[Entry]):
    def __init__(self, session: Session) -> None:
        columns = [(tr("Term"), 34), (tr("Label"), 15), (tr("Confidence"), 12), (tr("Times"), 9), ("SVM", 15)]
        advice = tr("Sort the terms to give each term of the reports a label, learned from your tags too.")
        table = ItemTable(tr("Dictionary"), [*columns, (tr("Decision tree"), 15)], advice, _cells)
        super().__init__(session, table, tr("Sort the terms"), self._sort)
        self._found: list[Entry] = []
        self.label = combo(tr("Label"), [(tr("All labels"), None)])
        self.label.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.label.activated.connect(lambda _: self._show())
        self.accept = button(tr("Accept the sure terms…"), self._accept)
        self.accept.setEnabled(False)
        self.filter.textChanged.connect(lambda _: self._enable())
        self.setLayout(column(self.pane(self.label, below=(self.accept,))))

    def _sort(self) -> None:
        def show(found: list[Entry]) -> None:
            self._found = found
            while self.label.count() > 1:
                self.label.removeItem(1)
            for name in sorted({entry.label for entry in found} - {""}):
                self.label.addItem(term(name), name)
            self._show()

        self.run(tr("Sorting terms…"), mining.dictionary_list, done=show)

    def _show(self) -> None:
        shown = [entry for entry in self._found if self.label.currentData() in (None, entry.label)]
        sure = sum(entry.is_sure for entry in shown)
        self.show_items(
            shown, tr_count("{count} term, {sure} sure", "{count} terms, {sure} sure", len(shown), sure=sure)
        )
        self._enable()

    def _enable(self) -> None:
        self.accept.setEnabled(not self.session.project.read_only and any(e.is_sure for e in self.table.items))

    def _accept(self) -> None:
        session, sure = self.session, [entry for entry in self.table.items if entry.is_sure]
        question = tr_count(
            "Add {count} term to the accepted terms? It will be suggested wherever it stands.",
            "Add {count} terms to the accepted terms? They will be suggested wherever they stand.",
            len(sure),
        )
        confirm(
            self, question, tr("Accept"), lambda: session.attempt(lambda: mining.accept_entries(session.project, sure))
        )
