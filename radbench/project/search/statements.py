"""What a report states: each finding in each of its places, as the set of index terms that a query must be part of.

A finding without an organ or a side takes the one last spoken of, also from an earlier sentence.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from radbench.document import Finding, Phrase, Report, Span, default_scheme
from radbench.document.review import Confirmed
from radbench.document.segmentation import section_at
from radbench.extraction.findings import findings
from radbench.project.search.places import JOINING, Place, places, related
from radbench.project.search.subjects import Subject, subjects
from radbench.project.search.synonyms import ANATOMY, SIDES
from radbench.project.search.vocabulary import Term, Vocabulary
from radbench.text.folding import folded_words

# Terms that say something about a statement start with an underscore, as no concept does.
PAST, FINDING, NEAR = "_past", "_finding", "_near_"
DESCRIBING = frozenset({"findings", "qualities", "words"})
FULL_WEIGHT = 10
ASIDE = ("title", "clinical", "technique")  # sections that are left out unless asked for

_SENTENCES_OF_CONTEXT = 3
_MOST_PLACES = 12


@dataclass(frozen=True, slots=True)
class Statement:
    terms: frozenset[str]
    sentence: Span
    weight: int  # less for what is uncertain or inferred
    size: float | None  # the largest dimension in millimetres
    names: tuple[str, str, str]  # of the finding, the side and the site, for a summary


def language_term(lang: str) -> str:
    return "_".join(["_lang", *folded_words(lang)])


def statements(report: Report, sentences: Sequence[tuple[Span, list[Term]]], vocabulary: Vocabulary) -> list[Statement]:
    """`report` has its tags, language and sections; `sentences` are its spans with their terms."""
    rows: dict[Span, list[Finding]] = defaultdict(list)
    for row in findings(report, merged=False):
        rows[row.sentence].append(row)
    phrases, confirmed = report.phrases_by_id(), Confirmed(report, "relations")
    uses_findings = all(default_scheme().label(phrase.label) for phrase in phrases.values()) or bool(rows)
    rejected = [(start, end) for key in report.rejected if key.kind == "finding" for _, start, end in key.parts]
    found: list[Statement] = []
    context: list[Place] = []
    age = 0
    for span, terms in sentences:
        section = section_at(report, span[0])
        is_confirmed = uses_findings and span in confirmed
        # A finding that a person has rejected, or left untagged in a sentence that she confirmed, is none.
        doubted = [span] if is_confirmed else [each for each in rejected if span[0] <= each[0] < span[1]]
        terms = _without_untagged_findings(
            terms, doubted, [phrases[name] for row in rows[span] for name in row.phrases]
        )
        sentence = _Sentence(span, terms, vocabulary, context if age < _SENTENCES_OF_CONTEXT else [], section)
        for subject in subjects(report.text, terms, rows[span], phrases, guess=not is_confirmed):
            found += sentence.stated(subject)
        named = [place for place in sentence.places if place.sites]
        context, age = (named, 0) if named else (context, age + 1)
        if section in ASIDE or (report.text[span[1] - 1] == ":" and not named):
            context = []
    return found


def _without_untagged_findings(terms: list[Term], stretches: list[Span], tagged: list[Phrase]) -> list[Term]:
    def touches(term: Term, spans: Iterable[Span]) -> bool:
        return any(start < term.end and term.start < end for start, end in spans)

    if not stretches:
        return terms
    spans = [(phrase.start, phrase.end) for phrase in tagged]
    return [t for t in terms if t.kind != "findings" or not touches(t, stretches) or touches(t, spans)]


class _Sentence:
    def __init__(
        self, span: Span, terms: list[Term], vocabulary: Vocabulary, context: list[Place], section: str
    ) -> None:
        self._span, self._terms, self._vocabulary, self._context = span, terms, vocabulary, context
        self._section = section
        self._is_supposed = any(term.kind == "suppositions" for term in terms)
        self.places = places(terms, vocabulary)

    def stated(self, subject: Subject) -> Iterator[Statement]:
        terms, finding, vocabulary = self._terms, subject.finding, self._vocabulary
        mine = sorted(subject.own | subject.others)
        described = {terms[n].concept for n in mine if terms[n].kind in DESCRIBING}
        if finding is None and not described:
            return
        kinds = {terms[n].kind for n in mine}
        assertion = "absent" if "denials" in kinds else "uncertain" if "doubts" in kinds else "present"
        is_past = self._is_supposed or self._section in ASIDE
        if finding:
            is_resolved = finding.change == "resolved"
            assertion = "present" if is_resolved else finding.assertion
            is_past = is_past or is_resolved or finding.history
        about = {f"_{assertion}", f"_in_{self._section}", language_term(vocabulary.lang)}
        about.update([PAST] * is_past, [FINDING] * bool(finding))
        weight = FULL_WEIGHT - 3 * (assertion == "uncertain") - 2 * (finding is None)
        name = " ".join(vocabulary.named(dict.fromkeys(terms[n].concept for n in mine if terms[n].kind == "findings")))
        found = self._places_of(mine)[:_MOST_PLACES]
        seen: list[tuple[frozenset[str], float | None]] = []
        for place, size in reversed(list(zip(found, _sizes(subject, found), strict=True))):
            doubt = self._complete(place, terms[max(subject.own or mine)].end, described)
            concepts = index_terms(place, described, vocabulary)
            if not any(concepts <= other and size in (None, its_size) for other, its_size in seen):
                seen.append((concepts, size))
                yield Statement(concepts | about, self._span, weight - doubt, size, (name, *place.names(vocabulary)))

    def _places_of(self, mine: list[int]) -> list[Place]:
        terms = self._terms
        chosen = set(mine)
        between = range(mine[0], mine[-1] + 1)
        found = places((terms[n] for n in between if n in chosen or terms[n].kind in JOINING), self._vocabulary)
        # `Sağda ve sol hemitoraksta plevral sıvı`: an adjective next to the finding holds in every place.
        if len(found) > 1 and not found[-1].is_closed and not found[-1].is_conjunct:
            adjectives = [terms[n] for n in mine if terms[n].kind in ANATOMY and terms[n].start >= found[-2].end]
            for place, adjective in product(found, adjectives):
                place.include(adjective, self._vocabulary)
        return found or [Place()]

    def _complete(self, place: Place, end: int, described: set[str]) -> int:
        """Give a place the organ and the side that it lacks. Returns how much less sure that makes it."""
        vocabulary, doubt = self._vocabulary, 0
        earlier = [other for other in self.places if other.end <= end and other.sites]
        if not earlier and not self._context:
            return 0
        source = (earlier or self._context)[-1]
        own_organs = vocabulary.sites_implied(described)
        implied = replace(place, sites=place.sites | own_organs)
        is_vague = not place.sites and not place.near
        is_related = related(implied, source, vocabulary)
        if is_vague and (is_related or not own_organs) and place.can_be_in(source, vocabulary):
            place.take_organ(source)
            if not place.parts and not place.positions and not place.is_beside:
                place.parts, place.positions = set(source.parts), set(source.positions)
            doubt, is_related = 1 if earlier else 2, True
        if not place.sides and is_related and (earlier or is_vague):
            place.sides = set(source.sides)
        return doubt


def _sizes(subject: Subject, found: list[Place]) -> list[float | None]:
    """The size in each place. In `her iki böbrekte, büyüğü sağda 6 cm`, it is only that of the right one."""
    if subject.finding is None:
        return [None] * len(found)
    if len({frozenset(place.sides) for place in found}) < 2:
        return [max(subject.finding.size_mm, default=None)] * len(found)
    # Each amount goes with the side that was named last before it, or else with the first.
    sided = [
        (next((place for place in reversed(found) if place.end <= offset), found[0]).sides, size)
        for offset, size in subject.sizes
    ]
    return [max((size for sides, size in sided if sides == place.sides), default=None) for place in found]


def index_terms(place: Place, described: set[str], vocabulary: Vocabulary) -> frozenset[str]:
    """All that a finding in a place implies."""
    named = place.concepts | described
    if not place.sites and not place.near:
        named.update(*(vocabulary.usual_organs.get(part, ()) for part in place.parts))
    concepts = vocabulary.implied(frozenset(named))
    terms = {f"_{kind}" if (kind := vocabulary.kinds.get(c)) in SIDES else c for c in concepts}
    return frozenset(terms | {NEAR + concept for concept in vocabulary.implied(frozenset(place.near))})
