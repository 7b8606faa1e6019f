"""From a relation on the desk to the rules: why it was found, why not, and a new rule made from it."""

from typing import Any, cast

from PySide6.QtWidgets import QDialog

from radbench.gui.bench.asking import Asker
from radbench.gui.bench.canvas import wording
from radbench.gui.bench.panes import across, down, titled
from radbench.gui.bench.rules import RulesWorkspace
from radbench.gui.bench.sightings import SentenceView, failures_of, phrases_of
from radbench.gui.bench.table import Entry, ItemTable, decimal, words
from radbench.gui.session import Session
from radbench.gui.translation import term, tr
from radbench.gui.widgets import button, column, open_form, plain_label, row
from radbench.project.bench.questions import Evidence
from radbench.rules.inquiry import Sighting
from radbench.rules.notation import rule_text
from radbench.rules.rule import Rule

_NEAREST = 5


def _workspace(session: Session) -> RulesWorkspace:
    return cast(RulesWorkspace, cast(Any, session.window).show_workspace("rules"))


def _selected(session: Session) -> tuple[str, str, str] | None:
    """The language, the report and the relation."""
    report, relation = session.current.report, session.current.relation
    return (report.lang or "", report.id, relation.id) if relation else None


def make_rule(session: Session, selected: tuple[str, str, str] | None = None) -> None:
    if not (selected := selected or _selected(session)):
        return
    lang, report, relation = selected

    def drafted(rule: Rule) -> None:
        workspace = _workspace(session)
        if workspace.lang != lang:
            workspace.set_language(lang)
        workspace.open_draft(rule)

    session.notify(tr("Making a rule…"))
    Asker.of(session).ask("new rule", drafted, lang, "rule_from", report, relation)


def _rule_entries(sighting: Sighting) -> list[Entry]:
    text = rule_text(sighting.rule).partition(": ")[2] if sighting.rule else ""
    if sighting.failed:
        return [words("✗", "bad"), words(failures_of(sighting)), words(text, "muted")]
    return [words("✓", "good"), words(tr("Finds it")), words(text, "muted")]


def _weight_entries(weight: tuple[str, float]) -> list[Entry]:
    shown = words(("+" if weight[1] >= 0 else "−") + decimal(abs(weight[1]), 2), "good" if weight[1] >= 0 else "bad")
    return [words(tr(weight[0])), Entry(shown.cell, weight[1])]


class EvidenceView:
    def __init__(self, session: Session, selected: tuple[str, str, str]) -> None:
        self._session, self._selected = session, selected
        waiting = tr("Looking for the evidence…")
        self.heading, self.plain = plain_label(waiting, "heading", wrap=True), plain_label(wrap=True)
        columns = [("", 5), (tr("What fails"), 55), (tr("Rule"), 40)]
        self.rules: ItemTable[Sighting] = ItemTable(tr("Rules"), columns, waiting, _rule_entries)
        columns = [(tr("Evidence"), 76), (tr("Weight"), 24)]
        self.weights: ItemTable[tuple[str, float]] = ItemTable(tr("What decided"), columns, waiting, _weight_entries)
        self._weights_card, self.sentence = titled(self.weights), SentenceView(session)
        self.show_rule = button(tr("Show in Rules"), self._open_rule)
        self.show_rule.setEnabled(False)
        self.new_rule = button(tr("Make a rule from this relation"), self._make_rule)
        panes = down(
            across(titled(self.rules), self._weights_card, sizes=(62, 38)), self.sentence.widget, sizes=(45, 55)
        )
        body = column(self.heading, panes, self.plain, row(self.show_rule, self.new_rule, None))
        body.setStretch(1, 1)
        self.dialog = open_form(session.window, tr("Why, or why not?"), body)
        self.dialog.resize(980, 620)
        self.dialog.finished.connect(lambda _: Asker.of(session).forget("evidence"))
        self.rules.item_changed.connect(lambda: self._show(self.rules.item))
        self.rules.item_opened.connect(self._open_rule)
        self.sentence.canvas.clicked.disconnect()
        self.sentence.canvas.is_clickable = lambda point: False
        Asker.of(session).ask("evidence", self._take, selected[0], "evidence", *selected[1:])

    def _take(self, evidence: Evidence) -> None:
        finding = [sighting for sighting in evidence.rules if not sighting.failed]
        values = {"type": term(evidence.relation.key.kind), "phrases": phrases_of(evidence.relation)}
        if finding:
            self.heading.setText(tr("The rules find this {type}: {phrases}", **values))
        else:
            self.heading.setText(tr("No rule finds this {type}: {phrases}", **values))
        self._show(evidence.relation)
        self.rules.set_items(finding or evidence.rules[:_NEAREST], tr("No rule has the shape of this relation."))
        self.weights.set_items(evidence.weights, tr("The model in use has no evidence for this relation."))
        self._weights_card.setVisible(evidence.method != "rules")

    def _show(self, sighting: Sighting | None) -> None:
        self.sentence.show(sighting, "" if sighting and sighting.failed else " ")
        self.sentence.open_button.hide()
        self.plain.setText(wording().sentence(sighting.rule) if sighting and sighting.rule else "")
        self.show_rule.setEnabled(bool(sighting and sighting.rule))

    def _open_rule(self) -> None:
        if self.rules.item and (rule := self.rules.item.rule):
            self.dialog.reject()
            _workspace(self._session).open_rule(self._selected[0], rule)

    def _make_rule(self) -> None:
        self.dialog.reject()
        make_rule(self._session, self._selected)


def show_evidence(session: Session) -> QDialog | None:
    selected = _selected(session)
    return EvidenceView(session, selected).dialog if selected else None
