"""Why a tag was suggested."""

from PySide6.QtWidgets import QDialog

from radbench.document import Phrase, Relation
from radbench.gui.desk.describe import arrow_words, describe_phrase, describe_relation
from radbench.gui.desk.tables import Cell, CellsTable
from radbench.gui.session import Session
from radbench.gui.translation import term, tr
from radbench.gui.widgets import column, open_form, plain_label


def show_why(session: Session) -> QDialog | None:
    state = session.current
    if not state.selection.tag:
        return None
    tag = state.tag(state.selection.tag)
    summary = describe_phrase(state, tag) if isinstance(tag, Phrase) else describe_relation(state, tag)
    heading, _, rest = summary.partition("\n")
    table = CellsTable([(tr("Evidence"), 80), (tr("Weight"), 20)], tr("Looking for the evidence…"))
    dialog = open_form(
        session.window,
        tr("Why?"),
        column(plain_label(heading, "heading", wrap=True), plain_label(rest, "muted", wrap=True), table),
    )
    dialog.resize(620, 380)
    if isinstance(tag, Phrase):
        table.cells.set_rows(_phrase_reasons(session, tag))
        return dialog

    def show(evidence: list[tuple[str, float]]) -> None:
        table.advice = tr("The model in use has no evidence for this relation.")
        table.cells.set_rows([(Cell(text), _weight(weight)) for text, weight in evidence])
        table.viewport().update()

    dialog.finished.connect(session.jobs.watch(session.learner.explain(state.report.id, tag.id), show).cancel)
    return dialog


def _weight(weight: float) -> Cell:
    return Cell(f"{tr('for') if weight >= 0 else tr('against')}  {abs(weight):.2f}", "good" if weight >= 0 else "bad")


def _percent(tag: Phrase | Relation) -> Cell:
    return Cell("" if tag.score is None else tr("{percent}%", percent=round(100 * tag.score)), "muted")


def _phrase_reasons(session: Session, phrase: Phrase) -> list[tuple[Cell, ...]]:
    state = session.current
    by_model = phrase.suggested or (phrase.origin is not None and bool(phrase.origin.model))
    source = (
        tr("The words and their neighbours look like: {label}") if by_model else tr("A person tagged this as: {label}")
    )
    rows: list[tuple[Cell, ...]] = [(Cell(source.format(label=term(phrase.label))), _percent(phrase))]
    if phrase.cue and phrase.assertion:
        cue = state.report.text[phrase.cue[0] : phrase.cue[1]]
        rows.append((Cell(tr("“{cue}” makes it {status}", cue=cue, status=term(phrase.assertion))), Cell("")))
    for relation in state.relations.values():
        if phrase.id in relation.args.values():
            rows.append(
                (Cell(f"{term(relation.type)}: {arrow_words(state, relation.type, relation.args)}"), _percent(relation))
            )
    return rows
