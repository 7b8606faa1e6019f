"""Two people's versions of one report: joining them, finding where they differ, and settling that."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from radbench.document import Layer, Origin, Phrase, Relation, Report, Span
from radbench.document.edits import confirm, unconfirm
from radbench.document.edits.common import NOBODY, Tag, editable, free_ids, inside, overlap, repointed, signature
from radbench.document.edits.reviewing import TAG_LAYERS
from radbench.document.edits.suggestions import own_work, with_suggestions
from radbench.document.edits.tokens import TOKEN_LAYERS, analysed_as, linked_as
from radbench.document.report import phrase_key, relation_key
from radbench.document.review import Confirmed
from radbench.document.segmentation import segmented
from radbench.errors import RadbenchError
from radbench.project.summary import has_token_work, has_work, open_spans, sentence_spans
from radbench.text.identifiers import blanked


@dataclass(frozen=True, slots=True)
class Claim:
    """What a tag says, whatever its id and origin."""

    layer: Literal["phrases", "relations"]
    kind: str
    parts: tuple[tuple[str, tuple[Span, ...]], ...]  # each role with its spans; a phrase has one, without a name
    assertion: str = ""

    @property
    def span(self) -> Span:
        return min(spans[0][0] for _, spans in self.parts), max(spans[-1][1] for _, spans in self.parts)


def claims(report: Report) -> dict[Claim, Phrase | Relation]:
    """The person's own tags, by what they say."""
    phrases = report.phrases_by_id()
    found: dict[Claim, Phrase | Relation] = {}
    for phrase in phrases.values():
        if not phrase.suggested:
            found[Claim("phrases", phrase.label, (("", phrase.spans),), phrase.assertion or "")] = phrase
    for relation in report.relations or ():
        if not relation.suggested:
            parts = tuple(sorted((role, phrases[name].spans) for role, name in relation.args.items()))
            found[Claim("relations", relation.type, parts)] = relation
    return found


def differing_sentences(first: Report, second: Report, additions_agree: bool = False) -> list[Span]:
    """The sentences in which one has a tag that the other, who confirmed that layer there, has not.

    With `additions_agree`, a tag that only `second` has counts only if `first` has rejected it.
    """
    ours, theirs = claims(first), claims(second)
    if additions_agree:
        rejected, phrases = set(first.rejected), second.phrases_by_id()
        keys = {c: phrase_key(t) if isinstance(t, Phrase) else relation_key(t, phrases) for c, t in theirs.items()}
        contested = [claim for claim, key in keys.items() if key in rejected]
    else:
        contested = list(theirs)
    disputed: list[Span] = []
    for own, others, other in ((list(ours), theirs, second), (contested, ours, first)):
        confirmed = {layer: Confirmed(other, layer) for layer in TAG_LAYERS}
        disputed += (c.span for c in own if not _among(c, others) and c.span in confirmed[c.layer])
    return [span for span in sentence_spans(first) if any(overlap(span, other) for other in disputed)]


def unsettled(report: Report, readings: Iterable[Report]) -> list[Span]:
    """The sentences of the report in which two readings differ, and that nobody has confirmed since."""
    differing = [span for pair in combinations(readings, 2) for span in differing_sentences(*pair)]
    return (
        [span for span in open_spans(report) if any(overlap(span, other) for other in differing)] if differing else []
    )


def news(reading: Report, earlier: Report) -> Report:
    """The reading without the sentences that are as in its earlier version, which may have been settled since."""
    changed = [claim.span for claim in claims(reading).keys() ^ claims(earlier).keys()]
    confirmed = [(Confirmed(reading, layer), Confirmed(earlier, layer)) for layer in TAG_LAYERS]
    as_reviewed = (span for span in sentence_spans(reading) if all((span in a) == (span in b) for a, b in confirmed))
    return _cleared(reading, [span for span in as_reviewed if not any(overlap(span, other) for other in changed)])


def caught_up(reading: Report, report: Report, readings: Collection[Report], disputed: Sequence[Span]) -> Report:
    """Our reading with the report's work since the last merge: in sentences that no reading has, or newly disputed."""
    known = [claim.span for each in readings for claim in claims(each)]
    known += ((r.start, r.end) for each in readings for r in each.reviewed or () if "phrases" in r.layers)
    spans = sentence_spans(report)
    new = [span for span in spans if span in disputed or not any(overlap(span, other) for other in known)]
    return combined(_cleared(reading, new), _cleared(own_work(report), [span for span in spans if span not in new]))


