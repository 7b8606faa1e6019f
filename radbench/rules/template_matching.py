"""The first phase of the template method: local matches, and the boundaries of their phrases (thesis 4.2.3)."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from radbench.document import Sentence, Span
from radbench.language.analysis import morpheme_tags
from radbench.rules.template_file import Slot, Template, Test, is_relation
from radbench.text.folding import fold

_MAX_CENTRE = 6  # words between two keywords of one template
_CACHED_WORDS = 50_000


class Word(NamedTuple):
    text: str
    root: str
    tags: frozenset[str]
    analysed: bool

    @property
    def is_punctuation(self) -> bool:
        return not any(map(str.isalnum, self.text))


class Placed(NamedTuple):
    """A template on a sentence: each slot with its first and last word."""

    template: Template
    places: list[tuple[Slot, int, int]]


class LocalRelation(NamedTuple):
    type: str
    parts: tuple[tuple[str, Span], ...]  # in the order of the text


def words_of(sentence: Sentence, text: str) -> list[Word]:
    return [
        Word(fold(written), fold(token.lemma or written), morpheme_tags(token), bool(token.analysis or token.feats))
        for token, written in zip(sentence.tokens, sentence.words(text), strict=True)
    ]


def _passes(test: Test, word: Word) -> bool:
    match test.kind:
        case "any" | "one":
            return not word.is_punctuation
        case "number":
            return word.text[:1].isdigit()
        case "word":
            return word.text in test.values
        case "root":
            return word.root in test.values
        case "prefix":
            return word.text.startswith(test.values)
        case "suffix":
            return word.text.endswith(test.values) and word.text not in test.values
        case "morpheme":
            return not word.tags.isdisjoint(test.values)
    return False


def _fits(template: Template, slot: Slot, word: Word) -> bool:
    if template.fallback and slot.endings and word.analysed:
        return False
    return _passes(slot.test, word) and all(_passes(ending, word) for ending in slot.endings)


def _place(template: Template, words: list[Word], at: int, number: int = 0) -> list[tuple[Slot, int, int]] | None:
    slots = template.slots
    if number == len(slots):
        return []
    slot = slots[number]
    if slot.test.kind == "end":
        return [] if all(word.is_punctuation for word in words[at:]) else None
    central = not slot.is_keyword and 0 < number < len(slots) - 1 and (slot.endings or slots[number + 1].is_keyword)
    for last in range(at, min(len(words), at + (_MAX_CENTRE if central else 1))):
        if _fits(template, slot, words[last]) and (rest := _place(template, words, last + 1, number + 1)) is not None:
            return [(slot, at, last), *rest]
        if words[last].is_punctuation:
            break
    return None


class TemplateMatcher:
    def __init__(self, templates: Iterable[Template]) -> None:
        self.templates = list(templates)
        self._meanings = list(dict.fromkeys(template.meaning for template in self.templates))
        self._anchored: dict[Word, list[tuple[Template, int]]] = {}

    def candidates(self, word: Word) -> list[tuple[Template, int]]:
        """The templates whose first keyword fits the word, each with the number of slots before that keyword."""
        if word not in self._anchored:
            if len(self._anchored) > _CACHED_WORDS:
                self._anchored.clear()
            self._anchored[word] = found = []
            for template in self.templates:
                anchor = next(n for n, slot in enumerate(template.slots) if slot.is_keyword or slot.endings)
                if template.slots[anchor].test.kind == "end":
                    anchor = 0
                if _fits(template, template.slots[anchor], word):
                    found.append((template, anchor))
        return self._anchored[word]

    def _placed(self, words: list[Word]) -> Iterator[Placed]:
        """Of the templates of one meaning that start at one word, the longest wins."""
        longest: dict[tuple[str, int], Placed] = {}
        for at, word in enumerate(words):
            for template, anchor in self.candidates(word):
                if at >= anchor and (places := _place(template, words, at - anchor)):
                    rival = longest.get((template.meaning, at - anchor))
                    if not rival or rival.places[-1][2] < places[-1][2]:
                        longest[template.meaning, at - anchor] = Placed(template, places)
        return iter(longest.values())

    def _unclaimed(self, placed: Iterable[Placed]) -> Iterator[Placed]:
        """A keyword that fills a role under one heading does not set off the templates under a later one."""
        claimed: dict[int, str] = {}
        for match in sorted(placed, key=lambda match: self._meanings.index(match.template.meaning)):
            meaning = match.template.meaning
            anchor = next((last for slot, _, last in match.places if slot.is_keyword or slot.endings), -1)
            if claimed.get(anchor, meaning) == meaning or not is_relation(meaning):
                claimed |= {first: meaning for slot, first, _ in match.places if slot.is_keyword and slot.role}
                yield match

    def find(self, sentence: Sentence, text: str) -> tuple[dict[LocalRelation, str], dict[int, str]]:
        """The relations with their templates, and the labels that the file gives to words, by their ends."""
        words = words_of(sentence, text)
        skipped = set(_keywords(p for p in self._placed(words) if p.template.meaning == "skip"))
        kept = [at for at in range(len(words)) if at not in skipped]
        tokens, words = [sentence.tokens[at] for at in kept], [words[at] for at in kept]
        placed = [p for p in self._placed(words) if p.template.meaning != "skip"]
        labelling = [p for p in placed if p.template.meaning.startswith("label ")]
        labels = {tokens[p.places[-1][2]].end: p.template.meaning.removeprefix("label ") for p in labelling}
        placed = list(self._unclaimed(p for p in placed if not p.template.meaning.startswith("label ")))
        stops = set(_keywords(p for p in placed if p.template.meaning == "stop"))
        # A keyword without a role, such as a conjunction, is part of no phrase.
        mute = stops | set(_keywords(placed, mute=True))
        gaps = _Gaps(words, placed, (at for at, original in enumerate(kept) if original - 1 in skipped))
        found = {}
        for template, places in placed:
            spans: dict[str, Span] = {}
            for number, (slot, first, last) in enumerate(places if is_relation(template.meaning) else ()):
                if slot.role and not (stops if slot.is_keyword else mute).isdisjoint(range(first, last + 1)):
                    break
                if not slot.is_keyword:
                    first = gaps.start(first) if number == 0 else first
                    last = gaps.end(last) if number == len(template.slots) - 1 else last
                if slot.role:
                    spans[slot.role] = spans.get(slot.role, (tokens[first].start, 0))[0], tokens[last].end
            else:
                if spans:
                    relation = LocalRelation(template.meaning, tuple(spans.items()))
                    found[relation] = f"{template.meaning}: {template.text}"
        return found, labels


def _keywords(placed: Iterable[Placed], mute: bool = False) -> Iterator[int]:
    for _, places in placed:
        yield from (first for slot, first, _ in places if slot.is_keyword and not (mute and slot.role))


class _Gaps:
    """The stretches between keywords. A prefix marks the left half of its word, an ending the right, a word both."""

    def __init__(self, words: list[Word], placed: list[Placed], cuts: Iterable[int]) -> None:
        self.cuts = {0, len(words), *cuts}  # each lies before the word of that number
        self.cuts |= {at + side for at, word in enumerate(words) if word.is_punctuation for side in (0, 1)}
        joined = set()
        for _, places in placed:
            for number, (slot, first, last) in enumerate(places):
                if slot.is_keyword:
                    self.cuts.add(first)
                if slot.endings or slot.test.kind not in ("any", "prefix") or (slot.is_keyword and slot.role):
                    self.cuts.add(last + 1)
                before = places[number - 1][0]
                if number and slot.role and slot.role == before.role and slot.is_keyword and before.is_keyword:
                    joined.add(first)
        self.cuts -= joined  # `her iki` and `5 mm` are one concept each

    def start(self, at: int) -> int:
        while at not in self.cuts:
            at -= 1
        return at

    def end(self, at: int) -> int:
        while at + 1 not in self.cuts:
            at += 1
        return at
