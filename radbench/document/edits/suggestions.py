"""Putting a model's suggestions into a report without touching a person's work."""

from collections.abc import Collection
from dataclasses import replace

from radbench.document.edits.common import editable, free_ids, inside, signature
from radbench.document.edits.tokens import unlinked
from radbench.document.report import Phrase, Relation, Report, Sentence, Span, Token, phrase_key, relation_key
from radbench.document.review import Confirmed


def own_work(report: Report) -> Report:
    """The report without suggested phrases and relations."""
    relations = report.relations and tuple(relation for relation in report.relations if not relation.suggested)
    needed = {name for relation in relations or () for name in relation.args.values()}
    phrases = report.phrases and tuple(p for p in report.phrases if not p.suggested or p.id in needed)
    return replace(report, phrases=phrases, relations=relations)


def own_tokens(report: Report) -> Report:
    """The report without the analyses and arcs that nobody picked, drew or confirmed."""
    analysed, parsed = Confirmed(report, "morphology"), Confirmed(report, "dependencies")

    def own(token: Token, span: Span) -> Token:
        if token.picked is None and span not in analysed and (token.lemma or token.upos or token.analysis):
            token = replace(token, lemma=None, upos=None, feats=None, analysis=None)
        return token if token.linked or token.head is None or span in parsed else unlinked(token)

    def cleared(sentence: Sentence) -> Sentence:
        return replace(sentence, tokens=tuple(own(token, (sentence.start, sentence.end)) for token in sentence.tokens))

    return replace(report, sentences=report.sentences and tuple(map(cleared, report.sentences)))


def with_suggestions(report: Report, proposed: Report, only: Collection[Span] | None = None) -> Report:
    """The report with the suggestions of `proposed`, which has the same text, in the place of its own.

    With `only`, just those stretches change. A suggestion that is made again keeps its id, so selections stay.
    """
    report = editable(report)

    def renewed(phrase: Phrase) -> bool:
        return only is None or any(inside(phrase, span) for span in only)

    old = report.phrases_by_id()
    relations = [r for r in report.relations or () if not r.suggested]
    needed = {name for relation in relations for name in relation.args.values()}
    phrases = [p for p in old.values() if not p.suggested or p.id in needed or not renewed(p)]
    names = _add_phrases(report, phrases, [phrase for phrase in proposed.phrases or () if renewed(phrase)])
    now = {phrase.id: phrase for phrase in phrases}
    for relation in report.relations or ():
        args = relation.args.values()
        if relation.suggested and all(n in now for n in args) and not all(renewed(old[n]) for n in args):
            relations.append(relation)
    _add_relations(report, relations, now, [r for r in proposed.relations or () if r.suggested], names)
    order = {tag.id: place for place, tag in enumerate(report.phrases or ())}
    link_order = {tag.id: place for place, tag in enumerate(report.relations or ())}
    phrases.sort(key=lambda phrase: order.get(phrase.id, len(order)))
    relations.sort(key=lambda relation: link_order.get(relation.id, len(link_order)))
    return replace(
        report,
        phrases=None if report.phrases is None and proposed.phrases is None else tuple(phrases),
        relations=None if report.relations is None and proposed.relations is None else tuple(relations),
    )


def _add_phrases(report: Report, phrases: list[Phrase], proposed: list[Phrase]) -> dict[str, str]:
    """Add the suggestions that may stand. Returns each proposed phrase's id in the report."""
    confirmed, rejected = Confirmed(report, "phrases"), set(report.rejected)
    standing = {phrase.spans: phrase.id for phrase in phrases}
    exact = {(phrase.spans, phrase.label): phrase.id for phrase in phrases}
    earlier = {(p.spans, p.label): p.id for p in report.phrases or () if p.suggested}
    ids, names = free_ids(report.phrases, "p"), {}
    for phrase in proposed:
        if phrase.spans in standing:
            names[phrase.id] = exact.get((phrase.spans, phrase.label), standing[phrase.spans])
        elif phrase.suggested and (phrase.start, phrase.end) not in confirmed and phrase_key(phrase) not in rejected:
            names[phrase.id] = earlier.pop((phrase.spans, phrase.label), "") or next(ids)
            phrases.append(phrase if phrase.id == names[phrase.id] else replace(phrase, id=names[phrase.id]))
    return names


def _add_relations(
    report: Report,
    relations: list[Relation],
    phrases: dict[str, Phrase],
    proposed: list[Relation],
    names: dict[str, str],
) -> None:
    confirmed, rejected = Confirmed(report, "relations"), set(report.rejected)
    standing = set(map(signature, relations))
    earlier = {signature(relation): relation.id for relation in report.relations or () if relation.suggested}
    ids = free_ids(report.relations, "r")
    for relation in proposed:
        args = {role: names[name] for role, name in relation.args.items() if name in names}
        if len(set(args.values())) < len(relation.args):
            continue
        relation = replace(relation, args=args)
        closed = all((phrases[name].start, phrases[name].end) in confirmed for name in args.values())
        if not closed and signature(relation) not in standing and relation_key(relation, phrases) not in rejected:
            standing.add(signature(relation))
            relations.append(replace(relation, id=earlier.get(signature(relation)) or next(ids)))
