"""A tool that fills a table by a background job."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QFrame, QWidget

from radbench.document import Span
from radbench.gui.bench.table import ItemTable
from radbench.gui.mining.parts import filter_box, start_mining
from radbench.gui.session import Session
from radbench.gui.translation import tr
from radbench.gui.widgets import button, card, column, plain_label, row

T = TypeVar("T")


class ListTool(QWidget, Generic[T]):
    def __init__(self, session: Session, table: ItemTable[T], verb: str, work: Callable[[], object]) -> None:
        super().__init__()
        self.session, self.table = session, table
        self.start = button(verb, work, primary=True)
        self.filter = filter_box(table.set_filter)
        self.save = button(tr("Save the table…"), lambda: table.save(session))
        self.save.setEnabled(False)
        self.summary = plain_label("", "muted", wrap=True)

    def pane(self, *controls: QWidget, below: tuple[QWidget, ...] = ()) -> QFrame:
        """The table, under the button that fills it and the tool's own `controls`."""
        foot = row(self.summary, *below, self.save, margin=6)
        foot.setStretch(0, 1)
        return card(column(row(self.start, *controls, self.filter), margin=6), self.table, foot)

    def run(self, title: str, job: Callable[..., Any], *arguments: Any, done: Callable[[Any], object]) -> None:
        """The job gets the project's path before its `arguments`."""
        start_mining(self.session, self.start, title, job, *arguments, done=done)

    def show_items(self, items: list[T], summary: str) -> None:
        self.table.set_items(items, tr("Nothing was found in these reports."))
        self.summary.setText(summary)
        self.save.setEnabled(bool(items))

    def open_place(self, report: str, span: Span) -> None:
        if report in self.session.project:
            self.session.open_report(report, span)
        else:
            self.session.notify(tr("That report is no longer in the project."))
