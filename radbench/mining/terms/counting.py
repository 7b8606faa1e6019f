"""Counts the phrases of an archive by their simplified base forms: alone, nested, and in which company."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from radbench.document import Report, Span
from radbench.document.masking import identifiers_of
from radbench.document.review import has_layer
from radbench.document.segmentation import language_of, outline
from radbench.language.pack import LanguagePack
from radbench.mining.terms.grammar import Grammar, grammar_for
from radbench.mining.terms.sightings import Sighting, sighting
from radbench.mining.terms.tagging import Tagger, Word, tagging_pack
from radbench.text.folding import fold, lower
from radbench.text.sections import is_heading

Key = tuple[str, ...]

_BATCH_WORDS = 4000
_SENTENCES_KEPT = 50_000  # reports repeat their sentences, which are then tagged once
_LONGEST_RUN = 24
_CONTEXT_CLASSES = ("ADJ", "NOUN", "PROPN", "VERB")
_UNUSABLE = Word("", "", "X", None)


@dataclass(slots=True)
class Candidate:
    base: str  # the lemmas in a row
    alone: int = 0  # as a longest phrase
    nested: int = 0
    reports: int = 0
    last_report: int = -1
    defined: bool = False  # it stands before a bracket with its abbreviation, or is that abbreviation
    written: Counter[str] = field(default_factory=Counter)
    containers: Counter[tuple[Key, Key]] = field(default_factory=Counter)  # what longer phrases add, left and right
    neighbours: Counter[str] = field(default_factory=Counter)  # nouns, adjectives and verbs just outside the phrase
    sightings: list[Sighting] = field(default_factory=list)

    @property
    def frequency(self) -> int:
        return self.alone + self.nested

    def usual_form(self, lang: str) -> str:
        """As it is most often written. Capitals at the start of a sentence or in a heading do not make another form."""
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for form, count in self.written.items():
            forms[lower(form, lang)][form] = count
        small, spellings = max(forms.items(), key=lambda item: (item[1].total(), -len(item[0])))
        usual = spellings.most_common(1)[0][0]
        softened = small[:1] + usual[1:]
        return softened if softened in spellings else usual


class Counts:
    """The candidates of one language."""

    def __init__(self, tagger: Tagger, examples: int = 0) -> None:
        self.lang, self.grammar, self.pack = tagger.pack.lang, tagger.grammar, tagger.pack
        self.candidates: dict[Key, Candidate] = {}
        self.words: Counter[str] = Counter()
        self.lemmas: dict[str, str] = {}
        self._tagger, self._examples = tagger, examples
        self._waiting: list[tuple[int, Report, list[Span], tuple[str, ...]]] = []
        self._waiting_words = self._reports = 0
        self._tagged: dict[tuple[str, ...], list[Word]] = {}

    def add(self, report: Report) -> None:
        self._reports += 1
        text, (_, sentences) = report.text, outline(report)
        given = report.sentences if has_layer(report, "morphology") else None
        for number, spans in enumerate(sentences):
            if not spans or is_heading(text[spans[0][0] : spans[-1][1]]):
                continue
            if given and given[number].tokens:
                forms = given[number].words(text)
                self._count(self._reports, report, spans, self._tagger.tagged_as_given(forms, given[number]))
            else:
                self._waiting.append((self._reports, report, spans, tuple([text[a:b] for a, b in spans])))
                self._waiting_words += len(spans)
        if self._waiting_words >= _BATCH_WORDS:
            self.flush()

    def flush(self) -> None:
        if len(self._tagged) > _SENTENCES_KEPT:
            self._tagged.clear()
        new = list(dict.fromkeys(forms for *_, forms in self._waiting if forms not in self._tagged))
        self._tagged.update(zip(new, self._tagger.tagged(new) if new else (), strict=True))
        for number, report, spans, forms in self._waiting:
            self._count(number, report, spans, self._tagged[forms])
        self._waiting, self._waiting_words = [], 0

    def _count(self, number: int, report: Report, spans: list[Span], words: list[Word]) -> None:
        text = report.text
        for each in report.identifiers or ():
            if each.start < spans[-1][1] and each.end > spans[0][0]:
                pairs = zip(words, spans, strict=True)
                words = [_UNUSABLE if start < each.end and end > each.start else word for word, (start, end) in pairs]
        keys = tuple([word.key for word in words])
        self.words.update([word.key for word in words if word.upos != "PUNCT"])
        for first, after, inside in self._phrases(words):
            outside = [words[n].key for n in (first - 1, after) if 0 <= n < len(words) and _is_context(words[n])]
            for left, right in ((first, after), *((first + a, first + b) for a, b in inside)):
                candidate = self.candidates.get(keys[left:right]) or self._new(words[left:right])
                if right - left == after - first:
                    candidate.alone += 1
                    candidate.neighbours.update(outside)
                else:
                    candidate.nested += 1
                    candidate.containers[keys[first:left], keys[right:after]] += 1
                start, end = spans[left][0], spans[right - 1][1]
                candidate.written[" ".join(text[start:end].split())] += 1
                if candidate.last_report != number:
                    candidate.reports, candidate.last_report = candidate.reports + 1, number
                    if len(candidate.sightings) < self._examples:
                        candidate.sightings.append(sighting(report, (start, end), (spans[0][0], spans[-1][1])))
                if right == after and keys[right : right + 1] == ("(",) and keys[right + 2 : right + 3] in _CLOSINGS:
                    self._define(candidate, words[left:right], words[right + 1])

    def _phrases(self, words: Sequence[Word]) -> Iterator[tuple[int, int, tuple[Span, ...]]]:
        place = 0
        for usable, group in groupby(words, key=lambda word: word.shape is not None):
            run = list(group)
            for start in range(0, len(run) if usable else 0, _LONGEST_RUN):
                shapes = tuple([word.shape for word in run[start : start + _LONGEST_RUN]])
                for first, after, inside in self.grammar.parses(shapes):
                    yield place + start + first, place + start + after, inside
            place += len(run)

    def _new(self, words: Sequence[Word]) -> Candidate:
        self.lemmas.update((word.key, word.lemma) for word in words)
        made = Candidate(" ".join(word.lemma for word in words))
        return self.candidates.setdefault(tuple(word.key for word in words), made)

    def _define(self, candidate: Candidate, words: Sequence[Word], short: Word) -> None:
        if short.shape and abbreviates(short.lemma, candidate.base):
            candidate.defined = True
            (self.candidates.get((short.key,)) or self._new([short])).defined = True


_CLOSINGS = ((")",), (";",), (",",))


def _is_context(word: Word) -> bool:
    return word.upos in _CONTEXT_CLASSES


def abbreviates(short: str, phrase: str) -> bool:
    """Whether the letters of `short` begin the phrase and go through it in order, with one for nearly every word."""
    letters, rest = [letter for letter in fold(short) if letter.isalpha()], iter(fold(phrase))
    if len(letters) < 2 or short.islower() or not fold(phrase).startswith(letters[0]):
        return False
    return len(phrase.split()) <= len(letters) + 1 and all(letter in rest for letter in letters)


def counted(
    reports: Iterable[Report],
    grammar: Grammar | None = None,
    packs: Mapping[str, LanguagePack] | None = None,
    examples: int = 0,
    keep_identifiers: bool = False,
) -> dict[str, Counts]:
    """The counts of each language, with up to `examples` sightings of each phrase. Names of people are no terms."""
    counts: dict[str, Counts] = {}
    for report in reports:
        if (lang := language_of(report)) not in counts:
            pack = (packs or {}).get(lang) or tagging_pack(lang)
            counts[lang] = Counts(Tagger(pack, grammar or grammar_for(lang)), examples)
        counts[lang].add(replace(report, identifiers=() if keep_identifiers else identifiers_of(report)))
    for each in counts.values():
        each.flush()
    return counts
