"""Review: accept, reject and confirm, each of which moves on to what comes next."""

from collections.abc import Callable

from radbench.document import edits
from radbench.document.review import Confirmed
from radbench.graphs.concepts import TagRef
from radbench.gui.desk.words import sentence_tags
from radbench.gui.session import Session
from radbench.gui.translation import later, tr
from radbench.project.choosing import next_open, next_useful
from radbench.project.listing import ReportFilter
from radbench.project.summary import open_spans


class Reviewing:
    def __init__(self, session: Session, wanted: Callable[[], ReportFilter]) -> None:
        self._session, self._state = session, session.current
        self._by, self._wanted = session.project.origin, wanted

    def accept(self) -> None:
        """Accept the selected finding, relation or phrase; with none of them, the sentence."""
        selection = self._state.selection
        if not selection.tag:
            self.confirm_sentence()
            return
        tags, following = self._state.selected_tags(), self._following()
        phrases, relations = ([name for kind, name in tags if kind == wanted] for wanted in ("phrase", "relation"))
        self._session.edit(later("Accept"), lambda r: edits.accept(r, phrases, relations, by=self._by()))
        self._move_on(following, among_findings=selection.finding is not None)

    def reject(self) -> None:
        """Remove the selected tag, whoever made it. It is not suggested again."""
        selection = self._state.selection
        if not selection.tag:
            self._session.notify(tr("Select a phrase, a relation or a finding first."))
            return
        (kind, name), following = selection.tag, self._following()
        label = later("Reject") if self._state.tag(selection.tag).suggested else later("Delete")
        self._session.edit(label, lambda r: edits.delete(r, *(([name], []) if kind == "phrase" else ([], [name]))))
        self._move_on(following, among_findings=selection.finding is not None)

    def _following(self) -> list[TagRef]:
        """What comes after the selection: the report's later findings, or the sentence's later tags of its kind."""
        state, tag = self._state, self._state.selection.tag
        tags: list[TagRef] = (
            [("phrase", row.phrase) for row in state.findings] if state.selection.finding else sentence_tags(state)
        )
        return [other for other in tags[tags.index(tag) + 1 :] if other[0] == tag[0]] if tag and tag in tags else []

    def _move_on(self, following: list[TagRef], among_findings: bool) -> None:
        state = self._state
        rows = {row.phrase: row for row in state.findings} if among_findings else {}
        for kind, name in following:
            if among_findings:
                waiting = name in rows and rows[name].suggested
            else:
                tag = state.phrases.get(name) if kind == "phrase" else state.relations.get(name)
                waiting = tag is not None and tag.suggested
            if waiting:
                state.select_tag((kind, name), rows.get(name))
                return
        if not state.selection.tag:
            state.select_sentence(state.index)

    def _unread(self) -> bool:
        """Confirming before the suggestions have come would teach that the report has no findings."""
        if self._session.awaits_suggestions:
            self._session.notify(tr("The suggestions for this report are on their way."))
            return True
        return False

    def confirm_sentence(self) -> None:
        state, span = self._state, self._state.group.span
        if self._unread():
            return
        self._session.edit(later("Confirm a sentence"), lambda r: edits.confirm(r, span, by=self._by()))
        if left := open_spans(state.report):
            start = next((start for start, _ in left if start > span[0]), left[0][0])
            state.select_span(start, start)
        else:
            state.select_sentence(state.index)
            self._session.notify(tr("Every sentence is confirmed. Ctrl+Enter opens the next report."))

    def reopen_sentence(self) -> None:
        span = self._state.group.span
        self._session.edit(later("Reopen a sentence"), lambda r: edits.unconfirm(r, span))

    def toggle_sentence(self) -> None:
        span = self._state.group.span
        if span in Confirmed(self._state.report, "relations"):
            self.reopen_sentence()
        elif not self._unread():
            self._session.edit(later("Confirm a sentence"), lambda r: edits.confirm(r, span, by=self._by()))

    def reject_sentence(self) -> None:
        span = self._state.group.span
        self._session.edit(later("Reject the sentence's suggestions"), lambda r: edits.reject_within(r, span))

    def accept_all(self) -> None:
        self._session.edit(later("Accept all suggestions"), lambda r: edits.accept_all(r, by=self._by()))

    def finish(self) -> None:
        """Confirm what is left of the report, and open the next in the list that is not done."""
        if not self._unread():
            self._session.edit(later("Finish a report"), lambda r: edits.confirm(r, by=self._by()))
            if not open_spans(self._state.report):
                self._open(next_open(self._session.project, self._state.report.id, self._wanted()))

    def open_most_useful(self) -> None:
        self._open(next_useful(self._session.project, self._state.report.id))

    def _open(self, report_id: str | None) -> None:
        if report_id:
            self._session.open_report(report_id)
        else:
            self._session.notify(tr("No other report is waiting. Import more, or export the dataset."))

    def step_finding(self, step: int) -> None:
        state = self._state
        rows, selection = state.findings, state.selection
        if not rows:
            return
        if selection.finding in rows:
            index = rows.index(selection.finding) + step
        else:
            index = sum(state.phrases[row.phrase].start < selection.span[0] for row in rows) - (step < 0)
        row = rows[index % len(rows)]
        state.select_tag(("phrase", row.phrase), row)
