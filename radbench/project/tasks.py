"""What the learner's workers do. Each task reads the project for itself, and hands back what is to be stored."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from radbench.document import Report, Sentence
from radbench.document.edits.common import editable, find
from radbench.document.edits.suggestions import own_tokens, own_work, with_suggestions
from radbench.document.review import reviews
from radbench.document.segmentation import segmented
from radbench.mining.terms.glossary import Glossary
from radbench.progress import Progress, silent
from radbench.project.choosing import usefulness
from radbench.project.coding import code_book
from radbench.project.glossary import entries
from radbench.project.models import Models, Trained
from radbench.project.prefill import IDENTICAL, prefilled, twins
from radbench.project.project import Project
from radbench.project.schemes import model_names, within_scheme
from radbench.project.summary import has_token_work, open_spans

T = TypeVar("T")

BATCH = 16
_SECONDS_FOR_A_BATCH = 0.5
_WAITING = "model != ? AND status != 'done' AND NOT blind"


@dataclass(frozen=True, slots=True)
class Refreshed:
    """New suggestions for the report as it was at `revision`."""

    id: str
    number: int
    revision: int
    model: str
    tags: Report | None  # holds only the phrases, relations and reviews; None if they are as they were
    usefulness: float | None = None


class Suggester:
    """The project's current model, with its scheme, its confirmed sentences, its terms and its codes."""

    def __init__(self, project: Project) -> None:
        self._project, models = project, Models(project)
        self.model, self.extractor = models.current, models.extractor()
        self._scheme, self._names, self._codes = project.scheme, model_names(project), code_book(project)
        self._glossary = Glossary(entries(project))

    def suggested(self, report: Report) -> Report:
        """The segmented report with fresh suggestions in its open sentences."""
        if not open_spans(report):
            return report
        proposed = within_scheme(self._glossary.suggesting(report, self._by_model), self._scheme)
        fresh = prefilled(self._project, with_suggestions(report, proposed))
        # Once more, so that ids and order follow the report as it was, not the step in between.
        return with_suggestions(report, self._codes.suggest(fresh))

    def _by_model(self, report: Report) -> Report:
        return self._names.inverse().apply(self.extractor.suggest(self._names.apply(report)))

    def refreshed(self, report_id: str, weigh: bool = False) -> Refreshed:
        project = self._project
        ((number, revision, blind),) = project.file.rows(
            "SELECT number, revision, blind FROM reports WHERE id = ?", report_id
        )
        before = project.report(report_id)
        after = before if blind else self.suggested(before)
        tags = Report(report_id, "", phrases=after.phrases, relations=after.relations, reviewed=after.reviewed)
        worth = (
            usefulness(after, self.extractor.disagreement(self._names.apply(after)), twins(project, after))
            if weigh
            else None
        )
        return Refreshed(report_id, number, revision, self.model, None if after == before else tags, worth)


def suggest(path: Path, report_id: str, progress: Progress = silent) -> Refreshed | None:
    with Project(path, read_only=True) as project, project.file.snapshot():
        return Suggester(project).refreshed(report_id) if report_id in project else None


def refresh_batch(path: Path, after: int, weigh: bool, progress: Progress = silent) -> tuple[list[Refreshed], int]:
    """The next few reports whose suggestions are stale, going round from the number `after`; and how many wait."""
    with Project(path, read_only=True) as project, project.file.snapshot():
        model = Models(project).current
        query = f"SELECT id FROM reports WHERE {_WAITING} AND number > ? ORDER BY number LIMIT {BATCH}"
        names = project.file.rows(query, model, after) or project.file.rows(query, model, 0)
        if not names:
            return [], 0
        suggester, batch = Suggester(project), []
        deadline = time.monotonic() + _SECONDS_FOR_A_BATCH
        for (name,) in names:
            batch.append(suggester.refreshed(name, weigh))
            if time.monotonic() > deadline:
                break
        return batch, project.file.value(f"SELECT count(*) FROM reports WHERE {_WAITING}", model)


def analyse(path: Path, report_id: str, anew: bool, progress: Progress = silent) -> tuple[int, dict[int, Sentence]]:
    """The report's revision, and those of its sentences that get other analyses or arcs, by their index."""
    from radbench.language.pack import analysed

    with Project(path, read_only=True) as project, project.file.snapshot():
        if report_id not in project:
            return 0, {}
        report, revision = project.report(report_id), project.store.column(report_id, "revision")
        packs = {report.lang or "": Models(project).extractor().pack(report.lang or "")}
    (filled,) = analysed([own_tokens(report) if anew else report], packs=packs)
    pairs = enumerate(zip(report.sentences or (), filled.sentences or (), strict=True))
    return revision, {index: new for index, (old, new) in pairs if new != old}


def train(path: Path, progress: Progress = silent) -> tuple[Trained | None, int]:
    """A model of all that is confirmed, or None if there is nothing to learn; and the count of lessons that it saw."""
    with Project(path, read_only=True) as project, project.file.snapshot():
        lessons, names = project.store.counter("lessons"), model_names(project)
        reports = [names.apply(own_work(editable(segmented(report)))) for report in project.worked_reports()]
        reports = [report for report in reports if reviews(report) or has_token_work(report)]
        sentences = project.file.value("SELECT count(*) FROM confirmed_sentences")
        extractor, roots = Models(project).untrained(), project.setting("roots", {})
    if not reports and not roots:
        return None, lessons
    extractor.fit(reports, progress, roots)
    return Trained(extractor.version, extractor.method, sentences, extractor.to_bytes()), lessons


def ask(path: Path, function: Callable[..., T], args: tuple[Any, ...], progress: Progress = silent) -> T:
    with Project(path, read_only=True) as project:
        extractor = Models(project).extractor()
    return function(extractor, *args)


def explain(path: Path, report_id: str, relation_id: str, progress: Progress = silent) -> list[tuple[str, float]]:
    with Project(path, read_only=True) as project, project.file.snapshot():
        report, extractor = model_names(project).apply(project.report(report_id)), Models(project).extractor()
    relation = find(report.relations, relation_id)
    return [(IDENTICAL, 1.0)] if relation.evidence == (IDENTICAL,) else extractor.explain(report, relation)
