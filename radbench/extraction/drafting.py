"""A report on its way through extraction: the tags that it has, and the sentences that still want some."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from radbench.document import Origin, Phrase, Relation, Report, Span, phrase_key, relation_key
from radbench.document.review import Confirmed, reviews
from radbench.document.segmentation import outline
from radbench.extraction.assertion import Verdict, with_verdict
from radbench.extraction.passages import Link, Mention, Passage, mentions_over
from radbench.text.conventions import conventions
from radbench.text.folding import fold
from radbench.text.sections import is_heading
from radbench.text.sentences import without_list_marker

_LONGEST_PAPERWORK = 14  # tokens


@dataclass(slots=True)
class Line:
    """One sentence. `phrases` and `passage.mentions` are the same tags, in the same order."""

    span: Span
    tokens: list[Span]
    passage: Passage
    wants_phrases: bool
    wants_relations: bool
    phrases: list[Phrase] = field(default_factory=list)


class Draft:
    def __init__(self, report: Report, origin: Origin, renew: bool) -> None:
        """With `renew`, all sentences that are not confirmed get new suggestions; else only missing layers do."""
        self.report, self._origin = _without_suggestions(report) if renew else report, origin
        self._sections, sentences = outline(self.report)
        self.wants_phrases, self.wants_relations = (
            renew or tags is None for tags in (report.phrases, report.relations)
        )
        self.lines = list(self._lines(filter(None, sentences)))
        self._rejected = frozenset(report.rejected)
        self._phrase_names = _free_names("p", self.report.phrases)
        self._relation_names = _free_names("r", self.report.relations)
        self._relations = list(self.report.relations or ())
        self._own_relations = {
            relation_key(r, names) for names in [self.report.phrases_by_id()] for r in self._relations
        }
        self.place(self.report.phrases or ())

    def _lines(self, sentences: Iterable[list[Span]]) -> Iterator[Line]:
        text, untagged = self.report.text, self._stretches_without_findings()
        with_phrases, with_relations = Confirmed(self.report, "phrases"), Confirmed(self.report, "relations")
        phrase_starts = {phrase.start for phrase in self.report.phrases or ()}
        heading = ""
        for tokens in sentences:
            start, end = span = tokens[0][0], tokens[-1][1]
            written = text[start:end] if len(tokens) <= _LONGEST_PAPERWORK else ""
            is_paperwork = conventions().paperwork.search(" ".join(map(fold, f"{heading} {written}".split())))
            heading = written if is_heading(written) else ""
            is_prose = not (heading or is_paperwork or any(left <= start < right for left, right in untagged))
            tokens = tokens if start in phrase_starts else without_list_marker(text, tokens)
            yield Line(
                span,
                tokens,
                Passage(tuple([text[left:right] for left, right in tokens])),
                wants_phrases=self.wants_phrases and is_prose and span not in with_phrases,
                wants_relations=self.wants_relations and span not in with_relations,
            )

    def _stretches_without_findings(self) -> list[Span]:
        """The title, and the technique where the findings are known to begin after it."""
        last_findings = max((s.start for s in self._sections if s.kind in ("findings", "conclusion")), default=0)
        return [(s.start, s.end) for s in self._sections if s.kind in ("title", "technique") and s.end <= last_findings]

    def place(self, phrases: Sequence[Phrase]) -> None:
        """Add phrases to the lines in which they begin."""
        starts = [line.span[0] for line in self.lines] if phrases else []
        for phrase in phrases if self.lines else ():
            line = self.lines[max(bisect_right(starts, phrase.start) - 1, 0)]
            line.phrases.append(phrase)
            line.passage = line.passage._replace(mentions=line.passage.mentions + mentions_over(line.tokens, [phrase]))

    def add_mentions(self, line: Line, mentions: tuple[Mention, ...], verdicts: Mapping[int, Verdict]) -> None:
        """`mentions` begins with those that the line has already."""
        given, tokens = len(line.phrases), line.tokens
        line.phrases = [with_verdict(phrase, verdicts.get(n), tokens) for n, phrase in enumerate(line.phrases)]
        kept = list(mentions[:given])
        for place, mention in enumerate(mentions[given:] if line.wants_phrases else (), given):
            verdict = verdicts.get(place)
            phrase = Phrase(
                next(self._phrase_names),
                tokens[mention.first][0],
                tokens[mention.after - 1][1],
                mention.label,
                assertion=verdict.assertion if verdict else None,
                cue=verdict.cue_span(tokens) if verdict else None,
                attributes=verdict.attributes if verdict else None,
                suggested=True,
                score=round(mention.score, 3),
                origin=self._origin,
            )
            if not self._rejected or phrase_key(phrase) not in self._rejected:
                line.phrases.append(phrase)
                kept.append(mention)
        line.passage = Passage(line.passage.words, tuple(kept))

    def add_links(self, line: Line, links: Sequence[Link]) -> None:
        for link in links:
            args = {role: line.phrases[place].id for role, place in link.args}
            relation = Relation(
                next(self._relation_names),
                link.type,
                args,
                suggested=True,
                score=round(link.score, 3),
                evidence=link.evidence,
                origin=self._origin,
            )
            if self._rejected or self._own_relations:
                key = relation_key(relation, {phrase.id: phrase for phrase in line.phrases})
                if key in self._rejected or key in self._own_relations:
                    continue
            self._relations.append(relation)

    def adopt(self, predicted: Report) -> None:
        """Take over the relations that one of the thesis's methods found, with the phrases that they need."""
        phrases, starts = predicted.phrases_by_id(), [line.span[0] for line in self.lines]
        for relation in predicted.relations or ():
            args = {role: phrases[name] for role, name in relation.args.items()}
            line = self.lines[max(bisect_right(starts, min(phrase.start for phrase in args.values())) - 1, 0)]
            places = [self._place_of(phrase, line) for phrase in args.values()] if line.wants_relations else [None]
            if None not in places:
                roles = tuple((role, place or 0) for role, place in zip(args, places, strict=True))
                self.add_links(line, [Link(relation.type, roles, relation.score or 0, relation.evidence)])

    def _place_of(self, phrase: Phrase, line: Line) -> int | None:
        spans = [(known.start, known.end) for known in line.phrases]
        if (phrase.start, phrase.end) in spans:
            return spans.index((phrase.start, phrase.end))
        if not line.wants_phrases or phrase_key(phrase) in self._rejected:
            return None
        self.place([replace(phrase, id=next(self._phrase_names), origin=self._origin)])
        return len(spans)

    def result(self) -> Report:
        report = self.report
        phrases = {phrase.id: phrase for phrase in report.phrases or ()}
        phrases.update((phrase.id, phrase) for line in self.lines for phrase in line.phrases)
        return replace(
            report,
            sections=self._sections,
            phrases=tuple(phrases.values()),
            relations=tuple(self._relations),
            reviewed=reviews(report),
        )


def _without_suggestions(report: Report) -> Report:
    relations = tuple(relation for relation in report.relations or () if not relation.suggested)
    needed = {name for relation in relations for name in relation.args.values()}
    phrases = tuple(phrase for phrase in report.phrases or () if not phrase.suggested or phrase.id in needed)
    return replace(report, phrases=phrases, relations=relations, reviewed=reviews(report))


def _free_names(prefix: str, tags: Sequence[Phrase | Relation] | None) -> Iterator[str]:
    taken = {tag.id for tag in tags or ()}
    return (name for number in count(1) if (name := f"{prefix}{number}") not in taken)
