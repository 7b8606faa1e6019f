"""What every reader takes, and how it reports a fault. The reader names the place; `reading` adds the file."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from radbench.errors import RadbenchError, RadbenchWarning, SkippedFile
from radbench.formats import limits


@dataclass(frozen=True, slots=True)
class ReadOptions:
    column: str | None = None  # the heading, or the number from 1, of the column of a table that holds the reports
    columns: Mapping[Path, str] = field(default_factory=dict)  # the same, for single files
    skip_bad_reports: bool = False  # a bad line of a JSON Lines file is named in a warning, and the rest goes on


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    name: str  # the id of the file's report, or the start of the ids of its reports
    options: ReadOptions = field(default_factory=ReadOptions)

    def data(self) -> bytes:
        check_size(self.path)
        return self.path.read_bytes()

    def warn(self, message: str) -> None:
        warnings.warn(f"{self.path}: {message}", RadbenchWarning, stacklevel=2)


class Faults:
    """The bad reports of one file. Each is an error, unless they may be skipped and the file has a good one too."""

    _MOST_BEFORE_A_GOOD_ONE = 100

    def __init__(self, source: Source) -> None:
        self._source, self._has_good = source, False
        self._held: list[str] = []

    def add(self, fault: str) -> None:
        self._held.append(fault)
        if not self._source.options.skip_bad_reports or len(self._held) > self._MOST_BEFORE_A_GOOD_ONE:
            self.end()
        if self._has_good:
            self.pass_over()

    def pass_over(self) -> None:
        """To be called at each good report."""
        self._has_good = True
        for fault in self._held:
            warnings.warn(f"{self._source.path}: {fault}; this report is skipped", SkippedFile, stacklevel=2)
        self._held.clear()

    def end(self) -> None:
        if self._held:
            raise RadbenchError(self._held[0]) from None


def check_size(path: Path) -> None:
    if path.stat().st_size > limits.FILE_BYTES:
        raise RadbenchError(f"a file of this kind may have at most {limits.FILE_BYTES >> 20} MB; split it")


def check_archive(file: BinaryIO) -> None:
    """Refuse a small Office file that unpacks to a huge one."""
    import zipfile

    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_BYTES:
                raise RadbenchError(f"it unpacks to more than {limits.UNPACKED_BYTES >> 30} GB; split it")


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except RadbenchError as error:
        raise RadbenchError(f"{place}: {error}") from None


@contextmanager
def expecting(kind: str) -> Iterator[None]:
    """Around another library's parser, whose errors are of any type and may quote the report."""
    try:
        yield
    except (RadbenchError, MemoryError):
        raise
    except Exception:
        raise RadbenchError(f"this is damaged, or is not {kind}") from None
