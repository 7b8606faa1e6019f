"""Copies of a project that thin out with age, and the way back from one."""

import os
import shutil
import sqlite3
import warnings
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from pathlib import Path

from radbench.errors import RadbenchError, RadbenchWarning
from radbench.files import replacing
from radbench.paths import home
from radbench.progress import Progress, silent
from radbench.project.database import SUFFIX, WriterLock, connect, damaged, explained, is_sound

INTERVAL = timedelta(minutes=15)

_TIME = "%Y%m%dT%H%M%S.%fZ"
_NEWEST_KEPT = 4
# Up to each age, one backup is kept for each period of this format: an hour, a day, a week, a month.
_PERIODS = (
    (timedelta(days=1), "%j %H"),
    (timedelta(days=14), "%j"),
    (timedelta(weeks=10), "%G %V"),
    (timedelta(days=730), "%Y %m"),
)
_ROOM = 4 << 30  # bytes for the backups of one project; the two newest stay in any case


@dataclass(frozen=True, slots=True)
class Backup:
    path: Path
    time: datetime


def backup_folder(project: Path) -> Path:
    digest = blake2b(os.fsencode(project.resolve()), digest_size=6).hexdigest()
    return home() / "backups" / f"{project.resolve().stem}-{digest}"


def backups(project: Path) -> list[Backup]:
    """Newest first."""
    paths = sorted(backup_folder(project).glob(f"????????T??????.??????Z{SUFFIX}"), reverse=True)
    return [Backup(path, datetime.strptime(path.stem, _TIME).replace(tzinfo=UTC)) for path in paths]


def is_due(project: Path) -> bool:
    return all(abs(datetime.now(UTC) - backup.time) > INTERVAL for backup in backups(project)[:1])


def back_up(project: Path, now: datetime | None = None, progress: Progress = silent) -> Backup:
    """Copy the project, also while it is being edited. A damaged one raises, and displaces no good backup."""
    now, folder = now or datetime.now(UTC), backup_folder(project)
    backup, draft = Backup(folder / f"{now:{_TIME}}{SUFFIX}", now), folder / "unfinished"
    progress(0, "Backing up")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for leftover in folder.glob("unfinished*"):
            leftover.unlink()
        with explained(project), closing(connect(project)) as source, closing(connect(draft, "rwc")) as copy:
            try:
                source.backup(copy)
            except sqlite3.OperationalError as error:
                raise RadbenchError(f"{folder}: the project could not be backed up: {error}") from None
            copy.execute("PRAGMA journal_mode = DELETE").fetchall()
            if not is_sound(copy):
                raise damaged(project)
            _drop_old_models(copy)
        draft.replace(backup.path)
        for old in expendable(backups(project), now):
            old.path.unlink()
    except OSError as error:
        raise RadbenchError(f"{folder}: the project could not be backed up: {error.strerror}") from None
    return backup


def _drop_old_models(copy: sqlite3.Connection) -> None:
    """Models that are neither in use nor kept would be most of a small project's every backup."""
    in_use = "SELECT json_extract(json, '$.version') FROM settings WHERE key = 'model'"
    with copy:
        copy.execute(f"DELETE FROM models WHERE NOT kept AND version NOT IN ({in_use})")
    if copy.execute("SELECT 4 * freelist_count > page_count FROM pragma_freelist_count, pragma_page_count").fetchone()[
        0
    ]:
        copy.execute("PRAGMA temp_store = MEMORY")  # or report text would pass through the folder for temporary files
        copy.execute("VACUUM")


def back_up_if_due(project: Path) -> None:
    """For the end of a job that has succeeded, and should not fail for want of a backup."""
    try:
        if is_due(project):
            back_up(project)
    except RadbenchError as error:
        warnings.warn(str(error), RadbenchWarning, stacklevel=2)


def expendable(newest_first: list[Backup], now: datetime) -> list[Backup]:
    # The oldest of each period stays, so that a backup lives on into the next, longer period.
    keepers: dict[tuple[str, str], Backup] = {}
    for backup in newest_first:
        if period := next((period for age, period in _PERIODS if now - backup.time <= age), None):
            keepers[period, f"{backup.time:{period}}"] = backup
    kept, size = set(newest_first[:2]), 0
    for backup in newest_first:
        if backup in newest_first[:_NEWEST_KEPT] or backup in keepers.values():
            size += backup.path.stat().st_size
            kept |= {backup} if size <= _ROOM else set()
    return [backup for backup in newest_first if backup not in kept]


def is_good(backup: Backup) -> bool:
    try:
        with closing(connect(backup.path, "ro")) as connection:
            return backup.path.stat().st_size > 0 and is_sound(connection)
    except sqlite3.Error:
        return False


def last_good(project: Path) -> Backup | None:
    return next(filter(is_good, backups(project)), None)


def copy_out(backup: Backup, target: Path) -> Path:
    """Make a project of its own from a backup."""
    if target.exists():
        raise RadbenchError(f"{target}: this file is already there, and was not replaced. Choose another name")
    with replacing(target) as draft:
        shutil.copyfile(backup.path, draft)
    return target


def set_aside(project: Path) -> Path:
    """Rename a closed project together with its journal, which must never be played into the file that follows it."""
    aside = project.with_name(f"{project.stem}.replaced-{datetime.now(UTC):{_TIME}}{SUFFIX}")
    for ending in ("", "-wal", "-shm", "-journal"):
        if (old := project.with_name(project.name + ending)).exists():
            old.replace(aside.with_name(aside.name + ending))
    return aside


def restore(project: Path, backup: Backup) -> Path | None:
    """Put the backup in the closed project's place. What was there is kept beside it, under the returned name."""
    if not is_good(backup):
        raise RadbenchError(f"{backup.path}: this backup is damaged too. Try an older one")
    draft, existed = project.with_name(f".{project.name}.new"), project.exists()
    lock = WriterLock(project)
    try:
        shutil.copyfile(backup.path, draft)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        aside = set_aside(project)
        draft.replace(project)
    except OSError as error:
        raise RadbenchError(f"{project}: the backup could not be restored: {error.strerror}") from None
    finally:
        lock.release()
    return aside if existed else None
