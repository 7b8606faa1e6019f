"""The ranked list of terms, in which a doctor accepts some and dismisses others."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from radbench.document import Code
from radbench.gui.bench import table
from radbench.gui.bench.panes import across
from radbench.gui.mining.concordance import Concordance
from radbench.gui.mining.parts import combo, filter_box, language_choice, start_mining
from radbench.gui.session import Session
from radbench.gui.translation import later, term, tr, tr_count
from radbench.gui.widgets import button, card, column, hairline, open_form, plain_label, row
from radbench.mining import codes
from radbench.mining.terms.glossary import Entry, Identity, identity
from radbench.mining.terms.matching import Match, matches
from radbench.mining.terms.ranking import Term
from radbench.project import glossary
from radbench.project.history import Change
from radbench.project.terminology import mine_terms

_RANKINGS = {
    "auto": later("Most like terms"),
    "c-value": later("C-value"),
    "nc-value": later("NC-value"),
    "contrast": later("C-value against general language"),
    "frequency": later("Most frequent"),
}
_CONTEXTS = {
    "sides": later("Contexts: the more varied side"),
    "words": later("Contexts: neighbouring words"),
    "phrases": later("Contexts: longer phrases"),
}
_KINDS = {"exact": later("same"), "approximate": later("similar"), "nested": later("part of it")}
_LISTS = {None: later("Candidates"), glossary.ACCEPTED: later("Accepted"), glossary.DISMISSED: later("Dismissed")}
_ADVICE = {
    None: later("Press “Find terms” to rank the noun phrases of all reports."),
    glossary.ACCEPTED: later(
        "Terms that you accept are suggested, with their labels and codes, in every open sentence."
    ),
    glossary.DISMISSED: later("Nothing has been dismissed."),
}
# Each is the label of an undo step.
_STEPS = later("Accept a term"), later("Dismiss a term"), later("Reconsider a term")


class Row(NamedTuple):
    key: Identity
    entry: Entry  # as it was accepted, or as it would be
    found: Term | None  # None if the last mining did not list it


def _cells(item: Row) -> list[table.Entry]:
    entry, found = item.entry, item.found
    numbers = [table.share(found.score, places=1), *map(table.count, (found.frequency, found.reports))] if found else []
    return [
        table.words(entry.term, strong=True),
        table.words(term(entry.label), "muted"),
        *(numbers or [table.words("")] * 3),
        table.words(", ".join(code.code for code in entry.codes), "muted"),
    ]


class TermsTool(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found: dict[Identity, Term] | None = None
        self._offered: list[tuple[Code, ...]] = []
        self.ranking = combo(tr("Ranking"), ((tr(title), name) for name, title in _RANKINGS.items()))
        self.contexts = combo(tr("Contexts"), ((tr(title), name) for name, title in _CONTEXTS.items()))
        self.lists = combo(tr("List"), (("", name) for name in _LISTS))
        self.lists.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.finding = button(tr("Find terms"), self._mine, primary=True)
        headings = [(tr("Term"), 38), (tr("Label"), 15), (tr("Score"), 10), (tr("Times"), 10), (tr("Reports"), 12)]
        self.table = table.ItemTable(tr("Terms"), [*headings, (tr("Code"), 15)], "", _cells, lambda item: item.key)
        self.concordance = Concordance(session)
        self.heading, self.about = plain_label("", "heading", wrap=True), plain_label("", "muted", wrap=True)
        self.label, self.code = combo(tr("Label")), combo(tr("Concept code"))
        self.code.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.accepting = button(tr("Accept the term"), self._accept, primary=True)
        self.dismissing = button(tr("No term"), self._dismiss)
        self.reconsidering = button(tr("Back to the candidates"), self._reconsider)
        self.adding = button(tr("Add a term…"), self._ask_for_term)
        self._lay_out()
        self.ranking.currentIndexChanged.connect(self._offer_contexts)
        self.lists.currentIndexChanged.connect(self._fill)
        self.table.item_changed.connect(self._show_item)
        self.table.installEventFilter(self)
        session.changed.connect(self._changed)
        self._offer_contexts()
        self._fill()
        self._show_item()

    def _lay_out(self) -> None:
        saving = button(tr("Save the table…"), self._save)
        top = row(self.finding, self.ranking, self.contexts, None, self.adding, saving)
        listing = card(row(self.lists, filter_box(self.table.set_filter), margin=4), self.table)
        form = QFormLayout()
        form.addRow(tr("Label"), self.label)
        form.addRow(tr("Concept code"), self.code)
        keys = plain_label(tr("Enter accepts, Delete dismisses, and a digit chooses a label."), "muted", wrap=True)
        deciding = column(form, row(self.accepting, self.dismissing, self.reconsidering, None), keys, margin=8)
        details = card(column(self.heading, self.about, margin=8, spacing=2), self.concordance, hairline(), deciding)
        details.layout().setStretch(1, 1)  # type: ignore[union-attr]
        whole = column(top, across(listing, details, sizes=(45, 55)))
        whole.setContentsMargins(0, 6, 0, 0)
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def _offer_contexts(self) -> None:
        self.contexts.setVisible(self.ranking.currentData() not in ("auto", "frequency"))

    def _mine(self) -> None:
        def done(found: dict[Identity, Term]) -> None:
            self._found = found
            self.lists.setCurrentIndex(0)
            self.table.set_items([])
            self._fill()
            self.table.setFocus()

        settings = self.ranking.currentData(), self.contexts.currentData()
        start_mining(self._session, self.finding, tr("Finding terms…"), mine_terms, *settings, done=done)

    def _changed(self, change: Change) -> None:
        if change.listing and self._found:
            # The text of a removed report must not stay on the screen.
            project = self._session.project
            names = {sighting.report for found in self._found.values() for sighting in found.sightings}
            if gone := {name for name in names if name not in project}:
                for key, found in self._found.items():
                    self._found[key] = replace(
                        found, sightings=tuple(s for s in found.sightings if s.report not in gone)
                    )
        if change.listing or {glossary.ACCEPTED, glossary.DISMISSED, "scheme"}.intersection(change.settings):
            self._fill()
            self._show_item()

    def _fill(self) -> None:
        project, found = self._session.project, self._found or {}
        lists: dict[str | None, list[Row]] = {}
        for kind in (glossary.ACCEPTED, glossary.DISMISSED):
            keyed = ((identity(entry.term, entry.lang), entry) for entry in reversed(glossary.entries(project, kind)))
            lists[kind] = [Row(key, entry, found.get(key)) for key, entry in keyed]
        decided = {item.key for items in lists.values() for item in items}
        lists[None] = [Row(key, _proposed(each), each) for key, each in found.items() if key not in decided]
        for index, (name, title) in enumerate(_LISTS.items()):
            self.lists.setItemText(index, f"{tr(title)} ({len(lists[name])})")
        shown = self.lists.currentData()
        is_spent = shown is None and self._found is not None
        self.table.set_items(
            lists[shown], tr("There is no candidate to decide on.") if is_spent else tr(_ADVICE[shown])
        )

    def _show_item(self) -> None:
        item, shown = self.table.item, self.lists.currentData()
        found = item.found if item else None
        for widget in (self.label, self.code, self.accepting, self.dismissing, self.reconsidering):
            widget.setEnabled(item is not None and not self._session.project.read_only)
        self.dismissing.setVisible(shown != glossary.DISMISSED)
        self.reconsidering.setVisible(shown is not None)
        self.heading.setText(item.entry.term if item else "")
        self.about.setText(_about(found) if found else "")
        unseen = tr("Press “Find terms” to see its mentions, if it is among the best terms.") if item else ""
        self.concordance.show_sightings(found.sightings if found else (), "" if found else unseen)
        self._offer_labels(self.label, item.entry.label if item else "")
        self._offer_codes(item)

    def _offer_labels(self, box: QComboBox, chosen: str) -> None:
        box.clear()
        box.addItem(tr("None: give only its code"), "")
        for label in self._session.project.scheme.labels:
            box.addItem(term(label.name) + f"  ({label.key})" * bool(label.key), label.name)
        box.setCurrentIndex(max(box.findData(chosen), 0))

    def _offer_codes(self, item: Row | None) -> None:
        found: Sequence[Match] = ()
        if item:
            # Looked up anew, as a vocabulary may have been loaded since the mining.
            base = item.found.base if item.found else item.entry.term
            found = self._session.attempt(lambda: matches(item.entry.term, base, codes.vocabularies())) or ()
        given = item.entry.codes if item else ()
        choices: dict[tuple[Code, ...], str] = {(): tr("None") if found else tr("None: no vocabulary has this term")}
        choices.setdefault(given, _named(given))
        choices |= {(match.code,): f"{_named([match.code])} ({tr(_KINDS[match.kind])})" for match in found}
        self._offered = list(choices)
        self.code.clear()
        self.code.addItems(list(choices.values()))
        self.code.setCurrentIndex(self._offered.index(given))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The list's keys come before the window's shortcuts, which would edit the report that is out of sight."""
        if not isinstance(event, QKeyEvent) or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        keys = {label.key: label.name for label in self._session.project.scheme.labels if label.key}
        actions = {Qt.Key.Key_Return: self._accept, Qt.Key.Key_Enter: self._accept, Qt.Key.Key_Delete: self._dismiss}
        if event.key() not in actions and event.text() not in keys:
            return False
        if event.type() == QEvent.Type.KeyPress and event.key() in actions:
            actions[Qt.Key(event.key())]()
        elif event.type() == QEvent.Type.KeyPress:
            self.label.setCurrentIndex(self.label.findData(keys[event.text()]))
        event.accept()
        return True

    def _accept(self) -> None:
        if item := self.table.item:
            entry = replace(item.entry, label=self.label.currentData(), codes=self._offered[self.code.currentIndex()])
            if self._session.attempt(lambda: glossary.accept(self._session.project, [entry])):
                wording = tr("“{term}” will be suggested from now on.") if entry.label else tr("“{term}” is accepted.")
                self._session.notify(wording.format(term=entry.term))

    def _dismiss(self) -> None:
        if item := self.table.item:
            self._session.attempt(lambda: glossary.dismiss(self._session.project, [item.entry]))

    def _reconsider(self) -> None:
        if item := self.table.item:
            self._session.attempt(lambda: glossary.reconsider(self._session.project, [item.entry]))

    def _save(self) -> None:
        self.table.save(self._session)

    def _ask_for_term(self) -> None:
        def add() -> None:
            entry = Entry(" ".join(words.text().split()), lang.currentData(), label.currentData())
            if self._session.attempt(lambda: glossary.accept(self._session.project, [entry])):
                self.lists.setCurrentIndex(self.lists.findData(glossary.ACCEPTED))
                self.table.select(identity(entry.term, entry.lang))

        words, lang = QLineEdit(maxLength=glossary.LONGEST_ENTRY), language_choice(self._session)
        self._offer_labels(label := combo(tr("Label")), "finding")
        form = QFormLayout()
        for title, field in ((tr("Term"), words), (tr("Language"), lang), (tr("Label"), label)):
            form.addRow(title, field)
        open_form(self, tr("Add a term…").rstrip("…"), form, add)
        words.setFocus()


def _proposed(found: Term) -> Entry:
    """Only a code whose term is the very same is given without being chosen."""
    exact = [match.code for match in found.matches if match.kind == "exact"]
    return Entry(found.term, found.lang, found.label, tuple(exact[:1]))


def _named(given: Sequence[Code]) -> str:
    return "; ".join(f"{code.system} {code.code}  {code.term}" for code in given)


def _about(found: Term) -> str:
    times = tr_count("{count} time", "{count} times", found.frequency)
    wording = tr("Base form: {base}. Seen {times}, {nested} of them inside a longer phrase.")
    return wording.format(base=found.base, times=times, nested=found.nested)
