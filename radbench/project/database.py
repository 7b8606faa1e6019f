"""The project file as a database: opening, locking, transactions, and what its faults mean to a user."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from radbench.errors import RadbenchError
from radbench.project.locks import DATABASE_IN_USE, INDEX_IN_USE, HeldLock
from radbench.project.schema import APPLICATION_ID, FORMAT_VERSION, migrations

SUFFIX = ".radbench"
# Larger files, not counting their models, are checked when they are backed up, so that an archive opens at once.
_CHECKED_ON_OPENING = 16 << 20


class ProjectDamaged(RadbenchError):
    """The file cannot be read. `project.backups.backups(path)` lists what it can be restored from."""


class DiskFault(RadbenchError):
    """The disk is full or failing. What was saved before is unharmed."""


class ProjectInUse(RadbenchError):
    """Another window or command is writing to the project. It can still be opened for reading."""


class ProjectReadOnly(RadbenchError):
    """The file cannot be changed. It can still be opened for reading."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into messages that say what to do."""
    try:
        yield
    except UnicodeEncodeError:
        raise RadbenchError(
            f"{path}: the text holds half of a character (a lone surrogate); nothing was saved"
        ) from None
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            raise DiskFault(f"{path}: the disk is full, so this was not saved. Free some space and repeat it") from None
        if code == sqlite3.SQLITE_IOERR:
            raise DiskFault(f"{path}: the disk is full, failing or unplugged, so this was not saved") from None
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            raise _read_only(path) from None
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise _in_use(path) from None
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(path) from None
        raise


def damaged(path: Path) -> ProjectDamaged:
    return ProjectDamaged(f"{path}: the file is damaged, or is not a project. `radbench restore` looks for a backup")


def _in_use(path: Path) -> ProjectInUse:
    return ProjectInUse(f"{path}: the project is in use by another window or command")


def _read_only(path: Path) -> ProjectReadOnly:
    return ProjectReadOnly(f"{path}: the file or its folder is read-only. Copy the project to a folder of your own")


def connect(path: Path, mode: str = "rw", wait: float = 10) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", uri=True, timeout=wait)


def is_sound(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")


def _bytes_of_work(connection: sqlite3.Connection) -> int:
    query = """SELECT (page_count - freelist_count) * page_size - (SELECT total(length(data)) FROM models)
               FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    return int(connection.execute(query).fetchone()[0])


def create(path: Path) -> None:
    """Make an empty project, which appears whole or not at all."""
    if not path.parent.is_dir():
        raise RadbenchError(f"{path}: there is no such folder")
    draft = path.with_name(f".{path.name}.new")
    with explained(path):
        db = Database(memory=True, execute_plugins=False)
        migrations.apply(db)
        data = db.conn.serialize()
        db.close()
    try:
        with draft.open("wb") as file:
            file.write(data)
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise RadbenchError(f"{path}: the project cannot be made: {error.strerror}") from None


class WriterLock:
    """One writer at a time. SQLite's own lock on an empty file beside the project ends with its process."""

    def __init__(self, project: Path) -> None:
        project = project.resolve()
        self._path = project.with_name(f"{project.name}-lock")
        with explained(project):
            self._connection = connect(self._path, "rwc", wait=0)
            try:
                self._connection.execute("PRAGMA journal_mode = OFF")
                self._connection.execute("BEGIN EXCLUSIVE")
                self._held = HeldLock(self._path, (0, 1), exclusive=True)
            except BlockingIOError:
                self._connection.close()
                raise _in_use(project) from None
            except sqlite3.Error:
                self._connection.close()
                raise

    def release(self) -> None:
        self._connection.close()
        self._held.close()
        with suppress(OSError):
            self._path.unlink()


class ProjectFile:
    """`helping` is for a background job that writes on behalf of the process that holds the lock."""

    def __init__(self, path: Path, *, read_only: bool = False, helping: bool = False) -> None:
        if not path.is_file():
            raise RadbenchError(f"{path}: there is no such project")
        # The mode bits count too: an administrator could write to a file that was protected on purpose.
        if not read_only and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise _read_only(path)
        self.path, self.read_only = path, read_only
        self._lock = None if read_only or helping else WriterLock(path)
        self._held: list[HeldLock] = []
        try:
            with explained(path):
                self.db = self._opened(check=not helping)
            if self._lock and self.value("PRAGMA journal_mode") == "wal":
                self.rows("PRAGMA user_version")  # the first read makes the log's index
                self._held = [HeldLock(path, DATABASE_IN_USE), HeldLock(Path(f"{path.resolve()}-shm"), INDEX_IN_USE)]
        except BaseException:
            if self._lock:
                self._lock.release()
            raise

    def _opened(self, check: bool) -> Database:
        db = Database(connect(self.path), execute_plugins=False)
        try:
            if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise damaged(self.path)
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise RadbenchError(f"{self.path}: a newer radbench made this project. Update radbench to open it")
            if check and self._lock and _bytes_of_work(db.conn) < _CHECKED_ON_OPENING and not is_sound(db.conn):
                raise damaged(self.path)
            if version < FORMAT_VERSION:
                if self.read_only:
                    raise RadbenchError(f"{self.path}: open this project in the window once, to update its format")
                migrations.apply(db)
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")
            db.execute("PRAGMA query_only = ON" if self.read_only else "PRAGMA journal_mode = WAL").fetchall()
        except BaseException:
            db.close()
            raise
        return db

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        with explained(self.path):
            return self.db.conn.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def run(self, sql: str, *parameters: Any) -> None:
        self.db.conn.execute(sql, parameters)

    def run_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        self.db.conn.executemany(sql, rows)

    @contextmanager
    def transaction(self, durable: bool = True) -> Iterator[None]:
        """All or nothing. What can be worked out again need not wait for the disk, and is not `durable`."""
        if self.read_only:
            raise ProjectReadOnly(f"{self.path}: the project is open for reading only")
        with explained(self.path):
            if not self.db.conn.in_transaction:
                self.run(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            with self.db.atomic():
                self.run(
                    "UPDATE counters SET value = value WHERE name = 'revision'"
                )  # take the write lock before reading
                yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads that see one state of the file, whatever another process writes meanwhile."""
        with explained(self.path), self.db.atomic():
            yield

    def checkpoint(self) -> None:
        """Move the log's edits into the file itself, so that a copy made while the project is open has them too."""
        self.rows("PRAGMA wal_checkpoint(PASSIVE)")

    def close(self) -> None:
        for held in self._held:
            held.unlock()
        if self._lock:
            # Out of WAL mode the file also opens on read-only media. A reader that is still there tidies up instead.
            with suppress(sqlite3.Error):
                self.run("PRAGMA busy_timeout = 200")
                self.db.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
                self.db.conn.execute("PRAGMA journal_mode = DELETE").fetchall()
        self.db.close()
        for held in self._held:
            held.close()
        if self._lock:
            self._lock.release()
            self._lock = None
