"""Bytes to text, and plain text reports. Line ends and decomposed letters stay as they are, so no offset moves."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.formats import limits
from radbench.formats.source import Source, check_size

BYTE_ORDER_MARK = "\ufeff"
_BLOCK = 1 << 18
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")
# Turkish letters in UTF-8, as they look when a damaged byte elsewhere has the file taken for Windows-1254.
_GARBLED = re.compile("Ä[±°Ÿ]|Ã[¼¶§]|ÅŸ")
_NOT_TEXT = "this is not text in UTF-8, UTF-16 or Windows-1254, nor any other format that radbench reads"


def _unpadded(text: str) -> str:
    """Fixed-width exports fill a field up with zeros. Spaces in their place move no offset."""
    return re.sub(r'(?<!\0)\0++(?=[\r\n\t;,"|]|\Z)', lambda zeros: " " * len(zeros[0]), text) if "\0" in text else text


def _recognised(data: bytes) -> tuple[str, str]:
    try:
        # Left to choose, charset_normalizer takes some short UTF-8 with emoji or decomposed letters for Windows-1254.
        encoding, text = "utf_8", data.decode()
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        match = from_bytes(data, cp_isolation=["utf_16", "cp1254"], threshold=100).best()
        encoding, text = (match.encoding, str(match)) if match else ("", "")
    text = _unpadded(text)
    if not encoding or _BINARY.search(text):
        raise RadbenchError(_NOT_TEXT)
    if encoding == "cp1254" and _GARBLED.search(text):
        raise RadbenchError("this mixes UTF-8 with another encoding, or was cut short; save it again as UTF-8")
    return encoding, text


def decode(data: bytes) -> str:
    return _recognised(data)[1].removeprefix(BYTE_ORDER_MARK)


def read_text(path: Path) -> str:
    """For files other than reports. The error names the file."""
    try:
        return decode(path.read_bytes())
    except RadbenchError as error:
        raise RadbenchError(f"{path}: {error}") from None


def _sample(path: Path) -> bytes:
    """The first stretch of the file that says anything about its encoding, in whole characters."""
    with path.open("rb") as file:
        block = file.read(_BLOCK)
        if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return block.decode("utf-16", "ignore").encode("utf-16")
        while block.isascii() and not _BINARY.search(block[:4096].decode()) and (following := file.read(_BLOCK)):
            block = following
        return block + b"".join(iter(lambda: byte if (byte := file.read(1)) >= b"\x80" else b"", b""))


def text_lines(path: Path) -> Iterator[str]:
    """The lines with their ends, in flat memory."""
    number = 0
    with path.open(encoding=_recognised(_sample(path))[0], errors="surrogateescape", newline="") as file:
        try:
            while line := file.readline(limits.LINE_CHARACTERS + 1):
                number += 1
                if len(line) > limits.LINE_CHARACTERS:
                    raise RadbenchError(f"line {number}: a line may have at most {limits.LINE_CHARACTERS >> 20} MB")
                line.encode()  # raises for a byte that could not be decoded, here where the line is known
                yield _unpadded(line).removeprefix(BYTE_ORDER_MARK)
        except UnicodeError:
            raise RadbenchError(f"line {number}: the encoding is not that of the lines before") from None


def report_text(path: Path) -> str:
    check_size(path)
    limits.check_length(path.stat().st_size // 4)
    return decode(path.read_bytes())


def read(source: Source) -> Iterator[Report]:
    text = report_text(source.path)
    if not text.strip():
        raise RadbenchError("the file is empty")
    yield Report(source.name, text)
