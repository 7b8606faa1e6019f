"""Seed sentences, and the base patterns in them."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from radbench.document import Report, Sentence, Span, Token
from radbench.errors import RadbenchError
from radbench.language.pack import analysed, load_pack
from radbench.mining.causal.paths import Link, Tree
from radbench.paths import RESOURCES
from radbench.text.tokens import token_spans

LONGEST_SEED = 500  # characters
_KINDS = {"causal": 0.8, "correlational": 0.8, "other": 0.2}
_NOUN, _TELLING, _MARK = re.compile(r"\[([^][]+)\]"), re.compile(r"\*[^*]+\*"), re.compile(r"[][*]")


@dataclass(frozen=True, slots=True)
class Seed:
    text: str  # the two nouns and the telling words may be marked: `[Smoking] *causes* [emphysema].`
    lang: str
    causal: bool = True  # false for a sentence that only looks as if it stated a cause
    weight: float = 0.8  # how strongly its pattern speaks for a cause, or against one


@cache
def _shipped(lang: str) -> dict[str, Any]:
    files = [path for path in (RESOURCES / "causal").iterdir() if path.name == f"{lang}.toml"]
    return tomllib.loads(files[0].read_text(encoding="utf-8")) if files else {}


def shipped_seeds(lang: str) -> list[Seed]:
    lines = ((line, kind) for kind in _KINDS for line in _shipped(lang).get(kind, "").splitlines())
    return [Seed(line, lang, kind == "causal", _KINDS[kind]) for line, kind in lines if line]


def aside_share(lang: str) -> float:
    """What a match counts in a clause that only qualifies something else."""
    return float(_shipped(lang).get("aside", 1))


@cache
def listed_words(lang: str, name: str) -> frozenset[str]:
    return frozenset(_shipped(lang).get(name, "").split())


def checked(text: str) -> str:
    """A seed as typed, if it is well formed."""
    text = " ".join(text.split())
    if not 0 < len(text) <= LONGEST_SEED:
        raise RadbenchError(f"a seed is one sentence of at most {LONGEST_SEED} characters")
    marked = [words for words in _NOUN.findall(text) if token_spans(words)]
    if len(marked) not in (0, 2) or text.count("[") + text.count("]") != 2 * len(marked):
        raise RadbenchError("put brackets around exactly two nouns of a seed, or around none")
    return text


def read_seeds(path: Path, lang: str | None = None) -> list[Seed]:
    """A sentence a line. One that begins with `-` states no cause, and one with `#` is a comment."""
    from radbench.formats.plain import read_text
    from radbench.text.detect import detect_language

    try:
        lines = [line.strip() for line in read_text(path).splitlines()]
    except OSError as error:
        raise RadbenchError(f"{path}: {error.strerror}") from None
    lang, seeds = lang or detect_language(" ".join(line for line in lines if line[:1] != "#")), []
    for number, line in enumerate(lines, 1):
        try:
            seeds += [Seed(checked(line.removeprefix("-")), lang, line[0] != "-")] if line[:1] not in "#" else []
        except RadbenchError as error:
            raise RadbenchError(f"{path}, line {number}: {error}") from None
    return seeds


class Base(NamedTuple):
    """A seed's own pattern."""

    tree: Tree
    link: Link
    telling: tuple[int, ...]  # the words that the seed marks with stars


def base_pattern(seed: Seed) -> Base | None:
    """The path between the marked nouns, or without marks the most direct one from a subject."""
    text = _MARK.sub("", seed.text)
    spans = token_spans(text)
    nouns = [places[-1] for places in _marked(_NOUN, seed.text, spans)]
    telling = tuple(place for places in _marked(_TELLING, seed.text, spans) for place in places)
    tokens = [Token(*span, upos="NOUN" if place in nouns else None) for place, span in enumerate(spans)]
    words = [text[start:end] for start, end in spans]
    for attempt in _attempts(words, tokens, nouns, telling, seed.lang) if spans else ():
        given = Report("seed", text, seed.lang, sections=(), sentences=(Sentence(0, len(text), attempt),))
        [sentence] = next(analysed([given])).sentences or ()
        tree = Tree(words, sentence.tokens, seed.lang)
        links = [
            link
            for link in tree.links()
            if link.words and {link.x, link.y} >= set(nouns) and set(tree.places(link)) >= set(telling)
        ]
        if links:
            direct = min(links, key=lambda link: ("<subj" not in link.path, len(link.words), "obj>" not in link.path))
            return Base(tree, direct, telling)
    return None


def _marked(mark: re.Pattern[str], written: str, spans: Sequence[Span]) -> Iterator[list[int]]:
    """The tokens inside each pair of marks."""
    for match in mark.finditer(written):
        left, right = (len(_MARK.sub("", written[:offset])) for offset in match.span())
        if places := [place for place, (start, end) in enumerate(spans) if start < right and end > left]:
            yield places


def _attempts(
    words: Sequence[str], tokens: list[Token], nouns: list[int], telling: Sequence[int], lang: str
) -> Iterator[tuple[Token, ...]]:
    """The sentence as it is; then, for a parser that missed its verb, with each possible verb given as the root."""
    yield tuple(tokens)
    for verb in reversed(telling or range(len(words))):
        if verb in nouns or all(analysis.upos != "VERB" for analysis in load_pack(lang).candidates(words[verb])):
            continue
        given = list(tokens)
        given[verb] = replace(tokens[verb], upos="VERB", head=0, deprel="root")
        for part in telling if len(telling) > 1 and verb == telling[-1] else ():
            given[part] = given[part] if part == verb else replace(tokens[part], head=verb + 1, deprel="compound")
        for relations in (("nsubj", None), ("nsubj", "obj")) if nouns else ((),):
            for noun, relation in zip(nouns, relations, strict=True):
                given[noun] = replace(tokens[noun], head=verb + 1, deprel=relation)
            yield tuple(given)
