"""Gives a word's candidate analyses, going by the words and word endings of a treebank."""

import re
import unicodedata
from collections.abc import Iterable
from operator import itemgetter
from typing import Self

from radbench.language.analysis import Analysis, whole_word
from radbench.language.lexicon import ADDED_COUNT, LONGEST_WORD, Lexicon, Root, cost_of
from radbench.text.folding import lower

LONGEST_ENDING = 6  # of those by which an unknown word is guessed
_MOST_CANDIDATES = 12
BEAM = 11.0  # candidates that cost this much more than the best are dropped
NAME_COST = 2.5
# Soft hyphens and zero-width marks, and the extra dot that other programs leave when they lower-case İ.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\ufeff]|(?<=i)\u0307")
NUMBER = re.compile(r"[%<>~±+-]?\d")


def shape_of(word: str) -> str:
    """Endings are counted apart for words with digits and capitals."""
    return "9" if NUMBER.match(word) else "A" if word[:1].isupper() else "a" if word[:1].isalpha() else "."


class WordAnalyser:
    """Looks a word up, and guesses by its last letters if it is rare or new."""

    def __init__(self, lang: str, lexicon: Lexicon) -> None:
        self.lang, self.lexicon = lang, lexicon
        self.plain: dict[int, str] = {}

    def with_roots(self, roots: Iterable[Root]) -> Self:
        return type(self)(self.lang, self.lexicon.with_roots(roots, self.plain))

    def candidates(self, word: str) -> tuple[Analysis, ...]:
        """Best first, and at least one."""
        if not word.isascii() and len(word) <= 4 * LONGEST_WORD:
            word = unicodedata.normalize("NFC", _INVISIBLE.sub("", word)) or word
        found = self._analyses(word) if 0 < len(word) <= LONGEST_WORD else []
        if not found:
            return (Analysis(0.0, lower(word, self.lang) or "_", word, whole_word(_plain_pos(word)), False),)
        found.sort(key=itemgetter(0))
        limit = found[0].cost + BEAM
        distinct: dict[str, Analysis] = {}
        for analysis in found:
            if analysis[0] > limit or len(distinct) == _MOST_CANDIDATES:
                break
            distinct.setdefault(analysis[1] + analysis[3].text, analysis)
        return tuple(distinct.values())

    def _analyses(self, word: str) -> list[Analysis]:
        small = lower(word, self.lang)
        found = self.lexicon.whole_words(small)
        if not word[0].isupper():
            found = [a._replace(cost=a.cost + NAME_COST) if a.upos == "PROPN" else a for a in found]
        for root in self.lexicon.roots_at(small):
            lemma, _, plural = root.written.partition("/")
            feats = "Number=Plur" if plural == small else {"NOUN": "Number=Sing", "ADJ": "Degree=Pos"}.get(root.pos)
            if feats and (root.weight == ADDED_COUNT or all(other.upos != root.pos for other in found)):
                found.append(Analysis(cost_of(root.weight), lemma, small, whole_word(root.pos, feats)))
        if not found or min(analysis.cost for analysis in found) > cost_of(40):
            found += self._guesses(word, small)
        return found

    def _guesses(self, word: str, small: str) -> list[Analysis]:
        # A word in capitals is more often a heading than a name.
        shape, endings = shape_of(small if word.isupper() and len(word) > 4 else word), self.lexicon.endings
        keys = [key for size in range(LONGEST_ENDING, -1, -1) if (key := shape + small[len(small) - size :]) in endings]
        found = []
        for backed_off, key in enumerate(list(dict.fromkeys(keys))[:3]):
            for entry in endings[key].split("\t"):
                tag, written_cost, cut, added = entry.split(" ", 3)
                inflection = whole_word(*self.lexicon.tags[int(tag)])
                if int(cut) < len(small):
                    lemma = (word if inflection.upos == "PROPN" else small)[: len(small) - int(cut)] + added
                    roots = [root for root in self.lexicon.roots_at(lemma) if root.pos == inflection.upos]
                    cost = float(written_cost) + backed_off + (cost_of(roots[-1].weight) + 2 if roots else 12)
                    found.append(Analysis(cost, lemma, small, inflection, bool(roots)))
        return found


def _plain_pos(word: str) -> str:
    if any(letter.isalpha() for letter in word[:LONGEST_WORD]) and not NUMBER.match(word):
        return "X"
    if any(letter.isdigit() for letter in word[:LONGEST_WORD]):
        return "NUM"
    return "PUNCT" if word and unicodedata.category(word[0])[0] == "P" and word[0] != "%" else "SYM"
