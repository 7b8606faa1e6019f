"""Finds the cue that governs a phrase: the nearest one whose clause, or list of conjuncts, holds it."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from radbench.extraction.passages import Mention, Passage
from radbench.language.pack import LanguagePack
from radbench.paths import RESOURCES
from radbench.text.folding import fold

ASPECTS = ("assertion", "history", "change")
_WORD_END = r"(?:/\S*)? "
_VERB_TAGS = {"Part": "PART", "Conv": "CONV", "Vnoun": "NOUN", "Ger": "PART", "Inf": "NOUN"}


@dataclass(frozen=True)
class CueKind:
    """The fields are explained in `resources/findings/tr.toml`."""

    value: str = ""
    side: str = ""
    near: bool = False
    yields: bool = False
    commas: bool = True
    transitive: bool = False


_STOP = CueKind(side="both")


class Cue(NamedTuple):
    first: int
    after: int
    kind: CueKind


class CueList:
    def __init__(self, entries: Sequence[dict[str, Any]], stops: list[str]) -> None:
        self.kinds = [CueKind(**{k: v for k, v in entry.items() if k != "patterns"}) for entry in entries] + [_STOP]
        groups = [entry["patterns"] for entry in entries]
        self.any_cue, self.cues_and_stops = _compiled(groups), _compiled([*groups, stops])


def _compiled(groups: Iterable[list[str]]) -> re.Pattern[str]:
    choices = "|".join(f"(?P<kind{n}>{'|'.join(patterns)})" for n, patterns in enumerate(groups))
    return re.compile(rf" (?:{choices.replace(' ', _WORD_END)})(?:/\S*)?(?= )")


class Cues:
    """One language's lists."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.lists = {aspect: CueList(data[aspect], data["stops"]) for aspect in ASPECTS}
        self.may_be_participle = data.get("may_be_participle") and re.compile(data["may_be_participle"])
        self.joins = frozenset(data["joins"])
        self.given = re.compile(data["given"])
        self.earlier_size, self.distance = re.compile(data["earlier_size"]), re.compile(data["distance"])
        self.organs = {word: fold(organ) for organ, words in data["organs"].items() for word in fold(words).split()}
        self.sides = {side: re.compile(rf"\b(?:{pattern})(?!\w)") for side, pattern in data["sides"].items()}


@cache
def load_cues(lang: str) -> Cues | None:
    files = {path.stem: path for path in (RESOURCES / "findings").glob("*.toml")}
    return Cues(tomllib.loads(files[lang].read_text(encoding="utf-8"))) if lang in files else None


@lru_cache(maxsize=1 << 17)
def _tagged(word: str, pack: LanguagePack, cues: Cues) -> str:
    plain = "".join(fold(word).split()) or "_"
    if not cues.may_be_participle or not plain[0].isalpha():
        return plain
    analysis = pack.candidates(plain)[0]
    tags = ["NEG"] if analysis.feats.get("Polarity") == "Neg" else []
    if analysis.upos in ("VERB", "AUX") and cues.may_be_participle.search(plain):
        tags.append("PART")
    elif analysis.upos in ("VERB", "AUX"):
        tags.append(_VERB_TAGS.get(analysis.feats.get("VerbForm", ""), "FIN"))
    elif any(suffix.tag == "Cop" for suffix in analysis.inflection.suffixes):
        tags.append("FIN")
    elif analysis.feats.get("Case", "Nom") != "Nom":
        tags.append(analysis.feats["Case"].upper())
    return "/".join((plain, *tags))


