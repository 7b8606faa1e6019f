"""Writes brat standoff with its configuration."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from radbench.document import ASSERTIONS, Phrase, Relation, Report, Scheme
from radbench.formats.brat import ASSERTION, SUGGESTED, TRIGGER
from radbench.formats.outputs import Context, folder_output
from radbench.formats.standoff import Manifest
from radbench.graphs.concepts import ordered_roles

_LINE = re.compile(r"[^\n-\r\x1c-\x1e\x85\u2028\u2029]+")


def write(reports: Iterable[Report], out: Path, context: Context) -> None:
    writer = _Writer(context.scheme)
    with folder_output(out) as folder:
        for report in reports:
            name = writer.manifest.file_name(report)
            (folder / f"{name}.txt").write_bytes(report.text.encode())
            (folder / f"{name}.ann").write_bytes("".join(f"{line}\n" for line in writer.lines(report)).encode())
        for name, lines in writer.configuration().items():
            (folder / name).write_bytes(("\n".join(lines) + "\n").encode())
        writer.manifest.save(folder)


class _Writer:
    def __init__(self, scheme: Scheme) -> None:
        self.manifest, self._scheme = Manifest(), scheme
        self._safe_names: dict[str, str] = {}
        self._labels = {self._safe(label.name): label.colour for label in scheme.labels}
        self._roles: dict[tuple[bool, str], dict[str, None]] = defaultdict(dict)  # (is an event, type) -> roles
        for kind in scheme.relation_types:
            roles = [self._safe(role.name) for role in kind.roles]
            self._roles[len(roles) != 2 or TRIGGER in roles, self._safe(kind.name)] = dict.fromkeys(roles)
        self._values: dict[str, dict[str, None]] = defaultdict(dict, {ASSERTION: dict.fromkeys(ASSERTIONS)})
        self._systems: dict[str, None] = {}

    def _safe(self, name: str) -> str:
        """A name as brat allows it. The manifest leads back to the real one."""
        if name not in self._safe_names:
            stem = re.sub(r"[^\w.-]", "_", name) or "Phrase"
            options = (stem + (f"_{number}" if number > 1 else "") for number in count(1))
            safe = next(option for option in options if option not in self.manifest.names)
            self._safe_names[name], self.manifest.names[safe] = safe, name
        return self._safe_names[name]

    def lines(self, report: Report) -> Iterator[str]:
        numbers = Counter[str]()

        def fresh(prefix: str) -> str:
            numbers[prefix] += 1
            return f"{prefix}{numbers[prefix]}"

        phrases, names = report.phrases_by_id(), {}
        for phrase in phrases.values():
            names[phrase.id] = name = fresh("T")
            self._labels.setdefault(self._safe(phrase.label), "")
            yield f"{name}\t{self._safe(phrase.label)} {_quote(phrase, report.text)}"
        relations = [(r, fresh("E" if self._is_event(r) else "R")) for r in report.relations or ()]
        # In brat an event is an argument by its own id, not by its trigger's.
        targets = names | {r.args[TRIGGER]: name for r, name in reversed(relations) if _has_trigger(r, phrases)}
        for relation, name in relations:
            kind, roles = self._safe(relation.type), ordered_roles(relation, self._scheme)
            if _has_trigger(relation, phrases):
                roles.remove(TRIGGER)
                head = f"{kind}:{names[relation.args[TRIGGER]]}"
            elif name[0] == "E":
                head = f"{kind}:{fresh('T')}"
                yield f"T{numbers['T']}\t{kind} {_quote(phrases[relation.args[roles[-1]]], report.text)}"
            else:
                head = kind
            self._roles[name[0] == "E", kind] |= dict.fromkeys(map(self._safe, roles))
            yield f"{name}\t" + " ".join([head, *(f"{self._safe(r)}:{targets[relation.args[r]]}" for r in roles)])
        tags: list[tuple[Phrase | Relation, str]] = [*((p, names[p.id]) for p in phrases.values()), *relations]
        for tag, name in tags:
            for attribute, value in self._attributes(tag):
                self._values[attribute] |= {value: None} if value else {}
                yield f"{fresh('A')}\t{attribute} {name} {value}".rstrip()
            for code in tag.codes if isinstance(tag, Phrase) else ():
                self._systems[system := self._safe(code.system)] = None
                yield f"{fresh('N')}\tReference {name} {system}:{self._safe(code.code)}\t{' '.join(code.term.split())}"
            for line in _LINE.findall(tag.note):
                yield f"{fresh('#')}\tAnnotatorNotes {name}\t{line}"

    def _is_event(self, relation: Relation) -> bool:
        return len(relation.args) != 2 or TRIGGER in relation.args or (True, self._safe(relation.type)) in self._roles

    def _attributes(self, tag: Phrase | Relation) -> Iterator[tuple[str, str]]:
        if isinstance(tag, Phrase) and tag.assertion:
            yield ASSERTION, tag.assertion
        if tag.suggested:
            yield SUGGESTED, ""
        for name, value in (tag.attributes or {}).items():
            yield self._safe(name), "" if value == "true" else self._safe(value)

    def configuration(self) -> dict[str, list[str]]:
        events = {kind: roles for (is_event, kind), roles in self._roles.items() if is_event}
        relations = {kind: roles for (is_event, kind), roles in self._roles.items() if not is_event}
        return {
            "annotation.conf": [
                *("[entities]", *(label for label in self._labels if label not in events)),
                *("", "[relations]", "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"),
                *(f"{kind}\t" + ", ".join(f"{role}:<ANY>" for role in roles) for kind, roles in relations.items()),
                *("", "[events]"),
                *(
                    f"{kind}\t" + ", ".join(f"{r}?:<ANY>" for r in roles if r != TRIGGER)
                    for kind, roles in events.items()
                ),
                *("", "[attributes]"),
                *(f"{name}\tArg:<ANY>" + ", Value:" * bool(v) + "|".join(v) for name, v in self._values.items()),
            ],
            "visual.conf": [
                *("[labels]", "", "[drawing]"),
                *(f"{label}\tbgColor:{colour}" for label, colour in self._labels.items() if colour),
            ],
            "tools.conf": [
                *("[options]", "Sentences\tsplitter:newline", "", "[normalization]"),
                *(f"{system}\t<URL>:about:blank, <URLBASE>:about:blank#%s" for system in self._systems),
            ],
        }


def _has_trigger(relation: Relation, phrases: dict[str, Phrase]) -> bool:
    return TRIGGER in relation.args and phrases[relation.args[TRIGGER]].label == relation.type


def _quote(phrase: Phrase, text: str) -> str:
    """The offsets and the words. brat allows no end of line inside a span."""
    spans = [match.span() for start, end in phrase.spans for match in _LINE.finditer(text, start, end)]
    offsets = ";".join(f"{start} {end}" for start, end in spans or phrase.spans)
    return f"{offsets}\t" + " ".join(text[start:end] for start, end in spans)
