"""Sentences whose analyses or arcs two doctors have confirmed differently."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from radbench.document import Layer, Origin, Report, Span, Token
from radbench.document.edits import confirm
from radbench.document.edits.tokens import TOKEN_LAYERS, analysed_as, linked_as
from radbench.document.review import Confirmed


@dataclass(frozen=True, slots=True)
class TokenDifference:
    report: str
    span: Span
    layer: Layer
    versions: dict[str, tuple[Token, ...]]  # by doctor

    def values(self, index: int) -> list[tuple[object, ...]]:
        """What each doctor says of one word."""
        tokens = [version[index] for version in self.versions.values()]
        if self.layer == "dependencies":
            return [(token.head, token.deprel) for token in tokens]
        return [(token.analysis, token.lemma, token.upos) for token in tokens]

    def differs_at(self, index: int) -> bool:
        return len(set(self.values(index))) > 1


def token_differences(report: Report, readings: Mapping[str, Report]) -> Iterator[TokenDifference]:
    """Settled or not. A reading that cuts a sentence into other words is not compared there."""
    sentences = {name: {(s.start, s.end): s for s in each.sentences or ()} for name, each in readings.items()}
    for layer in TOKEN_LAYERS if readings else ():
        confirmed = {name: Confirmed(each, layer) for name, each in readings.items()}
        for sentence in report.sentences or ():
            span = (sentence.start, sentence.end)
            versions = {
                name: own[span].tokens
                for name, own in sentences.items()
                if span in own and span in confirmed[name] and _offsets(own[span].tokens) == _offsets(sentence.tokens)
            }
            difference = TokenDifference(report.id, span, layer, versions)
            if len(versions) > 1 and any(map(difference.differs_at, range(len(sentence.tokens)))):
                yield difference


def unsettled_tokens(report: Report, readings: Mapping[str, Report]) -> list[TokenDifference]:
    """Those that nobody has confirmed since the merge."""
    return [each for each in token_differences(report, readings) if each.span not in Confirmed(report, each.layer)]


def with_version(report: Report, difference: TokenDifference, name: str, by: Origin) -> Report:
    """The report with one doctor's version as gold. It is taken whole: arcs from two trees could make a cycle."""
    take = linked_as if difference.layer == "dependencies" else analysed_as
    sentences = tuple(
        replace(each, tokens=tuple(map(take, each.tokens, difference.versions[name])))
        if (each.start, each.end) == difference.span
        else each
        for each in report.sentences or ()
    )
    return confirm(replace(report, sentences=sentences), difference.span, [difference.layer], by=by)


def _offsets(tokens: tuple[Token, ...]) -> list[Span]:
    return [(token.start, token.end) for token in tokens]
