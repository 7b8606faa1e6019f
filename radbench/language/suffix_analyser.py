"""The analyser of an agglutinative language, which cuts words into a root and suffixes by a table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple, Self

from radbench.language.analyser import BEAM, NAME_COST, NUMBER, WordAnalyser
from radbench.language.analysis import Analysis
from radbench.language.letters import end_cost, next_cost
from radbench.language.lexicon import Lexicon, Root, cost_of
from radbench.language.suffixes import ANY_SOUND, PLAIN_LETTERS_COST, Sound, SuffixTable
from radbench.text.folding import lower

_UNKNOWN_COST = 4.5  # of a root that is in no lexicon, before its letters
_LETTER_WEIGHT = 0.7  # the model of letters is surer of itself than it should be
_END_WEIGHT = 1.3
_RARE_FINAL_COST = 3.0
_DISHARMONY_COST = 5.0
_SLIP_COST = 8.0
_LONGEST_SLIPPED = 16  # letters of an ending
_MARKED_SUFFIX = re.compile(r"(.*[^'’`´\"”])['’`´\"”]+([^\W\d_]*)|(.*\d\.?)([^\W\d_]+)")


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
        self._starts: dict[str, int] = defaultdict(lambda: table.bits["End"])
        self._starts.update((pos, table.bits[state]) for pos, state in self._grammar["starts"].items())
        self._guessed_states = sum(self._starts[pos] for pos in self._grammar["guessed"])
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
            if not any(analysis.known for analysis in found):
                self._cut_mistyped(small, found)
        elif any(letter.isalnum() for letter in small):
            self._cut_marked(small, found)
        if word[0].isupper() and found:
            found += self._names(word, found)
        return found

    def _cut(self, word: str, found: list[Analysis]) -> None:
        readings, roots, vowels, size = self.table.readings, self.lexicon.roots, self.table.vowels, len(word)
        plain = word.translate(self.plain)
        best, may_be_clipped = 99.0, self._grammar["clipping"]["sign"] in plain
        cuts = self.table.cuts(word)
        for cut in reversed(cuts):
            before_vowel = cut < size and word[cut] in vowels
            if plain[:cut] in roots or (before_vowel and (plain[cut - 1] in self._hardened or may_be_clipped)):
                typed, ending = word[:cut], word[cut:]
                for root, pos, sound, cost, feats, state in self._stems(
                    typed, before_vowel, ending.startswith(self._clipping)
                ):
                    if not cuts[cut] & (self.table.bits[state] if state else self._starts[pos]):
                        continue
                    for more, inflection in readings(ending, pos, sound, feats, state):
                        found.append(Analysis(cost + more, root, typed, inflection))
                        if cost + more < best:
                            best = cost + more
        self._guess_roots(word, cuts, best + BEAM / 2, found)

    def _guess_roots(self, word: str, cuts: dict[int, int], limit: float, found: list[Analysis]) -> None:
        """Adds the readings with an unknown root that cost less than `limit`."""
        table, letters, finals, size = self.table, self.lexicon.letters, self.lexicon.finals, len(word)
        spelled = _UNKNOWN_COST
        for cut in range(1, size + 1):
            if spelled > limit and found:
                return
            root = typed = word[:cut]
            ending, before = word[cut:], spelled
            spelled += next_cost(letters, typed) * _LETTER_WEIGHT
            if (ending and cut < 3) or not cuts.get(cut, 0) & self._guessed_states:
                continue
            cost, sounds = spelled, [table.sound(typed)]
            if typed[-1] in self._grammar["never_final"] and ending[:1] in table.vowels:
                root = typed[:-1] + self._grammar["softened"][typed[-1]]
                cost = before + next_cost(letters, root) * _LETTER_WEIGHT
            cost += end_cost(letters, root) * _END_WEIGHT
            if ending and sounds[0] == ANY_SOUND:
                cost += _DISHARMONY_COST
            if ending and typed[-1] in self._grammar["front_after"] and (fronted := self._fronted(sounds[0])):
                sounds.append(fronted)
            final = finals.get(root[-3:]) or finals.get(root[-2:]) or {}
            for pos, pos_cost in self._grammar["guessed"].items():
                root_cost = cost + pos_cost + final.get(pos, _RARE_FINAL_COST)
                if cuts[cut] & self._starts[pos] and (root_cost <= limit or not found):
                    for sound in sounds:
                        for more, inflection in table.readings(ending, pos, sound, "", ""):
                            found.append(Analysis(root_cost + more, root, typed, inflection, False))
                            limit = min(limit, root_cost + more + BEAM)

    def _cut_mistyped(self, word: str, found: list[Analysis]) -> None:
        """Forgives one slip if a known root then fits, so that `izlenmedı` and `izlenemdi` are still negated."""
        plain = word.translate(self.plain)
        if plain != word:
            plainly: list[Analysis] = []
            self._cut(plain, plainly)
            found += (a._replace(cost=a.cost + PLAIN_LETTERS_COST) for a in plainly if a.known)
        for cut in range(max(2, len(word) - _LONGEST_SLIPPED), len(word) - 3):
            typed = word[:cut]
            stems = (
                self._stems(typed, word[cut] in self.table.vowels, False) if plain[:cut] in self.lexicon.roots else ()
            )
            for root, pos, sound, cost, feats, state in stems:
                for ending in self._slips(word[cut:]) if pos == "VERB" and cost < cost_of(50) else ():
                    for more, inflection in self.table.readings(ending, pos, sound, feats, state):
                        if len(inflection.suffixes) > 1 and more < _SLIP_COST:
                            found.append(Analysis(cost + more + _SLIP_COST, root, typed, inflection))

    def _slips(self, ending: str) -> Iterator[str]:
        """What may have been meant. The letter that marks negation is never taken for a slip, nor put in."""
        sign = self._grammar["negation_letter"]
        for at, letter in enumerate(ending):
            before, after = ending[:at], ending[at + 1 :]
            yield before + after[:1] + letter + after[1:]
            if letter != sign:
                yield before + after
            elif after[:1] not in self.table.vowels:
                yield from (before + letter + vowel + after for vowel in self._grammar["clipping"]["lost"])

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
        pos = "NUM" if NUMBER.match(root) else "NOUN"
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
                    names.append(Analysis(noun.cost + NAME_COST, _cased(noun, word), noun.stem, inflection, noun.known))
        if word.isalpha():
            cost = min(analysis.cost for analysis in found) + 3 * NAME_COST
            names.append(Analysis(cost, word, word, readings("", "PROPN", ANY_SOUND)[0][1], False))
        for at, analysis in enumerate(found):
            if analysis.inflection.root_pos == "PROPN":
                found[at] = analysis._replace(cost=analysis.cost - NAME_COST, root=_cased(analysis, word))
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
        if not before_vowel:
            # A common slip: hemitoraksda for hemitoraksta.
            voiceless = [stem for stem in stems if stem.sound[1] == "voiceless"]
            stems += (s._replace(sound=(s.sound[0], "voiced"), cost=s.cost + _DISHARMONY_COST) for s in voiceless)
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
        cost += cost_of(root.weight) + NAME_COST * (root.pos == "PROPN")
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
