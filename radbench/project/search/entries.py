"""Turns one tagged report into its rows of the index."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from radbench.document import Report, Sentence, Span
from radbench.document.segmentation import outline
from radbench.project.parts import dumps
from radbench.project.search.statements import Statement, statements
from radbench.project.search.vocabulary import Vocabulary
from radbench.text.folding import folded_words

WEIGHT_BITS = 4
MOST_ROWS = 1 << 20


@dataclass(frozen=True, slots=True)
class Entries:
    """A statement's row id ends in its weight, so that ranking reads nothing but ids."""

    statements: list[tuple[int, str, float | None, str]]  # place and weight, terms, size, details
    sentences: list[tuple[int, str, str]]  # place, terms, details
    words: int
    meta: str


def entries(report: Report, vocabulary: Vocabulary) -> Entries:
    sections, sentences = outline(report)
    spans = [(s.start, s.end) for s in report.sentences or ()] or [(each[0][0], each[-1][1]) for each in sentences]
    report = replace(report, sections=sections, sentences=report.sentences or tuple(Sentence(*s) for s in spans))
    spans = [span for span in spans if span[0] < span[1]]
    stated = statements(report, [(span, vocabulary.terms(report.text, *span)) for span in spans], vocabulary)
    lemmas = [vocabulary.lemmas(report.text[start:end]) for start, end in spans]
    meanings = _meanings_by_sentence(report, spans, vocabulary)
    return Entries(
        [_row(place, statement) for place, statement in enumerate(stated[:MOST_ROWS])],
        [(n, " ".join(dict.fromkeys(lemmas[n] + meanings[span])), dumps(span)) for n, span in enumerate(spans)],
        sum(map(len, lemmas)),
        dumps({meta_key(field): meta_key(value) for field, value in report.meta.items()}),
    )


def _row(place: int, statement: Statement) -> tuple[int, str, float | None, str]:
    details = dumps([*statement.sentence, *statement.names])
    return place << WEIGHT_BITS | statement.weight, " ".join(sorted(statement.terms)), statement.size, details


def meta_key(value: object) -> str:
    """A field's name or value, without its case, accents and punctuation."""
    return " ".join(folded_words(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)))


def _meanings_by_sentence(report: Report, spans: list[Span], vocabulary: Vocabulary) -> dict[Span, list[str]]:
    found: dict[Span, list[str]] = defaultdict(list)
    waiting = iter(spans)
    span = next(waiting, None)
    for offset, meaning in sorted(individual_meanings(report, vocabulary)):
        while span and span[1] <= offset:
            span = next(waiting, None)
        if span:
            found[span].append(meaning)
    return found


def individual_meanings(report: Report, vocabulary: Vocabulary) -> Iterator[tuple[int, str]]:
    """The thesis's unit of retrieval: a relation with the roots of its arguments, as one term. Each has an offset."""
    phrases = report.phrases_by_id()
    for relation in report.relations or ():
        args = [phrases[name] for _, name in sorted(relation.args.items())]
        roots = ("_".join(vocabulary.lemmas(phrase.words(report.text))) for phrase in args)
        yield args[0].start, "__".join(["", "_".join(folded_words(relation.type)), *roots])


def spelled_out(term: str) -> str:
    """A word as it is, and an individual meaning as `location(kist, bobrek)`."""
    if not term.startswith("__"):
        return term
    kind, *roots = term[2:].split("__")
    return f"{kind}({', '.join(root.replace('_', ' ') for root in roots)})"
