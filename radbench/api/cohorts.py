"""Exporting the reports that a search finds."""

from collections.abc import Callable
from pathlib import Path

from radbench.api.exporting import context_for
from radbench.formats.exporting import Exported, ExportOptions, export_reports
from radbench.formats.folders import guarding
from radbench.formats.writing import FORMATS, format_named
from radbench.progress import Progress, part, silent
from radbench.project.search.query import Options, check_query
from radbench.project.search.searcher import DEFAULTS, Searcher


def export_cohort(
    project: str | Path,
    query: str,
    out: str | Path,
    options: Options = DEFAULTS,
    to: str | None = None,
    keep_identifiers: bool = False,
    top: int | None = None,
    tell: Callable[[str], object] = lambda notice: None,
    progress: Progress = silent,
) -> Exported:
    """Write the matching reports, best first, with their findings. Identifiers are masked unless kept.

    Without `to`, the suffix of `out` names the format, or else it is JSON Lines. The index is always updated first.
    """
    path, target = Path(project), Path(out)
    named = (name for name, each in FORMATS.items() if each.suffix and each.suffix == target.suffix.lower())
    to = to or next(named, "jsonl")
    format_named(to, target)
    check_query(query)
    with guarding(target, [path]), Searcher(path) as searcher:
        searcher.update(part(progress, 0, 0.5))
        ids = [hit.id for hit in searcher.search(query, options).hits[:top]]
        reports = searcher.cohort(ids, part(progress, 0.5, 1))
        return export_reports(reports, target, ExportOptions(to, keep_identifiers), context_for([path]), tell)
