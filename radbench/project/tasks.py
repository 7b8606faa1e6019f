"""What the learner's workers do. Each task reads the project for itself, and hands back what is to be stored."""

from collections.abc import Callable, Sequence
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

BATCH = 24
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
        return self._suggested_many([report]).get(report.id, report)

    def _suggested_many(self, reports: Sequence[Report]) -> dict[str, Report]:
        """Those that have open sentences, by id. The model reads a batch several times faster than its reports."""
        reports = [report for report in reports if open_spans(report)]
        return {old.id: self._completed(old, new) for old, new in zip(reports, self._by_model(reports), strict=True)}

    def _completed(self, report: Report, by_model: Report) -> Report:
        proposed = self._glossary.suggesting(report, lambda r: by_model if r is report else self._by_model([r])[0])
        fresh = prefilled(self._project, with_suggestions(report, within_scheme(proposed, self._scheme)))
        # Once more, so that ids and order follow the report as it was, not the step in between.
        return with_suggestions(report, self._codes.suggest(fresh))

    def _by_model(self, reports: Sequence[Report]) -> list[Report]:
        return list(map(self._names.inverse().apply, self.extractor.suggest_many(map(self._names.apply, reports))))

    def refreshed(self, report_ids: Sequence[str], weigh: bool = False) -> list[Refreshed]:
        reports = list(map(self._project.report, report_ids))
        fresh = self._suggested_many([report for report in reports if not self._project.is_blind(report.id)])
        return [self._refreshed(report, fresh.get(report.id, report), weigh) for report in reports]

    def _refreshed(self, before: Report, after: Report, weigh: bool) -> Refreshed:
        project, report_id = self._project, before.id
        ((number, revision),) = project.file.rows("SELECT number, revision FROM reports WHERE id = ?", report_id)
        tags = Report(report_id, "", phrases=after.phrases, relations=after.relations, reviewed=after.reviewed)
        worth = (
            usefulness(after, self.extractor.disagreement(self._names.apply(after)), twins(project, after))
            if weigh
            else None
        )
        return Refreshed(report_id, number, revision, self.model, None if after == before else tags, worth)


def suggest(path: Path, report_id: str, progress: Progress = silent) -> Refreshed | None:
    with Project(path, read_only=True) as project, project.file.snapshot():
        return Suggester(project).refreshed([report_id])[0] if report_id in project else None


def refresh_batch(path: Path, after: int, weigh: bool, progress: Progress = silent) -> tuple[list[Refreshed], int]:
    """The next few reports whose suggestions are stale, going round from the number `after`; and how many wait."""
    with Project(path, read_only=True) as project, project.file.snapshot():
        model = Models(project).current
        query = f"SELECT id FROM reports WHERE {_WAITING} AND number > ? ORDER BY number LIMIT {BATCH}"
        names = project.file.rows(query, model, after) or project.file.rows(query, model, 0)
        if not names:
            return [], 0
        batch = Suggester(project).refreshed([name for (name,) in names], weigh)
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
