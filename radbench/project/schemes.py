"""Changing a project's scheme: what it would do to the tags, and doing it as one undo step."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial

from radbench.document import Report, Scheme, default_scheme
from radbench.errors import RadbenchError
from radbench.project.history import Change
from radbench.project.parts import dumps
from radbench.project.project import Project
from radbench.project.renaming import Renaming

NO_RENAMING = Renaming()


@dataclass(frozen=True, slots=True)
class Impact:
    """How many of the people's own tags a change of scheme would alter or delete."""

    reports: int = 0
    changed_phrases: int = 0
    deleted_phrases: int = 0
    changed_relations: int = 0
    deleted_relations: int = 0


def check(scheme: Scheme) -> None:
    _check_names("label", (label.name for label in scheme.labels))
    _check_names("relation type", (kind.name for kind in scheme.relation_types))
    _check_names("key", (label.key.lower() for label in scheme.labels if label.key))
    _check_names("key", (kind.key.lower() for kind in scheme.relation_types if kind.key))
    for label in scheme.labels:
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", label.colour):
            raise RadbenchError(f"the colour of {label.name!r} must be written as #rrggbb")
    for kind in scheme.relation_types:
        _check_names("role", (role.name for role in kind.roles))
        if not kind.roles:
            raise RadbenchError(f"the relation type {kind.name!r} needs roles")


