"""The Evaluation workspace: runs side by side, the relations behind every figure, and the project's models."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from radbench.graphs.plots import Plot
from radbench.gui.bench.asking import Asker
from radbench.gui.bench.canvas import Canvas
from radbench.gui.bench.history import plotted
from radbench.gui.bench.models import ModelsPage
from radbench.gui.bench.panes import across, down, menu_button, tabbed, titled
from radbench.gui.bench.planning import ask_plans, plan_title
from radbench.gui.bench.run_plots import coverage_plot, learning_plot, trade_off_plot
from radbench.gui.bench.sightings import SentenceView, phrases_of, sighting_table
from radbench.gui.bench.table import Entry, ItemTable, count, decimal, share, words
from radbench.gui.bench.variations import differences
from radbench.gui.session import Session
from radbench.gui.translation import later, term, tr
from radbench.gui.widgets import button, card, column, confirm, plain_label, plain_tooltip, row
from radbench.project.bench.choices import rule_settings
from radbench.project.bench.runs import Behind, Plan, Run, Runs, behind, evaluate
from radbench.rules.inquiry import Sighting
from radbench.rules.settings import THESIS_TESTS, RuleSettings

_PLOTTED = 5  # the chosen run and the latest others
# Each column of figures: its heading, its field, and the relations behind it.
_FIGURES: tuple[tuple[str, str, Behind], ...] = (
    (later("Correct"), "right", "right"),
    (later("Recall"), "recall", "missed"),
    ("P (CWA)", "precision_cwa", "wrong_cwa"),
    ("P (CCA)", "precision_cca", "wrong_cca"),
    ("P (CRA)", "precision_cra", "wrong_cra"),
    ("F1", "f1", "errors"),
    (later("95% interval"), "f1_interval", "errors"),
)
_BEHIND = {
    "right": later("Found correctly"),
    "missed": later("Missed"),
    "wrong_cwa": later("Found wrongly"),
    "wrong_cca": later("Found wrongly, with a phrase that touches a tagged relation"),
    "wrong_cra": later("Found wrongly, with two phrases that touch tagged relations"),
    "errors": later("Missed or found wrongly"),
}
TypeRow = tuple[str, Mapping[str, Any]]


def _figure_entries(figures: Mapping[str, Any]) -> list[Entry]:
    low, high = figures["f1_interval"]
    ratios = [share(figures[name], tone="accent", places=3) for _, name, _ in _FIGURES[1:-1]]
    return [count(figures["right"], "accent"), *ratios, words(f"{decimal(low, 2)}–{decimal(high, 2)}", "accent")]


def _figure_columns(width: int) -> list[tuple[str, int]]:
    return [(tr(heading), width + width // 2 * (name == "f1_interval")) for heading, name, _ in _FIGURES]


def _run_entries(run: Run) -> list[Entry]:
    plan = run.plan
    usual = THESIS_TESTS[plan.title].settings if plan.title in THESIS_TESTS else RuleSettings()
    notes = [
        tr("{folds} folds", folds=plan.folds) if plan.folds else tr("leave one out"),
        tr("seed {seed}", seed=plan.seed),
        "" if plan.from_scratch else tr("with built-in knowledge"),
        tr("phrases given") * ("phrases" in plan.given),
        tr("parses given") * ("parses" in plan.given),
        differences(plan.settings, usual) if plan.method != "auto" else "",
    ]
    if plan.method == "templates":
        del notes[:3]  # nothing is learned
    about = [words(run.fingerprint, "muted"), words(", ".join(filter(None, notes)), "muted")]
    return [count(run.number, "muted"), words(plan_title(plan)), *_figure_entries(run.figures), *about]


class EvaluationWorkspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stored = session, Runs(session.project)
        self._queue: list[tuple[Plan, Run | None]] = []  # each with the run that it repeats
        self._is_running = False
        self._figure: Behind = "errors"

        columns = [("#", 3), (tr("Method"), 17), *_figure_columns(6), (tr("Data"), 8), (tr("Settings"), 27)]
        advice = tr("No runs yet. Confirm some sentences, then choose New runs to compare methods on them.")
        self.runs: ItemTable[Run] = ItemTable(tr("Runs"), columns, advice, _run_entries, lambda run: run.number)
        explanation = tr(
            "Click a figure to see the relations behind it. Precision counts every wrong relation (CWA), only those "
            "with a phrase that touches a tagged relation (CCA), or only those with two such phrases (CRA). "
            "Data is a fingerprint of the confirmed sentences."
        )
        self.runs.horizontalHeader().setToolTip(plain_tooltip(explanation))
        self.types: ItemTable[TypeRow] = ItemTable(
            tr("By relation type"),
            [(tr("Relation"), 19), *_figure_columns(10)],
            "",
            lambda item: [words(term(item[0])), *_figure_entries(item[1])],
            lambda item: item[0],
        )
        self.errors, self.sentence = sighting_table(tr("Errors"), "", self._error_entries), SentenceView(session)
        self.errors_title = plain_label("", "heading")
        self.errors_title.setContentsMargins(6, 3, 6, 1)
        self.errors_title.setMinimumWidth(1)
        self._was_found: dict[int, bool] = {}
        self.plots: dict[Canvas, Callable[[Sequence[Run]], Plot]] = {
            Canvas(session, tr("Learning curve"), stretches=True): learning_plot,
            Canvas(session, tr("Precision against recall"), stretches=True): trade_off_plot,
            Canvas(session, tr("Coverage of rule structures"), stretches=True): coverage_plot,
        }
        self.models = ModelsPage(session)
        self._lay_out()
        self.sentence.follow(self.errors, self._error_caption)
        self.runs.item_changed.connect(self._run_chosen)
        self.runs.clicked.connect(partial(self._figure_clicked, self.runs, 2))
        self.types.clicked.connect(partial(self._figure_clicked, self.types, 1))
        self.runs.item_opened.connect(lambda: self.show_behind("errors"))
        self.types.item_opened.connect(lambda: self.show_behind("errors", self.types.item and self.types.item[0]))
        self.details.currentChanged.connect(self._page_changed)
        self.setFocusProxy(self.runs)
        self.runs.set_items(self._stored.all()[::-1])
        self._run_chosen()

    def _lay_out(self) -> None:
        session = self._session
        errors = across(titled(self.types), card(self.errors_title, self.errors), sizes=(1, 1))
        self.details, pages = tabbed(
            [
                (tr("Plots"), across(*map(titled, self.plots), sizes=(1, 1, 1))),
                (tr("Types and errors"), down(errors, self.sentence.widget, sizes=(55, 45))),
            ]
        )
        self.new = button(tr("New runs…"), self._plan, primary=True)
        self.new.setEnabled(not session.project.read_only)
        self.repeat, self.delete = button(tr("Repeat"), self._repeat), button(tr("Delete"), self._delete)
        self.export = menu_button(
            tr("Save…"),
            lambda: [
                (tr("Table of runs (CSV)…"), lambda: self.runs.save(session)),
                (tr("Table of relation types (CSV)…"), lambda: self.types.save(session)),
                *((f"{canvas.accessibleName()}…", canvas.save) for canvas in self.plots),
            ],
        )
        self.waiting = plain_label("", "muted")
        actions = row(self.new, self.repeat, self.delete, self.waiting, None, self.export, margin=4)
        lower = QWidget()
        lower.setLayout(column(row(self.details, None), pages, spacing=4))
        runs = down(card(actions, self.runs), lower, sizes=(32, 68))
        self.tabs, stack = tabbed([(tr("Runs"), runs), (tr("Models"), self.models)])
        self.setLayout(column(row(self.tabs, None), stack, spacing=4))

    # Running

    def _plan(self) -> None:
        ask_plans(self, rule_settings(self._session.project), self.start)

    def _repeat(self) -> None:
        if run := self.runs.item:
            self.start([run.plan], run)

    def start(self, plans: Sequence[Plan], repeated: Run | None = None) -> None:
        """One after another, in the background. Cancelling one, or its failure, drops the rest."""
        self._queue += [(plan, repeated) for plan in plans]
        self._next()

    def _next(self) -> None:
        if self._queue and not self._is_running:
            (plan, repeated), self._is_running = self._queue.pop(0), True
            title = tr("Evaluating: {method}", method=plan_title(plan))
            done = partial(self._finished, repeated)
            self._job = self._session.jobs.run(
                title, evaluate, self._session.project.path, plan, done=done, ended=self._ended
            )
        self.waiting.setText(tr("Runs to come: {count}", count=len(self._queue) + 1) if self._is_running else "")

    def _ended(self) -> None:
        self._is_running = False
        if self._job.cancelled or self._job.error:
            self._queue.clear()
        self._next()

    def _finished(self, repeated: Run | None, result: tuple[Run, Mapping[str, Any]]) -> None:
        run = self._stored.add(*result)
        self.runs.set_items(self._stored.all()[::-1])
        self.runs.select(run.number)
        if repeated and repeated.fingerprint != run.fingerprint:
            self._session.notify(tr("The confirmed sentences have changed since run {number}.", number=repeated.number))

    def _delete(self) -> None:
        def delete(run: Run) -> None:
            self._session.attempt(lambda: self._stored.remove(run.number))
            self.runs.set_items(self._stored.all()[::-1])

        if run := self.runs.item:
            confirm(self, tr("Delete run {number}?", number=run.number), tr("Delete"), partial(delete, run))

    # Showing

    def _run_chosen(self) -> None:
        run = self.runs.item
        for each in (self.repeat, self.delete):
            each.setEnabled(run is not None and not self._session.project.read_only)
        by_type = run.figures["by_type"].items() if run else ()
        self.types.set_items(sorted(by_type, key=lambda item: -item[1]["relations"]))
        others = [other for other in self.runs.items if other is not run][: _PLOTTED - 1]
        shown = sorted([run, *others], key=lambda each: each.number) if run else []
        for canvas, plot in self.plots.items():
            canvas.show_drawing(plotted(lambda _, plot=plot: plot(shown)) if plot(shown).series else None)  # type: ignore[misc]
        self.errors.set_items([], "")
        self.errors_title.clear()
        if self.details.currentIndex():
            self.show_behind(self._figure)

    def _page_changed(self, place: int) -> None:
        if place and not self.errors_title.text():
            self.show_behind(self._figure)

    def _figure_clicked(self, table: ItemTable[Any], first: int, index: QModelIndex) -> None:
        kind = self.types.item[0] if table is self.types and self.types.item else None
        if 0 <= index.column() - first < len(_FIGURES):
            self.show_behind(_FIGURES[index.column() - first][2], kind)
        elif kind:
            self.show_behind("errors", kind)

    def show_behind(self, figure: Behind, kind: str | None = None) -> None:
        """List the relations behind a figure of the chosen run: of one type, or of the types that its row counts."""
        if not (run := self.runs.item):
            return
        self._figure = figure
        title = tr(_BEHIND[figure]) + (f" · {term(kind)}" if kind else "")

        def take(result: tuple[int, list[tuple[bool, Sighting]]]) -> None:
            total, shown = result
            part = str(total) if total == len(shown) else tr("Showing {shown} of {all}", shown=len(shown), all=total)
            self._was_found = {id(sighting): found for found, sighting in shown}
            self.errors_title.setText(f"{title} · {part}")
            self.errors.set_items([], "")
            self.errors.set_items([sighting for _, sighting in shown], tr("There are none."))

        self.errors_title.setText(title)
        self.details.setCurrentIndex(1)
        self.errors.set_items([], tr("Working…"))
        kinds = [kind] if kind else run.figures["scored_types"]
        Asker.of(self._session).run("behind", take, behind, run.number, figure, kinds)

    def _error_entries(self, sighting: Sighting) -> list[Entry]:
        mark = ("✓", "good") if sighting.standing == "right" else ("✗", "bad")
        found = self._was_found[id(sighting)]
        phrases = f"{term(sighting.key.kind)}: {phrases_of(sighting)}"
        return [words(*mark) if found else words("∅", "warning"), words(phrases), words(sighting.text, "muted")]

    def _error_caption(self, sighting: Sighting) -> str:
        return "" if self._was_found[id(sighting)] else f"{tr('Missed')}  ·  {sighting.report}"
