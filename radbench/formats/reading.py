"""Reads reports from files and folders, in flat memory. Each format's module is imported when it is first needed."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from radbench.document import Report
from radbench.errors import RadbenchError, SkippedFile
from radbench.formats import limits
from radbench.formats.folders import sources
from radbench.formats.source import Faults, ReadOptions, Source

# The module that reads each ending.
READERS = {
    suffix: module
    for module, suffixes in {
        "plain": ".txt .text",
        "json_files": ".jsonl .json .ndjson",
        "conllu": ".conllu .conll",
        "documents": ".docx .doc .rtf .pdf .html .htm .xml",
        "tables": ".csv .tsv .xlsx .xlsm .xlsb .xls .ods",
        "hl7": ".hl7 .oru",
        "dicom": ".dcm .sr",
        "brat": ".ann",
        "iobes": ".iobes .iob .bio",
        "xmi": ".xmi",
    }.items()
    for suffix in suffixes.split()
}
# `-o` takes any name and hospitals' files often have no ending, so the start of a file counts for more than its name.
_SIGNATURES = {
    "dicom": r"(?s:.{128})DICM",
    "documents": r"%PDF-|\s*\{\\rtf",
    "hl7": r"[\s\x0b]*(MSH|FHS|BHS)[^\w\s]{4}",
    "json_files": r'\s*(\[\s*)?\{\s*"',
    "conllu": r"(\s*#.*\n)*\s*1(-\d+)?(\t[^\t\n]*){9}",
    "thesis": r"\s*[^\s:]+:(baslik|klinikbilgi|teknik|karsilastirma|bulgular|sonuc|diger):\S",
    "iobes": r"\s*(-DOCSTART-|(\S+\t(O|[BIES](-\S+)?)\r?\n){3})",
    "xmi": r"\s*(<\?xml[^>]*>\s*)?<xmi:XMI",
}
_HEAD_BYTES = 8192
_HELD_WHOLE = 1 << 20


def format_of(path: Path) -> str:
    """The module that reads a file."""
    with path.open("rb") as file:
        start = file.read(_HEAD_BYTES)
    if not start:
        if path.suffix == ".ann":
            return "brat"
        raise RadbenchError("the file is empty")
    # Every signature is ASCII, which UTF-16 only pads with zeros.
    head = (start.replace(b"\0", b"") if start[:2] in (b"\xff\xfe", b"\xfe\xff") else start).decode("latin-1")
    head = head.lstrip("\xef\xbb\xbf\xff\xfe")
    named = READERS.get(path.suffix.lower(), "plain")
    if named == "plain" and head.startswith("PK\3\4"):
        return "documents" if "word/" in head else "tables"
    return next((module for module, signature in _SIGNATURES.items() if re.match(signature, head)), named)


def read_file(source: Source) -> Iterator[Report]:
    """The reports of one file. Any fault is one message that starts with the file's path."""
    try:
        yield from _read(source) if source.path.is_file() else _read_pipe(source)
    except RadbenchError as error:
        raise RadbenchError(f"{source.path}: {error}") from None
    except OSError as error:
        raise RadbenchError(f"{source.path}: cannot be read: {error.strerror}") from None
    except RecursionError:
        raise RadbenchError(f"{source.path}: nested more than {limits.NESTING} levels deep") from None


def _read(source: Source) -> Iterator[Report]:
    number, faults = 0, Faults(source)
    for number, report in enumerate(import_module(f"radbench.formats.{format_of(source.path)}").read(source), 1):
        if len(report.text) > limits.REPORT_CHARACTERS:
            faults.add(f"report {number}: a report may have at most {limits.REPORT_CHARACTERS:,} characters")
            continue
        faults.pass_over()
        yield report
    faults.end()
    if not number:
        raise RadbenchError("there is no report in the file")


def _read_pipe(source: Source) -> Iterator[Report]:
    """A pipe can be read only once, and telling its format takes a first look."""
    from tempfile import TemporaryDirectory

    with source.path.open("rb") as pipe, TemporaryDirectory() as folder:
        data = pipe.read(limits.FILE_BYTES + 1)
        if len(data) > limits.FILE_BYTES:
            raise RadbenchError(f"a pipe may bring at most {limits.FILE_BYTES >> 20} MB; save it as a file")
        copy = Path(folder) / source.path.name
        copy.write_bytes(data)
        yield from _read(replace(source, path=copy))


def _checked(source: Source) -> Iterable[Report]:
    """The reports of a file that is known to be good to its end. A large file is read twice rather than held."""
    if not source.path.is_file() or source.path.stat().st_size <= _HELD_WHOLE:
        return list(read_file(source))
    for _ in read_file(source):
        pass
    return read_file(source)


def read_reports(paths: Iterable[Path], options: ReadOptions | None = None) -> Iterator[Report]:
    """Among several files a bad one gives no report but a `SkippedFile` warning. If none is good, that is an error."""
    return read_sources(sources(paths, options or ReadOptions()))


def read_sources(files: list[Source]) -> Iterator[Report]:
    if len(files) == 1:
        yield from read_file(files[0])
        return
    skipped = 0
    for source in files:
        try:
            reports = _checked(source)
        except RadbenchError as error:
            skipped += 1
            if skipped == len(files):
                raise
            warnings.warn(str(error), SkippedFile, stacklevel=2)
        else:
            yield from reports
