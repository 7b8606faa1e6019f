"""Whole anatomical phrases, and the scores of the phrase learner."""

from typing import Any

from radbench.extraction.anatomy import WholePhrase
from radbench.gui.bench.panes import across
from radbench.gui.bench.table import Entry, ItemTable, count, share, words
from radbench.gui.learning import PHRASE_LEARNERS, choose_phrase_learner, phrase_learner
from radbench.gui.mining.listing import ListTool
from radbench.gui.mining.parts import combo, start_mining
from radbench.gui.session import Session
from radbench.gui.translation import later, term, tr, tr_count
from radbench.gui.widgets import button, card, column, plain_label, row
from radbench.project import mining
from radbench.project.mining import Frequent

Scored = tuple[str, dict[str, Any]]

CLASSES = {
    "B": later("B: first word"),
    "I": later("I: inner word"),
    "E": later("E: last word"),
    "S": later("S: only word"),
    "O": later("O: outside"),
    "all": later("All words"),
}


def _phrase_entries(item: Frequent[WholePhrase]) -> list[Entry]:
    parts = " · ".join(f"{text} ({term(label)})" for text, label in item.first.parts)
    return [words(item.first.text, strong=True), count(item.times), words(parts, "muted")]


def _score_entries(item: Scored) -> list[Entry]:
    name, figures = item
    rates = (share(figures[rate], bool(figures["gold"] or figures["wrong"])) for rate in ("precision", "recall", "f1"))
    return [words(name), count(figures["gold"]), *rates]


class AnatomyTool(ListTool[Frequent[WholePhrase]]):
    def __init__(self, session: Session) -> None:
        columns = [(tr("Whole phrase"), 36), (tr("Times"), 9), (tr("Parts"), 55)]
        advice = tr("Find the phrases to list each body part with its side, organ and adjectives.")
        super().__init__(
            session, ItemTable(tr("Anatomy"), columns, advice, _phrase_entries), tr("Find the phrases"), self._find
        )
        self.table.item_opened.connect(self._open)
        self.learner = combo(tr("Phrases from"), ((tr(title), name) for name, title in PHRASE_LEARNERS.items()))
        self.learner.setEnabled(not session.project.read_only)
        self.learner.activated.connect(lambda index: choose_phrase_learner(session, self.learner.itemData(index)))
        session.changed.connect(lambda change: self._show_learner() if change.settings else None)
        self._show_learner()
        columns = [("", 32), (tr("Tagged"), 17), (tr("Precision"), 19), (tr("Recall"), 20), ("F1", 12)]
        advice = tr("Score the learner on the sentences that you have confirmed, a third held out at a time.")
        self.scores: ItemTable[Scored] = ItemTable(tr("Scores"), columns, advice, _score_entries, lambda item: item[0])
        self.score = button(tr("Measure"), self._score)
        self.scored = plain_label(tr("The choice takes effect once a sentence is confirmed."), "muted", wrap=True)
        controls = row(plain_label(tr("Phrases from")), self.learner, None, self.score, margin=6)
        self.setLayout(
            column(across(self.pane(), card(controls, self.scores, column(self.scored, margin=6)), sizes=(64, 36)))
        )

    def _show_learner(self) -> None:
        self.learner.setCurrentIndex(self.learner.findData(phrase_learner(self.session)))

    def _find(self) -> None:
        def show(found: list[Frequent[WholePhrase]]) -> None:
            listed = tr_count("{count} phrase", "{count} phrases, the most frequent first", len(found))
            self.show_items(found, listed)

        self.run(tr("Finding anatomical phrases…"), mining.anatomy_list, done=show)

    def _open(self) -> None:
        if item := self.table.item:
            self.open_place(item.first.report, (item.first.start, item.first.end))

    def _score(self) -> None:
        title = self.learner.currentText()

        def show(figures: dict[str, Any]) -> None:
            rows = [(tr(CLASSES[name]), row) for name, row in figures["word_classes"].items()]
            rows += [
                (tr("Phrase: {label}", label=term(name)), row) for name, row in figures["phrases_by_label"].items()
            ]
            self.scores.set_items([*rows, (tr("Whole phrase"), figures["whole_anatomy"])])
            self.scored.setText(tr("{learner}, on sentences that it had not learned from", learner=title))

        start_mining(self.session, self.score, tr("Scoring…"), mining.phrase_scores, done=show)
