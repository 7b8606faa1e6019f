"""The roots and whole words that a pack knows."""

import json
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from math import log
from pathlib import Path
from typing import NamedTuple

from radbench.errors import RadbenchError
from radbench.language.analysis import Analysis, whole_word
from radbench.text.folding import lower

ADDED_COUNT = 100_000  # a root that a person added outranks the rest
LONGEST_WORD = 64  # anything longer is not a word, and is left whole
ROOTS = "roots.txt"  # in an adaptation
_OPEN_CLASSES = ("NOUN", "ADJ", "VERB", "ADV", "PROPN")


class Root(NamedTuple):
    """Written `kalp!` if it takes front vowels against harmony, and `ağız/ağz` if it has an irregular stem."""

    written: str
    pos: str
    weight: float  # how often it was seen

    @property
    def lemma(self) -> str:
        return self.written.rstrip("!").partition("/")[0]


def read_roots(path: Path) -> Iterator[Root]:
    """Each line of the file is a part of speech, a weight, and the roots that have both."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and line[0] != "#":
            pos, weight, *words = line.split()
            yield from (Root(word, pos, float(weight)) for word in words)


def added_root(text: str, lang: str) -> Root:
    """A person's root: a noun such as `pyelonefrit`, or one with its part of speech, such as `distandü ADJ`."""
    word, _, pos = " ".join(unicodedata.normalize("NFC", text).split()).partition(" ")
    letters = all(unicodedata.category(letter)[0] in "LMN" or letter == "-" for letter in word)
    if not letters or not 0 < len(word) <= LONGEST_WORD or pos.upper() not in ("", *_OPEN_CLASSES):
        raise RadbenchError(
            f"a root is one word of at most {LONGEST_WORD} letters, which may be followed by {', '.join(_OPEN_CLASSES)}"
        )
    return Root(word.lower() if word.isascii() else lower(word, lang), pos.upper() or "NOUN", ADDED_COUNT)


def cost_of(count: float) -> float:
    return max(8.0 - log(count), 0.0)


@dataclass(frozen=True)
class Lexicon:
    """What an analyser learned from treebanks and word lists. Entries stay packed in strings until they are needed."""

    roots: dict[str, str] = field(default_factory=dict)  # stem in plain letters -> "written pos weight", tab-joined
    tags: list[tuple[str, str]] = field(default_factory=list)  # part of speech and features
    words: dict[str, str] = field(default_factory=dict)  # word in lower case -> "tag weight lemma", tab-joined
    endings: dict[str, str] = field(default_factory=dict)  # last letters -> "tag cost cut added", tab-joined
    finals: dict[str, dict[str, float]] = field(default_factory=dict)  # a root's last letters -> cost of each pos
    letters: dict[str, float] = field(default_factory=dict)  # see letters.py

    def whole_words(self, word: str) -> list[Analysis]:
        found = []
        for entry in self.words[word].split("\t") if word in self.words else ():
            tag, weight, lemma = entry.split(" ", 2)
            found.append(Analysis(cost_of(float(weight)), lemma or word, word, whole_word(*self.tags[int(tag)])))
        return found

    def roots_at(self, stem: str) -> Iterator[Root]:
        for entry in self.roots[stem].split("\t") if stem in self.roots else ():
            written, pos, weight = entry.split(" ")
            yield Root(written, pos, float(weight))

    def with_roots(self, roots: Iterable[Root], plain: dict[int, str]) -> "Lexicon":
        entries = dict(self.roots)
        for root in roots:
            entry = f"{root.written} {root.pos} {root.weight:g}"
            for stem in dict.fromkeys(root.written.rstrip("!").translate(plain).split("/")):
                entries[stem] = f"{entries[stem]}\t{entry}" if stem in entries else entry
        return replace(self, roots=entries)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), ensure_ascii=False, indent=0, sort_keys=True), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        try:
            return cls(**json.loads(path.read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError):
            raise RadbenchError(f"{path}: the lexicon is damaged; train the pack again") from None
