"""The Words panel: the sentence's words, and beside them the selected word's readings to pick from."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from radbench.document import Layer, Token, edits
from radbench.document.review import Confirmed
from radbench.gui.actions import Actions
from radbench.gui.desk.forms import ask_line
from radbench.gui.desk.key_button import KeyButton
from radbench.gui.desk.readings import Reading, sentence_readings
from radbench.gui.desk.tables import Cell, CellsTable, tick_cell
from radbench.gui.session import Session
from radbench.gui.translation import language, later, tr
from radbench.gui.widgets import column, row
from radbench.language.lexicon import added_root
from radbench.text.folding import lower

_SENTENCES_KEPT = 200


class Readings(QObject):
    """The readings of the current sentence, asked for when first needed."""

    arrived = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._known: dict[tuple[str, ...], list[list[Reading]]] = {}
        self._asked: set[tuple[str, ...]] = set()
        # The old readings stay on show until the new model's come.
        session.model_changed.connect(self._asked.clear)
        session.model_changed.connect(self.arrived)

    def of_sentence(self) -> list[list[Reading]]:
        state = self._session.current
        lang, words = state.report.lang or "", state.sentence.words(state.report.text)
        key = (lang, *words)
        if words and key not in self._asked:
            if len(self._asked) > _SENTENCES_KEPT:
                self._asked.clear()
                self._known.clear()
            self._asked.add(key)
            job = self._session.learner.ask(sentence_readings, lang, words, language())
            self._session.jobs.watch(job, partial(self._keep, key))
        return self._known.get(key) or [[] for _ in words]

    def of_word(self) -> list[Reading]:
        words = self.of_sentence()
        return words[self._session.current.token_index] if words else []

    def _keep(self, key: tuple[str, ...], readings: list[list[Reading]]) -> None:
        self._known[key] = readings
        self.arrived.emit()


def reading_in_use(token: Token, readings: list[Reading]) -> Reading | None:
    if token.analysis or token.lemma:
        return next((reading for reading in readings if reading.text == token.analysis), None)
    return next(iter(readings), None)


class WordsPanel(QWidget):
    def __init__(self, session: Session, commands: Actions, readings: Readings) -> None:
        super().__init__()
        self._session, self._state, self._readings = session, session.current, readings
        self.words = CellsTable([("", 8), (tr("Word"), 36), (tr("Read as"), 56)], "")
        self.choices = CellsTable([("", 8), (tr("Readings, likeliest first"), 92)], tr("Analysing…"))
        self.tags = QCheckBox(tr("Linguist's tags"))
        self.tags.setChecked(session.preferences.show_tags)
        self.setFocusProxy(self.words)
        add = partial(commands.add, needs="report", within=[self])
        self.commands = [
            add("pick", tr("Pick this reading"), self._pick_marked, "Space"),
            add("to_readings", tr("Go to the word's readings"), self._enter_choices, "Right"),
            add("to_words", tr("Back to the words"), self.words.setFocus, "Left"),
            add("add_root", tr("Add a root…"), self._add_root, "A"),
            add("confirm_words", tr("Confirm the words"), self._confirm, "Return; Enter"),
        ]
        for number in range(9):
            add(f"pick_{number}", "", partial(self._pick, number), str(number + 1))
        buttons = row(KeyButton(commands["confirm_words"]), KeyButton(commands["add_root"]), None, self.tags, margin=3)
        self.setLayout(column(row(self.words, self.choices), buttons, spacing=0))
        self.words.row_chosen.connect(self._state.select_token)
        self.choices.clicked.connect(lambda index: self._pick(index.row()))
        self.tags.toggled.connect(self._show_tags)
        self._state.changed.connect(lambda: self._fill(scroll=False))
        self._state.selected.connect(self._fill)
        readings.arrived.connect(lambda: self._fill(scroll=False))

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()
        # The table learns its size only now, and can scroll to the selected word after that.
        QTimer.singleShot(0, self, lambda: self.words.scrollTo(self.words.currentIndex()))

    def _show_tags(self, shown: bool) -> None:
        self._session.preferences.change(show_tags=shown)
        self._fill()

    def _wording(self, reading: Reading) -> str:
        return reading.text if self.tags.isChecked() else reading.gloss

    def _fill(self, scroll: bool = True) -> None:
        if not self.isVisible():
            return
        state, sentence = self._state, self._state.sentence
        confirmed = (sentence.start, sentence.end) in Confirmed(state.report, "morphology")
        rows: list[tuple[Cell, ...]] = []
        for word, token, readings in zip(
            sentence.words(state.report.text), sentence.tokens, self._readings.of_sentence(), strict=True
        ):
            used = reading_in_use(token, readings)
            wording = self._wording(used) if used else token.analysis or token.lemma or ""
            rows.append((tick_cell(confirmed or token.picked is not None), Cell(word), Cell(wording, "muted")))
        self.words.cells.set_rows(rows)
        self.words.mark_row(state.token_index if rows else None, scroll)
        readings = self._readings.of_word()
        used = reading_in_use(sentence.tokens[state.token_index], readings) if rows else None
        before = self.choices.cells.rows
        self.choices.cells.set_rows(
            [
                (Cell(str(n), "muted"), Cell(self._wording(each), strong=each == used))
                for n, each in enumerate(readings, 1)
            ]
        )
        if scroll or before != self.choices.cells.rows:
            self.choices.mark_row(readings.index(used) if used else None)

    def _enter_choices(self) -> None:
        if self.choices.cells.rows:
            self.choices.setFocus()

    def _pick_marked(self) -> None:
        self._pick(max(self.choices.currentIndex().row(), 0))
        self._state.select_token(self._state.token_index + 1)

    def _pick(self, number: int) -> None:
        sentence, token, by = self._state.index, self._state.token_index, self._session.project.origin()
        for each in self._readings.of_word()[number : number + 1]:
            self._session.edit(
                later("Pick a reading"),
                lambda r, each=each: edits.pick(
                    r, sentence, token, each.text, each.lemma, each.upos, each.feats, by=by
                ),  # type: ignore[misc]
            )
        self.words.setFocus()

    def _confirm(self) -> None:
        confirm_layer(self._session, "morphology", later("Confirm the words"))

    def _add_root(self) -> None:
        session, lang = self._session, self._state.report.lang or ""

        def save(root: str) -> None:
            roots = session.project.setting("roots", {})
            # A root that the language pack refuses would stop every later training.
            if session.attempt(lambda: added_root(root, lang)) and root not in roots.get(lang, []):
                roots[lang] = [*roots.get(lang, []), root]
                if session.attempt(
                    lambda: session.project.set_setting("roots", roots, later("Add a root"), retrain=True)
                ):
                    session.learner.retrain()
                    session.notify(tr("The root {root} is added. Its readings follow in a moment.", root=root))

        words = self._state.sentence.words(self._state.report.text)
        word = lower(words[self._state.token_index], lang) if words else ""
        advice = tr("If no reading is right, type the word without its suffixes, as a dictionary would have it.")
        ask_line(self, tr("Add a root"), advice, word, lambda text: save(lower(text.strip(), lang)))


def confirm_layer(session: Session, layer: Layer, label: str) -> None:
    """Confirm the words or the arcs of the current sentence, and go to the next."""
    state, span = session.current, session.current.group.span
    if any((token.lemma if layer == "morphology" else token.head) is None for token in state.sentence.tokens):
        session.notify(tr("Some words of this sentence have nothing to confirm yet."))
        return
    session.edit(label, lambda r: edits.confirm(r, span, [layer], by=session.project.origin()))
    state.step_sentence(1)
