"""Two analysers that give a word's candidates: one cuts suffixes by a table, the other goes by a treebank's words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple, Self

from radbench.language.analysis import Analysis, whole_word
from radbench.language.lexicon import ADDED_COUNT, LONGEST_WORD, Lexicon, Root, cost_of
from radbench.language.suffixes import ANY_SOUND, PLAIN_LETTERS_COST, Sound, SuffixTable
from radbench.text.folding import lower

LONGEST_ENDING = 6  # of those by which an unknown word is guessed
_MOST_CANDIDATES = 12
_BEAM = 11.0  # candidates that cost this much more than the best are dropped
_LETTER_COST = 1.1  # of each letter of an unknown root: the pressure to find suffixes
_RARE_FINAL_COST = 5.0
_DISHARMONY_COST = 5.0
_NAME_COST = 2.5
_NUMBER = re.compile(r"[%<>~±+-]?\d")
_MARKED_SUFFIX = re.compile(r"(.*[^'’`´\"”])['’`´\"”]+([^\W\d_]*)|(.*\d\.?)([^\W\d_]+)")


def shape_of(word: str) -> str:
    """Endings are counted apart for words with digits and capitals."""
    return "9" if _NUMBER.match(word) else "A" if word[:1].isupper() else "a" if word[:1].isalpha() else "."


class WordAnalyser:
    """Looks a word up, and guesses by its last letters if it is rare or new."""

    def __init__(self, lang: str, lexicon: Lexicon) -> None:
        self.lang, self.lexicon = lang, lexicon
        self.plain: dict[int, str] = {}

    def with_roots(self, roots: Iterable[Root]) -> Self:
        return type(self)(self.lang, self.lexicon.with_roots(roots, self.plain))

    def candidates(self, word: str) -> tuple[Analysis, ...]:
        """Best first, and at least one."""
        word = unicodedata.normalize("NFC", word) if len(word) <= 4 * LONGEST_WORD else word
        found = self._analyses(word) if 0 < len(word) <= LONGEST_WORD else []
        if not found:
            return (Analysis(0.0, lower(word, self.lang), word, whole_word(_plain_pos(word)), False),)
        found.sort(key=itemgetter(0))
        limit = found[0].cost + _BEAM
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
            found = [a._replace(cost=a.cost + _NAME_COST) if a.upos == "PROPN" else a for a in found]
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
    if any(letter.isalpha() for letter in word[:LONGEST_WORD]) and not _NUMBER.match(word):
        return "X"
    if any(letter.isdigit() for letter in word[:LONGEST_WORD]):
        return "NUM"
    return "PUNCT" if word and unicodedata.category(word[0])[0] == "P" and word[0] != "%" else "SYM"


def _cased(analysis: Analysis, word: str) -> str:
    """A name's root, with the capitals that it has in `word`."""
    return word[: len(analysis.stem)] if analysis.root == analysis.stem else word[0] + analysis.root[1:]


class _Stem(NamedTuple):
    """A root as it can stand before a suffix."""

    root: str
    pos: str
    sound: Sound
    cost: float
    feats: str
    state: str = ""


