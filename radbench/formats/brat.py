"""Reads brat standoff. An event is a relation whose `trigger` role holds its trigger."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from radbench.document import ASSERTIONS, Report, Span
from radbench.errors import RadbenchError
from radbench.formats.folders import partner
from radbench.formats.offsets import fitting, says
from radbench.formats.plain import decode, report_text
from radbench.formats.source import Source, at
from radbench.formats.standoff import manifest_part, restored

TRIGGER, SUGGESTED, ASSERTION = "trigger", "Suggested", "Assertion"
_SPANS = re.compile(r"(\S+) ([0-9]{1,9} [0-9]{1,9}(?:;[0-9]{1,9} [0-9]{1,9})*)(?:[\t ](.*))?", re.DOTALL)
Json = dict[str, Any]


def read(source: Source) -> Iterator[Report]:
    text_file = partner(source.path)
    if not text_file.is_file():
        raise RadbenchError(f"its text, {text_file.name}, is not beside it")
    with at(text_file.name):
        text = report_text(text_file)
    lines = re.split(r"\r\n|\r|\n", decode(source.data()))
    yield restored(_Standoff(text, source).read(lines), source)


class _Standoff:
    def __init__(self, text: str, source: Source) -> None:
        self._text, self._source, self._names = text, source, manifest_part(source.path, "names")
        self._phrases: dict[str, Json] = {}
        self._relations: dict[str, Json] = {}
        self._triggers: dict[str, str] = {}  # event -> its trigger

    def read(self, lines: list[str]) -> Json:
        rows = []
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            if not (match := re.fullmatch(r"([TREAMN#*]\S*)\s+(\S.*)", line.lstrip(), re.DOTALL)):
                raise RadbenchError(f"line {number}: this is not a brat annotation")
            rows.append((number, match[1], match[2]))
        repeated = [name for name, count in Counter(row[1] for row in rows if row[1][0] in "TRE").items() if count > 1]
        if repeated:
            raise RadbenchError(f"line {[row[0] for row in rows if row[1] == repeated[0]][1]}: its id is used twice")
        self._read_phrases([row for row in rows if row[1][0] == "T"])
        self._triggers = {name: rest.split()[0].rpartition(":")[2] for _, name, rest in rows if name[0] == "E"}
        for kinds, reader in (("RE*", self._read_relation), ("AMN#", self._read_detail)):
            for number, name, rest in rows:
                if name[0] in kinds:
                    with at(f"line {number}"):
                        reader(f"*{number}" if name == "*" else name, rest)
        self._drop_made_triggers()
        return {"text": self._text, "phrases": [*self._phrases.values()], "relations": [*self._relations.values()]}

    def _name(self, written: str) -> str:
        return str(self._names.get(written, written))

    def _read_phrases(self, rows: list[tuple[int, str, str]]) -> None:
        parsed = []
        for number, name, rest in rows:
            if not (match := _SPANS.fullmatch(rest)):
                raise RadbenchError(f"line {number}: expected a type, a start and an end")
            spans = [(int(start), int(end)) for start, end in map(str.split, match[2].split(";"))]
            parsed.append((number, name, match[1], spans, match[3]))
        quotes = [(spans, quoted) for *_, spans, quoted in parsed if quoted]
        counting = fitting(self._text, quotes, self._source.warn)
        for number, name, label, given, quoted in parsed:
            spans = [(counting(start), counting(end)) for start, end in given]
            if not all(0 <= start < end <= len(self._text) for start, end in spans):
                raise RadbenchError(f"line {number}: the offsets are not a stretch of the text")
            if quoted and not says(self._text, spans, quoted):
                raise RadbenchError(f"line {number}: the text at these offsets is not what the line quotes")
            spans = self._joined(sorted(spans))
            self._phrases[name] = {"id": name, "start": spans[0][0], "end": max(end for _, end in spans)}
            self._phrases[name] |= {"label": self._name(label), "accepted": True}
            self._phrases[name]["fragments"] = list(map(list, spans)) if len(spans) > 1 else []

    def _joined(self, spans: list[Span]) -> list[Span]:
        """brat cuts a phrase at the end of a line, which does not make it discontinuous."""
        joined = spans[:1]
        for start, end in spans[1:]:
            gap = self._text[joined[-1][1] : start]
            if gap.isspace() and gap.splitlines() != [gap]:
                joined[-1] = joined[-1][0], end
            else:
                joined.append((start, end))
        return joined

    def _phrase(self, name: str) -> str:
        name = self._triggers.get(name, name)
        if name not in self._phrases:
            raise RadbenchError("it refers to an annotation that the file does not have")
        return name

    def _read_relation(self, name: str, rest: str) -> None:
        kind, *parts = rest.split()
        pairs = [(self._name(role), target) for role, _, target in (part.rpartition(":") for part in parts)]
        if name[0] == "E":
            kind = kind.rpartition(":")[0]
            pairs.append((TRIGGER, name))
        if not pairs:
            raise RadbenchError("a relation needs arguments")
        args: dict[str, str] = {}
        for position, (role, target) in enumerate(pairs, 1):
            args[f"{role or 'Arg'}{position}" if not role or role in args else role] = self._phrase(target)
        self._relations[name] = {"id": name, "type": self._name(kind), "args": args, "accepted": True}

    def _read_detail(self, name: str, rest: str) -> None:
        head, _, tail = rest.partition("\t")
        kind, target, value = (*head.split(None, 2), "", "")[:3]
        tag = self._phrases.get(target) or self._relations.get(target)
        if tag is None and kind == "STATUS":
            return
        if tag is None:
            raise RadbenchError("it refers to an annotation that the file does not have")
        value = value.strip()
        if name[0] == "#":
            tag["note"] = "\n".join(filter(None, [tag.get("note"), tail or value]))
        elif name[0] == "N":
            system, _, code = value.partition(":")
            coded = self._phrases[self._phrase(target)]
            coded.setdefault("codes", []).append({"system": self._name(system), "code": self._name(code), "term": tail})
        elif kind == SUGGESTED:
            tag["accepted"] = False
        elif kind == ASSERTION and value in ASSERTIONS and target in self._phrases:
            tag["assertion"] = value
        else:
            tag.setdefault("attributes", {})[self._name(kind)] = self._name(value) if value else "true"

    def _drop_made_triggers(self) -> None:
        """An exported relation of three roles is an event whose trigger only repeats its last phrase."""
        uses = Counter(name for relation in self._relations.values() for name in relation["args"].values())
        for event, trigger in self._triggers.items():
            args = self._relations[event]["args"]
            others = [self._phrases[name] for name in args.values() if name != trigger]
            made = self._phrases[trigger]
            if uses[trigger] == 1 and any((made["start"], made["end"]) == (p["start"], p["end"]) for p in others):
                del args[TRIGGER], self._phrases[trigger]
