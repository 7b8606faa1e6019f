"""Shows the first rows of the tables to be imported, and lets the person choose the column of reports."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QTableWidget, QTableWidgetItem, QWidget

from radbench.formats.previews import Preview
from radbench.graphs.shapes import mix
from radbench.gui.theme import theme
from radbench.gui.translation import tr
from radbench.gui.widgets import column, open_form, plain_label, row


class TablePreview:
    """`accepted` gets the column's number for each file in which it is not the one that was found."""

    def __init__(self, parent: QWidget, previews: list[Preview], accepted: Callable[[dict[Path, str]], object]) -> None:
        self._previews, self._chosen = previews, [list(preview.found) for preview in previews]
        self._files, self._columns = QComboBox(), QComboBox()
        self._columns.setObjectName("column")
        self._files.addItems([preview.path.name for preview in previews])
        self._columns.setPlaceholderText(tr("Choose a column"))
        self._columns.setMinimumWidth(220)
        self._table, self._advice = QTableWidget(), plain_label(tone="muted", wrap=True)
        self._table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self._table.setTabKeyNavigation(False)
        self._table.setWordWrap(False)
        self._table.verticalHeader().hide()
        self._table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        choices = row(plain_label(tr("File")), self._files, None, plain_label(tr("Reports are in")), self._columns)
        body = column(choices, self._table, self._advice, spacing=10)
        dialog = open_form(parent, tr("Import a table"), body, lambda: accepted(self._changed()), QSize(940, 520))
        self._ok = dialog.findChildren(QDialogButtonBox)[0].button(QDialogButtonBox.StandardButton.Ok)
        self._ok.setText(tr("Import"))
        self._files.currentIndexChanged.connect(lambda: self._show())
        self._columns.activated.connect(lambda index: self._choose(index))
        self._table.horizontalHeader().sectionClicked.connect(lambda index: self._choose(index))
        self._files.setCurrentIndex(next((index for index, chosen in enumerate(self._chosen) if not chosen), 0))
        self._show()
        self._columns.setFocus()

    def _changed(self) -> dict[Path, str]:
        pairs = zip(self._previews, self._chosen, strict=True)
        return {preview.path: f"#{chosen[0] + 1}" for preview, chosen in pairs if chosen != preview.found}

    def _choose(self, index: int) -> None:
        found = self._previews[self._files.currentIndex()].found
        self._chosen[self._files.currentIndex()] = list(found) if found[:1] == [index] else [index]
        self._show()

    def _show(self) -> None:
        preview, chosen = self._previews[self._files.currentIndex()], self._chosen[self._files.currentIndex()]
        dropped = [index for index in preview.dropped if index not in chosen]
        self._columns.clear()
        self._columns.addItems(preview.headings)
        self._columns.setCurrentIndex(chosen[0] if chosen else -1)
        self._table.setRowCount(len(preview.rows))
        self._table.setColumnCount(len(preview.headings))
        self._table.setHorizontalHeaderLabels(preview.headings)
        for number, cells in enumerate(preview.rows):
            for index, cell in enumerate(cells):
                item = QTableWidgetItem(" ".join(cell.split()))
                if index in chosen:
                    item.setBackground(QColor(mix(theme().paper, theme().accent, 0.15)))
                elif index in dropped:
                    font = item.font()
                    font.setStrikeOut(True)
                    item.setFont(font)
                    item.setForeground(QColor(theme().muted))
                self._table.setItem(number, index, item)
        self._table.resizeColumnsToContents()
        for index in range(len(preview.headings)):
            self._table.setColumnWidth(index, min(self._table.columnWidth(index) + 8, 420 if index in chosen else 200))
        advice = [tr("The other columns become metadata.")]
        if dropped:
            names = ", ".join(preview.headings[index] for index in dropped)
            advice.append(tr("These may identify the patient and are not stored: {columns}.", columns=names))
        self._advice.setText(" ".join(advice))
        # A lone table needs its column. Among several, one that holds no reports only gets its message.
        self._ok.setEnabled(any(self._chosen))
