"""One reading of one word."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from types import MappingProxyType
from typing import NamedTuple

from radbench.document import Token
from radbench.paths import RESOURCES

BOUNDARY = "^DB"  # a derivation boundary, as the Turkish Treebank writes it


class Morpheme(NamedTuple):
    tag: str  # a root's tag is its part of speech
    surface: str
    opens: str = ""  # the part of speech of the inflectional group that it begins, if it begins one


class Group(NamedTuple):
    """An inflectional group: the stretch of a word between two derivation boundaries."""

    pos: str
    surface: str
    tags: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Inflection:
    """All of an analysis but its root. Words that end alike share one."""

    text: str
    root_pos: str
    upos: str
    feats: Mapping[str, str]
    suffixes: tuple[Morpheme, ...] = ()
    lemma_tail: str = ""  # the suffixes that belong to the lemma, as `li` in `ödemli`


class Analysis(NamedTuple):
    cost: float  # roughly a negative log probability, without context
    root: str  # as in a dictionary
    stem: str  # as in this word
    inflection: Inflection
    known: bool = True  # whether the root is in a lexicon

    @property
    def text(self) -> str:
        """Such as `pol+Noun+P3+Loc`. No two candidates of a word have the same text."""
        return self.root + self.inflection.text

    @property
    def lemma(self) -> str:
        tail = self.inflection.lemma_tail
        return self.stem + tail if tail else self.root

    @property
    def upos(self) -> str:
        return self.inflection.upos

    @property
    def feats(self) -> dict[str, str]:
        return dict(self.inflection.feats)

    @property
    def morphemes(self) -> tuple[Morpheme, ...]:
        pos = self.inflection.root_pos.title()
        return (Morpheme(pos, self.stem, pos), *self.inflection.suffixes)

    @property
    def groups(self) -> tuple[Group, ...]:
        root, *suffixes = self.morphemes
        groups = [Group(root.opens, root.surface, ())]
        for tag, surface, opens in suffixes:
            last = Group(opens, "", ()) if opens else groups.pop()
            groups.append(Group(last.pos, last.surface + surface, (*last.tags, tag)))
        return tuple(groups)

    def gloss(self, ui_lang: str = "en") -> str:
        """In words that a doctor understands, such as `lümen · its · in`."""
        words, suffixes = glosses(ui_lang), self.inflection.suffixes
        if suffixes:
            return " · ".join([self.root, *(words.get(suffix.tag, suffix.tag) for suffix in suffixes)])
        names = [self.upos, *(f"{name}={value}" for name, value in self.inflection.feats.items())]
        return " · ".join([self.root, *(words[name] for name in names if name in words)])


@cache
def glosses(ui_lang: str) -> dict[str, str]:
    table = json.loads((RESOURCES / "language" / "glosses.json").read_text(encoding="utf-8"))
    return {name: words.get(ui_lang, words["en"]) for name, words in table.items()}


def read_feats(written: str) -> dict[str, str]:
    """From the notation of CoNLL-U."""
    return {name: value for name, _, value in (pair.partition("=") for pair in written.split("|")) if value}


def write_feats(feats: Mapping[str, str]) -> str:
    return "|".join(f"{name}={feats[name]}" for name in sorted(feats, key=str.lower))


@cache
def whole_word(upos: str, feats: str = "") -> Inflection:
    """The inflection of a word that is not cut into morphemes."""
    text = "+".join(["", upos.title(), *filter(None, feats.split("|"))])
    return Inflection(text, upos, upos, MappingProxyType(read_feats(feats)))


def morpheme_tags(token: Token) -> frozenset[str]:
    """What a rule may ask of a word: its parts of speech and its suffixes' tags, such as Noun, P3 and Loc.

    A word that is not cut into morphemes has its UD features instead, such as Number=Plur.
    """
    if token.analysis:
        return _tags_in(token.analysis)
    return _tags_in("_" + whole_word(token.upos or "", write_feats(token.feats or {})).text)


@lru_cache(maxsize=1 << 16)
def _tags_in(text: str) -> frozenset[str]:
    # A root may itself hold plus signs, but nothing that follows one there begins with a capital.
    return frozenset(tag for tag in text.replace(BOUNDARY, "").split("+")[1:] if tag[:1].isupper())
