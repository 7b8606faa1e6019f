"""An export: mask the identifiers, say what the format cannot hold, and only then write."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from radbench.document import Report
from radbench.document.serial import report_from_json
from radbench.errors import RadbenchError
from radbench.formats.data_card import Agreements, DataCard
from radbench.formats.json_files import json_line
from radbench.formats.losses import FEATURES, features, losses
from radbench.formats.outputs import Context, folder_output
from radbench.formats.patients import anonymous
from radbench.formats.splits import PARTS, Splitter, checked_shares
from radbench.formats.writing import FORMATS, format_named, write_reports

_REPORTS_HELD = 500


@dataclass(frozen=True, slots=True)
class ExportOptions:
    """With `split` or `card` the output is a folder: the parts of the dataset, and the card as `README.md`."""

    to: str = "jsonl"
    keep_identifiers: bool = False
    split: tuple[float, ...] | None = None  # the shares of train, dev and test
    seed: int = 0
    card: bool = False
    agreements: Agreements = field(default_factory=dict)  # for the card


@dataclass(slots=True)
class Exported:
    reports: int = 0
    masked: int | None = None  # identifiers; None if they were kept
    features: Counter[str] = field(default_factory=Counter)
    parts: Counter[str] = field(default_factory=Counter)

    def loss_notice(self, to: str) -> str:
        lost = "; ".join(f"{count} {FEATURES[name]}" for name, count in losses(self.features, to).items())
        return lost and f"{FORMATS[to].title} cannot hold: {lost}. JSON Lines holds everything."

    def mask_notice(self) -> str:
        if self.masked is None:
            return "Identifiers were kept."
        return (
            f"Masked {self.masked} identifier{'s' * (self.masked != 1)}. Masking can miss some: check before sharing."
        )


def masking(reports: Iterable[Report], result: Exported) -> Iterator[Report]:
    result.masked = result.masked or 0
    for report in reports:
        hidden, count = anonymous(report)
        result.masked += count
        yield hidden


def export_reports(
    reports: Iterable[Report],
    out: Path | None,
    options: ExportOptions | None = None,
    context: Context | None = None,
    tell: Callable[[str], object] = lambda notice: None,
) -> Exported:
    """`tell` hears of the losses before anything is written."""
    options, context, result = options or ExportOptions(), context or Context(), Exported()
    is_dataset = options.split is not None or options.card
    if is_dataset and out is None:
        raise RadbenchError("--split and --card write a folder; name it with -o")
    chosen = format_named(options.to, None if is_dataset and FORMATS.get(options.to, FORMATS["jsonl"]).suffix else out)
    shares = options.split and checked_shares(options.split)
    reports = _counting(reports if options.keep_identifiers else masking(reports, result), result)
    if not chosen.lacks and not is_dataset:
        write_reports(reports, out, options.to, context)
        return result
    splitter, card = Splitter(), DataCard(context.scheme)
    with _Spool() as spool:
        for report in reports:
            spool.add(report)
            result.features.update(features(report, "crossing" in chosen.lacks) if chosen.lacks else ())
            if shares:
                splitter.add(report)
            if options.card:
                card.add(report)
        if notice := result.loss_notice(options.to):
            tell(notice)
        if out is None or not is_dataset:
            write_reports(spool, out, options.to, context)
            return result
        parts = splitter.parts(shares, options.seed) if shares else ["reports"] * result.reports
        result.parts.update({part: parts.count(part) for part in PARTS} if shares else ())
        with folder_output(out) as folder:
            for name in dict.fromkeys(parts):
                members = (report for report, part in zip(spool, parts, strict=True) if part == name)
                write_reports(members, folder / f"{name}{chosen.suffix}", options.to, context)
            if options.card:
                page = card.markdown(result.parts, options.agreements, [result.mask_notice(), *filter(None, [notice])])
                (folder / "README.md").write_text(page, encoding="utf-8")
    return result


def _counting(reports: Iterable[Report], result: Exported) -> Iterator[Report]:
    for report in reports:
        result.reports += 1
        yield report


class _Spool:
    """Reports to go over more than once. All but the first few wait in a nameless temporary file."""

    def __init__(self) -> None:
        self._held: list[Report] = []
        self._file: IO[bytes] | None = None

    def __enter__(self) -> "_Spool":
        return self

    def __exit__(self, *error: object) -> None:
        if self._file:
            self._file.close()

    def add(self, report: Report) -> None:
        if len(self._held) < _REPORTS_HELD:
            self._held.append(report)
            return
        try:
            self._file = self._file or TemporaryFile(buffering=0)  # noqa: SIM115
            line = json_line(report).encode()
            if self._file.write(line) < len(line):
                raise OSError(0, "the disk is full")
        except OSError as error:
            raise RadbenchError(f"the folder for temporary files cannot be written: {error.strerror}") from None

    def __iter__(self) -> Iterator[Report]:
        yield from self._held
        if self._file:
            self._file.seek(0)
            with open(self._file.fileno(), "rb", closefd=False) as lines:
                yield from (report_from_json(json.loads(line)) for line in lines)
