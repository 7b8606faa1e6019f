"""The sizes beyond which input is refused. Each lies far above what hospitals and annotation tools write."""

from radbench.errors import RadbenchError

REPORT_CHARACTERS = 2_000_000
LINE_CHARACTERS = 64 << 20  # in formats that are read a line at a time, whose files may have any size
FILE_BYTES = 256 << 20  # in formats that are read whole
UNPACKED_BYTES = 1 << 30  # the contents of a DOCX, XLSX or ODS file
NESTING = 100
PDF_PAGES = 2000


def check_depth(depth: int) -> None:
    if depth > NESTING:
        raise RadbenchError(f"nested more than {NESTING} levels deep")


def check_length(characters: int) -> None:
    if characters > REPORT_CHARACTERS:
        raise RadbenchError(f"a report may have at most {REPORT_CHARACTERS:,} characters")
