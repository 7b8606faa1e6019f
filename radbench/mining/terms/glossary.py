"""The terms that a person has accepted, and how they become suggestions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from radbench.document import Code, Origin, Phrase, Report, Span, phrase_key
from radbench.document.edits.common import free_ids, overlap
from radbench.document.review import Confirmed
from radbench.language.pack import load_pack
from radbench.mining.codes import phrase_term_key
from radbench.mining.terms import ACCEPTED_TERM
from radbench.mining.terms.grammar import grammar_for
from radbench.text.sections import is_heading
from radbench.text.tokens import token_spans

_BREAKS = frozenset(",;:.()")

Identity = tuple[str, ...]


@lru_cache(maxsize=1 << 15)
def identity(term: str, lang: str) -> Identity:
    """The same for all suffixed forms and spellings of a term."""
    return lang, *phrase_term_key(term, lang)


@dataclass(frozen=True, slots=True)
class Entry:
    term: str
    lang: str
    label: str = ""  # without one the term gives its codes to phrases, and suggests none
    codes: tuple[Code, ...] = ()


class Glossary:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._labels: dict[Identity, str] = {}
        self._lengths: dict[tuple[str, str], set[int]] = defaultdict(set)  # by language and the last word's key
        for entry in entries:
            words = [entry.term[start:end] for start, end in token_spans(entry.term) if entry.term[start].isalnum()]
            if entry.label and words:
                key = _key(words, entry.lang)
                self._labels[key] = entry.label
                self._lengths[entry.lang, key[-1]].add(len(words))

    def mentions(self, report: Report) -> list[tuple[Span, str]]:
        """Where the terms stand in a segmented report, with their labels. The longer of two that overlap wins."""
        found: list[tuple[Span, str]] = []
        for sentence in report.sentences or () if self._labels else ():
            if is_heading(report.text[sentence.start : sentence.end]):
                continue
            spans = [(token.start, token.end) for token in sentence.tokens]
            taken: list[tuple[Span, str]] = []
            for span, label in sorted(self._in_sentence(report, spans), key=lambda pair: pair[0][0] - pair[0][1]):
                if not any(overlap(span, other) for other, _ in taken):
                    taken.append((span, label))
            found += sorted(taken)
        return found

    def _in_sentence(self, report: Report, tokens: list[Span]) -> Iterator[tuple[Span, str]]:
        text, lang = report.text, report.lang or ""
        spans = [(start, end) for start, end in tokens if text[start].isalnum() or text[start] in _BREAKS]
        words = [text[start:end] for start, end in spans]
        for after, word in enumerate(words, 1):
            for length in self._lengths.get((lang, load_pack(lang).term_key(word)), ()):
                if length <= after and (label := self._labels.get(_key(words[after - length : after], lang))):
                    yield (spans[after - length][0], spans[after - 1][1]), label

    def suggesting(self, report: Report, suggest: Callable[[Report], Report]) -> Report:
        """What a model's `suggest` gives, with the terms in the place of the phrases that it saw otherwise.

        The model is shown them as tags, and so gives them their assertions and relations.
        """
        proposed = suggest(report)
        confirmed, names = Confirmed(report, "phrases"), free_ids(proposed.phrases, "t")
        wanted = (Phrase(next(names), *span, label) for span, label in self.mentions(report) if span not in confirmed)
        added = [
            phrase
            for phrase in wanted
            if phrase_key(phrase) not in report.rejected
            and not any(_prevails(other, phrase) for other in proposed.phrases or ())
        ]
        if not added:
            return proposed
        proposed = suggest(replace(proposed, phrases=(*(proposed.phrases or ()), *added)))
        ours, origin = {phrase.id for phrase in added}, Origin(model=ACCEPTED_TERM)
        phrases = (
            replace(p, suggested=True, score=1.0, origin=origin) if p.id in ours else p for p in proposed.phrases or ()
        )
        return replace(proposed, phrases=tuple(phrases))


def _key(words: list[str], lang: str) -> Identity:
    """Without agreement only the last word inflects: `böbrekte taş` is no mention of `böbrek taşı`."""
    pack = load_pack(lang)
    inner = pack.term_key if grammar_for(lang).agreeing else pack.spelling_key
    return lang, *map(inner, words[:-1]), pack.term_key(words[-1])


def _prevails(other: Phrase, term: Phrase) -> bool:
    """Her own tag stays, and so does a suggestion that agrees or is a longer name: `safra kesesi` over `safra`."""
    if not other.suggested:
        return any(overlap(span, (term.start, term.end)) for span in other.spans)
    is_same = (other.start, other.end) == (term.start, term.end)
    return other.label == term.label if is_same else other.start <= term.start and term.end <= other.end
