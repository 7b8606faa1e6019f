"""The filters and the matching mode under the query, and the query's meaning in words."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from radbench.document import ASSERTIONS, SECTION_KINDS
from radbench.gui.translation import later, term, tr
from radbench.gui.widgets import plain_tooltip, row
from radbench.project.search.judging import COMPARED
from radbench.project.search.query import Options, read_meta

_MODES = {"meaning": later("Meaning"), "relations": later("Relations"), "words": later("Words"), "tfidf": "Tf-idf"}
_SHARES = {
    ("report", 0.0): later("any one"),
    ("report", 0.5): later("half, in the report"),
    ("sentence", 0.5): later("half, in one sentence"),
    ("sentence", 1.0): later("all, in one sentence"),
}
_FIELDS = {
    "finding": later("finding"),
    "qualifier": later("qualifier"),
    "word": later("unlisted word"),
    "site": later("site"),
    "near": later("next to"),
    "side": later("side"),
    "size": later("size"),
}


def mode_name(mode: str, scope: str | None, threshold: float | None) -> str:
    share = _SHARES.get((scope or "", threshold or 0.0)) if mode in ("words", "relations") else None
    return f"{tr(_MODES[mode])}: {tr(share)}" if share else tr(_MODES[mode])


def understood_words(alternatives: list[list[dict[str, Any]]]) -> str:
    def words(wanted: dict[str, Any]) -> str:
        shown = wanted | {"side": [term(side) for side in wanted["side"]]}
        fields = [f"{tr(title)}: {' '.join(shown[name])}" for name, title in _FIELDS.items() if shown[name]]
        return "  ·  ".join([*fields, " / ".join(map(term, wanted["assertion"]))])

    return f"\n{tr('or')}  ".join(f"\n{tr('and')}  ".join(map(words, each)) for each in alternatives)


def _choice(name: str, items: list[tuple[str, Any]]) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setToolTip(plain_tooltip(name))
    for text, value in items:
        box.addItem(text, value)
    return box


class Filters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._modes = sorted(COMPARED, key=lambda each: list(_MODES).index(each.mode))
        self.mode = _choice(tr("Match by"), [(mode_name(m.mode, m.scope, m.threshold), None) for m in self._modes])
        assertions = [(tr("As the query says"), ""), *((term(name).capitalize(), name) for name in ASSERTIONS)]
        self.assertion = _choice(tr("Assertion"), [*assertions, (tr("Any assertion"), " ".join(ASSERTIONS))])
        sections = [(term(kind).capitalize(), kind) for kind in SECTION_KINDS]
        self.section = _choice(tr("Section"), [(tr("Any section"), ""), *sections])
        self.size_limit = QLineEdit(placeholderText=tr("Size: > 10 mm"), clearButtonEnabled=True)
        self.size_limit.setFixedWidth(130)
        self.meta = QLineEdit(placeholderText=tr("Metadata: field=value; field=value"), clearButtonEnabled=True)
        self.history = QCheckBox(tr("Also history"))
        self.history.setToolTip(plain_tooltip(tr("Also the clinical question, the history and resolved findings")))
        for box in (self.mode, self.assertion, self.section):
            box.currentIndexChanged.connect(self._changed)
        for field in (self.size_limit, self.meta):
            field.setAccessibleName(field.placeholderText())
            field.returnPressed.connect(self._changed)
        self.history.toggled.connect(self._changed)
        self.setLayout(row(self.mode, self.assertion, self.section, self.size_limit, self.meta, self.history))

    def options(self) -> Options:
        """Raises RadbenchError for a filter that cannot be read."""
        chosen = self._modes[self.mode.currentIndex()]
        chosen = replace(chosen, meta=read_meta(filter(str.strip, self.meta.text().split(";"))))
        if chosen.mode != "meaning":
            return chosen
        return replace(
            chosen,
            assertions=tuple(self.assertion.currentData().split()),
            sections=tuple(self.section.currentData().split()),
            size=self.size_limit.text().strip(),
            history=self.history.isChecked(),
        )

    def _changed(self) -> None:
        for widget in (self.assertion, self.section, self.size_limit, self.history):
            widget.setEnabled(self._modes[self.mode.currentIndex()].mode == "meaning")
        self.changed.emit()
