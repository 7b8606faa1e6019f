"""The Rules workspace: the table of rules, the chosen rule with its matches and its history, and the templates."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QProgressBar, QStackedWidget, QWidget

from radbench.files import replacing
from radbench.gui.bench.asking import Asker
from radbench.gui.bench.canvas import pen_for
from radbench.gui.bench.history import HistoryPage
from radbench.gui.bench.panes import across, down, menu_button, tabbed
from radbench.gui.bench.rule_editor import RuleEditor
from radbench.gui.bench.sightings import MatchList, SentenceView
from radbench.gui.bench.table import Entry, ItemTable, count, share, words
from radbench.gui.bench.templates import TemplatesPage
from radbench.gui.bench.variations import VariationsForm
from radbench.gui.files import ask_save
from radbench.gui.session import Session
from radbench.gui.theme import load_theme
from radbench.gui.translation import LANGUAGES, language, later, term, tr
from radbench.gui.widgets import button, card, column, open_form, plain_label, plain_tooltip, row
from radbench.project.bench.choices import Choices, blank_rule, rule_settings
from radbench.project.bench.questions import Overview, languages
from radbench.project.history import Change
from radbench.rules.book import rule_book
from radbench.rules.comparison import Unseen
from radbench.rules.inquiry import Group, Sighting
from radbench.rules.learned import LearnedRule
from radbench.rules.notation import rule_text
from radbench.rules.rule import Rule

_SETTLE_MS = 1500  # after suggestions change, which they do in bursts


class RulesWorkspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._asker = session, Asker.of(session)
        self._estimator = Asker(session, low_priority=True)
        self.overview: Overview | None = None
        self._unseen: dict[str, Unseen] = {}
        self._estimated: object = None  # the state of things that `_unseen` was asked for
        self._wanted: str | None = None  # the rule to select when the table is next filled
        self._is_stale = True
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._refresh)

        self.languages = QComboBox()
        self.languages.setAccessibleName(tr("Language"))
        self.languages.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.languages.activated.connect(lambda _: self.set_language(self.lang))
        self.summary = plain_label("", "muted")
        self.summary.setMinimumWidth(1)
        self.reading = QProgressBar(textVisible=False)
        self.reading.setMaximumSize(120, 6)
        self.reading.hide()
        self.filter = QLineEdit(placeholderText=tr("Filter by type, label or constraint"), clearButtonEnabled=True)
        self.table = self._rule_table()
        self.editor = RuleEditor(session)
        self.sentence = SentenceView(session)
        self.matches = MatchList(self.sentence, "")
        self.history, self.templates = HistoryPage(session), TemplatesPage(session)
        self._lay_out()

        self.filter.textChanged.connect(self.table.set_filter)
        self.table.item_changed.connect(self._rule_chosen)
        self.table.item_opened.connect(self.matches.table.setFocus)
        self.editor.drafted.connect(self._ask_about_draft)
        self.editor.save_wanted.connect(self._save_draft)
        self.editor.discard_wanted.connect(lambda: self.editor.show(self.table.item))
        self.editor.pin_wanted.connect(self._pin)
        self.editor.disable_wanted.connect(self._disable)
        self._asker.refusals["matches"] = self.editor.refuse
        session.changed.connect(self._project_changed)
        session.learner_polled.connect(self._show_progress)
        session.closing.connect(self._later.stop)
        self.setFocusProxy(self.table)

    def _rule_table(self) -> ItemTable[LearnedRule]:
        columns = [(tr("Relation"), 23), (tr("Joins"), 30), (tr("Covered"), 13), (tr("Errors"), 10), (tr("Unseen"), 12)]
        columns += [(tr("Only it"), 12), (tr("Rule"), 0)]
        table = ItemTable(tr("Rules"), columns, tr("Reading the sentences…"), self._entries, lambda rule: rule.text)
        explanation = tr(
            "Covered: tagged relations that the rule finds. Errors: its other matches in confirmed sentences.\n"
            "Unseen: its precision on sentences that it was not trained on; ≈ is estimated by cross-validation.\n"
            "Only it: tagged relations that no other rule finds. ★ is pinned, ∅ disabled."
        )
        table.horizontalHeader().setToolTip(plain_tooltip(explanation))
        return table

    def _lay_out(self) -> None:
        upper = across(self.editor.widget, self.matches.widget, sizes=(53, 47))
        self.tabs, pages = tabbed(
            [
                (tr("Rule and matches"), down(upper, self.sentence.widget, sizes=(70, 30))),
                (tr("How it was learned"), self.history),
            ]
        )
        self.tabs.addTab(tr("Templates"))
        self._stack = QStackedWidget()
        new = button(tr("New rule"), lambda: self.open_draft(blank_rule(self._session.project)))
        self._stack.addWidget(across(card(row(self.filter, new, margin=4), self.table), pages, sizes=(37, 63)))
        self._stack.addWidget(self.templates)
        self.tabs.currentChanged.connect(self._page_changed)
        vary = button(tr("Variations…"), self._vary)
        vary.setEnabled(not self._session.project.read_only)
        self.export = menu_button(
            tr("Save…"),
            lambda: [
                (tr("Rule book (HTML)…"), lambda: self._save_book(False)),
                (tr("Rule book with example sentences…"), lambda: self._save_book(True)),
                (tr("Table of rules (CSV)…"), lambda: self.table.save(self._session)),
                (tr("Drawing of this rule…"), self.editor.canvas.save),
                (tr("Covering curve…"), self.history.curve.save),
                (tr("Annealing trace…"), self.history.trace.save),
            ],
        )
        top = row(self.languages, self.tabs, self.summary, self.reading, vary, self.export, spacing=10)
        top.setStretch(2, 1)
        self.setLayout(column(top, self._stack, spacing=4))

    @property
    def lang(self) -> str:
        return str(self.languages.currentData() or "")

    @property
    def is_settled(self) -> bool:
        return not (self._asker.busy or self._later.isActive())

    def set_language(self, lang: str) -> None:
        self._add_languages([lang])
        self.languages.setCurrentIndex(self.languages.findData(lang))
        self._unseen, self.overview = {}, None
        self.editor.show(None)
        self.table.set_items([], tr("Reading the sentences…"))
        self._refresh()

    def open_rule(self, lang: str, rule: Rule) -> None:
        """Select one of the model's rules."""
        self._wanted = rule_text(rule)
        self.filter.clear()
        self.tabs.setCurrentIndex(0)
        self.set_language(lang)

    def open_draft(self, rule: Rule) -> None:
        """Start on a rule that the model does not have."""
        self.tabs.setCurrentIndex(0)
        self.editor.show(None, rule)
        self.editor.box.setFocus()

    def _add_languages(self, codes: list[str]) -> None:
        for code in codes:
            if self.languages.findData(code) < 0:
                self.languages.addItem(LANGUAGES.get(code, code), code)

    # Keeping up with the project

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._refresh()

    def _project_changed(self, change: Change) -> None:
        self._is_stale = True
        is_passing = change.suggestions_only and not change.settings
        if self.isVisible() and not (is_passing and self._later.isActive()):
            # Reading an archive again takes seconds, which would hold up the previews.
            pause = _SETTLE_MS + 2 * (self.overview.sentences if self.overview else 0)
            self._later.start(pause if is_passing else 0)

    def _refresh(self) -> None:
        self._is_stale = False
        self._asker.run("languages", self._take_languages, languages)

    def _take_languages(self, codes: list[str]) -> None:
        self._add_languages([*codes, *LANGUAGES])
        self._asker.ask("overview", self._take_overview, self.lang, "overview")
        self.templates.refresh(self.lang)

    def _show_progress(self) -> None:
        job = self._asker.job
        self.reading.setVisible(bool(job and job.step and not self.overview))
        self.reading.setValue(round(100 * job.fraction) if job else 0)

    def _take_overview(self, overview: Overview) -> None:
        self.overview = overview
        values = {"rules": len(overview.rules), "confirmed": overview.confirmed, "sentences": overview.sentences}
        if not overview.confirmed:
            summary = tr("{rules} rules, counted on their training sentences: none is confirmed here yet", **values)
        elif overview.complete:
            summary = tr("{rules} rules; {confirmed} of {sentences} sentences confirmed", **values)
        else:
            summary = tr("{rules} rules; {confirmed} of the first {sentences} sentences confirmed", **values)
        if self._session.project.setting("method", "auto") != "rules":
            summary += f".  {tr('Rules make the suggestions only when the method is Learned rules.')}"
        self.summary.setText(summary)
        self.summary.setToolTip(plain_tooltip(summary))
        self._fill()
        if self._wanted:
            self.table.select(self._wanted)
            self._wanted = None
        self._ask_about_draft()
        state = self.lang, overview.version, overview.confirmed, frozenset(rule.text for rule in overview.rules)
        if overview.confirmed and state != self._estimated:
            self._estimated = state
            self._estimator.ask("unseen", self._take_unseen, self.lang, "unseen")

    def _take_unseen(self, unseen: dict[str, Unseen]) -> None:
        self._unseen = unseen
        self._fill()

    def _fill(self) -> None:
        rules = sorted(self.overview.rules if self.overview else (), key=lambda rule: -rule.covered)
        self.table.set_items(rules, tr("No rules yet. Confirm some sentences with relations, and they are learned."))

    def _entries(self, rule: LearnedRule) -> list[Entry]:
        tone, mark = ("faint", "∅ ") if rule.disabled else ("ink", "★ " * rule.pinned)
        right, wrong, estimated = self._unseen.get(rule.text, Unseen(0, 0, False))
        filling = [node for node in rule.rule.nodes if node.role and node.labels]
        joined = ["/".join(map(term, node.labels)) for node in filling[1:] + filling[:1]]
        return [
            words(mark + term(rule.rule.type), tone),
            words(" → ".join(joined), "muted"),
            count(rule.covered, tone),
            count(rule.errors, "bad" if rule.errors and not rule.disabled else "faint"),
            share(right, right + wrong, tone, "≈" * estimated),
            count(rule.unique, tone),
            Entry(words(rule.text).cell, rule.text),
        ]

    # The chosen rule

    def _rule_chosen(self) -> None:
        chosen, editor = self.table.item, self.editor
        is_same = bool(chosen and editor.original and chosen.text == editor.original.text)
        # New counts, or a new model, must not wipe out an edit. Only the user's own choice of another rule does.
        if editor.is_edited and (is_same or not self.table.hasFocus()):
            return
        editor.show(chosen)

    def _page_changed(self, place: int) -> None:
        self._stack.setCurrentIndex(int(place == 2))
        self._ask_about_draft()

    def _ask_about_draft(self) -> None:
        draft, original = self.editor.draft, self.editor.original
        self._asker.forget("matches")
        self.history.show_rule(original, self.overview)
        if not draft:
            self.matches.show({})
        elif self.tabs.currentIndex() == 1 and original:
            self._asker.ask("matches", self.history.show_seed, self.lang, "seed", original)
        elif original and draft == original.rule:
            self._asker.ask("matches", self.matches.show, self.lang, "matches", draft)
        else:
            self._asker.ask("matches", self._take_preview, self.lang, "preview", original and original.rule, draft)

    def _take_preview(self, groups: dict[str, Group]) -> None:
        self.editor.show_preview(groups)
        self.matches.show({name: group for name, group in groups.items() if name != "unreviewed"})

    @property
    def _choices(self) -> Choices:
        return Choices(self._session.project, self.lang)

    def _save_draft(self) -> None:
        draft, original = self.editor.draft, self.editor.original
        label = later("Edit a rule") if original else later("Add a rule")
        if draft and self._session.attempt(lambda: self._choices.replace(original, draft, label)) is not None:
            self._wanted = rule_text(draft)
            self.filter.clear()
            self.editor.show(LearnedRule(draft, pinned=True))

    def _pin(self, pinned: bool) -> None:
        if rule := self.editor.original:
            label = later("Pin a rule") if pinned else later("Unpin a rule")
            self._session.attempt(lambda: self._choices.pin(rule, pinned, label))

    def _disable(self, disabled: bool) -> None:
        if rule := self.editor.original:
            label = later("Disable a rule") if disabled else later("Enable a rule")
            self._session.attempt(lambda: self._choices.disable(rule, disabled, label))

    def _vary(self) -> None:
        form, session = VariationsForm(rule_settings(self._session.project)), self._session

        def accepted() -> None:
            if session.attempt(lambda: self._choices.vary(form.settings, later("Change the variations"))):
                session.learner.retrain()

        open_form(self, tr("How this project's rules are learned"), column(form), accepted)

    def _save_book(self, with_examples: bool) -> None:
        lang, rules = self.lang, self.overview.rules if self.overview else []

        def write(path: Path, examples: dict[tuple[str, str], list[Sighting]]) -> None:
            page = rule_book({lang: rules}, pen_for(self._session, load_theme("light")), examples, tr, language())
            with replacing(path) as draft:
                draft.write_text(page, encoding="utf-8", errors="replace")
            self._session.notify(tr("Saved {file}", file=path.name))

        def chosen(path: Path) -> None:
            def save(examples: dict[tuple[str, str], list[Sighting]]) -> None:
                self._session.attempt(lambda: write(path, examples))

            self._asker.ask("book", save, lang, "examples") if with_examples else save({})

        ask_save(self, tr("Rule book"), "HTML (*.html)", "rules.html", chosen)