class SuffixAnalyser(WordAnalyser):
    """Tries every cut of a word into a root and an ending. The root need not be known."""

    def __init__(self, lang: str, lexicon: Lexicon, table: SuffixTable) -> None:
        super().__init__(lang, lexicon)
        self.table, self.plain = table, table.plain
        self._grammar = table.grammar
        self._hardened = {soft.translate(self.plain): hard for soft, hard in self._grammar["softened"].items()}
        self._clipping = tuple(self._grammar["clipping"]["before"])
        self._stems = lru_cache(maxsize=1 << 16)(self._find_stems)

    def with_roots(self, roots: Iterable[Root]) -> Self:
        return type(self)(self.lang, self.lexicon.with_roots(roots, self.plain), self.table)

    def _analyses(self, word: str) -> list[Analysis]:
        # In a word without any of the language's own letters, a capital I may as well be an i.
        small = word.lower() if word.isascii() else lower(word, self.lang)
        found = self.lexicon.whole_words(small)
        if small.isalpha():
            self._cut(small, found)
            if "I" in word and word.isascii():
                self._cut(lower(word, self.lang), found)
            if not small.isascii() and not any(analysis.known for analysis in found):
                self._cut_misspelled(small, found)
        elif any(letter.isalnum() for letter in small):
            self._cut_marked(small, found)
        if word[0].isupper() and found:
            found += self._names(word, found)
        return found

    def _cut(self, word: str, found: list[Analysis]) -> None:
        readings, roots, vowels, size = self.table.readings, self.lexicon.roots, self.table.vowels, len(word)
        plain = word.translate(self.plain)
        best, may_be_clipped = 99.0, self._grammar["clipping"]["sign"] in plain
        for cut in range(1, size + 1):
            before_vowel = cut < size and word[cut] in vowels
            if plain[:cut] in roots or (before_vowel and (plain[cut - 1] in self._hardened or may_be_clipped)):
                typed, ending = word[:cut], word[cut:]
                for root, pos, sound, cost, feats, state in self._stems(
                    typed, before_vowel, ending.startswith(self._clipping)
                ):
                    for more, inflection in readings(ending, pos, sound, feats, state):
                        found.append(Analysis(cost + more, root, typed, inflection))
                        if cost + more < best:
                            best = cost + more
        self._guess_roots(word, best + _BEAM / 2, found)

    def _guess_roots(self, word: str, limit: float, found: list[Analysis]) -> None:
        table, finals, size = self.table, self.lexicon.finals, len(word)
        for cut in range(min(3, size), size + 1):
            length_cost = _LETTER_COST * cut
            if length_cost + 9 > limit and found:
                return
            typed, ending = word[:cut], word[cut:]
            root, sound = typed, table.sound(typed)
            if sound == ANY_SOUND:
                length_cost += 4 * bool(ending)
            if typed[-1] == "ğ" and ending[:1] in table.vowels:
                root = typed[:-1] + self._grammar["softened"]["ğ"]
            fronted = self._fronted(sound) if ending and typed[-1] in self._grammar["front_after"] else None
            final = finals.get(root[-3:]) or finals.get(root[-2:]) or {}
            for pos, pos_cost in self._grammar["guessed"].items():
                cost = length_cost + pos_cost + final.get(pos, _RARE_FINAL_COST)
                if cost <= limit or not found:
                    readings = table.readings(ending, pos, sound, "", "")
                    for more, inflection in (
                        table.readings(ending, pos, fronted, "", "") or readings if fronted else readings
                    ):
                        found.append(Analysis(cost + more, root, typed, inflection, False))

    def _cut_misspelled(self, word: str, found: list[Analysis]) -> None:
        """A dot too few or too many, as in `izlenmedı`, is forgiven if a known root then fits."""
        plainly: list[Analysis] = []
        self._cut(word.translate(self.plain), plainly)
        found += (a._replace(cost=a.cost + PLAIN_LETTERS_COST) for a in plainly if a.known)

    def _cut_marked(self, word: str, found: list[Analysis]) -> None:
        """Numbers, abbreviations, hyphenated words, and suffixes after an apostrophe."""
        marked = _MARKED_SUFFIX.fullmatch(word)
        root, ending = (marked[1] or marked[3], marked[2] or marked[4] or "") if marked else (word, "")
        first, hyphen, last = word.rpartition("-")
        if hyphen and last.isalpha() and len(last) > 3:
            parts: list[Analysis] = []
            self._cut(last, parts)
            found += (a._replace(root=first + hyphen + a.root, stem=first + hyphen + a.stem) for a in parts)
            return
        if ending and root.isalpha() and len(root) > 4:
            # The apostrophe may stand between two suffixes, as in Hastanesi'nde.
            joined: list[Analysis] = []
            self._cut(root + ending, joined)
            found += (a for a in joined if a.known and len(a.stem) < len(root))
        pos = "NUM" if _NUMBER.match(root) else "NOUN"
        known = root.translate(self.plain) in self.lexicon.roots
        # Units written against their number, as in 5mm and 3cm, are no suffixes.
        readings = self.table.readings(ending, pos, ANY_SOUND) if root[-1].isalnum() or marked else ()
        found += (Analysis(6 + cost, root, root, inflection, known) for cost, inflection in readings)
        if not readings:
            whole = root if marked and marked[1] else word
            found += (Analysis(9, whole, word, bare, False) for _, bare in self.table.readings("", pos, ANY_SOUND))

    def _names(self, word: str, found: list[Analysis]) -> list[Analysis]:
        """A noun with a capital may be a name, and so may any such word as a whole."""
        readings = self.table.readings
        nouns = sorted((a for a in found if a.inflection.root_pos == "NOUN" == a.upos), key=itemgetter(0))[:3]
        names = []
        for noun in nouns:
            ending = "".join(suffix.surface for suffix in noun.inflection.suffixes)
            for _, inflection in readings(ending, "PROPN", ANY_SOUND):
                if inflection.suffixes == noun.inflection.suffixes:
                    names.append(
                        Analysis(noun.cost + _NAME_COST, _cased(noun, word), noun.stem, inflection, noun.known)
                    )
        if word.isalpha():
            cost = min(analysis.cost for analysis in found) + 3 * _NAME_COST
            names.append(Analysis(cost, word, word, readings("", "PROPN", ANY_SOUND)[0][1], False))
        for at, analysis in enumerate(found):
            if analysis.inflection.root_pos == "PROPN":
                found[at] = analysis._replace(cost=analysis.cost - _NAME_COST, root=_cased(analysis, word))
        return names

    def _fronted(self, sound: Sound) -> Sound | None:
        vowel = self._grammar["fronted"].get(sound[0])
        return (vowel, sound[1]) if vowel else None

    def _find_stems(self, typed: str, before_vowel: bool, clipped: bool) -> tuple[_Stem, ...]:
        """The known roots that can be typed so: as they are, softened (böbreğ), shortened (ağz) or clipped (izl)."""
        plain, stems = typed.translate(self.plain), []
        for root in self.lexicon.roots_at(plain):
            lemma, _, irregular = root.written.rstrip("!").partition("/")
            if lemma.translate(self.plain) == plain:
                stems += self._stems_of(root, lemma, typed, 3.0 * bool(irregular and before_vowel))
            elif before_vowel or irregular[-1] in self.table.vowels:
                stems += self._stems_of(root, irregular, typed, 0.0)
        if before_vowel and (hard := self._hardened.get(plain[-1])):
            for root in self.lexicon.roots_at(plain[:-1] + hard.translate(self.plain)):
                lemma = root.written.rstrip("!")
                # Verbs that soften are few, and are listed with their stems.
                if lemma[-1] == hard and root.pos != "VERB" and "/" not in lemma:
                    soft = "ğ" if plain[-1] == "g" and lemma[-2:-1] in self.table.vowels else plain[-1]
                    stems += self._stems_of(root, lemma[:-1] + soft, typed, 0.2)
        for lost in self._grammar["clipping"]["lost"] if clipped else "":
            for root in self.lexicon.roots_at(plain + lost):
                if root.pos == "VERB":
                    clips = self._stems_of(root, root.lemma[:-1], typed, 0.0)
                    stems += (stem._replace(state=self._grammar["clipping"]["state"]) for stem in clips)
        return tuple(stems)

    def _stems_of(self, root: Root, stem: str, typed: str, cost: float) -> list[_Stem]:
        lemma = root.lemma
        cost += cost_of(root.weight) + _NAME_COST * (root.pos == "PROPN")
        if stem != typed:
            cost += PLAIN_LETTERS_COST if typed.isascii() else 2 * PLAIN_LETTERS_COST
        feats = self._grammar["root_feats"].get(lemma, "")
        sound = self.table.sound(stem)
        if sound != ANY_SOUND and len(stem) < len(lemma) and root.pos != "VERB":
            sound = self.table.sound(lemma)[0], sound[1]  # the dropped vowel still sets the harmony
        stems = [_Stem(lemma, root.pos, sound, cost, feats)]
        if root.pos != "VERB" and (fronted := self._fronted(sound)):
            loan = root.written[-1] == "!" or (lemma[-1] in self._grammar["front_after"] and len(lemma) > 3)
            stems.append(_Stem(lemma, root.pos, fronted, cost + _DISHARMONY_COST * (not loan), feats))
        return stems
