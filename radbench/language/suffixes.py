"""The suffix table of an agglutinative language, and every way in which it spells the end of a word.

The table is a state machine. How a suffix is spelled depends on the sound before it: the class of the last vowel
and the kind of the last letter. Readings are remembered by ending, which is what makes analysis quick.
"""

import csv
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from radbench.language.analysis import BOUNDARY, Inflection, Morpheme, read_feats

Sound = tuple[str, str]
ANY_SOUND: Sound = ("", "")  # after a number or an abbreviation, whose pronunciation is not written
PLAIN_LETTERS_COST = 3.0  # a suffix typed without the language's own letters
_MOST_CHAINS = 12
_REMEMBERED = 1 << 17


class Suffix(NamedTuple):
    tag: str
    form: str  # such as (y)AcAK: capitals vary with their neighbours, and the bracket keeps vowels apart
    to: str
    cost: float
    feats: dict[str, str]
    opens: str
    upos: str
    in_lemma: bool
    after: list[str]  # the kinds of letter that it may follow; empty for all


class _Spelling(NamedTuple):
    typed: str
    suffix: Suffix
    sound: Sound
    cost: float
    before_vowel: bool | None  # whether a vowel must or must not follow
    cited: str  # as it stands at the end of a word


_Chain = tuple[float, tuple[_Spelling, ...]]


