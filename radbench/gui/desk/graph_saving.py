"""Saving the whole report's graph. It is laid out in the background, in the light theme, as paper wants it."""

from pathlib import Path

from PySide6.QtCore import QTimer

from radbench.document.masking import masked
from radbench.graphs.drawing import SentenceGraph
from radbench.graphs.layout import layout_process
from radbench.graphs.shapes import stacked
from radbench.gui.figures import graph_look, save_figure
from radbench.gui.files import ask_save
from radbench.gui.session import Session
from radbench.gui.theme import load_theme
from radbench.gui.translation import tr

_WIDTH = 720


def save_graph(session: Session) -> None:
    if not session.current.phrases:
        session.notify(tr("This report has no graph yet."))
        return
    kinds = "SVG (*.svg);;PNG (*.png);;PDF (*.pdf)"
    ask_save(session.window, tr("Save the graph"), kinds, tr("graph"), lambda path: _start(session, path))


def _start(session: Session, path: Path) -> None:
    state = session.current
    look = graph_look(state.scheme, load_theme("light"), session.preferences.compact_graph)
    text = masked(state.report).text  # of the same length, so the tags still fit
    graphs = [SentenceGraph(group, text, look) for group in state.groups if group.phrases]
    layouts = {sketch: layout_process.submit(sketch) for sketch in {graph.sketch for graph in graphs}}

    def write() -> None:
        save_figure(stacked([graph.figure(layouts[graph.sketch].result(), _WIDTH) for graph in graphs]), path)
        session.notify(tr("Saved {file}", file=path))

    def check() -> None:
        if all(layout.done() for layout in layouts.values()):
            session.attempt(write)
        else:
            QTimer.singleShot(30, session, check)

    check()
