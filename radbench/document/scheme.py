"""The labels and relation types that a project tags with."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from radbench.document.report import Report
from radbench.paths import RESOURCES

# The Okabe-Ito colours, which stay apart for colour-blind readers.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#999999")


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    colour: str
    key: str = ""
    takes_assertion: bool = False


@dataclass(frozen=True, slots=True)
class Role:
    name: str
    labels: tuple[str, ...] = ()  # the labels that usually fill it; empty for any
    optional: bool = False


@dataclass(frozen=True, slots=True)
class RelationType:
    name: str
    roles: tuple[Role, ...]
    key: str = ""


@dataclass(frozen=True, slots=True)
class Scheme:
    labels: tuple[Label, ...] = ()
    relation_types: tuple[RelationType, ...] = ()

    def label(self, name: str) -> Label | None:
        return next((label for label in self.labels if label.name == name), None)

    def relation_type(self, name: str) -> RelationType | None:
        return next((kind for kind in self.relation_types if kind.name == name), None)

    def covering(self, reports: Iterable[Report]) -> "Scheme":
        """This scheme, with the labels, types and roles that the reports use and it lacks."""
        labels = {label.name: label for label in self.labels}
        kinds = {kind.name: kind for kind in self.relation_types}
        for report in reports:
            for phrase in report.phrases or ():
                colour = PALETTE[len(labels) % len(PALETTE)]
                label = labels.setdefault(phrase.label, Label(phrase.label, colour))
                if phrase.assertion and not label.takes_assertion:
                    labels[label.name] = Label(label.name, label.colour, label.key, takes_assertion=True)
            for relation in report.relations or ():
                kind = kinds.get(relation.type) or RelationType(relation.type, tuple(map(Role, relation.args)))
                known = {role.name for role in kind.roles}
                added = tuple(Role(name, optional=True) for name in relation.args if name not in known)
                kinds[kind.name] = RelationType(kind.name, kind.roles + added, kind.key) if added else kind
        labels.pop("", None)
        return Scheme(tuple(labels.values()), tuple(kinds.values()))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Scheme":
        def role(written: Mapping[str, Any]) -> Role:
            return Role(written["name"], tuple(written.get("labels", ())), written.get("optional", False))

        return cls(
            tuple(Label(**label) for label in data["labels"]),
            tuple(
                RelationType(kind["name"], tuple(map(role, kind["roles"])), kind.get("key", ""))
                for kind in data["relation_types"]
            ),
        )


@cache
def default_scheme() -> Scheme:
    return Scheme.from_json(json.loads((RESOURCES / "schemes" / "default.json").read_text(encoding="utf-8")))
