"""Terms with how they are used in a body of text, and the terms that tagged reports teach."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from radbench.document import Report
from radbench.document.segmentation import outline
from radbench.extraction.passages import Passage
from radbench.extraction.words import profile
from radbench.language.pack import LanguagePack
from radbench.text.folding import fold
from radbench.text.tokens import token_spans

Key = tuple[str, ...]
NO_LABEL = ""
UNLABELLED = 0.2  # examples of no label, for each labelled term
_CONTEXTS = 50  # occurrences of a term whose surroundings are looked at
_COMPANY = 20  # words to each side
_MODIFYING = ("modifier", "locative_modifier")


@dataclass(slots=True)
class Usage:
    words: tuple[str, ...]
    key: Key
    frequency: int = 0
    tfidf: float = 0.0  # scaled to lie between 0 and about 1 in a body of any size
    cohesion: float = 0.0  # the share of its rarest word's occurrences that are in this term
    markers: Counter[str] = field(default_factory=Counter)  # its case, and the adposition that governs it
    neighbours: Counter[str] = field(default_factory=Counter)
    company: Counter[str] = field(default_factory=Counter)  # the other words of its sentences


def words_of(term: str) -> tuple[str, ...]:
    return tuple(term[start:end] for start, end in token_spans(term))


def key_of(words: Iterable[str], pack: LanguagePack) -> Key:
    return tuple(pack.term_key(fold(word) or word) for word in words)


def usages(terms: Sequence[tuple[str, ...]], reports: Iterable[Report], pack: LanguagePack) -> list[Usage]:
    """One for each term. All suffixed forms and spellings of a term count as its occurrences."""
    found = {key: Usage(words, key) for words in reversed(terms) for key in [key_of(words, pack)]}
    beginnings = {key[:size] for key in found for size in range(1, len(key) + 1)}
    word_counts: Counter[str] = Counter()
    report_counts: Counter[Key] = Counter()
    total = 0
    for report in reports:
        total += 1
        met = set()
        for tokens in outline(report)[1]:
            words = [report.text[start:end] for start, end in tokens]
            keys = key_of(words, pack)
            word_counts.update(keys)
            for first in range(len(keys)):
                after = first + 1
                while after <= len(keys) and keys[first:after] in beginnings:
                    if usage := found.get(keys[first:after]):
                        met.add(usage.key)
                        _count(usage, words, keys, first, after, pack)
                    after += 1
        report_counts.update(met)
    for key, count in report_counts.items():
        usage = found[key]
        usage.tfidf = math.log1p(usage.frequency) * math.log((total + 1) / count) / math.log(total + 2) ** 2
        usage.cohesion = usage.frequency / min(word_counts[word] for word in key)
    return [found[key_of(words, pack)] for words in terms]


def _count(usage: Usage, words: Sequence[str], keys: Key, first: int, after: int, pack: LanguagePack) -> None:
    usage.frequency += 1
    if usage.frequency > _CONTEXTS:
        return
    usage.company.update({*keys[max(first - _COMPANY, 0) : first], *keys[after : after + _COMPANY]})
    usage.markers[pack.candidates(words[after - 1])[0].inflection.feats.get("Case", "none")] += 1
    for offset, place in ((-2, first - 2), (-1, first - 1), (1, after), (2, after + 1)):
        if not 0 <= place < len(words):
            usage.neighbours[f"{offset} edge"] += 1
            continue
        neighbour = profile(words[place], pack)
        usage.neighbours.update((f"{offset} {neighbour.term}", f"{offset} {neighbour.pos}"))
        if neighbour.pos == "ADP":
            usage.markers[f"{offset} {neighbour.term}"] += 1


def taught_terms(
    passages: Iterable[Passage], pack: LanguagePack, unlabelled: float = UNLABELLED, seed: int = 0
) -> dict[tuple[str, ...], str]:
    """Each tagged term with its usual label. A term with its adjectives (`pleural effusion`) has the label of its head.

    Nouns that were never tagged are the examples of no label: at most `unlabelled` for each labelled term.
    """
    votes: dict[Key, Counter[str]] = defaultdict(Counter)
    written: dict[Key, tuple[str, ...]] = {}

    def vote(words: tuple[str, ...], label: str) -> None:
        key = key_of(words, pack)
        written.setdefault(key, words)
        votes[key][label] += 1

    for words, mentions, links in passages:
        for mention in mentions:
            if mention.label:
                vote(words[mention.first : mention.after], mention.label)
        for roles in (dict(link.args) for link in links if link.type in _MODIFYING):
            if roles.keys() >= {"modifier", "head"}:
                part, head = mentions[roles["modifier"]], mentions[roles["head"]]
                if part.after == head.first and head.label:
                    vote(words[part.first : head.after], head.label)
        tagged = {place for mention in mentions for place in range(mention.first, mention.after)}
        tags = ["" if n in tagged else pack.candidates(word)[0].upos for n, word in enumerate(words)]
        for place in (place for place, tag in enumerate(tags) if tag == "NOUN"):
            vote(words[place : place + 1], NO_LABEL)
            if place and tags[place - 1] in ("NOUN", "ADJ"):
                vote(words[place - 1 : place + 1], NO_LABEL)
    labels = {key: max(counts, key=lambda label: (bool(label), counts[label])) for key, counts in votes.items()}
    inside = {word for key, label in labels.items() if label for word in key[-1:]}
    labelled = [key for key, label in labels.items() if label]
    # A noun that heads a tagged term elsewhere is no clear example of being none.
    others = [key for key, label in labels.items() if not label and (key[-1] not in inside or votes[key].total() > 2)]
    others = random.Random(seed).sample(others, min(len(others), round(unlabelled * len(labelled))))
    return {written[key]: labels[key] for key in (*labelled, *others)}
