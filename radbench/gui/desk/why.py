"""Why a tag was suggested: tagged examples that are like it, and what the model weighed."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QVBoxLayout

from radbench.document import Phrase, Relation
from radbench.gui.desk.describe import describe_phrase, describe_relation
from radbench.gui.desk.precedents import Precedent, precedents
from radbench.gui.desk.tables import Cell, CellsTable
from radbench.gui.session import Session
from radbench.gui.translation import term, tr
from radbench.gui.widgets import column, open_form, plain_label


class _Why:
    def __init__(self, session: Session, tag: Phrase | Relation) -> None:
        state, report = session.current, session.current.report
        self._open = True
        summary = describe_phrase(state, tag) if isinstance(tag, Phrase) else describe_relation(state, tag)
        heading, _, rest = summary.partition("\n")
        self._alike = CellsTable([(tr("Tagged examples like it"), 80), (tr("From"), 20)], tr("Looking…"))
        body: QVBoxLayout = column(plain_label(heading, "heading", wrap=True), plain_label(rest, "muted", wrap=True))
        if isinstance(tag, Phrase):
            kind, roles = tag.label, {"": tag}
            if tag.cue and tag.assertion:
                cue = report.text[tag.cue[0] : tag.cue[1]]
                body.addWidget(plain_label(tr("“{cue}” makes it {status}", cue=cue, status=term(tag.assertion))))
        else:
            kind, roles = tag.type, {role: state.phrases[name] for role, name in tag.args.items()}
        body.addWidget(self._alike)
        search = session.learner.ask(precedents, session.project.path, report, kind, roles)
        session.jobs.watch(search, lambda found: self._show_alike(found))
        if isinstance(tag, Relation):
            self._weighed = CellsTable([(tr("What the model weighed"), 80), (tr("Weight"), 20)], tr("Looking…"))
            body.addWidget(self._weighed)
            session.jobs.watch(session.learner.explain(report.id, tag.id), self._show_weighed)
        self.dialog = open_form(
            session.window, tr("Why?"), body, size=QSize(780, 480 if isinstance(tag, Relation) else 320)
        )
        self.dialog.finished.connect(lambda: self._close())

    def _close(self) -> None:
        self._open = False

    def _fill(self, table: CellsTable, rows: list[tuple[Cell, ...]], advice: str) -> None:
        if self._open:
            table.set_advice(advice)
            table.cells.set_rows(rows)

    def _show_alike(self, found: list[Precedent]) -> None:
        self._fill(
            self._alike,
            [(Cell(each.excerpt), Cell(each.report or tr("built-in examples"), "muted")) for each in found],
            tr("No example has these words. The model went by their endings and their neighbours."),
        )

    def _show_weighed(self, evidence: list[tuple[str, float]]) -> None:
        self._fill(
            self._weighed,
            [(Cell(tr(text)), _weight(weight)) for text, weight in evidence],
            tr("The model in use has no evidence for this relation."),
        )


def _weight(weight: float) -> Cell:
    return Cell(f"{tr('for') if weight >= 0 else tr('against')}  {abs(weight):.2f}", "good" if weight >= 0 else "bad")


def show_why(session: Session) -> QDialog | None:
    tag = session.current.selection.tag
    return _Why(session, session.current.tag(tag)).dialog if tag else None
