"""New names for labels, relation types and roles, applied to the tags of a report."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from radbench.document import Relation, Report, TagKey
from radbench.document.edits.common import repointed


@dataclass(frozen=True, slots=True)
class Renaming:
    """From old names to new ones; None deletes. A name that is not mentioned stays. Roles go by their old type."""

    labels: Mapping[str, str | None] = field(default_factory=dict)
    types: Mapping[str, str | None] = field(default_factory=dict)
    roles: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)

    def label(self, name: str) -> str | None:
        return self.labels.get(name, name)

    def type(self, name: str) -> str | None:
        return self.types.get(name, name)

    def role(self, type: str, name: str) -> str | None:
        return self.roles.get(type, {}).get(name, name)

    def inverse(self) -> "Renaming":
        def turned(names: Mapping[str, str | None]) -> dict[str, str | None]:
            return {new: old for old, new in names.items() if new is not None}

        roles = {new: turned(names) for old, names in self.roles.items() if (new := self.type(old))}
        return Renaming(turned(self.labels), turned(self.types), roles)

    def apply(self, report: Report) -> Report:
        if not (self.labels or self.types or self.roles):
            return report
        report = repointed(report, {p.id: None for p in report.phrases or () if self.label(p.label) is None})
        return replace(
            report,
            phrases=report.phrases and tuple(replace(p, label=self.label(p.label) or "") for p in report.phrases),
            relations=report.relations and tuple(filter(None, map(self._relation, report.relations))),
            rejected=tuple(filter(None, map(self._key, report.rejected))),
        )

    def _relation(self, relation: Relation) -> Relation | None:
        kind = self.type(relation.type)
        args = {new: name for role, name in relation.args.items() if (new := self.role(relation.type, role))}
        return replace(relation, type=kind, args=args) if kind and len(args) >= min(2, len(relation.args)) else None

    def _key(self, key: TagKey) -> TagKey | None:
        if not any(role for role, _, _ in key.parts):
            label = self.label(key.kind)
            return None if label is None else TagKey(label, key.parts)
        parts = sorted((new, start, end) for role, start, end in key.parts if (new := self.role(key.kind, role)))
        return TagKey(kind, tuple(parts)) if (kind := self.type(key.kind)) and parts else None
