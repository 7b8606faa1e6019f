"""Which report to open next, and which to tag without suggestions."""

from collections.abc import Collection, Iterable, Mapping
from hashlib import blake2b

from radbench.document import Report, Span
from radbench.document.segmentation import section_at
from radbench.project.history import Change
from radbench.project.listing import ReportFilter
from radbench.project.project import EVERY_REPORT, Project
from radbench.project.summary import open_spans
from radbench.text.folding import folded_words

_BOILERPLATE_SECTIONS = ("title", "technique", "comparison")
# Opening a report, and glancing at a sentence of boilerplate, take as long as reading this many words.
_COST_OF_OPENING, _COST_OF_GLANCE = 20, 1


def usefulness(report: Report, disagreement: Mapping[Span, float], known: Collection[Span]) -> float:
    """The committee's disagreement for each word to be read. Boilerplate and `known` sentences teach nothing."""
    gain, cost, seen = 0.0, _COST_OF_OPENING, set()
    for span in open_spans(report):
        words = tuple(folded_words(report.text[slice(*span)]))
        if span in known or words in seen or section_at(report, span[0]) in _BOILERPLATE_SECTIONS:
            cost += _COST_OF_GLANCE
        else:
            gain, cost = gain + disagreement.get(span, 0), cost + len(words)
            seen.add(words)
    return gain / cost


def next_open(project: Project, after: str | None = None, wanted: ReportFilter = EVERY_REPORT) -> str | None:
    """The first unfinished report after this one, going round at the end."""
    number = project.store.column(after or "", "number") or 0
    where, parameters = wanted.condition()
    query = "SELECT id FROM reports WHERE status != 'done' AND number {} ? AND {} ORDER BY number LIMIT 1"
    found = (project.file.value(query.format(side, where), number, *parameters) for side in "><")
    return next(filter(None, found), None)


def next_useful(project: Project, after: str | None = None) -> str | None:
    """The unfinished report that would teach the most for its reading time, of those that the learner has weighed."""
    query = (
        "SELECT id FROM reports WHERE usefulness > 0 AND status != 'done' AND id != ? ORDER BY usefulness DESC LIMIT 1"
    )
    return project.file.value(query, after or "") or next_open(project, after)


def blind_sample(project: Project, size: int) -> list[str]:
    """Reports that nobody has started. They are chosen by their ids, so every copy of the project picks the same."""
    names = (name for (name,) in project.file.rows("SELECT id FROM reports WHERE status = 'new' OR blind"))
    return sorted(names, key=lambda name: blake2b(name.encode()).digest())[:size]


def set_blind(project: Project, report_ids: Iterable[str]) -> Change:
    """Hide the suggestions in just these reports, so that agreement is measured without the model's lead."""
    wanted = set(report_ids)
    changed = wanted ^ {name for (name,) in project.file.rows("SELECT id FROM reports WHERE blind")}
    with project.file.transaction():
        for name in changed:
            row = (name in wanted, project.store.advance("revision"), project.store.number(name))
            project.file.run("UPDATE reports SET blind = ?, model = '', revision = ? WHERE number = ?", *row)
    return project.announce(Change("Blind subset", tuple(sorted(changed)), listing=bool(changed)))
