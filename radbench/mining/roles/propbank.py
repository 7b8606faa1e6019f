"""Reads the roles in a CoNLL-U file of Universal Propositions: a column of predicates, then one for each of them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from radbench.document import Phrase, Relation, Report
from radbench.errors import RadbenchError
from radbench.formats.plain import text_lines
from radbench.formats.reading import read_reports
from radbench.mining.roles import ARGUMENT, PREDICATE

_SENSES = 10


def read_propositions(path: Path) -> Iterator[Report]:
    """The file's reports, with their roles as relations between head words. Plain CoNLL-U is read as it is."""
    blocks = _extra_columns(path)
    for report in read_reports([path]):
        phrases: dict[str, Phrase] = {}
        relations: list[Relation] = []
        for sentence in report.sentences or ():
            line, rows = next(blocks)
            predicates = [word for word, row in enumerate(rows) if row and row[0] != "_"]
            if predicates and any(len(row) <= len(predicates) for row in rows):
                raise RadbenchError(f"{path}, line {line}: expected a column of roles for each predicate")
            names = [f"p{token.start}-{token.end}" for token in sentence.tokens]
            for column, predicate in enumerate(predicates, 1):
                for word, (row, token) in enumerate(zip(rows, sentence.tokens, strict=True)):
                    if word == predicate:
                        phrases[names[word]] = Phrase(names[word], token.start, token.end, PREDICATE)
                    elif row[column] not in ("_", "V") and names[word] != names[predicate]:
                        phrases.setdefault(names[word], Phrase(names[word], token.start, token.end, ARGUMENT))
                        args = {PREDICATE: names[predicate], ARGUMENT: names[word]}
                        relations.append(Relation(f"r{len(relations) + 1}", row[column], args))
        yield replace(report, phrases=tuple(phrases.values()), relations=tuple(relations)) if phrases else report


def _extra_columns(path: Path) -> Iterator[tuple[int, list[list[str]]]]:
    """For each sentence, its first line, and each word's columns after the tenth."""
    for _, block in groupby(enumerate(text_lines(path), 1), key=lambda numbered: bool(numbered[1].strip())):
        rows = [(number, row) for number, line in block if (row := line.rstrip().split("\t"))[0].isdigit()]
        if rows:
            yield rows[0][0], [row[_SENSES:] for _, row in rows]
