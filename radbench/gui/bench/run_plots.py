"""The plots that compare evaluation runs."""

from bisect import bisect_right
from collections.abc import Sequence

from radbench.document.scheme import PALETTE
from radbench.graphs.plots import Plot, Series
from radbench.gui.bench.planning import plan_title
from radbench.gui.translation import tr
from radbench.project.bench.runs import Run

_BINS = {1: "1", 2: "2", 3: "3–4", 5: "5–9", 10: "10–19", 20: "20–49", 50: "50+"}


def _series(run: Run, points: Sequence[tuple[float, float]]) -> Series:
    return Series(f"{run.number} {plan_title(run.plan)}", PALETTE[(run.number - 1) % len(PALETTE)], points)


def learning_plot(runs: Sequence[Run]) -> Plot:
    series = [_series(run, run.learning) for run in runs if run.learning]
    return Plot(tr("Training sentences"), "F1", series, y_range=(0, 1))


def trade_off_plot(runs: Sequence[Run]) -> Plot:
    series = [_series(run, run.trade_off) for run in runs if run.trade_off]
    return Plot(tr("Recall"), tr("Precision"), series, x_range=(0, 1), y_range=(0, 1))


def coverage_plot(runs: Sequence[Run]) -> Plot:
    """Figure 5.1 of the thesis."""

    def bars(run: Run) -> list[tuple[float, float]]:
        heights = [0] * len(_BINS)
        for examples, structures in run.coverage:
            heights[bisect_right(list(_BINS), examples) - 1] += structures
        return [(place, height) for place, height in enumerate(heights) if height]

    series = [_series(run, bars(run)) for run in runs if run.coverage]
    return Plot(tr("Tagged relations that a structure fits"), tr("Structures"), series, list(_BINS.values()))
