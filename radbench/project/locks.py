"""Locks that outlast a file dialog.

SQLite's locks belong to the process, and all those on a file end when the process closes any handle of it. On Linux
a file dialog runs inside the process, and opens each file to choose its icon. Another process would then take itself
for the last user of the project, and delete the log that the window still writes its edits to.
"""

import os
import struct
import sys
from contextlib import suppress
from pathlib import Path

# The bytes whose locks tell SQLite that a database and its log's index are in use, as start and length.
DATABASE_IN_USE, INDEX_IN_USE = (0x40000002, 510), (128, 1)


class HeldLock:
    """A lock that belongs to its own handle. It raises BlockingIOError if it is taken, and else never fails."""

    def __init__(self, path: Path, span: tuple[int, int], exclusive: bool = False) -> None:
        self._span, self._handle = span, -1
        if sys.platform != "linux":
            return
        try:
            self._handle = os.open(path, os.O_RDWR)
            self._set("F_WRLCK" if exclusive else "F_RDLCK")
        except OSError as error:
            if exclusive and isinstance(error, BlockingIOError):
                self.close()
                raise

    def unlock(self) -> None:
        with suppress(OSError):
            self._set("F_UNLCK")

    def close(self) -> None:
        """Only after SQLite has closed the file, since this ends its locks too."""
        if self._handle >= 0:
            os.close(self._handle)
            self._handle = -1

    def _set(self, kind: str) -> None:
        if sys.platform == "linux" and self._handle >= 0:
            import fcntl

            request = struct.pack("hhqqi4x", getattr(fcntl, kind), os.SEEK_SET, *self._span, 0)
            fcntl.fcntl(self._handle, fcntl.F_OFD_SETLK, request)
