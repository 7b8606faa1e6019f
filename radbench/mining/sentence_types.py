"""Types each sentence by editable rules: roots and suffixes give words their roles, and roles give the type.

    advising: öner+Verb!PresPart, *+Neces, uygun ol+Verb
    recommendation 4 = advising + !doubting

The notation is explained in resources/sentence_types/en.txt.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from radbench.document import SECTION_KINDS, Report, Span
from radbench.document.segmentation import language_of, outline
from radbench.errors import RadbenchError
from radbench.language.pack import load_pack
from radbench.paths import RESOURCES
from radbench.text.folding import fold
from radbench.text.sections import is_heading
from radbench.text.tokens import token_spans

DEFAULT_TYPE = "observation"
MAX_CHARACTERS = 200_000

_ROLE = re.compile(r"(?P<name>\w+)\s*:(?P<patterns>.*)")
_RULE = re.compile(r"(?P<type>\w+)\s+(?P<weight>-?\d{1,6}(?:\.\d+)?)\s*=(?P<conditions>.+)")
_WORD = re.compile(r"(?P<root>[^+!]+)(?P<tags>(?:[+!][A-Z][\w=]*)*)")


class RuleError(RadbenchError):
    """`cause` has a field for the `word`, so that the window can translate it."""

    def __init__(self, cause: str, word: str = "") -> None:
        super().__init__(cause, word)
        self.cause, self.word, self.name, self.line = cause, word, "", 0

    def __str__(self) -> str:
        return f"{self.name}, line {self.line}: {self.cause.format(word=self.word)}"


class WordTest(NamedTuple):
    root: str  # folded; with a final * it is the start of a word
    wanted: frozenset[str]
    unwanted: frozenset[str]

    def passes(self, word: str, roots: set[str], tags: set[str]) -> bool:
        is_named = word.startswith(self.root[:-1]) if self.root.endswith("*") else self.root in roots
        return is_named and self.wanted <= tags and self.unwanted.isdisjoint(tags)


_START, _END = (frozenset({WordTest(edge, frozenset(), frozenset())}) for edge in "^$")


class TypeRule(NamedTuple):
    type: str
    weight: float
    wanted: frozenset[str]  # roles, and the section as `@kind`
    unwanted: frozenset[str]
    text: str


class Typing(NamedTuple):
    type: str
    rules: tuple[str, ...]  # those that fired, for whichever type
    roles: tuple[tuple[str, int, int], ...]  # each with its first word, and the word after its last


class TypedSentence(NamedTuple):
    report: str
    lang: str
    section: str
    span: Span
    text: str
    type: str
    rules: tuple[str, ...]
    roles: tuple[tuple[str, str], ...]  # each role with its words


class SentenceRules:
    def __init__(self, text: str, lang: str, name: str = "the rules") -> None:
        if len(text) > MAX_CHARACTERS:
            raise RadbenchError(f"{name}: sentence rules may have at most {MAX_CHARACTERS:,} characters")
        self.rules: list[TypeRule] = []
        self._pack = load_pack(lang)
        self._tests: set[WordTest] = set()
        self._patterns: dict[WordTest, list[tuple[str, tuple[WordTest, ...]]]] = {}  # by their first word
        self._known = {f"@{kind}" for kind in SECTION_KINDS}
        self._passed = lru_cache(maxsize=1 << 16)(self._tests_passed)
        for number, line in enumerate(text.splitlines(), 1):
            try:
                self._read(line.partition("#")[0].strip())
            except RuleError as error:
                error.name, error.line = name, number
                raise

    def _read(self, line: str) -> None:
        if role := _ROLE.fullmatch(line):
            self._known.add(role["name"])
            for pattern in filter(str.strip, role["patterns"].split(",")):
                tests = tuple(map(_word_test, pattern.split()))
                self._tests.update(tests)
                self._patterns.setdefault(tests[0], []).append((role["name"], tests))
        elif rule := _RULE.fullmatch(line):
            conditions = [condition.strip() for condition in rule["conditions"].split("+")]
            if unknown := sorted({condition.removeprefix("!") for condition in conditions} - self._known):
                raise RuleError("`{word}` is neither a role defined above nor a section", unknown[0])
            wanted = frozenset(name for name in conditions if not name.startswith("!"))
            unwanted = frozenset(name[1:] for name in conditions if name.startswith("!"))
            self.rules.append(TypeRule(rule["type"], float(rule["weight"]), wanted, unwanted, " ".join(line.split())))
        elif line:
            raise RuleError("expected `role: words, words` or `type weight = role + role`")

    def _tests_passed(self, word: str) -> frozenset[WordTest]:
        best, folded = self._pack.candidates(word)[0], fold(word)
        roots = {folded, fold(best.root), fold(best.lemma)}
        tags = set(best.inflection.text.replace("^DB", "").split("+"))
        return frozenset(test for test in self._tests if test.passes(folded, roots, tags))

    def typing(self, words: Sequence[str], section: str = "findings") -> Typing:
        """The type whose rules weigh most, the first in the file among equals; an observation if none weighs over 0."""
        places = [place for place, word in enumerate(words) if word.isalpha() or any(map(str.isalnum, word))]
        if not places:
            return Typing(DEFAULT_TYPE, (), ())
        passed = [_START, *(self._passed(words[place]) for place in places), _END]
        places = [places[0], *places, places[-1]]
        roles = {
            (role, places[first], places[first + len(tests) - 1] + 1)
            for first, passing in enumerate(passed)
            for opening in passing
            for role, tests in self._patterns.get(opening, ())
            if first + len(tests) <= len(passed) and all(test in passed[n] for n, test in enumerate(tests, first))
        }
        present = {f"@{section}", *(role for role, _, _ in roles)}
        fired = [rule for rule in self.rules if rule.wanted <= present and rule.unwanted.isdisjoint(present)]
        weights: dict[str, float] = defaultdict(float)
        for rule in fired:
            weights[rule.type] += rule.weight
        best = max((kind for kind in weights if weights[kind] > 0), key=weights.__getitem__, default=DEFAULT_TYPE)
        return Typing(best, tuple(rule.text for rule in fired), tuple(sorted(roles, key=lambda r: (r[1:], r[0]))))


def _word_test(written: str) -> WordTest:
    word = _WORD.fullmatch(written)
    if not word:
        raise RuleError("cannot read `{word}`: expected a root or *, then any of +Tag and !Tag", written)
    tags = re.findall(r"([+!])([^+!]+)", word["tags"])
    wanted, unwanted = (frozenset(tag for mark, tag in tags if mark == sign) for sign in "+!")
    return WordTest(fold(word["root"]), wanted, unwanted)


@cache
def builtin_rules(lang: str) -> str:
    """The text of the shipped rules; empty for a language that has none."""
    path = {path.stem: path for path in (RESOURCES / "sentence_types").glob("*.txt")}.get(lang)
    return path.read_text(encoding="utf-8") if path else ""


def read_rules(path: Path, lang: str) -> str:
    """The text of a file of rules, checked."""
    from radbench.formats.plain import text_lines
    from radbench.formats.source import at

    if not path.is_file():
        raise RadbenchError(f"{path}: there is no such file")
    with at(str(path)):
        text = "".join(text_lines(path))
    SentenceRules(text, lang, str(path))
    return text


@lru_cache(maxsize=16)
def sentence_rules(lang: str, text: str | None = None) -> SentenceRules:
    return SentenceRules(builtin_rules(lang) if text is None else text, lang)


def sentence_type(sentence: str, lang: str, section: str = "findings", rules: str | None = None) -> str:
    words = [sentence[start:end] for start, end in token_spans(sentence)]
    return sentence_rules(lang, rules).typing(words, section).type


def typed_sentences(reports: Iterable[Report], rules: Mapping[str, str] | None = None) -> Iterator[TypedSentence]:
    """Every sentence but the headings. `rules` has, by language, the text to use in place of the shipped rules."""
    for report in reports:
        lang, text = language_of(report), report.text
        typer = sentence_rules(lang, (rules or {}).get(lang))
        sections, sentences = outline(report)
        for tokens in filter(None, sentences):
            start, end = tokens[0][0], tokens[-1][1]
            if is_heading(text[start:end]):
                continue
            section = next((s.kind for s in sections if s.start <= start < s.end), "findings")
            typing = typer.typing([text[left:right] for left, right in tokens], section)
            roles = tuple((role, text[tokens[first][0] : tokens[after - 1][1]]) for role, first, after in typing.roles)
            yield TypedSentence(
                report.id, lang, section, (start, end), text[start:end], typing.type, typing.rules, roles
            )
