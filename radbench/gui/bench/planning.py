"""The form that chooses what to evaluate."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QListWidget, QListWidgetItem, QSpinBox, QWidget

from radbench.evaluation.folds import Given
from radbench.gui.bench.variations import VariationsForm
from radbench.gui.learning import METHODS
from radbench.gui.translation import tr
from radbench.gui.widgets import column, open_form, plain_label, row
from radbench.project.bench.runs import Plan
from radbench.rules.settings import THESIS_TESTS, RuleSettings


def plan_title(plan: Plan) -> str:
    """A plan is named after a method or one of the thesis's tests."""
    if plan.title in THESIS_TESTS:
        return f"{plan.title}: {tr(THESIS_TESTS[plan.title].title)}"
    return tr(METHODS[plan.title][0])


class PlanForm(QWidget):
    def __init__(self, settings: RuleSettings) -> None:
        super().__init__()
        self._candidates = [Plan(method, method) for method in METHODS]
        self._candidates += [Plan(name, test.method, test.settings) for name, test in THESIS_TESTS.items()]
        self.methods = QListWidget()
        self.methods.setAccessibleName(tr("Methods"))
        self.methods.setMinimumWidth(260)
        for plan in self._candidates:
            item = QListWidgetItem(plan_title(plan), self.methods)
            item.setCheckState(Qt.CheckState.Checked if plan.title == "rules" else Qt.CheckState.Unchecked)
        # Pinned rules were written with the test sentences in view.
        self.variations = VariationsForm(replace(settings, pinned=(), disabled=()))
        self.folds, self.seed = QSpinBox(minimum=1, maximum=100, value=5), QSpinBox(maximum=1_000_000)
        self.folds.setSpecialValueText(tr("leave one out"))
        self.scratch = QCheckBox(tr("From scratch, without the built-in knowledge"))
        self.phrases = QCheckBox(tr("Give the tagged phrases"))
        self.parses = QCheckBox(tr("Give the corrected parses"))
        self.curve = QCheckBox(tr("Learning curve (takes twice as long)"))
        self.scratch.setChecked(True)
        self.curve.setChecked(True)
        numbers = QFormLayout(verticalSpacing=6)
        numbers.addRow(tr("Folds"), self.folds)
        numbers.addRow(tr("Random seed"), self.seed)
        right = column(
            plain_label(tr("Variations of the learned rules and the SVM"), "heading"),
            self.variations,
            plain_label(tr("Cross-validation"), "heading"),
            row(numbers, column(self.scratch, self.phrases, self.parses, self.curve), spacing=20),
            spacing=10,
        )
        self.setLayout(row(column(plain_label(tr("Methods"), "heading"), self.methods), right, spacing=20))

    @property
    def plans(self) -> list[Plan]:
        layers: dict[Given, QCheckBox] = {"phrases": self.phrases, "parses": self.parses}
        return [
            replace(
                plan,
                settings=self.variations.settings if plan.title in METHODS else plan.settings,
                folds=self.folds.value() if self.folds.value() > 1 else 0,
                seed=self.seed.value(),
                given=tuple(layer for layer, box in layers.items() if box.isChecked()),
                from_scratch=self.scratch.isChecked(),
                learning_curve=self.curve.isChecked(),
            )
            for place, plan in enumerate(self._candidates)
            if self.methods.item(place).checkState() == Qt.CheckState.Checked
        ]


def ask_plans(parent: QWidget, settings: RuleSettings, chosen: Callable[[list[Plan]], object]) -> None:
    form = PlanForm(settings)
    open_form(parent, tr("New runs"), column(form), lambda: chosen(form.plans))
