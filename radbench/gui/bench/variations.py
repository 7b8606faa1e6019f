"""The form for the variations of the rule learners."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QWidget

from radbench.gui.translation import later, tr
from radbench.gui.widgets import column, row
from radbench.rules.settings import LIMITS, RuleSettings

_SHAPES = {
    ("phrases", "surface"): later("Phrases, joined directly"),
    ("phrases", "arcs"): later("Phrases, joined by arcs"),
    ("words", "arcs"): later("Words, joined by arcs (thesis)"),
}
_OBJECTIVES = {"gain": later("Most examples gained"), "error_rate": later("Lowest error rate (thesis)")}
_SWITCHES = {
    "syntax": later("Use the parse"),
    "roots": later("Root lexemes"),
    "suffixes": later("Root suffixes"),
    "parent_node": later("Added parent node"),
    "disallow_zero_errors": later("Disallow zero errors"),
    "greedy_start": later("Greedy start"),
}
_NUMBERS = {
    "min_cover": later("Minimum cover"),
    "max_error": later("Highest error rate"),
    "min_structure": later("Examples for a structure"),
    "error_cost": later("Cost of an error"),
    "constraint_cost": later("Cost of a constraint"),
}


class VariationsForm(QWidget):
    def __init__(self, settings: RuleSettings) -> None:
        super().__init__()
        self.shape, self.objective = QComboBox(), QComboBox()
        self.shape.addItems([tr(title) for title in _SHAPES.values()])
        self.objective.addItems([tr(title) for title in _OBJECTIVES.values()])
        self.switches = {name: QCheckBox(tr(title)) for name, title in _SWITCHES.items()}
        self.numbers = {name: QDoubleSpinBox() for name in _NUMBERS}
        left = QFormLayout(verticalSpacing=6)
        left.addRow(tr("Nodes"), self.shape)
        left.addRow(tr("Aim"), self.objective)
        for name, box in self.numbers.items():
            is_whole = name.startswith("min_")
            box.setDecimals(0 if is_whole else 2)
            box.setSingleStep(1 if is_whole else 0.1)
            box.setRange(*LIMITS[name])
            left.addRow(tr(_NUMBERS[name]), box)
        self.setLayout(row(left, column(*self.switches.values(), None), spacing=20))
        self.shape.currentIndexChanged.connect(self._enable)
        self.objective.currentIndexChanged.connect(self._enable)
        self.show_settings(settings)

    def show_settings(self, settings: RuleSettings) -> None:
        self._base = settings
        self.shape.setCurrentIndex(list(_SHAPES).index((settings.nodes, settings.links)))
        self.objective.setCurrentIndex(list(_OBJECTIVES).index(settings.objective))
        for name, switch in self.switches.items():
            switch.setChecked(getattr(settings, name))
        for name, box in self.numbers.items():
            box.setValue(getattr(settings, name))
        self._enable()

    def _enable(self) -> None:
        self.switches["syntax"].setEnabled(self.shape.currentIndex() == 0)
        self.switches["parent_node"].setEnabled(self.shape.currentIndex() > 0)
        for name in ("error_cost", "constraint_cost"):
            self.numbers[name].setEnabled(self.objective.currentIndex() == 0)

    @property
    def settings(self) -> RuleSettings:
        nodes, links = list(_SHAPES)[self.shape.currentIndex()]
        fields: dict[str, Any] = {"nodes": nodes, "links": links}
        fields["objective"] = list(_OBJECTIVES)[self.objective.currentIndex()]
        fields |= {name: switch.isChecked() for name, switch in self.switches.items()}
        fields |= {name: box.value() if box.decimals() else round(box.value()) for name, box in self.numbers.items()}
        return replace(self._base, **fields)


def differences(settings: RuleSettings, usual: RuleSettings) -> str:
    """What sets some settings apart, in their own names, such as `roots=False`."""
    own, other = settings.to_json(), usual.to_json()
    changed = {name: value for name, value in own.items() if value != other[name]}
    return " ".join(f"{name}={len(value) if isinstance(value, tuple) else value}" for name, value in changed.items())
