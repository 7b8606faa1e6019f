"""Which parts of a report a person has confirmed: only those are training data or gold."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from radbench.document.report import LAYERS, Layer, Phrase, Relation, Report, Review, Sentence, Span


def has_layer(report: Report, layer: Layer) -> bool:
    if layer == "phrases":
        return report.phrases is not None
    if layer == "relations":
        return report.relations is not None
    tokens = (token for sentence in report.sentences or () for token in sentence.tokens)
    if layer == "morphology":
        return any(token.lemma is not None or token.upos is not None or token.feats for token in tokens)
    return any(token.head is not None for token in tokens)


def reviews(report: Report) -> tuple[Review, ...]:
    """The report's reviews, spelled out where it has no list and so all that is given is confirmed."""
    if report.reviewed is not None:
        return report.reviewed
    given = tuple(layer for layer in LAYERS if has_layer(report, layer))
    return (Review(0, len(report.text), given),) if given else ()


class Confirmed:
    """Answers `(start, end) in Confirmed(report, layer)` quickly, also for reports of many sentences."""

    def __init__(self, report: Report, layer: Layer) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted((review.start, review.end) for review in reviews(report) if layer in review.layers):
            if self._ends and not report.text[self._ends[-1] : start].strip():
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    def __contains__(self, span: Span) -> bool:
        index = bisect_right(self._starts, span[0]) - 1
        return index >= 0 and span[1] <= self._ends[index]


def tags_by_sentence(report: Report) -> Iterator[tuple[Sentence, list[Phrase], list[Relation]]]:
    """Each sentence of a segmented report, with the phrases and relations that lie wholly inside it."""
    phrases = sorted(report.phrases or (), key=lambda phrase: (phrase.start, phrase.end))
    starts = [phrase.start for phrase in phrases]
    by_first_phrase: dict[str, list[Relation]] = {}
    for relation in report.relations or ():
        by_first_phrase.setdefault(next(iter(relation.args.values())), []).append(relation)
    for sentence in report.sentences or ():
        starting = phrases[bisect_left(starts, sentence.start) : bisect_left(starts, sentence.end)]
        inside = [phrase for phrase in starting if phrase.end <= sentence.end]
        names = {phrase.id for phrase in inside}
        touching = (relation for phrase in inside for relation in by_first_phrase.get(phrase.id, ()))
        yield sentence, inside, [relation for relation in touching if names.issuperset(relation.args.values())]


def confirmed_only(reports: Iterable[Report], layer: Layer) -> Iterator[Report]:
    """Segmented reports cut down to the sentences in which `layer` is confirmed. Text and offsets stay."""
    for report in reports:
        confirmed = Confirmed(report, layer)
        sentences = tuple(s for s in report.sentences or () if (s.start, s.end) in confirmed)
        if not sentences or not has_layer(report, layer):
            continue
        phrases = tuple(p for p in report.phrases or () if (p.start, p.end) in confirmed)
        names = {phrase.id for phrase in phrases}
        relations = tuple(r for r in report.relations or () if names.issuperset(r.args.values()))
        yield replace(
            report,
            sentences=sentences,
            phrases=None if report.phrases is None else phrases,
            relations=None if report.relations is None else relations,
        )