def _cleared(report: Report, spans: Iterable[Span]) -> Report:
    for span in spans:
        report = unconfirm(report, span, TAG_LAYERS)
        report = repointed(report, {phrase.id: None for phrase in report.phrases or () if inside(phrase, span)})
    return report


def _among(claim: Claim, others: Mapping[Claim, object]) -> bool:
    """A phrase without an assertion, as from a format that has none, contradicts no assertion."""
    assertions = ("", claim.assertion) if claim.assertion else ("", "present", "absent", "uncertain")
    return any(replace(claim, assertion=assertion) in others for assertion in assertions)


def combined(mine: Report, theirs: Report, disputed: Iterable[Span] = ()) -> Report:
    """Mine, with all that theirs adds. Where both say something of the same thing, mine stays. The texts are equal.

    The disputed sentences are left unconfirmed, so that they are neither gold nor training data until settled.
    """
    mine, theirs = editable(mine), editable(theirs)
    if theirs.sentences and not has_work(mine):
        mine = replace(mine, sentences=theirs.sentences)  # with the splits and joins that they made
    result = _with_tags(own_work(mine), own_work(theirs))
    result = _with_token_work(result, theirs)
    standing = {phrase_key(phrase) for phrase in result.phrases or ()}
    phrases = result.phrases_by_id()
    standing.update(relation_key(relation, phrases) for relation in result.relations or ())
    identifiers = None
    if mine.identifiers is not None or theirs.identifiers is not None:
        identifiers = tuple(dict.fromkeys((*(mine.identifiers or ()), *(theirs.identifiers or ()))))
    result = replace(
        result,
        meta={**theirs.meta, **mine.meta},
        lang=mine.lang or theirs.lang,
        sections=theirs.sections if mine.sections is None else mine.sections,
        note=_joined_notes(mine.note, theirs.note),
        identifiers=identifiers,
        rejected=tuple(dict.fromkeys((*mine.rejected, *(key for key in theirs.rejected if key not in standing)))),
    )
    for review in theirs.reviewed or ():
        result = confirm(result, (review.start, review.end), [x for x in review.layers if x in TAG_LAYERS])
    for span in disputed:
        result = unconfirm(result, span, TAG_LAYERS)
    has_suggestions = any(tag.suggested for tags in (mine.phrases, mine.relations) for tag in tags or ())
    return with_suggestions(result, mine if has_suggestions else theirs)


def settled(
    report: Report, span: Span, readings: Sequence[Report], keep: Iterable[Claim], by: Origin = NOBODY
) -> Report:
    """The report with just the chosen tags in this sentence, which becomes gold. They keep their authors."""
    keep = set(keep)
    keep_spans = {spans for claim in keep if claim.layer == "relations" for _, spans in claim.parts}
    if keep_spans - {claim.parts[0][1] for claim in keep if claim.layer == "phrases"}:
        raise RadbenchError("a chosen relation needs a phrase that was not chosen")
    result = _cut_to(report, span, keep)
    for reading in readings:
        phrases = [tag for claim, tag in claims(reading).items() if isinstance(tag, Phrase) and claim in keep]
        result = _with_tags(result, replace(reading, phrases=tuple(phrases), relations=()))
    for reading in readings:
        for claim, tag in claims(reading).items():
            if isinstance(tag, Relation) and claim in keep and claim not in claims(result):
                names = {phrase.spans: phrase.id for phrase in result.phrases or () if not phrase.suggested}
                args = {role: names[dict(claim.parts)[role]] for role in tag.args}
                new = replace(tag, id=next(free_ids(result.relations, "r")), args=args)
                result = replace(result, relations=(*(result.relations or ()), new))
    return confirm(result, span, by=by)


def _cut_to(report: Report, span: Span, keep: set[Claim]) -> Report:
    """Without the tags of the sentence that were not chosen. A relation that leaves the sentence is not in question."""
    chosen = {(claim.layer, tag.id) for claim, tag in claims(report).items() if claim in keep}
    within = {phrase.id for phrase in report.phrases or () if inside(phrase, span)}
    relations = (r for r in report.relations or () if ("relations", r.id) in chosen or set(r.args.values()) - within)
    report = replace(report, relations=tuple(relations))
    staying = {p.spans: p.id for p in report.phrases or () if ("phrases", p.id) in chosen}
    going = (p for p in report.phrases or () if p.id in within and ("phrases", p.id) not in chosen)
    return repointed(report, {phrase.id: staying.get(phrase.spans) for phrase in going})