class Scopes:
    """The cues of one sentence, and how far each reaches."""

    def __init__(self, passage: Passage, asserted: Sequence[Mention], pack: LanguagePack, cues: Cues) -> None:
        self._cues, self._asserted = cues, asserted
        self._words = [_tagged(word, pack, cues) for word in passage.words]
        self._line = f" {' '.join(self._words)} "
        self._in_phrase = {place for mention in passage.mentions for place in range(mention.first, mention.after)}
        self._bracket = _brackets(passage.words)

    def governing(self, aspect: str) -> list[Cue | None]:
        """For each asserted mention, the cue that gives it a value."""
        cue_list = self._cues.lists[aspect]
        if not cue_list.any_cue.search(self._line):
            return [None] * len(self._asserted)
        inside = {place for mention in self._asserted for place in range(mention.first, mention.after)}
        cues, first, counted = [], 0, 0
        for match in cue_list.cues_and_stops.finditer(self._line):
            first, counted = first + self._line.count(" ", counted, match.start()), match.start()
            cue = Cue(first, first + match[0].count(" "), cue_list.kinds[int(str(match.lastgroup)[4:])])
            places = range(cue.first, cue.after)
            if aspect == "assertion" and inside.issuperset(places):
                # `korunmamıştır` as a finding negates nothing else, but it does end a clause.
                cue = cue._replace(kind=_STOP if "/FIN" in match[0] or "/CONV" in match[0] else CueKind())
            elif cue.kind is _STOP and self._in_phrase.issuperset(places) and not inside.issuperset(places):
                continue
            elif cue.kind.value == "present" and not cue.kind.near and not inside.isdisjoint(places):
                # `No change` denies nothing, unless the change is the finding: `no degenerative change`.
                cue = cue._replace(kind=replace(cue.kind, value="absent"))
            if cue.kind.side:
                cues.append(cue)
        found = [self._governing(mention, cues, aspect) for mention in self._asserted]
        return self._with_examples_denied(found) if aspect == "assertion" else found

    def _with_examples_denied(self, found: list[Cue | None]) -> list[Cue | None]:
        """A bare list in brackets after a denied finding is denied with it: `no lesion (cyst or abscess)`."""
        denials = {
            mention.after: cue
            for mention, cue in zip(self._asserted, found, strict=True)
            if cue and cue.kind.value == "absent" and self._is_bracketed_list(mention.after)
        }
        return [denials.get(self._bracket[m.first], cue) for m, cue in zip(self._asserted, found, strict=True)]

    def _is_bracketed_list(self, opening: int) -> bool:
        if self._bracket[opening : opening + 1] != [opening]:
            return False
        return self._only_phrases(range(opening + 1, self._words.index(")", opening)))

    def _only_phrases(self, places: range) -> bool:
        """Whether these words are all phrases, or words that join them."""
        words, joins = self._words, self._cues.joins
        return all(place in self._in_phrase or (words[place].partition("/")[0] or "/") in joins for place in places)

    def _governing(self, mention: Mention, cues: list[Cue], aspect: str) -> Cue | None:
        later = self._nearest(mention, (cue for cue in cues if cue.after > mention.after), "before")
        earlier = self._nearest(mention, (cue for cue in reversed(cues) if cue.first < mention.first), "after")
        ending = " ".join(self._words[mention.after - 1 : mention.after + 1])
        is_given = aspect == "assertion" and self._cues.given.match(ending)
        if later and is_given and later.first > mention.after and not later.kind.near:
            later = None
        if later and later.kind.transitive and mention.after in self._in_phrase:
            later = None
        found = [cue for cue in (earlier, later) if cue]
        return min(found, key=lambda cue: (cue.kind.yields, cue.kind.value != "absent"), default=None)

    def _nearest(self, mention: Mention, cues: Iterable[Cue], side: str) -> Cue | None:
        yielding = None
        for cue in cues:
            if self._bracket[cue.first] != self._bracket[mention.first] and self._words[cue.first] != "(":
                continue
            if cue.kind is _STOP:
                if side == "before" and self._parts_a_list(cue):
                    continue
                break
            between = range(mention.after, cue.first) if side == "before" else range(cue.after, mention.first)
            if cue.kind.side not in (side, "both"):
                if cue.kind.near:
                    continue
                break
            if yielding and cue.kind.yields:
                continue
            if not cue.kind.commas and any(self._words[place] == "," for place in between):
                continue
            if cue.kind.near and not self._only_conjuncts(between, side):
                continue
            if not cue.kind.yields:
                return yielding if yielding and cue.kind.value != "absent" else cue
            yielding = cue
        return yielding

    def _parts_a_list(self, stop: Cue) -> bool:
        """A semicolon between two bare findings does the work of a comma: `kitle; kist; taş saptanmadı`."""
        place = stop.first
        if self._words[place] != ";" or self._cues.given.match(self._words[place - 1]):
            return False
        return any(m.after == place for m in self._asserted) and any(m.first == place + 1 for m in self._asserted)

    def _only_conjuncts(self, between: range, side: str) -> bool:
        """Whether nothing but conjuncts, and their own modifiers, stands between a finding and a cue."""
        if not between:
            return True
        if not self._only_phrases(between):
            return False
        # The phrase on the left must be followed by a joining word, or it only describes the next one.
        ends = [m.after for m in self._asserted if between.start <= m.after < between.stop]
        return all(end not in self._in_phrase for end in ends) and not (
            side == "before" and self._names_a_site(between)
        )

    def _names_a_site(self, between: range) -> bool:
        return any("/LOC" in self._words[place] for place in between)


def _brackets(words: Sequence[str]) -> list[int]:
    """For each word, the place of the bracket that it is in, or -1. A bracket that never closes holds nothing."""
    places, opened = [-1] * len(words), []
    for place, word in enumerate(words):
        if word == "(":
            opened.append(place)
        elif word == ")" and opened:
            start = opened.pop()
            places[start : place + 1] = [start if inner < 0 else inner for inner in places[start : place + 1]]
    return places
