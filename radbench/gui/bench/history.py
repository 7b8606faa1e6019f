"""How a rule was learned: its seed, its three versions, the annealing trace and the covering curve."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from radbench.graphs.plots import Plot, Series, draw_plot
from radbench.graphs.shapes import Figure
from radbench.gui.bench.canvas import Canvas, Draw
from radbench.gui.bench.panes import across, down, titled
from radbench.gui.bench.sightings import SentenceView
from radbench.gui.session import Session
from radbench.gui.translation import tr
from radbench.gui.widgets import column
from radbench.project.bench.questions import Overview
from radbench.rules.drawing import Pen, draw_rule
from radbench.rules.inquiry import Sighting
from radbench.rules.learned import LearnedRule
from radbench.rules.rule import Rule
from radbench.rules.search import Step


def plotted(plot: Callable[[Pen], Plot]) -> Draw:
    return lambda pen, room: draw_plot(plot(pen), pen.look, max(room.width(), 200), room.height())


def _version(rule: Rule) -> Draw:
    def draw(pen: Pen, room: QSize) -> Figure:
        return draw_rule(rule, pen, brief=True).figure

    return draw


def _trace_plot(trace: tuple[Step, ...], pen: Pen) -> Plot:
    """Coverage is a share of the most that the search ever covered."""

    def stairs(value: Callable[[Step], float]) -> list[tuple[float, float]]:
        ends = [*(step.iteration for step in trace[1:]), trace[-1].iteration]
        return [(x, value(step)) for step, end in zip(trace, ends, strict=True) for x in (step.iteration, end)]

    most = max(step.right for step in trace)
    kept = next((step for step in trace if step.error == trace[-1].best_error), trace[-1]).iteration
    series = [
        Series(tr("covered"), pen.good, stairs(lambda step: step.right / most)),
        Series(tr("error rate"), pen.bad, stairs(lambda step: step.wrong / (step.right + step.wrong))),
        Series(tr("rule kept"), pen.accent, [(kept, 0), (kept, 1)], dashed=True),
    ]
    return Plot(tr("Iteration"), tr("Share"), series, y_range=(0, 1))


def _curve_plot(overview: Overview, pen: Pen) -> Plot:
    points = list(enumerate([(0, 0), *overview.curve]))
    series = [
        Series(tr("covered"), pen.good, [(rules, right) for rules, (right, _) in points]),
        Series(tr("errors"), pen.bad, [(rules, wrong) for rules, (_, wrong) in points]),
        Series(tr("all tagged"), pen.look.muted, [(0, overview.examples), (len(points) - 1, overview.examples)], True),
    ]
    return Plot(tr("Rules, in the order learned"), tr("Relations"), series)


class HistoryPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        by_hand = tr("A person wrote this rule.")
        self.specific = Canvas(session, tr("Most specific"), by_hand)
        self.learned, self.general = Canvas(session, tr("Learned")), Canvas(session, tr("Most general"))
        self.trace = Canvas(session, tr("Annealing"), by_hand, stretches=True)
        self.curve = Canvas(session, tr("Covering curve"), stretches=True)
        self.seed = SentenceView(session)
        versions = across(*map(titled, (self.specific, self.learned, self.general)), sizes=(38, 38, 24))
        plots = across(titled(self.trace), titled(self.curve), sizes=(1, 1))
        self.setLayout(column(down(self.seed.widget, versions, plots, sizes=(30, 38, 32))))

    def show_rule(self, learned: LearnedRule | None, overview: Overview | None) -> None:
        history = learned and learned.history
        self.specific.show_drawing(_version(history.specific) if history else None)
        self.learned.show_drawing(_version(learned.rule) if learned else None)
        self.general.show_drawing(_version(learned.rule.most_general()) if learned else None)
        self.trace.show_drawing(plotted(lambda pen: _trace_plot(history.trace, pen)) if history else None)
        self.curve.show_drawing(plotted(lambda pen: _curve_plot(overview, pen)) if overview else None)
        self.seed.canvas.advice = ""
        self.seed.show(None, tr("Seed"))

    def show_seed(self, seed: Sighting | None) -> None:
        self.seed.canvas.advice = tr("This rule was not learned from a sentence of this project.")
        self.seed.show(seed, tr("Seed: the tagged relation that the rule was grown from"))
