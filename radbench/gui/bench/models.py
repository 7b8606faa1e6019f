"""The project's models: two compared rule by rule, an earlier one restored, and models moved in and out."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from radbench.files import replacing
from radbench.gui.bench.asking import Asker
from radbench.gui.bench.canvas import Canvas
from radbench.gui.bench.panes import across, down, titled
from radbench.gui.bench.table import Entry, ItemTable, count, words
from radbench.gui.files import ask_files, ask_save
from radbench.gui.learning import METHODS
from radbench.gui.session import Session
from radbench.gui.translation import LANGUAGES, later, term, tr
from radbench.gui.widgets import button, card, column, plain_label, row
from radbench.project.bench.choices import adopt_model, read_model
from radbench.project.bench.questions import languages
from radbench.project.history import Change
from radbench.project.models import BUILT_IN, Models, ModelVersion, Trained
from radbench.rules.comparison import Pairing
from radbench.rules.drawing import draw_rule
from radbench.rules.learned import LearnedRule

_CHANGES = {
    "added": (later("added"), "good"),
    "removed": (later("removed"), "bad"),
    "changed": (later("changed"), "warning"),
    "same": (later("same"), "muted"),
}


def _name(model: ModelVersion) -> str:
    if model.version == BUILT_IN:
        return tr("Built-in")
    return f"{datetime.fromisoformat(model.time).astimezone():%Y-%m-%d %H:%M} · {model.version[:6]}"


def _pairing_entries(pair: Pairing) -> list[Entry]:
    def before_and_after(field: str) -> Entry:
        old, new = (getattr(rule, field) if rule else "–" for rule in (pair.old, pair.new))
        return Entry(words(f"{old} → {new}").cell, getattr(rule, field))

    rule, (change, tone) = pair.new or pair.old, _CHANGES[pair.change]
    assert rule
    counts = [before_and_after("covered"), before_and_after("errors")]
    return [words(tr(change), tone), words(term(rule.rule.type)), *counts, words(rule.text, "muted")]


class ModelsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._models, self._asker = session, Models(session.project), Asker.of(session)
        columns = [(tr("Model"), 42), (tr("Method"), 24), (tr("Sentences"), 18), ("", 18)]
        self.versions: ItemTable[ModelVersion] = ItemTable(
            tr("Models"), columns, "", self._version_entries, lambda model: model.version
        )
        columns = [(tr("Change"), 12), (tr("Relation"), 18), (tr("Covered"), 14), (tr("Errors"), 12), (tr("Rule"), 44)]
        self.pairs: ItemTable[Pairing] = ItemTable(tr("Comparison"), columns, "", _pairing_entries)
        self.other, self.languages = QComboBox(), QComboBox()
        self.other.setAccessibleName(tr("Compared with"))
        self.languages.setAccessibleName(tr("Language"))
        for box in (self.other, self.languages):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(lambda _: self._compare())
        self.before = Canvas(session, tr("In the other model"), tr("It has no such rule."))
        self.after = Canvas(session, tr("In the chosen model"), tr("It has no such rule."))
        self.restore = button(tr("Use this model"), self._restore)
        self.export = button(tr("Export…"), self._export)
        self.load = button(tr("Import…"), self._import)
        self.load.setEnabled(not session.project.read_only)
        choice = row(plain_label(tr("Compared with"), "muted"), self.other, self.languages, None, margin=4)
        choice.addWidget(button(tr("Save the table…"), lambda: self.pairs.save(session)))
        right = down(
            card(choice, self.pairs), across(titled(self.before), titled(self.after), sizes=(1, 1)), sizes=(1, 1)
        )
        left = card(row(self.restore, None, self.export, self.load, margin=4), self.versions)
        self.setLayout(column(across(left, right, sizes=(37, 63))))
        self.versions.item_changed.connect(self._version_chosen)
        self.pairs.item_changed.connect(self._pair_chosen)
        session.changed.connect(self._project_changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._asker.run("model languages", self._take_languages, languages)
        self._fill()

    def _project_changed(self, change: Change) -> None:
        if "model" in change.settings and self.isVisible():
            self._fill()

    def _take_languages(self, codes: list[str]) -> None:
        for code in dict.fromkeys([*codes, *LANGUAGES]):
            if self.languages.findData(code) < 0:
                self.languages.addItem(LANGUAGES.get(code, code), code)
        self._compare()

    def _fill(self) -> None:
        self.versions.set_items([*self._models.versions(), ModelVersion(BUILT_IN, "", "auto", 0, True)])
        self._show_buttons()

    def _version_entries(self, model: ModelVersion) -> list[Entry]:
        in_use = model.version == self._models.current
        method = "" if model.version == BUILT_IN else tr(METHODS[model.method][0])
        sentences = count(model.sentences) if model.sentences else words("–", "faint")
        return [words(_name(model), strong=in_use), words(method), sentences, words(tr("in use") * in_use, "good")]

    def _show_buttons(self) -> None:
        model = self.versions.item
        is_other = model is not None and model.version != self._models.current
        self.restore.setEnabled(is_other and not self._session.project.read_only)
        self.export.setEnabled(model is not None and model.version != BUILT_IN)

    def _version_chosen(self) -> None:
        """It is first compared with the model before it."""
        chosen, models = self.versions.item, self.versions.items
        self.other.clear()
        for model in models:
            if model != chosen:
                self.other.addItem(_name(model), model.version)
        self.other.setCurrentIndex(min(models.index(chosen) if chosen else 0, self.other.count() - 1))
        self._show_buttons()
        self._compare()

    def _compare(self) -> None:
        chosen, other, lang = self.versions.item, self.other.currentData(), self.languages.currentData()
        self.pairs.set_items([], tr("Working…") if other else tr("This project has not trained a model yet."))
        if chosen and other and lang:
            self._asker.ask("comparison", self._take_pairs, lang, "compare", other, chosen.version)

    def _take_pairs(self, pairs: list[Pairing]) -> None:
        self.pairs.set_items(pairs, tr("Neither model has rules in this language."))

    def _pair_chosen(self) -> None:
        def show(canvas: Canvas, learned: LearnedRule | None) -> None:
            canvas.show_drawing((lambda pen, _: draw_rule(learned.rule, pen).figure) if learned else None)

        pair = self.pairs.item
        for canvas, learned in ((self.before, pair and pair.old), (self.after, pair and pair.new)):
            canvas.advice = tr("It has no such rule.") if pair else ""
            show(canvas, learned or None)

    def _restore(self) -> None:
        if (model := self.versions.item) and self._session.attempt(partial(self._models.restore, model.version)):
            self._session.notify(tr("This model makes the suggestions until there is something new to learn."))

    def _export(self) -> None:
        def write(version: str, path: Path) -> None:
            with replacing(path) as draft:
                draft.write_bytes(self._models.data(version))
            self._session.notify(tr("Saved {file}", file=path.name))

        if model := self.versions.item:
            kinds, name = f"{tr('Models')} (*.model)", f"{self._session.project.path.stem}.model"
            ask_save(self, tr("Export…"), kinds, name, lambda p: self._session.attempt(lambda: write(model.version, p)))

    def _import(self) -> None:
        def adopt(model: Trained) -> None:
            adopt_model(self._session.project, model)
            self.versions.select(model.version)

        def read(paths: list[Path]) -> None:
            self._session.jobs.run(tr("Reading the model…"), read_model, paths[0], done=adopt)

        ask_files(self, tr("Import…"), f"{tr('Models')} (*.model);;* (*)", read, many=False)
