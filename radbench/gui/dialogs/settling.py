"""The doctors' versions of a sentence side by side, from which the gold is chosen."""

from functools import partial
from html import escape
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QHeaderView, QMessageBox, QTextBrowser, QTreeWidget, QTreeWidgetItem, QWidget

from radbench.graphs.drawing import label_colour
from radbench.graphs.shapes import mix
from radbench.gui.dialogs.token_settling import settle_tokens
from radbench.gui.session import Session
from radbench.gui.theme import theme
from radbench.gui.translation import later, term, tr, tr_count
from radbench.gui.widgets import button, card, column, plain_label, row, show_message
from radbench.project import teamwork
from radbench.project.combining import Claim
from radbench.project.teamwork import Difference

later("Settle a difference")  # the undo step


class SettlingView(QDialog):
    """Goes through the differences of the disputed reports, beginning with the open one."""

    def __init__(self, session: Session, reports: list[str]) -> None:
        super().__init__(session.window)
        self._session, self._reports = session, reports
        self._waiting: list[Difference] = []
        self.difference: Difference
        self.rows: dict[Claim, QTreeWidgetItem] = {}
        self.setWindowTitle(tr("Settle differences"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.heading, self._versions = plain_label("", "heading"), QWidget()
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAccessibleName(tr("Tags to keep"))
        self.table.setStyleSheet("QTreeView::item { padding: 2px 0; }")
        self.table.itemChanged.connect(self._keep_consistent)
        advice = plain_label(tr("Tick what is right. The sentence then counts as confirmed."), "muted")
        leaving = button(tr("Open at the desk"), self._open_at_desk), button(tr("Skip"), self.show_next)
        ending = row(advice, None, *leaving, button(f"{tr('Settle')}  ⏎", self._settle, primary=True))
        self._column = column(self.heading, self._versions, card(self.table), ending, margin=14, spacing=10)
        self._column.setStretch(2, 1)
        self.setLayout(self._column)
        self.resize(980, 640)

    def show_next(self) -> None:
        while self._reports and not self._waiting:
            self._waiting = teamwork.differences(self._session.project, self._reports.pop(0))
        if not self._waiting:
            self.accept()
            settle_tokens(self._session, teamwork.differences_in_tokens(self._session.project))
            return
        self.difference = difference = self._waiting.pop(0)
        self._text = self._session.project.report(difference.report).text
        left = tr_count("{count} report left", "{count} reports left", len(self._reports) + 1)
        self.heading.setText(f"{difference.report[:60]}  ·  {left}")
        versions = QWidget()
        versions.setLayout(
            row(*(self._version(n, name) for n, name in enumerate(difference.annotators, 1)), spacing=10)
        )
        self._column.replaceWidget(self._versions, versions)
        self._versions.hide()
        self._versions.deleteLater()
        self._versions = versions
        self._fill_table()

    def _version(self, number: int, name: str) -> QWidget:
        view = QTextBrowser()
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setHtml(self._marked_up(name))
        view.setFixedHeight(5 * self.fontMetrics().height() + 30)
        taking = button(f"{tr('Take this version')}  {number}", partial(self._take, name))
        QShortcut(QKeySequence(str(number)), taking).activated.connect(taking.click)
        return card(row(plain_label(name[:40], "heading"), None, taking, margin=6), view)

    def _marked_up(self, name: str) -> str:
        """The sentence with this doctor's phrases; those that not all made are bold and underlined."""
        made, (start, end), scheme = self.difference.claims, self.difference.span, self._session.project.scheme
        phrases = [claim for claim in made if claim.layer == "phrases" and name in made[claim]]
        pieces = [(span, claim) for claim in phrases for span in claim.parts[0][1]]
        html = []
        for left, right in pairwise(sorted({start, end, *(offset for span, _ in pieces for offset in span)})):
            words = escape(self._text[left:right])
            if over := [claim for span, claim in pieces if span[0] <= left and right <= span[1]]:
                colour = mix(theme().paper, label_colour(scheme, over[0].kind), 0.3)
                words = f'<span style="background:{escape(colour)}">{words}</span>'
                words = words if all(map(self._is_agreed, over)) else f"<b><u>{words}</u></b>"
            html.append(words)
        return f'<p style="font-size:large; line-height:130%">{"".join(html)}</p>'

    def _is_agreed(self, claim: Claim) -> bool:
        return len(self.difference.claims[claim]) == len(self.difference.annotators)

    def _fill_table(self) -> None:
        made, names = self.difference.claims, self.difference.annotators
        self.rows = {}
        self.table.clear()
        self.table.setColumnCount(2 + len(names))
        self.table.setHeaderLabels([tr("Keep"), tr("Kind"), *(name[:24] for name in names)])
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.header().setMinimumSectionSize(90)
        bold = self.font()
        bold.setBold(True)
        for claim in sorted(made, key=self._is_agreed):
            kind = ", ".join(term(name) for name in (claim.kind, claim.assertion) if name)
            item = QTreeWidgetItem([self._words(claim), kind, *("✓" if name in made[claim] else "–" for name in names)])
            for cell in range(0 if self._is_agreed(claim) else 2):
                item.setFont(cell, bold)
            self.table.addTopLevelItem(item)
            self.rows[claim] = item
        self._tick(self.difference.consistent({claim for claim in made if 2 * len(made[claim]) > len(names)}))
        self.table.setCurrentItem(next(iter(self.rows.values()), QTreeWidgetItem()))
        self.table.setFocus()

    def _words(self, claim: Claim) -> str:
        kind = self._session.project.scheme.relation_type(claim.kind)
        order = {role.name: place for place, role in enumerate(kind.roles if kind else ())}
        parts = sorted(claim.parts, key=lambda part: order.get(part[0], -1))
        *sources, target = (" … ".join(" ".join(self._text[a:b].split()) for a, b in spans) for _, spans in parts)
        return f"{', '.join(sources)} → {target}" if sources else target

    @property
    def kept(self) -> set[Claim]:
        return {claim for claim, item in self.rows.items() if item.checkState(0) == Qt.CheckState.Checked}

    def _tick(self, kept: set[Claim]) -> None:
        self.table.blockSignals(True)
        for claim, item in self.rows.items():
            item.setCheckState(0, Qt.CheckState.Checked if claim in kept else Qt.CheckState.Unchecked)
        self.table.blockSignals(False)

    def _take(self, name: str) -> None:
        self._tick({claim for claim, makers in self.difference.claims.items() if name in makers})

    def _keep_consistent(self, item: QTreeWidgetItem) -> None:
        changed = next(claim for claim, each in self.rows.items() if each is item)
        self._tick(self.difference.consistent(self.kept, changed))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._settle()
        else:
            super().keyPressEvent(event)

    def _settle(self) -> None:
        if (
            self._session.attempt(lambda: teamwork.settle(self._session.project, self.difference, self.kept))
            is not None
        ):
            self.show_next()

    def _open_at_desk(self) -> None:
        start = self.difference.span[0]
        self._session.open_report(self.difference.report, (start, start))
        self.accept()


def settle_differences(session: Session) -> None:
    reports = sorted(teamwork.disputed_reports(session.project), key=lambda name: name != session.current.report.id)
    if not reports:
        advice = tr("There are no differences to settle. They appear when you merge a colleague's copy.")
        show_message(session.window, advice, QMessageBox.Icon.Information)
        return
    view = SettlingView(session, reports)
    view.open()
    view.show_next()
