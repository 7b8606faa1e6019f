"""Tags in words, for tooltips, lists and menus."""

from collections.abc import Mapping

from radbench.document import Phrase, Relation
from radbench.graphs.concepts import ordered_roles
from radbench.gui.desk.open_report import OpenReport
from radbench.gui.translation import term, tr
from radbench.mining.terms import ACCEPTED_TERM
from radbench.project.prefill import IDENTICAL


def short_words(state: OpenReport, name: str) -> str:
    words = " ".join(state.phrases[name].words(state.report.text).split())
    return words if len(words) <= 60 else words[:59] + "…"


def arrow_words(state: OpenReport, kind: str, args: Mapping[str, str]) -> str:
    """As in `12 mm, çapında → kist`."""
    *sources, target = (
        short_words(state, args[role]) for role in ordered_roles(Relation("", kind, args), state.scheme)
    )
    return f"{', '.join(sources)} → {target}".strip()


def standing(tag: Phrase | Relation) -> str:
    """Who is behind a tag."""
    if tag.suggested:
        if tag.origin and tag.origin.model == IDENTICAL:
            return tr("Suggested, as in an identical sentence")
        if tag.origin and tag.origin.model == ACCEPTED_TERM:
            return tr("Suggested, as an accepted term")
        if tag.score is None or not 0 <= tag.score <= 1:
            return tr("Suggested")
        return tr("Suggested, {percent}%", percent=min(round(100 * tag.score), 99))
    if not tag.origin or not tag.origin.author:
        return tr("Confirmed")
    wording = tr("Accepted by {author}, {date}") if tag.origin.model else tr("Tagged by {author}, {date}")
    return wording.format(author=tag.origin.author, date=tag.origin.time[:10])


def describe_phrase(state: OpenReport, phrase: Phrase) -> str:
    kind = ", ".join(term(name) for name in (phrase.label, phrase.assertion) if name)
    codes = (f"{code.system} {code.code} {code.term}" for code in phrase.codes)
    return "\n".join(filter(None, (f"{short_words(state, phrase.id)}: {kind}", standing(phrase), *codes, phrase.note)))


def describe_relation(state: OpenReport, relation: Relation) -> str:
    heading = f"{term(relation.type)}: {arrow_words(state, relation.type, relation.args)}"
    return "\n".join(filter(None, (heading, standing(relation), relation.note)))
