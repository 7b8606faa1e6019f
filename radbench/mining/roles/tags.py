"""Propositions as a report's own phrases and relations, and back."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from radbench.document import Origin, Phrase, Report, Span, edits
from radbench.document.edits.common import NOBODY, overlap
from radbench.document.review import tags_by_sentence
from radbench.mining.roles import ARGUMENT, PREDICATE
from radbench.mining.roles.tree import Proposition, Tree


def is_role(args: Mapping[str, str]) -> bool:
    return args.keys() == {PREDICATE, ARGUMENT}


def has_roles(report: Report) -> bool:
    return any(is_role(relation.args) and not relation.suggested for relation in report.relations or ())


def tagged_propositions(report: Report) -> Iterator[tuple[Tree, list[Proposition]]]:
    """Each sentence of a parsed report, with the predicates whose roles a person has tagged or accepted."""
    for sentence, phrases, relations in tags_by_sentence(report):
        tree = Tree(sentence, report.text)
        own = [relation for relation in relations if is_role(relation.args) and not relation.suggested]
        named = {name for relation in own for name in relation.args.values()}
        heads = {p.id: _head(tree, p) for p in phrases if p.id in named or (p.label == PREDICATE and not p.suggested)}
        found: dict[int, dict[int, str]] = {
            word: {} for p in phrases if p.label == PREDICATE and (word := heads.get(p.id)) is not None
        }
        for relation in own:
            predicate, word = heads[relation.args[PREDICATE]], heads[relation.args[ARGUMENT]]
            if predicate is not None and word is not None and word != predicate:
                found.setdefault(predicate, {})[word] = relation.type
        yield tree, [Proposition(*item) for item in sorted(found.items())]


def _head(tree: Tree, phrase: Phrase) -> int | None:
    """The phrase's highest word in the tree."""
    tokens = enumerate(tree.tokens)
    words = [word for word, token in tokens if overlap((token.start, token.end), (phrase.start, phrase.end))]
    return min(words, key=lambda word: len(tree.ancestors(word)), default=None)


def with_roles(report: Report, predicate: Span, roles: Mapping[Span, str], by: Origin = NOBODY) -> Report:
    """The report in which a person gives a predicate exactly these roles. Each span is that of a head word.

    A word inside a phrase of the report is stood for by that phrase, so that no tags overlap.
    """
    report, verb = _with_phrase(report, predicate, PREDICATE, by)
    wanted = set()
    for word, role in roles.items():
        report, argument = _with_phrase(report, word, ARGUMENT, by)
        if argument != verb:
            report = edits.add_relation(report, role, {PREDICATE: verb, ARGUMENT: argument}, by=by)
            wanted.add((role, argument))
    others = [r for r in report.relations or () if is_role(r.args) and r.args[PREDICATE] == verb]
    stale = [r for r in others if (r.type, r.args[ARGUMENT]) not in wanted]
    report = edits.delete(report, relations={relation.id for relation in stale})
    loose = {r.args[ARGUMENT] for r in stale} - {name for r in report.relations or () for name in r.args.values()}
    return replace(report, phrases=tuple(p for p in report.phrases or () if p.id not in loose or p.label != ARGUMENT))


def _with_phrase(report: Report, word: Span, label: str, by: Origin) -> tuple[Report, str]:
    def over(report: Report) -> list[Phrase]:
        return [phrase for phrase in report.phrases or () if any(overlap(span, word) for span in phrase.spans)]

    if not over(report):
        report = edits.add_phrase(report, [word], label, by=by)
    phrase = min(over(report), key=lambda phrase: (phrase.suggested, phrase.end - phrase.start))
    return (edits.accept(report, [phrase.id], by=by) if phrase.label == PREDICATE else report), phrase.id
