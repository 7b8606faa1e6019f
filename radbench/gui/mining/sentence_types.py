"""The archive's sentences by type, beside the rules that type them."""

from collections import Counter

from PySide6.QtWidgets import QComboBox, QLineEdit

from radbench.errors import RadbenchError
from radbench.gui.bench.editing import CodeBox
from radbench.gui.bench.panes import across
from radbench.gui.bench.table import Entry, ItemTable, count, words
from radbench.gui.mining.listing import ListTool
from radbench.gui.mining.parts import combo, language_choice
from radbench.gui.session import Session
from radbench.gui.translation import later, term, tr
from radbench.gui.widgets import button, card, column, plain_label, row
from radbench.mining.sentence_types import RuleError, SentenceRules, TypedSentence, builtin_rules
from radbench.project import mining
from radbench.project.mining import Frequent
from radbench.text.tokens import token_spans

_TONES = {"observation": "muted", "recommendation": "accent", "comparison": "good"}


def _entries(item: Frequent[TypedSentence]) -> list[Entry]:
    sentence = item.first
    return [words(term(sentence.type), _TONES.get(sentence.type, "ink")), count(item.times), words(sentence.text)]


class SentenceTypesTool(ListTool[Frequent[TypedSentence]]):
    def __init__(self, session: Session) -> None:
        columns = [(tr("Type"), 19), (tr("Times"), 9), (tr("Sentence"), 72)]
        advice = tr("Type the sentences to tell observations from technique, comparisons and recommendations.")
        table = ItemTable(tr("Sentence types"), columns, advice, _entries)
        super().__init__(session, table, tr("Type the sentences"), self._type)
        self._found: list[Frequent[TypedSentence]] = []
        self._unsaved: dict[str, str] = {}  # by language
        self._rules: SentenceRules | None = None
        self.kind, self.lang = combo(tr("Type"), [(tr("All types"), "")]), language_choice(session)
        self.kind.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.box = CodeBox(tr("Rules"))
        self.trial = QLineEdit(placeholderText=tr("Try a sentence"), maxLength=2000)
        self.trial.setAccessibleName(tr("Try a sentence"))
        self.builtin = button(
            tr("Back to the built-in rules"), lambda: self.box.setPlainText(builtin_rules(self._lang))
        )
        self.keep = button(tr("Save the rules"), self._save, primary=True)
        head = row(plain_label(tr("Rules"), "heading"), None, self.lang, margin=6)
        foot = column(self.trial, self.box.verdict, row(self.builtin, None, self.keep), margin=6)
        self.setLayout(column(across(self.pane(self.kind), card(head, self.box, foot), sizes=(56, 44))))
        self.kind.activated.connect(lambda _: self._show_kind())
        self.lang.currentIndexChanged.connect(lambda _: self._load())
        self.box.textChanged.connect(self._edited)
        self.trial.textChanged.connect(lambda _: self._explain())
        table.item_changed.connect(self._try_item)
        table.item_opened.connect(self._open)
        session.changed.connect(lambda change: self._load() if mining.SENTENCE_RULES in change.settings else None)
        self._load()

    @property
    def _lang(self) -> str:
        return str(self.lang.currentData())

    @property
    def _saved(self) -> str:
        return mining.sentence_rule_texts(self.session.project).get(self._lang, builtin_rules(self._lang))

    def _show_language(self, lang: str) -> None:
        if self.lang.findData(lang) < 0:
            self.lang.addItem(lang, lang)
        self.lang.setCurrentIndex(self.lang.findData(lang))

    def _load(self) -> None:
        self.box.set_text(self._unsaved.get(self._lang, self._saved))
        self._edited()

    def _edited(self) -> None:
        text = self._unsaved[self._lang] = self.box.text
        if text == self._saved:
            del self._unsaved[self._lang]
        self._rules = None
        try:
            self._rules = SentenceRules(text, self._lang)
        except RuleError as error:
            cause = tr(error.cause).format(word=error.word)
            self.box.say(tr("Line {line}: {cause}", line=error.line, cause=cause), "bad")
        except RadbenchError as error:
            self.box.say(str(error), "bad")
        self.builtin.setEnabled(text != builtin_rules(self._lang))
        self.keep.setEnabled(bool(self._rules) and self._lang in self._unsaved and not self.session.project.read_only)
        self._explain()

    def _explain(self) -> None:
        """The trial sentence's type by the rules as they stand in the editor, saved or not."""
        sentence = self.trial.text()
        if not self._rules:
            return
        if not sentence.strip():
            self.box.say(tr("Search uses these rules to find the recommendations of its results."))
            return
        item = self.table.item
        section = item.first.section if item and sentence == " ".join(item.first.text.split()) else "findings"
        pieces = [sentence[start:end] for start, end in token_spans(sentence)]
        typing = self._rules.typing(pieces, section)
        roles = ", ".join(f"{' '.join(pieces[first:after])} ({role})" for role, first, after in typing.roles[:12])
        self.box.say("\n".join(filter(None, [f"→ {term(typing.type)}", roles, "; ".join(typing.rules)])), "")

    def _try_item(self) -> None:
        if item := self.table.item:
            self._show_language(item.first.lang)
            self.trial.setText(" ".join(item.first.text.split()))
            self.trial.setCursorPosition(0)

    def _save(self) -> None:
        project, lang, text = self.session.project, self._lang, self.box.text
        saved = self.session.attempt(lambda: mining.set_sentence_rules(project, lang, text, later("Edit the rules")))
        if saved and self._found and self.start.isEnabled():
            self._type()

    def _type(self) -> None:
        def show(result: tuple[list[Frequent[TypedSentence]], Counter[str]]) -> None:
            self._found, totals = result
            chosen = self.kind.currentData()
            while self.kind.count() > 1:
                self.kind.removeItem(1)
            for kind, _ in totals.most_common():
                self.kind.addItem(term(kind), kind)
            self.kind.setCurrentIndex(max(self.kind.findData(chosen), 0))
            self.summary.setText(" · ".join(f"{term(kind)} {times}" for kind, times in totals.most_common()))
            self._show_kind()

        self.run(tr("Typing sentences…"), mining.sentence_list, done=show)

    def _show_kind(self) -> None:
        kind = self.kind.currentData()
        self.show_items([item for item in self._found if kind in ("", item.first.type)], self.summary.text())

    def _open(self) -> None:
        if item := self.table.item:
            self.open_place(item.first.report, item.first.span)
