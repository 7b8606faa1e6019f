"""A rule of a model, with its record: how well it did, and how it came to be."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zlib import crc32

from radbench.document import TagKey
from radbench.rules.index import Index
from radbench.rules.notation import parse_rule, rule_text
from radbench.rules.rule import Rule
from radbench.rules.search import Step


def sentence_mark(index: Index, sentence: int) -> int:
    """A checksum by which a model knows a sentence again without holding it."""
    entry = index.entries[sentence]
    text = index.reports[entry.report].text[entry.sentence.start : entry.sentence.end]
    return crc32(text.encode("utf-8", "replace"))


@dataclass(frozen=True)
class History:
    sentence: int  # the mark of the seed's sentence
    seed: TagKey  # with offsets from the start of that sentence
    specific_text: str
    trace: tuple[Step, ...]

    @cached_property
    def specific(self) -> Rule:
        return parse_rule(self.specific_text)


@dataclass(frozen=True)
class LearnedRule:
    """The counts are of the training sentences."""

    rule: Rule
    covered: int = 0
    errors: int = 0
    unique: int = 0  # tagged relations that no other rule finds
    pinned: bool = False
    disabled: bool = False
    history: History | None = None  # None for a rule that a person wrote

    @cached_property
    def text(self) -> str:
        return rule_text(self.rule)

    @property
    def precision(self) -> float:
        return self.covered / (self.covered + self.errors) if self.covered else 0.0

    @property
    def score(self) -> float:
        """The precision, drawn towards a half where there are few examples."""
        return (self.covered + 1) / (self.covered + self.errors + 2)

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"text": self.text, "covered": self.covered, "errors": self.errors}
        data |= {"unique": self.unique, "pinned": self.pinned, "disabled": self.disabled}
        if history := self.history:
            trace = [[None if math.isinf(number) else number for number in step] for step in history.trace]
            data["history"] = {"sentence": history.sentence, "seed": history.seed.parts}
            data["history"] |= {"specific": history.specific_text, "trace": trace}
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "LearnedRule":
        rule, history = parse_rule(data["text"]), None
        if past := data.get("history"):
            seed = TagKey(rule.type, tuple(map(tuple, past["seed"])))
            trace = tuple(Step._make(math.inf if n is None else n for n in step) for step in past["trace"])
            history = History(past["sentence"], seed, past["specific"], trace)
        counts = int(data["covered"]), int(data["errors"]), int(data["unique"])
        return cls(rule, *counts, data["pinned"], data["disabled"], history)
