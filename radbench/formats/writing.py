"""The formats that can be written, and what each cannot hold. Reports are written as they are: `exporting` masks."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.formats.outputs import Context


@dataclass(frozen=True, slots=True)
class Format:
    title: str
    module: str
    suffix: str  # empty if the output is a folder
    lacks: str = ""  # names from `losses.FEATURES`
    function: str = "write"


_WORDS = "morphology dependencies"
_DETAILS = "attributes codes notes origins rejections"
_ROWS = f"{_WORDS} notes origins rejections sections"
FORMATS = {
    "jsonl": Format("JSON Lines", "json_files", ".jsonl"),
    "conllu": Format("CoNLL-U", "conllu", ".conllu", "phrases relations notes rejections sections metadata unfinished"),
    "brat": Format("brat", "brat_out", "", f"{_WORDS} origins rejections"),
    "xmi": Format("UIMA CAS XMI", "xmi_out", "", f"{_WORDS} origins rejections"),
    "iobes": Format(
        "IOBES",
        "iobes",
        ".iobes",
        f"relations overlaps fragments assertions {_DETAILS} {_WORDS} sections metadata unfinished layout",
    ),
    "thesis": Format(
        "Appendix B",
        "thesis",
        ".txt",
        f"labels loose_phrases fragments crossing assertions {_DETAILS} {_WORDS} metadata unfinished layout",
    ),
    "csv": Format("CSV", "findings_table", ".csv", f"other_tags no_findings {_ROWS}", "write_csv"),
    "xlsx": Format("Excel", "findings_table", ".xlsx", f"other_tags no_findings {_ROWS}", "write_xlsx"),
    "graphml": Format("GraphML", "graphml", ".graphml", f"text {_DETAILS} {_WORDS} sections metadata"),
}


def format_named(to: str, out: Path | None) -> Format:
    if to not in FORMATS:
        raise RadbenchError(f"--to {to}: there is no such format; choose from {', '.join(FORMATS)}")
    if out is None and not FORMATS[to].suffix:
        raise RadbenchError(f"--to {to} writes a folder; name it with -o")
    if out is not None and FORMATS[to].suffix and out.is_dir():
        raise RadbenchError(f"{out}: this is a folder, and --to {to} writes a file")
    return FORMATS[to]


def write_reports(
    reports: Iterable[Report], out: Path | None, to: str = "jsonl", context: Context | None = None
) -> None:
    """To a file or folder, all or nothing; without `out`, to standard output."""
    chosen = format_named(to, out)
    getattr(import_module(f"radbench.formats.{chosen.module}"), chosen.function)(reports, out, context or Context())