def _with_tags(mine: Report, theirs: Report) -> Report:
    phrases = {phrase.id: phrase for phrase in mine.phrases or ()}
    known = {(phrase.spans, phrase.label): phrase.id for phrase in phrases.values()}
    ids, names = free_ids((*phrases.values(), *(theirs.phrases or ())), "p"), {}
    for phrase in theirs.phrases or ():
        if name := known.get((phrase.spans, phrase.label)):
            own = phrases[name]
            codes = tuple(dict.fromkeys((*own.codes, *phrase.codes)))
            phrases[name] = replace(_completed(own, phrase), assertion=own.assertion or phrase.assertion, codes=codes)
        else:
            name = next(ids) if phrase.id in phrases else phrase.id
            phrases[name] = replace(phrase, id=name)
        names[phrase.id] = name
    relations = {relation.id: relation for relation in mine.relations or ()}
    linked = {signature(relation): relation.id for relation in relations.values()}
    ids = free_ids((*relations.values(), *(theirs.relations or ())), "r")
    for relation in theirs.relations or ():
        relation = replace(relation, args={role: names[name] for role, name in relation.args.items()})
        if name := linked.get(signature(relation)):
            relations[name] = _completed(relations[name], relation)
        else:
            name = next(ids) if relation.id in relations else relation.id
            relations[name] = replace(relation, id=name)
    return replace(
        mine,
        phrases=None if mine.phrases is None and theirs.phrases is None else tuple(phrases.values()),
        relations=None if mine.relations is None and theirs.relations is None else tuple(relations.values()),
    )


def _completed(own: Tag, other: Tag) -> Tag:
    attributes = {**(other.attributes or {}), **(own.attributes or {})} or None
    return replace(own, note=_joined_notes(own.note, other.note), attributes=attributes)


def is_same_or_masked(text: str, copy: str) -> bool:
    if text == copy or len(text) != len(copy):
        return text == copy
    return all(plain == shown or blanked(plain) == shown for plain, shown in zip(text, copy, strict=True))


def _joined_notes(mine: str, theirs: str) -> str:
    if theirs in mine or is_same_or_masked(mine, theirs):
        return mine
    return theirs if mine in theirs else f"{mine}\n{theirs}"


def _with_token_work(mine: Report, theirs: Report) -> Report:
    """Take their analyses and trees for the sentences in which I have made none."""
    if not theirs.sentences:
        return mine
    if not has_token_work(mine) and (has_token_work(theirs) or not mine.sentences):
        mine = replace(mine, sentences=theirs.sentences)
    mine = segmented(mine)
    others = {tuple((t.start, t.end) for t in sentence.tokens): sentence for sentence in theirs.sentences}
    confirmed = {(side, x): Confirmed(report, x) for side, report in enumerate((mine, theirs)) for x in TOKEN_LAYERS}
    sentences, taken = [], []
    for sentence in mine.sentences or ():
        span, tokens = (sentence.start, sentence.end), sentence.tokens
        if other := others.get(tuple((token.start, token.end) for token in tokens)):
            layers: list[Layer] = [x for x in TOKEN_LAYERS if span in confirmed[1, x] and span not in confirmed[0, x]]
            pairs = list(zip(tokens, other.tokens, strict=True))
            if span not in confirmed[0, "morphology"]:
                wanted = "morphology" in layers
                pairs = [(analysed_as(a, b) if not a.picked and (b.picked or wanted) else a, b) for a, b in pairs]
            # A tree is taken whole: arcs from two trees could make a cycle.
            drawn = any(token.linked for token in other.tokens) or "dependencies" in layers
            if drawn and span not in confirmed[0, "dependencies"] and not any(token.linked for token in tokens):
                pairs = [(linked_as(a, b), b) for a, b in pairs]
            elif [(a.head, a.deprel) for a, _ in pairs] != [(b.head, b.deprel) for _, b in pairs]:
                layers = [layer for layer in layers if layer != "dependencies"]
            tokens = tuple(token for token, _ in pairs)
            taken.append((span, layers))
        sentences.append(replace(sentence, tokens=tokens))
    mine = replace(mine, sentences=tuple(sentences))
    for span, layers in taken:
        mine = confirm(mine, span, layers)
    return mine
