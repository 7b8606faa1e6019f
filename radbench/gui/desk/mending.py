"""Changes to the text itself, to how it is cut into words and sentences, and notes."""

from radbench.document import Report, edits
from radbench.document.edits.common import overlap
from radbench.gui.desk.describe import arrow_words, short_words
from radbench.gui.desk.forms import ask_line, ask_note
from radbench.gui.desk.text_view import TextView
from radbench.gui.session import Session
from radbench.gui.translation import later, tr
from radbench.gui.widgets import choose, confirm

_PREVIEW = 12  # letters shown on each side of a cut


class Mending:
    def __init__(self, session: Session, text: TextView) -> None:
        self._session, self._state, self._text = session, session.current, text

    def mend(self) -> None:
        """Retype the selected words, or the sentence. The tags follow their words."""
        start, end = self._state.selection.span
        start, end = (start, end) if start < end else self._state.group.span

        def save(text: str) -> None:
            if self._session.edit(later("Mend the text"), lambda r: edits.mend_text(r, start, end, text)):
                self._state.select_words(start, start + len(text))

        advice = tr("The tags follow their words, and the earlier text is kept.")
        ask_line(self._text, tr("Mend the text"), advice, self._state.report.text[start:end], save)

    def restore_text(self) -> None:
        session = self._session
        versions = session.project.earlier_texts(self._state.report.id)
        if not versions:
            session.notify(tr("This report's text has not been changed."))
            return

        def restore(text: str) -> None:
            session.edit(later("Restore an earlier text"), lambda r: edits.retext(r, text))

        choices = [
            (tr("As it was before {time} UTC", time=time[:19].replace("T", " ")), lambda text=text: restore(text))
            for time, text in versions
        ]
        choose(self._text, self._text.point_under_selection(), choices)

    def split_word(self) -> None:
        if not self._state.sentence.tokens:
            return
        token, text = self._state.sentence.tokens[self._state.token_index], self._state.report.text

        def split(offset: int) -> None:
            if self._session.edit(later("Split a word"), lambda r: edits.split_token(r, offset)):
                self._state.select_words(token.start, offset)

        choices = [
            (
                f"{text[token.start : cut][-_PREVIEW:]}  |  {text[cut : token.end][:_PREVIEW]}",
                lambda cut=cut: split(cut),
            )
            for cut in range(token.start + 1, token.end)
        ]
        if choices:
            choose(self._text, self._text.point_under_selection(), choices)

    def join_words(self) -> None:
        """Make one word of those selected, or of the selected one and the next."""
        state = self._state
        sentence, first = state.index, state.token_index
        count = sum(overlap((token.start, token.end), state.selection.span) for token in state.sentence.tokens)

        def join(report: Report) -> Report:
            for _ in range(max(count - 1, 1)):
                report = edits.join_tokens(report, sentence, first)
            return report

        if self._session.edit(later("Join words"), join):
            state.select_token(first)

    def split_sentence(self) -> None:
        offset = self._state.selection.span[0]
        self._session.edit(later("Split a sentence"), lambda r: edits.split_sentence(r, offset))

    def join_sentences(self) -> None:
        index = self._state.index
        self._session.edit(later("Join sentences"), lambda r: edits.join_sentences(r, index))

    def note(self) -> None:
        """A note on the selected tag, or else on the report."""
        state, phrase, relation = self._state, self._state.phrase, self._state.relation
        by = self._session.project.origin

        def noted(report: Report, text: str) -> Report:
            if phrase:
                return edits.set_phrase_note(report, phrase.id, text, by=by())
            if relation:
                return edits.set_relation_note(report, relation.id, text, by=by())
            return edits.set_report_note(report, text)

        subject = tr("The whole report")
        if phrase:
            subject = short_words(state, phrase.id)
        elif relation:
            subject = arrow_words(state, relation.type, relation.args)
        old = (phrase or relation or state.report).note
        ask_note(
            self._text, subject, old, lambda text: self._session.edit(later("Write a note"), lambda r: noted(r, text))
        )

    def remove_report(self) -> None:
        session, name = self._session, self._state.report.id
        question = tr("Remove the report {name} and its tags from the project? This cannot be undone.", name=name)
        confirm(self._text, question, tr("Remove"), lambda: session.attempt(lambda: session.project.remove([name])))
