"""A simulated annotator. She knows the gold, and gets there by the window's cheapest gestures, which are counted."""

from PySide6.QtWidgets import QComboBox

from radbench.graphs.concepts import ordered_roles
from tests.gui.driving import wait_until

ASSERTION_KEYS = {"present": "P", "absent": "N", "uncertain": "U"}


def phrase_set(report):
    return {(p.start, p.end, p.label, p.assertion) for p in report.phrases or ()}


def identity(relation, report):
    phrases = report.phrases_by_id()
    return relation.type, frozenset((role, phrases[n].start, phrases[n].end) for role, n in relation.args.items())


def relation_set(report):
    return {identity(relation, report) for relation in report.relations or ()}


class Annotator:
    def __init__(self, app):
        self.app, self.state = app, app.state

    def annotate(self, gold):
        """Phrases first; then, once the suggestions have followed them, relations. True if she reached the gold."""
        self._wait_for_suggestions()
        for _ in range(2):  # a correction may bring a new suggestion
            if phrase_set(self.app.report) != phrase_set(gold):
                self._mend_phrases(gold)
                self._wait_for_suggestions()
        # She works on what she sees; from here on a refresh would only race with her.
        learner = self.app.session.learner
        was_paused, learner.paused = learner.paused, True
        self._mend_phrases(gold)
        self._mend_relations(gold)
        self.app.press("Ctrl+Return")
        learner.paused = was_paused
        done = self.app.project.report(gold.id)
        return (phrase_set(done), relation_set(done)) == (phrase_set(gold), relation_set(gold))

    def _wait_for_suggestions(self):
        learner = self.app.session.learner
        wait_until(lambda: learner.paused or learner.has_suggested)

    def _phrase_at(self, span):
        return next((p for p in self.state.phrases.values() if (p.start, p.end) == span), None)

    def _select(self, span):
        if self.state.selection.span == span and not self.state.relation:
            return
        if self._phrase_at(span):
            self.app.click_words(span)
        else:
            self.app.drag_over(span)
        if self.state.selection.span != span:  # part of a word, or the grip of a neighbour was in the way
            self.app.press("Esc")
            self.app.drag_letters(span)

    def _remove(self, tag):
        """One click on the cross that the graph shows under the pointer; if it is out of sight, select and press."""
        graph, box = self.app.desk.graph.viewport(), self.app.node(tag)
        if box and graph.rect().toRectF().contains(box.adjusted(0, -8, 8, 0)):
            self.app.hover(graph, box.center())
            self.app.click(graph, box.topRight())
            return
        if tag[0] == "phrase":
            self.app.click_words(self.state.phrases[tag[1]].spans[0])
        else:
            self.state.select_tag(tag)
            self.app.actions += 1  # a click in the graph, after scrolling to it
        self.app.press("Del")

    def _mend_phrases(self, gold):
        for wanted in gold.phrases:
            span = (wanted.start, wanted.end)
            if not self._phrase_at(span) or self._phrase_at(span).label != wanted.label:
                self._select(span)
                self.app.press(self.state.scheme.label(wanted.label).key)
            if wanted.assertion and self._phrase_at(span) and self._phrase_at(span).assertion != wanted.assertion:
                self._select(span)
                self.app.press(ASSERTION_KEYS[wanted.assertion])
        spans = {(phrase.start, phrase.end) for phrase in gold.phrases}
        for name in [p.id for p in self.state.phrases.values() if (p.start, p.end) not in spans]:
            self.app.wait_for_graph()
            if name in self.state.phrases:
                self._remove(("phrase", name))

    def _mend_relations(self, gold):
        wanted, phrases = relation_set(gold), gold.phrases_by_id()
        for relation in list(self.state.relations.values()):
            if identity(relation, self.app.report) not in wanted:
                self._remove(("relation", relation.id))
        for relation in gold.relations:
            if identity(relation, gold) in relation_set(self.app.report):
                continue
            first, *middle, last = (
                phrases[relation.args[role]].spans[0] for role in ordered_roles(relation, self.state.scheme)
            )
            self.app.drag_label(first, last)
            for further in middle:
                self.app.drag_label(further, first)
            if self.app.dialog():  # labels that no relation type expects
                self._fill_form(relation, phrases)
            for _ in range(2):  # its type, then its direction
                if identity(relation, gold) not in relation_set(self.app.report):
                    self.app.press(self.state.scheme.relation_type(relation.type).key)

    def _fill_form(self, relation, phrases):
        """Two clicks for each list that she changes, and Enter."""
        kind = self.state.scheme.relation_type(relation.type)
        names = {role: self._phrase_at(phrases[name].spans[0]).id for role, name in relation.args.items()}
        for place, value in enumerate([kind.name, *(names.get(role.name, "") for role in kind.roles)]):
            box = self.app.dialog().findChildren(QComboBox)[place]
            self.app.actions += 2 * (box.currentData() != value)
            box.setCurrentIndex(box.findData(value))
        self.app.press("Return")
