"""The part of the built-in corpus that has trees as well as tags, on which given and automatic parses compare."""

from collections.abc import Iterator
from dataclasses import replace

from radbench.document import Report
from radbench.document.markup import corpus
from radbench.formats.reading import read_reports
from radbench.paths import RESOURCES


def parsed_corpus(lang: str) -> Iterator[Report]:
    """One report for each sentence, with all four layers."""
    trees = {}
    for report in read_reports(sorted((RESOURCES / "corpus" / lang).glob("*.conllu"))):
        for sentence in report.sentences or ():
            shift = sentence.start
            tokens = tuple(
                replace(token, start=token.start - shift, end=token.end - shift) for token in sentence.tokens
            )
            trees[report.text[shift : sentence.end]] = replace(
                sentence, start=0, end=sentence.end - shift, tokens=tokens
            )
    return (replace(report, sentences=(trees[report.text],)) for report in corpus(lang) if report.text in trees)
