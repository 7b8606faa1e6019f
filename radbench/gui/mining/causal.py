"""The sentences that state a cause, beside the patterns that found them and the seeds that those came from."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QTextBrowser, QWidget

from radbench.graphs.shapes import mix
from radbench.gui.bench import table
from radbench.gui.bench.panes import across, down, menu_button, tabbed
from radbench.gui.files import ask_files, ask_folder
from radbench.gui.mining.parts import filter_box, start_mining
from radbench.gui.mining.seeds import SeedsPane
from radbench.gui.session import Session
from radbench.gui.theme import theme, themes
from radbench.gui.translation import later, tr, tr_count
from radbench.gui.widgets import button, card, column, plain_caption, plain_label, row
from radbench.mining.causal.dictionary import Pattern
from radbench.mining.causal.scoring import Causes, Scored, score
from radbench.project import causes
from radbench.project.history import Change

_THRESHOLD = 30  # hundredths
# Each is the label of an undo step.
_STEPS = later("Prune a pattern"), later("Restore a pattern")


class CausalTool(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found: Causes | None = None
        self._rescored: list[Scored] = []
        self._times: dict[str, int] = {}
        self._uses: Counter[str] = Counter()
        self._pruned: set[str] = set()
        self._corpus: list[Path] = []
        self.finding = button(tr("Find causal sentences"), self._mine, primary=True)
        self.corpus = menu_button("", self._corpus_choices)
        self.threshold = QSlider(Qt.Orientation.Horizontal)
        self.threshold.setRange(1, 99)
        self.threshold.setValue(_THRESHOLD)
        self.threshold.setAccessibleName(tr("Threshold"))
        self.threshold.setFixedWidth(160)
        self.summary = plain_label("", "muted")
        headings = [(tr("Score"), 8), (tr("Pattern"), 23), (tr("Sentence"), 61), (tr("Times"), 8)]
        self.sentences = table.ItemTable(tr("Causal sentences"), headings, "", self._sentence_cells, _place)
        headings = [(tr("Pattern"), 44), (tr("Weight"), 17), (tr("Sentences"), 20), (tr("Source"), 19)]
        advice = tr("The seeds' patterns and their paraphrases are listed here.")
        self.patterns = table.ItemTable(tr("Patterns"), headings, advice, self._pattern_cells, lambda p: p.path)
        self.reading = QTextBrowser(openLinks=False)
        self.reading.setAccessibleName(tr("Sentence"))
        self.origin = plain_label("", "muted", wrap=True)
        self.pruning = button("", self._prune)
        self.seeds = SeedsPane(session)
        self._lay_out()
        self.threshold.valueChanged.connect(self._list_sentences)
        self.sentences.item_changed.connect(self._show_sentence)
        self.sentences.item_opened.connect(self._open)
        self.patterns.item_changed.connect(self._show_pattern)
        self.patterns.item_opened.connect(self._prune)
        session.changed.connect(self._changed)
        themes.changed.connect(self._show_sentence)
        self._set_corpus([])
        self._rescore()

    def _lay_out(self) -> None:
        saving = button(tr("Save the table…"), self._save)
        top = row(self.finding, self.corpus, None, plain_label(tr("Threshold")), self.threshold, self.summary, saving)
        listing = card(row(filter_box(self.sentences.set_filter), margin=4), self.sentences)
        dictionary = QWidget()
        below = column(self.origin, row(self.pruning, None), margin=6)
        dictionary.setLayout(
            column(row(filter_box(self.patterns.set_filter), margin=4), self.patterns, below, spacing=0)
        )
        self.tabs, pages = tabbed([(tr("Patterns"), dictionary), (tr("Seeds"), self.seeds)])
        left = down(listing, card(self.reading), sizes=(76, 24))
        whole = column(top, across(left, card(self.tabs, pages), sizes=(63, 37)))
        whole.setContentsMargins(0, 6, 0, 0)
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def _corpus_choices(self) -> list[tuple[str, Callable[[], object]]]:
        title = tr("A corpus to learn paraphrases from")
        return [
            (tr("This project's reports"), lambda: self._set_corpus([])),
            (tr("Other files…"), lambda: ask_files(self, title, "* (*)", self._set_corpus)),
            (tr("Another folder…"), lambda: ask_folder(self, title, lambda path: self._set_corpus([path]))),
        ]

    def _set_corpus(self, paths: list[Path]) -> None:
        self._corpus = paths
        name = paths[0].name[:30] + " …" * (len(paths) > 1) if paths else tr("This project's reports")
        self.corpus.setText(plain_caption(tr("Paraphrases from: {corpus}", corpus=name)))

    def _mine(self) -> None:
        def done(result: tuple[Causes, dict[str, int]]) -> None:
            self._found, self._times = result
            self.sentences.set_items([])
            self._rescore()
            self.sentences.setFocus()

        title = tr("Finding causal sentences…")
        start_mining(self._session, self.finding, title, causes.mine_causes, self._corpus, done=done)

    def _changed(self, change: Change) -> None:
        if change.listing and self._found:
            kept = [each for each in self._found.sentences if each.id in self._session.project]
            self._found = replace(self._found, sentences=kept)
        if change.listing or causes.PRUNED in change.settings:
            self._rescore()

    def _rescore(self) -> None:
        """Each sentence keeps all its hits, so pruning needs no new parse."""
        found, self._pruned = self._found or Causes([], []), causes.pruned_paths(self._session.project)
        self._rescored = [
            each if len(hits) == len(each.hits) else replace(each, hits=hits, score=score(hits))
            for each in found.sentences
            for hits in [tuple(hit for hit in each.hits if hit.path not in self._pruned)]
        ]
        self._rescored.sort(key=lambda each: -each.score)
        self._uses = Counter(path for each in found.sentences for path in {hit.path for hit in each.hits})
        self.patterns.set_items(sorted(found.patterns, key=lambda p: (-p.weight, -self._uses[p.path])))
        self._list_sentences()
        self._show_pattern()

    def _list_sentences(self) -> None:
        least = self.threshold.value() / 100
        shown = [each for each in self._rescored if each.score >= least]
        advice = (
            tr("No sentence reaches the threshold. Lower it, or add a seed.")
            if self._found
            else tr("Press “Find causal sentences” to rank the sentences that state a cause.")
        )
        self.sentences.set_items(shown, advice)
        counted = tr_count("{count} sentence", "{count} sentences", len(shown))
        self.summary.setText(f"{table.decimal(least, 2)}  ·  {counted}")

    def _sentence_cells(self, each: Scored) -> list[table.Entry]:
        wording = table.words(each.pattern.wording if each.pattern else "", "muted")
        return [table.share(each.score), wording, table.words(each.sentence), table.count(self._times[each.sentence])]

    def _pattern_cells(self, pattern: Pattern) -> list[table.Entry]:
        is_pruned = pattern.path in self._pruned
        tone = "faint" if is_pruned else "ink"
        source = tr("pruned") if is_pruned else tr("seed") if pattern.similarity is None else tr("paraphrase")
        numbers = table.share(pattern.weight, tone=tone), table.count(self._uses[pattern.path], tone)
        return [table.words(pattern.wording, tone), *numbers, table.words(source, "bad" if is_pruned else "muted")]

    def _show_sentence(self) -> None:
        each = self.sentences.item
        self.reading.setHtml(_marked(each) if each else "")
        if each and each.pattern and self.sentences.hasFocus():
            self.patterns.select(each.pattern.path)

    def _show_pattern(self) -> None:
        pattern = self.patterns.item
        self.pruning.setEnabled(pattern is not None and not self._session.project.read_only)
        self.pruning.setText(tr("Restore the pattern") if pattern and pattern.path in self._pruned else tr("Prune it"))
        self.origin.setText(f"{pattern.path}\n{_origin(pattern)}" if pattern else "")

    def _prune(self) -> None:
        if pattern := self.patterns.item:
            wanted = pattern.path not in self._pruned
            self._session.attempt(lambda: causes.set_pruned(self._session.project, [pattern.path], wanted))

    def _open(self) -> None:
        if each := self.sentences.item:
            self._session.open_report(each.id, each.span)

    def _save(self) -> None:
        self.sentences.save(self._session)


def _place(each: Scored) -> object:
    return each.id, each.span


def _origin(pattern: Pattern) -> str:
    seed = pattern.seed.replace("*", "")
    if pattern.similarity is None:
        return tr("From the seed: {seed}", seed=seed)
    return tr("Joins nouns like those of: {seed}", seed=seed)


def _marked(each: Scored) -> str:
    """The sentence, escaped, with the pattern's words and its two nouns marked."""
    colours, hit = theme(), each.pattern
    styles = dict.fromkeys(hit.nouns if hit else (), f"background:{mix(colours.paper, colours.accent, 0.25)}")
    styles |= dict.fromkeys(hit.words if hit else (), f"background:{mix(colours.paper, colours.warning, 0.35)}")
    pieces, done = [], 0
    for (start, end), style in sorted(styles.items()):
        pieces += [
            escape(each.sentence[done:start]),
            f'<span style="{style}">{escape(each.sentence[start:end])}</span>',
        ]
        done = end
    matched = "; ".join(dict.fromkeys(other.wording for other in each.hits if other.strength > 0))
    about = f'<p style="color:{colours.muted}">{escape(each.id)} · {escape(matched)}</p>'
    return f'<p style="color:{colours.ink}">{"".join(pieces)}{escape(each.sentence[done:])}</p>{about}'
