"""Extraction straight into an output, which is how a whole archive is done."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from radbench.archive.journal import journal_for
from radbench.archive.running import Run
from radbench.archive.work import Wanted
from radbench.document import Report
from radbench.formats.outputs import text_output
from radbench.formats.writing import FORMATS, format_named, write_reports

_TEXT_AS_GIVEN = ("jsonl", "conllu")


@dataclass(frozen=True, slots=True)
class Extracted:
    reports: int  # written
    resumed: int  # of them, taken over from an interrupted run
    masked: int | None  # identifiers; None if the text is as given


@dataclass(frozen=True, slots=True)
class Output:
    path: Path | None  # None: standard output
    to: str
    keep_identifiers: bool
    tell: Callable[[str], object]


def write_extracted(run: Run, reports: Iterable[Report], output: Output, inputs: Sequence[Path]) -> Extracted:
    format_named(output.to, output.path)
    is_lines, masked = output.to == "jsonl", not output.keep_identifiers and output.to not in _TEXT_AS_GIVEN
    run.wanted = Wanted(run.wanted.syntax or output.to == "conllu", masked, reports=not is_lines)
    with journal_for(output.path, run.extractor, run.wanted) as run.journal:
        run.wanted = replace(run.wanted, lines=is_lines or run.journal is not None)
        if is_lines:
            with closing(run.outcomes(reports)) as outcomes, text_output(output.path) as file:
                file.writelines(outcome.lines().decode() for outcome in outcomes)
        else:
            from radbench.api.exporting import context_for

            with closing(run.reports(reports)) as extracted:
                write_reports(_with_notices(extracted, run, output), output.path, output.to, context_for(inputs))
    return Extracted(run.done - run.skipped, run.resumed, run.identifiers if masked else None)


def _with_notices(reports: Iterable[Report], run: Run, output: Output) -> Iterator[Report]:
    """Tells what the format cannot hold when the last report has passed, which is before the file takes its name."""
    from radbench.formats.exporting import Exported
    from radbench.formats.losses import features

    seen = Exported()
    for report in reports:
        seen.features.update(features(report, "crossing" in FORMATS[output.to].lacks))
        yield report
    if notice := seen.loss_notice(output.to):
        output.tell(notice)
    if run.wanted.masked:
        output.tell(Exported(masked=run.identifiers).mask_notice())
