"""Tells one release's built-in knowledge from another's, so that what an earlier one found is worked out anew."""

from functools import cache
from zlib import crc32

from radbench.paths import RESOURCES

_FILES = ("models/*.model", "findings/*.toml", "text/*.toml")


@cache
def builtin_edition() -> str:
    checksum = 0
    for path in sorted(path for pattern in _FILES for path in RESOURCES.glob(pattern)):
        checksum = crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"
