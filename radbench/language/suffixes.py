"""The suffix table of an agglutinative language, and every way in which it spells the end of a word.

The table is a state machine. How a suffix is spelled depends on the sound before it: the class of the last vowel
and the kind of the last letter. Readings are remembered by ending, which is what makes analysis quick.
"""

import csv
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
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


@dataclass(frozen=True, slots=True, eq=False)
class Suffix:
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
        rows = []
        lines = (folder / "suffixes.tsv").read_text(encoding="utf-8").splitlines()
        for row in csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t", restval=""):
            after = row["after"].split(",") if row["after"] else []
            traits = read_feats(row["feats"]), row["opens"], row["upos"], bool(row["lemma"]), after
            suffix = Suffix(row["tag"], row["form"], row["to"], float(row["cost"]), *traits)
            rows.append((suffix, row["from"].split(",")))
            for state in rows[-1][1]:
                self._suffixes.setdefault(state, []).append(suffix)
        self.bits = {state: 1 << bit for bit, state in enumerate({**self._suffixes, **self.grammar["ends"]})}
        self._end_states = sum(self.bits[state] for state in self.grammar["ends"])
        self._every_sound = [(vowel, kind) for vowel in self.vowel_classes for kind in ("vowel", "voiced", "voiceless")]
        self._steps = self._index_steps(rows)
        self._longest = max(map(len, self._steps))
        self._states_before: dict[str, int] = {}
        self._spellings = lru_cache(maxsize=None)(self._spell_all)
        self._chains = lru_cache(maxsize=_REMEMBERED)(self._find_chains)
        self._meanings = lru_cache(maxsize=_REMEMBERED)(self._meaning)
        self.readings = lru_cache(maxsize=_REMEMBERED)(self._find_readings)

    def sound(self, letters: str, vowel: str = "") -> Sound:
        """The sound that `letters` end in. `vowel` is the class of the last vowel before them."""
        for letter in reversed(letters):
            if letter in self.vowels:
                vowel = self.vowels[letter]
                break
        return (vowel, self._kinds.get(letters[-1], "voiced")) if vowel else ANY_SOUND

    def cuts(self, word: str) -> dict[int, int]:
        """Where an ending could begin if harmony were no matter, with the states that it could follow, as bits.

        Working from the end of the word spares the search for readings nearly all of its dead ends.
        """
        steps, remembered = self._steps, self._states_before
        nearest = len(word)
        cuts = {nearest: self._end_states}
        for cut in range(nearest - 1, 0, -1):
            if nearest - cut > self._longest:
                break
            states = remembered.get(word[cut:])
            if states is None:
                states = 0
                for later, wanted in cuts.items():
                    for sources, target in steps.get(word[cut:later], ()):
                        if target & wanted:
                            states |= sources
                if len(remembered) < _REMEMBERED:
                    remembered[word[cut:]] = states
            if states:
                cuts[cut], nearest = states, cut
        return cuts

    def _index_steps(self, suffixes: list[tuple[Suffix, list[str]]]) -> dict[str, set[tuple[int, int]]]:
        """For each spelling of any suffix, the states that it leads from and to."""
        steps: dict[str, set[tuple[int, int]]] = {}
        for suffix, sources in suffixes:
            step = sum(self.bits[state] for state in sources), self.bits[suffix.to]
            anywhere = replace(suffix, after=[])
            for sound in self._every_sound:
                for spelling in self._spell(anywhere, sound):
                    steps.setdefault(spelling.typed, set()).add(step)
        return steps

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
                leads_on = self._states_before.get(rest, -1) & self.bits[spelling.suffix.to]
                if leads_on and spelling.before_vowel in (None, rest[:1] in self.vowels):
                    for cost, chain in self._chains(rest, spelling.suffix.to, spelling.sound):
                        found.append((cost + spelling.cost, (spelling, *chain)))
        if len(found) > 1:
            found.sort(key=itemgetter(0))
        return tuple(found[:_MOST_CHAINS])

    def _spell_all(self, state: str, sound: Sound) -> dict[str, list[_Spelling]]:
        """The suffixes that may come next, by their first letter."""
        sounds = self._every_sound if sound == ANY_SOUND else [sound]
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
        morphemes, typed, lemma_tail = [], "", ""
        for spelling in chain:
            if spelling.suffix.in_lemma:
                lemma_tail = typed + spelling.cited
            typed += spelling.typed
            morphemes.append(Morpheme(spelling.suffix.tag, spelling.typed, spelling.suffix.opens))
        text, upos, feats = self._meanings(pos, root_feats, state, *[spelling.suffix for spelling in chain])
        return Inflection(text, pos, upos, feats, tuple(morphemes), lemma_tail)

    def _meaning(self, pos: str, root_feats: str, state: str, *suffixes: Suffix) -> tuple[str, str, Mapping[str, str]]:
        """The written tags, the part of speech and the features: the same however the suffixes are spelled."""
        starts, ends, nominal = (self.grammar[name] for name in ("start_feats", "ends", "nominal_states"))
        upos, text, feats = pos, "+" + pos.title(), read_feats(starts.get(pos, "")) | read_feats(root_feats)
        for suffix in suffixes:
            if suffix.upos:
                upos, feats = suffix.upos, read_feats(starts.get(suffix.upos, ""))
            elif suffix.opens and state in nominal:
                feats = read_feats(ends[state]["feats"]) | feats
            feats |= suffix.feats
            text += f"{BOUNDARY}+{suffix.opens}+{suffix.tag}" if suffix.opens else "+" + suffix.tag
            state = suffix.to
            if upos == "ADJ" and state in nominal:
                upos = "NOUN"  # an inflected adjective stands for a noun: solda, distalinde
        return text, upos, MappingProxyType(dict(sorted((read_feats(ends[state]["feats"]) | feats).items())))
