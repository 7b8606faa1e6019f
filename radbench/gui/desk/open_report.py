"""The report on the desk and what is selected in it. Every view draws from here, so they always agree."""

from bisect import bisect_right
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from radbench.document import Finding, Phrase, Relation, Report, Scheme, Sentence, Span, phrase_key, relation_key
from radbench.document.edits.text import followed
from radbench.extraction.findings import findings
from radbench.graphs.concepts import Group, TagRef, sentence_groups
from radbench.project.renaming import Renaming
from radbench.project.summary import is_heading

NO_REPORT = Report("", "")


@dataclass(frozen=True, slots=True)
class Selection:
    """Some words, and with them perhaps a tag or a whole finding. An empty span only points at a sentence."""

    span: Span = (0, 0)
    tag: TagRef | None = None
    finding: Finding | None = None
    held: tuple[str, ...] = ()  # ids of the phrases picked up for a new relation


class OpenReport(QObject):
    opened = Signal()  # another report
    changed = Signal()  # another report, or another state of the same one
    selected = Signal()  # the user moved: views scroll to the selection

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.report = NO_REPORT
        self.scheme = Scheme()
        self.names = Renaming()  # to the built-in names, by which sites, sides and sizes are found
        self.selection = Selection()
        self.phrases: dict[str, Phrase] = {}
        self.relations: dict[str, Relation] = {}
        self.groups: list[Group] = sentence_groups(NO_REPORT)
        self._findings: list[Finding] | None = None
        self._still_true: list[Finding] = []

    def show(self, report: Report, scheme: Scheme) -> None:
        """Show a report. If it is the open one, the selection stays on the same words and tags, whatever their ids."""
        same = report.id == self.report.id
        before, groups = (self.phrases, self.relations), sentence_groups(report)
        if same and report.text != self.report.text:
            before = self._follow_mend(report)
        self._still_true = self._rows_untouched(report, groups) if same else []
        self.report, self.scheme, self.groups, self._findings = report, scheme, groups, None
        self.phrases = report.phrases_by_id()
        self.relations = {relation.id: relation for relation in report.relations or ()}
        if same:
            self.selection = self._carried_over(*before)
        else:
            start = self.groups[0].span[0]
            self.selection = Selection((start, start))
            self.opened.emit()
        self.changed.emit()

    def _follow_mend(self, report: Report) -> tuple[dict[str, Phrase], dict[str, Relation]]:
        """Move the selection with its words. A mend changes no id, so the tags as they were are those that remain."""
        self.selection = replace(self.selection, span=followed(self.selection.span, self.report.text, report.text))
        return self.phrases | report.phrases_by_id(), self.relations

    def _rows_untouched(self, report: Report, groups: list[Group]) -> list[Finding]:
        """The findings that hold for the next state too, so that an edit in a long report costs one sentence."""
        if (report.text, report.sections, len(groups)) != (self.report.text, self.report.sections, len(self.groups)):
            return []
        pairs = list(zip(self.groups, groups, strict=True))
        # A relation that leaves its sentence puts a phrase into two groups.
        grouped = sum(len(old.phrases) + len(new.phrases) for old, new in pairs)
        if grouped > len(self.phrases) + len(report.phrases or ()):
            return []
        changed = {phrase.id for old, new in pairs if old != new for phrase in old.phrases}
        return [row for row in self._findings or self._still_true if row.phrase not in changed]

    def _carried_over(self, phrases: dict[str, Phrase], relations: dict[str, Relation]) -> Selection:
        def phrase_now(name: str) -> str | None:
            old = phrases[name]
            if name in self.phrases and self.phrases[name].spans == old.spans:
                return name  # though its label may be another
            alike = [p.id for p in self.phrases.values() if p.start == old.start and phrase_key(p) == phrase_key(old)]
            return next(iter(alike), None)

        def relation_now(name: str) -> str | None:
            key = relation_key(relations[name], phrases)
            if name in self.relations and relation_key(self.relations[name], self.phrases) == key:
                return name
            return next((r.id for r in self.relations.values() if relation_key(r, self.phrases) == key), None)

        old, size = self.selection, len(self.report.text)
        tag = None
        if old.tag and (name := (phrase_now if old.tag[0] == "phrase" else relation_now)(old.tag[1])):
            tag = (old.tag[0], name)
        finding = None
        if old.finding and tag:
            finding = next((row for row in self.findings if row.phrase == tag[1]), None)
        held = tuple(filter(None, map(phrase_now, old.held)))
        return Selection((min(old.span[0], size), min(old.span[1], size)), tag, finding, held)

    @property
    def findings(self) -> list[Finding]:
        if self._findings is None:
            self._findings = findings(self.names.apply(self.report), self._still_true)
        return self._findings

    def index_at(self, offset: int) -> int:
        return max(bisect_right(self.groups, offset, key=lambda group: group.span[0]) - 1, 0)

    @property
    def index(self) -> int:
        """The number of the sentence that is being worked on."""
        return self.index_at(self.selection.span[0])

    @property
    def group(self) -> Group:
        return self.groups[self.index]

    @property
    def sentence(self) -> Sentence:
        return self.report.sentences[self.index] if self.report.sentences else Sentence(*self.group.span)

    @property
    def token_index(self) -> int:
        """The selected word's place in its sentence, from 0."""
        return max(bisect_right(self.sentence.tokens, self.selection.span[0], key=lambda token: token.start) - 1, 0)

    @property
    def phrase(self) -> Phrase | None:
        tag = self.selection.tag
        return self.phrases[tag[1]] if tag and tag[0] == "phrase" else None

    @property
    def relation(self) -> Relation | None:
        tag = self.selection.tag
        return self.relations[tag[1]] if tag and tag[0] == "relation" else None

    def tag(self, ref: TagRef) -> Phrase | Relation:
        return self.phrases[ref[1]] if ref[0] == "phrase" else self.relations[ref[1]]

    def selected_tags(self) -> set[TagRef]:
        """What is drawn as selected: a relation with its phrases, a finding with all that its row folds in."""
        tags: set[TagRef] = {self.selection.tag} if self.selection.tag else set()
        if finding := self.selection.finding:
            tags.update(("phrase", name) for name in finding.phrases)
            tags.update(("relation", name) for name in finding.relations)
        elif relation := self.relation:
            tags.update(("phrase", name) for name in relation.args.values())
        return tags

    def select(self, selection: Selection) -> None:
        self.selection = selection
        self.selected.emit()

    def select_span(self, start: int, end: int) -> None:
        self.select(Selection((start, end), held=self.selection.held))

    def select_sentence(self, index: int) -> None:
        start = self.groups[min(max(index, 0), len(self.groups) - 1)].span[0]
        self.select_span(start, start)

    def step_sentence(self, step: int) -> None:
        """Go to the next or the previous sentence, past headings."""
        later = range(self.index + step, len(self.groups) if step > 0 else -1, step)
        self.select_sentence(
            next((n for n in later if not is_heading(self.report.text, self.groups[n].span)), self.index)
        )

    def select_token(self, index: int) -> None:
        if tokens := self.sentence.tokens:
            token = tokens[min(max(index, 0), len(tokens) - 1)]
            self.select_span(token.start, token.end)

    def select_tag(self, ref: TagRef, finding: Finding | None = None) -> None:
        tag = self.tag(ref)
        # A relation lies where its last phrase does, as it does in the graph.
        last = tag if isinstance(tag, Phrase) else max(map(self.phrases.__getitem__, tag.args.values()), key=_start)
        self.select(Selection((last.start, last.end), ref, finding, self.selection.held))

    def select_words(self, start: int, end: int) -> None:
        """Select a stretch, as a phrase if it is exactly one."""
        group = self.groups[self.index_at(start)]
        if phrase := next((p for p in group.phrases if (p.start, p.end) == (start, end)), None):
            self.select_tag(("phrase", phrase.id))
        else:
            self.select_span(start, end)

    def hold(self, phrases: tuple[str, ...]) -> None:
        self.select(replace(self.selection, held=phrases))


def _start(phrase: Phrase) -> int:
    return phrase.start
