"""What the learners know about each word, as columns of hashes. Models therefore hold no words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from radbench.extraction.network.layers import Hashes, Ints, Keys
from radbench.language.analysis import Inflection
from radbench.language.pack import LanguagePack
from radbench.text.folding import fold

_DIGITS = re.compile(r"\d+")
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Profile(NamedTuple):
    word: str
    term: str  # the same for every suffixed form and spelling
    pos: str
    case: str
    form: str  # part of speech with every inflection that matters to phrases
    other_form: str  # of the second-best analysis
    shape: str
    start3: str
    start4: str
    start6: str
    end1: str
    end2: str
    end3: str
    end4: str
    end5: str
    term_end2: str
    term_end4: str
    last_part: str  # after a hyphen


# Kept only for cased text, such as abstracts, whose names of cells and genes show in their spelling.
SPELLING = ("first_part", "as_typed", "start2", "start5", "inner1", "inner2", "inner3", "term_end3", "term_end6")


@lru_cache(maxsize=1 << 16)
def hashed(text: str) -> int:
    return crc32(text.encode("utf-8", "replace")) + 1


def profile(word: str, pack: LanguagePack, cased: bool = False) -> Profile:
    """Unless `cased`, capitals and Turkish letters make no difference: hospitals are not consistent in them."""
    plain = fold(word) or word
    best, *others = pack.candidates(plain)
    term, written = _DIGITS.sub("0", pack.term_key(plain)), _DIGITS.sub("0", plain)

    pos, case, form = (written, "", written) if best.upos == "PUNCT" else _grammar(best.inflection)
    return Profile(
        written,
        term,
        pos,
        case,
        form,
        _grammar(others[0].inflection)[2] if others else "",
        _shape(word if cased else plain),
        *(written[:3], written[:4], written[:6]),
        *(written[-1:], written[-2:], written[-3:], written[-4:], written[-5:]),
        *(term[-2:], term[-4:], written.rpartition("-")[2]),
    )


@lru_cache(maxsize=1 << 14)
def _grammar(inflection: Inflection) -> tuple[str, str, str]:
    upos, feats = inflection.upos, inflection.feats
    marks = (feats.get(name, "") for name in ("Case", "Person[psor]", "VerbForm", "Polarity", "Number"))
    return upos + feats.get("VerbForm", ""), feats.get("Case", ""), " ".join((upos, *marks))


def _shape(word: str) -> str:
    if word.isalpha() and word.islower():
        return "a" * min(len(word), 4)
    marks = "".join("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word[:30])
    return re.sub(r"(.)\1{3,}", r"\1\1\1\1", re.sub("0+", "0", marks))


@lru_cache(maxsize=1 << 17)
def _profile_hashes(word: str, pack: LanguagePack, cased: bool) -> bytes:
    known = profile(word, pack, cased)
    values, plain, term = [*known], known.word, known.term
    if cased:
        values += plain.partition("-")[0], word, plain[:2], plain[:5]
        values += term[-6:-2], term[-8:-4], term[3:7], term[-3:], term[-6:]
    return np.array([hashed(value) for value in values], np.uint64).tobytes()


class Words:
    """Sentences laid end to end. `words["term"]` has one hash for each word."""

    def __init__(self, sentences: Sequence[Sequence[str]], pack: LanguagePack, cased: bool) -> None:
        self.cased, self.names = cased, Profile._fields + (SPELLING if cased else ())
        numbers: dict[str, int] = {}
        self.types = np.array([numbers.setdefault(w, len(numbers)) for words in sentences for w in words], np.intp)
        joined = b"".join(_profile_hashes(word, pack, cased) for word in numbers)
        self.profiles: Hashes = np.frombuffer(joined, np.uint64).reshape(-1, len(self.names)).T.copy()
        self.sizes = np.array([len(words) for words in sentences], np.intp)
        self.starts: Ints = np.cumsum(self.sizes) - self.sizes

    def __getitem__(self, name: str) -> Hashes:
        column: Hashes = self.profiles[self.names.index(name)][self.types]
        return column


def shifted(column: Hashes, offset: int, sizes: Ints) -> Hashes:
    """Each item's neighbour at `offset`, or 0 beyond the edge of its sentence."""
    neighbours, ends = np.roll(column, -offset), np.cumsum(sizes)
    for step in range(abs(offset)):
        within = np.minimum(step, sizes - 1)
        neighbours[ends - 1 - within if offset > 0 else ends - sizes + within] = 0
    return neighbours


def mixed(seed: int, columns: Iterable[Hashes]) -> Hashes:
    """One hash for a combination of values."""
    total = np.full(1, seed, np.uint64)
    for column in columns:
        total = (total ^ column) * _MIX
    return total


def features(templates: Sequence[str], columns: Mapping[str, Hashes]) -> Keys:
    """A line for each template, which names the columns that it combines."""
    lines = [mixed(hashed(names), (columns[name] for name in names.split())) >> np.uint64(32) for names in templates]
    return np.stack(lines, dtype=np.uint32, casting="unsafe")