def _check_names(what: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if not name.strip():
            raise RadbenchError(f"every {what} needs a name")
        if name in seen:
            raise RadbenchError(f"the {what} {name!r} is there twice")
        seen.add(name)


def impact(project: Project, scheme: Scheme, renaming: Renaming = NO_RENAMING) -> Impact:
    check(scheme)
    renaming, counts = _with_deletions(project.scheme, scheme, renaming), [0] * 5
    for before in _concerned(project, scheme, renaming):
        after, found = _conformed(before, scheme, renaming), []
        for old, new in ((before.phrases, after.phrases), (before.relations, after.relations)):
            remaining = {tag.id: tag for tag in new or ()}
            own = [tag for tag in old or () if not tag.suggested]
            found += [sum(remaining.get(t.id, t) != t for t in own), sum(t.id not in remaining for t in own)]
        counts = [total + count for total, count in zip(counts, [any(found), *found], strict=True)]
    return Impact(*counts)


def change_scheme(project: Project, scheme: Scheme, renaming: Renaming = NO_RENAMING) -> Change:
    """Use this scheme. Tags follow `renaming`, and those whose name is then not in the scheme are deleted."""
    from radbench.project.glossary import relabelled

    check(scheme)
    if scheme == project.scheme and renaming == NO_RENAMING:
        return Change()
    renaming = _with_deletions(project.scheme, scheme, renaming)
    edit = partial(_conformed, scheme=scheme, renaming=renaming)
    names = _followed(model_names(project), scheme, renaming)
    edits = {report.id: edit for report in _concerned(project, scheme, renaming)}
    settings = {"scheme": scheme.to_json(), "model_names": asdict(names)} | relabelled(project, renaming)
    return project.edit_many("Change the scheme", edits, settings)


def model_names(project: Project) -> Renaming:
    """From the project's names to those of its models, which keep the built-in ones and so what they know of them."""
    return Renaming(**project.setting("model_names", {}))


def within_scheme(report: Report, scheme: Scheme) -> Report:
    """The report without the tags that the scheme has no name for, and the assertions that it does not take."""
    labels: dict[str, str | None] = {
        p.label: None for p in report.phrases or () if p.label and not scheme.label(p.label)
    }
    types: dict[str, str | None] = {r.type: None for r in report.relations or () if not scheme.relation_type(r.type)}
    known = {(kind.name, role.name) for kind in scheme.relation_types for role in kind.roles}
    roles: dict[str, dict[str, str | None]] = {}
    for relation in report.relations or ():
        for role in relation.args:
            if (relation.type, role) not in known:
                roles.setdefault(relation.type, {})[role] = None
    return _conformed(report, scheme, Renaming(labels, types, roles))


def _conformed(report: Report, scheme: Scheme, renaming: Renaming) -> Report:
    report = renaming.apply(report)
    plain = {label.name for label in scheme.labels if not label.takes_assertion}
    phrases = (
        replace(p, assertion=None, cue=None) if p.assertion and p.label in plain else p for p in report.phrases or ()
    )
    return replace(report, phrases=report.phrases and tuple(phrases))


def _with_deletions(old: Scheme, new: Scheme, renaming: Renaming) -> Renaming:
    def kept(names: Mapping[str, str | None], present: Iterable[str]) -> dict[str, str | None]:
        there = set(present)
        return {name: to if to in there else None for name, to in names.items() if to != name or to not in there}

    roles = {}
    for kind in old.relation_types:
        if successor := new.relation_type(renaming.type(kind.name) or ""):
            names = {role.name: renaming.role(kind.name, role.name) for role in kind.roles}
            roles[kind.name] = kept(names, (role.name for role in successor.roles))
    return Renaming(
        kept({x.name: renaming.label(x.name) for x in old.labels}, (x.name for x in new.labels)),
        kept({x.name: renaming.type(x.name) for x in old.relation_types}, (x.name for x in new.relation_types)),
        {kind: names for kind, names in roles.items() if names},
    )


def _concerned(project: Project, scheme: Scheme, renaming: Renaming) -> Iterator[Report]:
    """The reports with a person's work that may change. The store itself drops stray suggestions from the others."""
    asserting = {label.name for label in project.scheme.labels if label.takes_assertion}
    names = [*renaming.labels, *renaming.types, *renaming.roles]
    names += (label.name for label in scheme.labels if not label.takes_assertion and label.name in asserting)
    uses = "SELECT 1 FROM kinds_used WHERE report = number AND name IN (SELECT value FROM json_each(?))"
    rejects = "SELECT 1 FROM parts WHERE report = number AND name = 'head' AND json_type(json, '$.rejected') NOT NULL"
    return (
        project.store.stream(f"has_work AND (EXISTS ({uses}) OR EXISTS ({rejects}))", dumps(names))
        if names
        else iter(())
    )


def _followed(names: Renaming, new: Scheme, renaming: Renaming) -> Renaming:
    """`model_names` after a change of scheme."""
    back, builtin = renaming.inverse(), default_scheme()

    def mapping(inherited: Mapping[str, str | None], reserved: set[str]) -> dict[str, str | None]:
        # Only built-in names are worth keeping. Another name that meets one of them steps aside.
        kept = {name: to for name, to in inherited.items() if to in reserved}
        aside = {name: f"{name} (own)" for name in inherited if name not in kept and name in kept.values()}
        return {name: to for name, to in {**kept, **aside}.items() if to != name}

    def earlier(name: str, changed: Mapping[str, str | None], forward: Mapping[str, str | None]) -> str:
        """The name before the change; nothing for a new one that takes a name which another has left."""
        return changed.get(name) or ("" if forward.get(name) else name)

    old_types = {kind.name: earlier(kind.name, back.types, renaming.types) for kind in new.relation_types}
    labels = {x.name: names.label(earlier(x.name, back.labels, renaming.labels)) for x in new.labels}
    types = {name: names.type(was) for name, was in old_types.items()}
    roles = {}
    for kind in new.relation_types:
        if original := builtin.relation_type(types[kind.name] or ""):
            was = old_types[kind.name]
            inherited = {
                role.name: names.role(
                    was, earlier(role.name, back.roles.get(kind.name, {}), renaming.roles.get(was, {}))
                )
                for role in kind.roles
            }
            roles[kind.name] = mapping(inherited, {role.name for role in original.roles})
    return Renaming(
        mapping(labels, {label.name for label in builtin.labels}),
        mapping(types, {kind.name for kind in builtin.relation_types}),
        {kind: names for kind, names in roles.items() if names},
    )
