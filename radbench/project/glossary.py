"""A project's accepted and dismissed terms. Each change is one undo step."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, replace
from typing import Any

from radbench.document import Code
from radbench.errors import RadbenchError
from radbench.mining.terms.glossary import Entry, Identity, identity
from radbench.project.history import Change
from radbench.project.project import Project
from radbench.project.renaming import Renaming

ACCEPTED, DISMISSED = "terms", "dismissed_terms"
LONGEST_ENTRY = 200  # characters


def entries(project: Project, kind: str = ACCEPTED) -> list[Entry]:
    rows = project.setting(kind, [])
    return [Entry(row["term"], row["lang"], row["label"], tuple(Code(**c) for c in row["codes"])) for row in rows]


def accept(project: Project, accepted: Collection[Entry]) -> Change:
    """From now on these terms are suggested with their labels and codes. Each replaces an earlier form of itself."""
    scheme = project.scheme
    for entry in accepted:
        if len(entry.term) > LONGEST_ENTRY or len(identity(entry.term, entry.lang)) < 2:
            raise RadbenchError("a term is one or more words, of at most 200 characters")
        if entry.label and not scheme.label(entry.label):
            raise RadbenchError(f"the scheme has no label {entry.label!r}")
    return _moved(project, "Accept a term", accepted, ACCEPTED)


def dismiss(project: Project, dismissed: Collection[Entry]) -> Change:
    """These are no terms, and leave the list of candidates."""
    return _moved(project, "Dismiss a term", [Entry(entry.term, entry.lang) for entry in dismissed], DISMISSED)


def reconsider(project: Project, undecided: Collection[Entry]) -> Change:
    return _moved(project, "Reconsider a term", undecided, None)


def _moved(project: Project, label: str, moved: Collection[Entry], target: str | None) -> Change:
    new: dict[Identity, Entry] = {identity(entry.term, entry.lang): entry for entry in moved}
    settings = {}
    for kind in (ACCEPTED, DISMISSED):
        kept = [entry for entry in entries(project, kind) if identity(entry.term, entry.lang) not in new]
        settings[kind] = _stored([*kept, *new.values()] if kind == target else kept)
    return project.edit_many(label, {}, settings)


def _stored(kept: Iterable[Entry]) -> list[dict[str, Any]] | None:
    return [asdict(entry) for entry in kept] or None


def relabelled(project: Project, renaming: Renaming) -> dict[str, Any]:
    """The setting that makes the terms follow a change of scheme."""
    return {ACCEPTED: _stored(replace(each, label=renaming.label(each.label) or "") for each in entries(project))}