class SuffixTable:
    def __init__(self, folder: Path) -> None:
        self.grammar = json.loads((folder / "grammar.json").read_text(encoding="utf-8"))
        self.vowels: dict[str, str] = self.grammar["vowels"]
        self.vowel_classes = sorted(set(self.vowels.values()))
        self.plain = str.maketrans(self.grammar["plain"])
        self._kinds = {letter: kind for kind, letters in self.grammar["consonants"].items() for letter in letters}
        self._kinds |= dict.fromkeys(self.vowels, "vowel")
        self._suffixes: dict[str, list[Suffix]] = {}
        lines = (folder / "suffixes.tsv").read_text(encoding="utf-8").splitlines()
        for row in csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t", restval=""):
            after = row["after"].split(",") if row["after"] else []
            traits = read_feats(row["feats"]), row["opens"], row["upos"], bool(row["lemma"]), after
            suffix = Suffix(row["tag"], row["form"], row["to"], float(row["cost"]), *traits)
            for state in row["from"].split(","):
                self._suffixes.setdefault(state, []).append(suffix)
        self._spellings = lru_cache(maxsize=None)(self._spell_all)
        self._chains = lru_cache(maxsize=_REMEMBERED)(self._find_chains)
        self.readings = lru_cache(maxsize=_REMEMBERED)(self._find_readings)

    def sound(self, letters: str, vowel: str = "") -> Sound:
        """The sound that `letters` end in. `vowel` is the class of the last vowel before them."""
        for letter in reversed(letters):
            if letter in self.vowels:
                vowel = self.vowels[letter]
                break
        return (vowel, self._kinds.get(letters[-1], "voiced")) if vowel else ANY_SOUND

    def _find_readings(
        self, ending: str, pos: str, sound: Sound, feats: str = "", state: str = ""
    ) -> tuple[tuple[float, Inflection], ...]:
        """Each way to read `ending` after a root with this part of speech, sound and features, with its cost."""
        state = state or self.grammar["starts"].get(pos, "End")
        chains = self._chains(ending, state, sound)
        if not chains:
            return ()
        readings = [(cost, self._inflection(pos, feats, state, chain)) for cost, chain in chains]
        if sound == ANY_SOUND:  # the lemma of mm'lik is mm
            return tuple((cost, replace(inflection, lemma_tail="")) for cost, inflection in readings)
        return tuple(readings)

    def _find_chains(self, ending: str, state: str, sound: Sound) -> tuple[_Chain, ...]:
        if not ending:
            end = self.grammar["ends"].get(state)
            return ((end["cost"], ()),) if end else ()
        found = []
        for spelling in self._spellings(state, sound).get(ending[0], ()):
            if ending.startswith(spelling.typed):
                rest = ending[len(spelling.typed) :]
                if spelling.before_vowel in (None, rest[:1] in self.vowels):
                    for cost, chain in self._chains(rest, spelling.suffix.to, spelling.sound):
                        found.append((cost + spelling.cost, (spelling, *chain)))
        if len(found) > 1:
            found.sort(key=itemgetter(0))
        return tuple(found[:_MOST_CHAINS])

    def _spell_all(self, state: str, sound: Sound) -> dict[str, list[_Spelling]]:
        """The suffixes that may come next, by their first letter."""
        sounds = [sound]
        if sound == ANY_SOUND:
            sounds = [(vowel, kind) for vowel in self.vowel_classes for kind in ("vowel", "voiced", "voiceless")]
        by_letter: dict[str, list[_Spelling]] = {}
        for suffix in self._suffixes.get(state, ()):
            spellings = {(s.typed, s.sound): s for before in sounds for s in self._spell(suffix, before)}
            for spelling in spellings.values():
                by_letter.setdefault(spelling.typed[0], []).append(spelling)
        return by_letter

    def _spell(self, suffix: Suffix, sound: Sound) -> Iterator[_Spelling]:
        vowel, kind = sound
        if suffix.after and kind not in suffix.after:
            return
        harmony, form = self.grammar["harmony"], suffix.form
        if form[0] == "(":
            form = form[1] + form[3:] if (form[1] in harmony) != (kind == "vowel") else form[3:]
        letters = ""
        for letter in form:
            if letter in harmony:
                letter = harmony[letter][vowel]
            elif letter in self.grammar["assimilation"]:
                letter = self.grammar["assimilation"][letter][kind == "voiceless"]
            vowel = self.vowels.get(letter, vowel)
            letters += letter
        variants: list[tuple[str, bool | None]] = [(letters, None)]
        if hard_and_soft := self.grammar["softening_suffix"].get(letters[-1]):
            variants = [(letters[:-1] + hard_and_soft[0], False), (letters[:-1] + hard_and_soft[1], True)]
        for surface, before_vowel in variants:
            after = self.sound(surface, vowel)
            yield _Spelling(surface, suffix, after, suffix.cost, before_vowel, variants[0][0])
            if (plain := surface.translate(self.plain)) != surface:
                # Once a word is seen to be typed plainly, its later suffixes are no great surprise.
                cost = suffix.cost + PLAIN_LETTERS_COST / (1 if suffix.cost > 1 else 2)
                yield _Spelling(plain, suffix, after, cost, before_vowel, variants[0][0])

    def _inflection(self, pos: str, root_feats: str, state: str, chain: tuple[_Spelling, ...]) -> Inflection:
        feats = read_feats(self.grammar["start_feats"].get(pos, "")) | read_feats(root_feats)
        upos, text, typed, lemma_tail = pos, "+" + pos.title(), "", ""
        for spelling in chain:
            suffix = spelling.suffix
            if suffix.upos:
                upos, feats = suffix.upos, read_feats(self.grammar["start_feats"].get(suffix.upos, ""))
            if suffix.in_lemma:
                lemma_tail = typed + spelling.cited
            if state in self.grammar["nominal_states"] and suffix.opens and not suffix.upos:
                feats = read_feats(self.grammar["ends"][state]["feats"]) | feats
            feats |= suffix.feats
            text += f"{BOUNDARY}+{suffix.opens}+{suffix.tag}" if suffix.opens else "+" + suffix.tag
            typed, state = typed + spelling.typed, suffix.to
            if upos == "ADJ" and state in self.grammar["nominal_states"]:
                upos = "NOUN"  # an inflected adjective stands for a noun: solda, distalinde
        feats = read_feats(self.grammar["ends"][state]["feats"]) | feats
        suffixes = tuple(Morpheme(step.suffix.tag, step.typed, step.suffix.opens) for step in chain)
        return Inflection(text, pos, upos, MappingProxyType(dict(sorted(feats.items()))), suffixes, lemma_tail)
