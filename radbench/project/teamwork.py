"""Several doctors on copies of one project: merging the copies, comparing their readings, settling differences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from radbench.document import Report, Scheme, Span
from radbench.document.edits import unconfirm
from radbench.document.edits.common import inside
from radbench.document.review import Confirmed
from radbench.errors import RadbenchError
from radbench.progress import Progress, silent
from radbench.project.combining import Claim, claims, settled, unsettled
from radbench.project.history import Change
from radbench.project.importing import Imported, Importer, Past
from radbench.project.project import Project
from radbench.project.renaming import Renaming
from radbench.project.schemes import model_names
from radbench.project.summary import confirmed_spans
from radbench.project.token_differences import TokenDifference, unsettled_tokens, with_version


@dataclass(frozen=True, slots=True)
class Difference:
    """A sentence on which doctors differ and that is not settled yet."""

    report: str
    span: Span
    claims: dict[Claim, tuple[str, ...]]  # each tag, with the doctors who made it
    annotators: tuple[str, ...]  # those who worked on the sentence

    def consistent(self, keep: set[Claim], changed: Claim | None = None) -> set[Claim]:
        """The choice after a tag was ticked or unticked: the same words have one phrase, and a relation has its own."""
        phrases = [claim for claim in self.claims if claim.layer == "phrases"]
        if changed and changed in keep and changed.layer == "phrases":
            keep = {claim for claim in keep if claim == changed or claim.parts != changed.parts}
        elif changed and changed in keep:
            for _, spans in changed.parts:
                offered = [claim for claim in phrases if claim.parts[0][1] == spans]
                if offered and keep.isdisjoint(offered):
                    keep = keep | {max(offered, key=lambda claim: len(self.claims[claim]))}
        tagged = {claim.parts[0][1] for claim in keep if claim.layer == "phrases"}
        return {claim for claim in keep if all(spans in tagged for _, spans in claim.parts)}


def merge(project: Project, copy: Path, progress: Progress = silent) -> Imported:
    """Take in another doctor's copy, all or nothing. The copy is only read."""
    if copy.exists() and copy.samefile(project.path):
        raise RadbenchError(f"{copy}: a project cannot be merged with itself")
    with Project(copy, read_only=True) as other, other.file.snapshot(), project.file.transaction():
        names, total = _translation(other, project), len(other)
        scheme = _joined(project.scheme, other.scheme, names)
        if scheme != project.scheme:
            project.store.set_setting("scheme", scheme.to_json())
        importer = Importer(project.store, scheme, copy.stem, project.author)
        for done, report in enumerate(other.reports()):
            progress(done / total, "Merging")
            earlier = [text for _, text in other.earlier_texts(report.id)]
            theirs = {name: names.apply(reading) for name, reading in other.store.readings(report).items()}
            past = Past(other.store.column(report.id, "editor"), earlier, theirs)
            importer.add(names.apply(report), other.store.column(report.id, "stamp"), past)
        imported = importer.finish()
    project.imported(imported)
    return imported


def _translation(other: Project, project: Project) -> Renaming:
    """A built-in label or relation type is the same in both copies, whatever each has renamed it to."""
    theirs, ours = model_names(other), model_names(project).inverse()
    kinds = other.scheme.relation_types
    if theirs == model_names(project):
        return Renaming()
    return Renaming(
        {x.name: ours.label(theirs.label(x.name) or "") for x in other.scheme.labels},
        {x.name: ours.type(theirs.type(x.name) or "") for x in kinds},
        {
            x.name: {r.name: ours.role(theirs.type(x.name) or "", theirs.role(x.name, r.name) or "") for r in x.roles}
            for x in kinds
        },
    )


def _joined(ours: Scheme, theirs: Scheme, names: Renaming) -> Scheme:
    """Our scheme with what only theirs has. Their keys are dropped: ours may use them."""
    labels = (x for x in theirs.labels if names.label(x.name) == x.name and not ours.label(x.name))
    kinds = (x for x in theirs.relation_types if names.type(x.name) == x.name and not ours.relation_type(x.name))
    return Scheme(
        (*ours.labels, *(replace(x, key="") for x in labels)),
        (*ours.relation_types, *(replace(x, key="") for x in kinds)),
    )


def annotators(project: Project) -> list[str]:
    return [name for (name,) in project.file.rows("SELECT annotator FROM readings GROUP BY 1 ORDER BY min(rowid)")]


def paired_readings(project: Project, first: str, second: str) -> Iterator[tuple[Report, Report]]:
    """The two doctors' versions of each report that both tagged: what their agreement is measured on.

    Sentences that were confirmed before the project was copied are one person's work, and are left out.
    """
    for report in project.store.stream("number IN (SELECT report FROM readings WHERE annotator = ?)", first):
        found = project.store.readings(report)
        if second in found:
            ours, theirs = found[first], found[second]
            for span in confirmed_spans(ours):
                tags = [[p for p in each.phrases or () if inside(p, span)] for each in (ours, theirs)]
                if tags[0] and tags[0] == tags[1] and all(p.origin and p.origin.time for p in tags[0]):
                    ours, theirs = unconfirm(ours, span), unconfirm(theirs, span)
            yield ours, theirs


def disputed_reports(project: Project) -> list[str]:
    return [name for (name,) in project.file.rows("SELECT id FROM reports WHERE status = 'disputed' ORDER BY number")]


def differences(project: Project, report_id: str) -> list[Difference]:
    report = project.report(report_id)
    versions = project.store.readings(report)
    said = {name: claims(reading) for name, reading in versions.items()}
    found = []
    for span in unsettled(report, versions.values()):
        makers: dict[Claim, tuple[str, ...]] = {}
        for name, own in said.items():
            makers |= {c: (*makers.get(c, ()), name) for c in own if span[0] <= c.span[0] and c.span[1] <= span[1]}
        # What has been tagged in the report since the merge is on offer too.
        makers |= {c: () for c in claims(report) if c not in makers and span[0] <= c.span[0] and c.span[1] <= span[1]}
        worked = tuple(
            name
            for name, each in versions.items()
            if span in Confirmed(each, "phrases") or any(name in m for m in makers.values())
        )
        ordered = sorted(makers, key=lambda claim: (claim.layer, claim.span, claim.kind))
        found.append(Difference(report_id, span, {claim: makers[claim] for claim in ordered}, worked))
    return found


def settle(project: Project, difference: Difference, keep: Iterable[Claim]) -> Change:
    """Make the chosen tags the gold of the sentence, as one undo step. The doctors' readings stay as they were."""

    def edit(report: Report) -> Report:
        return settled(report, difference.span, list(project.store.readings(report).values()), keep, project.origin())

    return project.edit(difference.report, "Settle a difference", edit)


def differences_in_tokens(project: Project) -> Iterator[TokenDifference]:
    for report in map(project.report, disputed_reports(project)):
        yield from unsettled_tokens(report, project.store.readings(report))


def take_version(project: Project, difference: TokenDifference, name: str) -> Change:
    """Make one doctor's analyses or arcs the gold of the sentence, as one undo step."""
    return project.edit(
        difference.report, "Settle a difference", lambda r: with_version(r, difference, name, project.origin())
    )
