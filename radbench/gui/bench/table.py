"""A table of items that sorts by any column, filters by words, and saves as CSV."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from radbench.gui.desk.tables import Cell, CellsTable
from radbench.gui.files import ask_save
from radbench.gui.session import Session
from radbench.gui.translation import tr
from radbench.text.folding import fold

T = TypeVar("T")


class Entry(NamedTuple):
    """`value` is what sorts and is saved, where that is not the cell's text."""

    cell: Cell
    value: Any = None

    @property
    def plain(self) -> Any:
        return self.cell.text if self.value is None else self.value


def words(text: str, tone: str = "ink", strong: bool = False) -> Entry:
    return Entry(Cell(" ".join(text.split()), tone, strong))


def count(number: int, tone: str = "ink") -> Entry:
    return Entry(Cell(str(number), tone), number)


def decimal(number: float, places: int = 3) -> str:
    return f"{number:.{places}f}".replace(".", tr("."))


def share(part: float, whole: float = 1, tone: str = "ink", prefix: str = "", places: int = 2) -> Entry:
    if not whole:
        return words("–", "faint")
    return Entry(Cell(prefix + decimal(part / whole, places), tone), round(part / whole, 4))


class ItemTable(CellsTable, Generic[T]):
    item_changed = Signal()
    item_opened = Signal()  # by Enter or a double click

    def __init__(
        self,
        name: str,
        columns: list[tuple[str, int]],
        advice: str,
        entries: Callable[[T], Sequence[Entry]],
        key: Callable[[T], object] = lambda item: item,
    ) -> None:
        """An item stays selected through a refresh as long as its `key` is the same.

        Columns of no width come last. They are filtered on and saved, but not shown.
        """
        super().__init__([column for column in columns if column[1]], advice)
        self.setAccessibleName(name)
        self._headings, self._entries, self._key = [heading for heading, _ in columns], entries, key
        self._all: list[tuple[T, Sequence[Entry]]] = []
        self._rows: list[tuple[T, Sequence[Entry]]] = []
        self._filter = ""
        self.item: T | None = None
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicator(-1, Qt.SortOrder.DescendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(lambda column, _: header.setSortIndicatorShown(column >= 0))
        header.sortIndicatorChanged.connect(lambda *_: self._arrange())
        self.row_chosen.connect(lambda row: self._choose(self._rows[row][0]))
        self.doubleClicked.connect(lambda _: self.item_opened.emit())

    @property
    def items(self) -> list[T]:
        return [item for item, _ in self._rows]

    def set_items(self, items: Sequence[T], advice: str | None = None) -> None:
        if advice is not None:
            self.set_advice(advice)
        self._all = [(item, self._entries(item)) for item in items]
        self._arrange()

    def set_filter(self, text: str) -> None:
        self._filter = text
        self._arrange()

    def select(self, key: object) -> bool:
        row = next((row for row, item in enumerate(self.items) if self._key(item) == key), None)
        if row is not None:
            self.mark_row(row)
            self._choose(self._rows[row][0])
        return row is not None

    def _choose(self, item: T | None) -> None:
        if item != self.item:
            self.item = item
            self.item_changed.emit()

    def _arrange(self) -> None:
        wanted, header = fold(self._filter).split(), self.horizontalHeader()
        keys = [self._key(item) for item in self.items]
        place = keys.index(self._key(self.item)) if self.item is not None and self._key(self.item) in keys else 0
        self._rows = [
            row
            for row in self._all
            for text in [fold(" ".join(entry.cell.text for entry in row[1])) if wanted else ""]
            if all(word in text for word in wanted)
        ]
        if 0 <= (column := header.sortIndicatorSection()) < len(self._headings):
            backwards = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            self._rows.sort(key=lambda row: _sort_key(row[1][column].plain), reverse=backwards)
        self.cells.set_rows([tuple(entry.cell for entry in entries) for _, entries in self._rows])
        keys = [self._key(item) for item in self.items]
        if self.item is not None and self._key(self.item) in keys:
            place = keys.index(self._key(self.item))
        place = min(place, len(keys) - 1)
        self.mark_row(place if keys else None, scroll=False)
        self._choose(self._rows[place][0] if keys else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.item is not None:
            self.item_opened.emit()
        else:
            super().keyPressEvent(event)

    def save(self, session: Session) -> None:
        from radbench.formats.spreadsheets import write_csv

        rows = [self._headings, *([entry.plain for entry in entries] for _, entries in self._rows)]
        name = f"{self.accessibleName().lower()}.csv"
        ask_save(
            self, tr("Save the table…"), "CSV (*.csv)", name, lambda p: session.attempt(lambda: write_csv(rows, p))
        )


def _sort_key(value: Any) -> tuple[float, str]:
    return (-1, fold(value)) if isinstance(value, str) else (value, "")
