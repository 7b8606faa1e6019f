"""Making and changing phrases and relations from what is selected."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from radbench.document import Assertion, Label, Phrase, RelationType, Span, edits
from radbench.document.edits.common import overlap
from radbench.extraction.assertion import asserted
from radbench.gui.desk.describe import arrow_words, short_words
from radbench.gui.desk.forms import ask_relation
from radbench.gui.desk.linking import MISFIT, Way, way_to_extend, ways_to_link
from radbench.gui.desk.text_view import TextView
from radbench.gui.session import Session
from radbench.gui.translation import later, term, tr
from radbench.gui.widgets import choose


class Tagging:
    def __init__(self, session: Session, text: TextView) -> None:
        self._session, self._state, self._text = session, session.current, text
        self._by = session.project.origin
        self._picked: list[str] = []  # the phrases of the last link, in the order of their picking

    def label(self, label: Label) -> None:
        """Tag the selected words, or give the selected phrase another label."""
        state, span, phrase = self._state, self._state.selection.span, self._state.phrase
        assertion = ((phrase and phrase.assertion) or self._likely_assertion(label)) if label.takes_assertion else None
        if phrase:
            self._session.edit(
                later("Change a label"), lambda r: edits.relabel(r, phrase.id, label.name, assertion, by=self._by())
            )
            return
        self._session.edit(
            later("Tag a phrase"), lambda r: edits.add_phrase(r, [span], label.name, assertion, by=self._by())
        )
        for made in state.phrases.values():
            if made.spans == (span,) and made.label == label.name:
                state.select_tag(("phrase", made.id))

    def _likely_assertion(self, label: Label) -> Assertion:
        """What the rest of the sentence says of the selected words, so that `kist izlenmedi` starts as absent."""
        state, span = self._state, self._state.selection.span
        others = [phrase for phrase in state.group.phrases if not overlap((phrase.start, phrase.end), span)]
        alone = replace(
            state.report, sentences=(state.sentence,), phrases=(*others, Phrase("", *span, label.name)), relations=None
        )
        return asserted(alone, [label.name]).phrases_by_id()[""].assertion or "present"

    def choose_label(self) -> None:
        """For labels and relation types that have no key."""
        scheme = self._state.scheme
        if self._state.relation:
            choices = [(term(kind.name), partial(self.retype, kind)) for kind in scheme.relation_types]
        else:
            choices = [(term(label.name), partial(self.label, label)) for label in scheme.labels]
        if choices:
            choose(self._text, self._text.point_under_selection(), choices)

    def assert_as(self, assertion: Assertion) -> None:
        if phrase := self._state.phrase:
            self._session.edit(
                later("Change a status"), lambda r: edits.set_assertion(r, phrase.id, assertion, by=self._by())
            )

    def drag_boundary(self, start: int, end: int) -> None:
        if phrase := self._state.phrase:
            pieces = [piece for piece in phrase.spans if overlap(piece, (start, end))] or [(start, end)]
            pieces[0] = (start, pieces[0][1])
            pieces[-1] = (pieces[-1][0], end)
            self._resize(phrase, pieces)

    def fit_phrase(self) -> None:
        """Move the boundaries of the phrase under the selected words to those words."""
        span = self._state.selection.span
        under = [p for p in self._state.group.phrases if overlap((p.start, p.end), span) and p.spans != (span,)]
        self._resize_one_of([(phrase, [span]) for phrase in under])

    def add_piece(self) -> None:
        """Make the selected words a further piece of a phrase, as in `sağ … böbrek`."""
        span = self._state.selection.span
        others = [p for p in self._state.group.phrases if not any(overlap(piece, span) for piece in p.spans)]
        others.sort(key=lambda phrase: abs(phrase.start - span[0]))
        self._resize_one_of([(phrase, [*phrase.spans, span]) for phrase in others])

    def _resize_one_of(self, options: list[tuple[Phrase, list[Span]]]) -> None:
        if not options:
            self._session.notify(tr("There is no phrase here to change."))
        elif len(options) == 1:
            self._resize(*options[0])
        else:
            choices = [(short_words(self._state, p.id), partial(self._resize, p, pieces)) for p, pieces in options]
            choose(self._text, self._text.point_under_selection(), choices)

    def _resize(self, phrase: Phrase, pieces: list[Span]) -> None:
        if self._session.edit(later("Move a boundary"), lambda r: edits.resize(r, phrase.id, pieces, by=self._by())):
            self._state.select_tag(("phrase", phrase.id))

    def click(self, name: str, gathering: bool) -> None:
        """A click selects a phrase, or ends a link that was begun. With Ctrl it gathers phrases for one."""
        state = self._state
        held = state.selection.held
        if gathering and not held and state.phrase and state.phrase.id != name:
            state.hold((state.phrase.id,))
        state.select_tag(("phrase", name))
        if gathering:
            self.gather()
        elif held and name not in held:
            self.link([*held, name])

    def gather(self) -> None:
        if phrase := self._state.phrase:
            held = self._state.selection.held
            self._state.hold(tuple(n for n in held if n != phrase.id) if phrase.id in held else (*held, phrase.id))

    def link_or_hold(self) -> None:
        """On the first phrase, pick it up. On the last, link them."""
        held, phrase = self._state.selection.held, self._state.phrase
        names = list(dict.fromkeys([*held, phrase.id] if phrase else held))
        if len(names) > 1:
            self.link(names)
        elif phrase:
            self.gather()
        else:
            self._session.notify(tr("Select a phrase first."))

    def link(self, names: Sequence[str]) -> None:
        """Make the likeliest relation at once; one key then changes its type. If none fits, ask."""
        state = self._state
        state.hold(())
        self._picked = list(names)
        phrases = [state.phrases[name] for name in names]
        known = [(r.type, r.args) for r in state.relations.values() if not r.suggested]
        ways = [way for way in ways_to_link(state.scheme.relation_types, phrases) if (way.type, way.args) not in known]
        if ways and ways[0].cost < MISFIT:
            self._save(None, ways[0])
        elif extension := way_to_extend(state.scheme, reversed(state.relations.values()), phrases):
            self._save(extension[0].id, extension[1])
        else:
            ask_relation(self._text, state, ways[0] if ways else Way(0, "", {}), names, partial(self._save, None))

    def retype(self, kind: RelationType) -> None:
        """Give the selected relation this type. If it has it already, turn it round."""
        state, relation = self._state, self._state.relation
        if not relation:
            return
        names = self._picked if set(self._picked) == set(relation.args.values()) else list(relation.args.values())
        ways = ways_to_link([kind], [state.phrases[name] for name in names])
        ways = [way for way in ways if (way.type, way.args) != (relation.type, relation.args)]
        if ways:
            self._save(relation.id, ways[0])
        else:
            ask_relation(self._text, state, Way(0, kind.name, {}), names, partial(self._save, relation.id))

    def edit_relation(self) -> None:
        """Set each role by name, of the selected relation or of a new one."""
        state, relation = self._state, self._state.relation
        way = Way(0, relation.type, dict(relation.args)) if relation else Way(0, "", {})
        names = list(way.args.values()) or list(state.selection.held)
        ask_relation(self._text, state, way, names, partial(self._save, relation.id if relation else None))

    def _save(self, name: str | None, way: Way) -> None:
        session, state = self._session, self._state
        if name:
            session.edit(
                later("Change a relation"), lambda r: edits.change_relation(r, name, way.type, way.args, by=self._by())
            )
        else:
            session.edit(later("Link phrases"), lambda r: edits.add_relation(r, way.type, way.args, by=self._by()))
        for relation in state.relations.values():
            if (relation.type, relation.args) == (way.type, way.args):
                state.select_tag(("relation", relation.id))
                session.notify(f"{term(way.type)}: {arrow_words(state, way.type, way.args)}")
