"""A project: reports, their annotations and settings in one file. Every edit is saved at once and can be undone."""

import getpass
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from radbench.document import Origin, Report, Scheme, default_scheme
from radbench.document.edits.common import editable
from radbench.document.edits.suggestions import own_work
from radbench.document.segmentation import segmented
from radbench.project import database
from radbench.project.history import Change, Step, replayed
from radbench.project.importing import Imported, Importer
from radbench.project.listing import Listing, ReportFilter
from radbench.project.store import Store, now
from radbench.project.summary import STATUSES, Status

Edit = Callable[[Report], Report]

EVERY_REPORT = ReportFilter()
_RETRAINING_SETTINGS = ("scheme", "method", "rule_settings", "roots")
_UNDO_STEPS = 1000
_REPORTS_KEPT = 32
_KINDS_OFFERED = 50


class Project:
    """Use it from one thread, and close it, or use it in a `with` block.

    One process writes at a time; any number may read with `read_only`. `helping` is for the writer's background jobs.
    """

    def __init__(
        self,
        path: Path | str,
        *,
        create: bool = False,
        read_only: bool = False,
        helping: bool = False,
        author: str = "",
    ) -> None:
        self.path = Path(path)
        if create and not self.path.exists():
            database.create(self.path)
        self.file = database.ProjectFile(self.path, read_only=read_only, helping=helping)
        self.store = Store(self.file)
        self.read_only = read_only
        self.author = author or login_name()
        self.listeners: list[Callable[[Change], None]] = []  # told of each change once it is saved
        self._undo: deque[Step] = deque(maxlen=_UNDO_STEPS)
        self._redo: list[Step] = []
        self._recent: dict[str, tuple[int, Report, Report]] = {}  # id -> revision, as stored, as shown

    def close(self) -> None:
        self.file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    # Reading

    def __len__(self) -> int:
        return int(self.file.value("SELECT count(*) FROM reports"))

    def __contains__(self, report_id: str) -> bool:
        return self.store.column(report_id, "number") is not None

    def report(self, report_id: str) -> Report:
        """The report to show and edit: with language, sections, sentences, tokens and a list of reviews."""
        return self._load(report_id)[1]

    def stored(self, report_id: str) -> Report:
        """The report as it was imported or last changed."""
        return self._load(report_id)[0]

    def reports(self, wanted: ReportFilter = EVERY_REPORT) -> Iterator[Report]:
        """The reports as stored, in the order of their import and in flat memory."""
        if wanted.text:
            listing = self.listing(wanted)  # the words are looked up once, not for each page
            return (self.store.read(listing[index].id) for index in range(len(listing)))
        where, parameters = wanted.condition()
        return self.store.stream(where, *parameters)

    def worked_reports(self) -> Iterator[Report]:
        """The reports in which a person has tagged, picked or confirmed anything: all that a model learns from."""
        return self.store.stream("has_work")

    def listing(self, wanted: ReportFilter = EVERY_REPORT) -> Listing:
        return Listing(self.file, wanted)

    def status(self, report_id: str) -> Status:
        return STATUSES[STATUSES.index(self.store.column(report_id, "status"))]

    def is_blind(self, report_id: str) -> bool:
        """Whether the report is shown without suggestions."""
        return bool(self.store.column(report_id, "blind"))

    def counts(self) -> dict[Status, int]:
        return dict.fromkeys(STATUSES, 0) | dict(self.file.rows("SELECT status, count(*) FROM reports GROUP BY status"))

    def kinds(self) -> list[str]:
        """The most frequent types of examination, for the filter."""
        query = "SELECT kind FROM reports WHERE kind != '' GROUP BY kind ORDER BY count(*) DESC, kind LIMIT ?"
        return [kind for (kind,) in self.file.rows(query, _KINDS_OFFERED)]

    def earlier_texts(self, report_id: str) -> list[tuple[str, str]]:
        """The time of each mend with the text before it, oldest first. `edits.retext` brings one back."""
        return self.store.earlier_texts(report_id)

    @property
    def revision(self) -> int:
        """Grows with every change of a report, also of its suggestions."""
        return self.store.counter("revision")

    def _load(self, report_id: str) -> tuple[Report, Report]:
        revision = self.store.column(report_id, "revision")
        if report_id not in self._recent or self._recent[report_id][0] != revision:
            self._keep(self.store.read(report_id), revision)
        return self._recent[report_id][1:]

    def _keep(self, report: Report, revision: int) -> None:
        self._recent.pop(report.id, None)
        if len(self._recent) >= _REPORTS_KEPT:
            del self._recent[next(iter(self._recent))]
        shown = editable(segmented(report))
        self._recent[report.id] = revision, report, own_work(shown) if self.is_blind(report.id) else shown

    # Settings

    def setting(self, key: str, default: Any = None) -> Any:
        value = self.store.setting(key)
        return default if value is None else value

    def set_setting(self, key: str, value: Any, label: str, *, retrain: bool = False) -> Change:
        """Store any JSON value as one undo step. With `retrain`, changing it makes the model out of date."""
        if retrain and key not in (keys := self.setting("retraining_settings", [])):
            self.remember("retraining_settings", [*keys, key])
        return self.edit_many(label, {}, {key: value})

    def remember(self, key: str, value: Any) -> None:
        """Store a JSON value outside the undo history, such as where the person stopped."""
        with self.file.transaction(durable=False):
            self.store.set_setting(key, value)

    @property
    def scheme(self) -> Scheme:
        data = self.setting("scheme")
        return default_scheme() if data is None else Scheme.from_json(data)

    # Editing

    def origin(self) -> Origin:
        """The `by` of an edit that is made now."""
        return Origin(self.author, now())

    def edit(self, report_id: str, label: str, edit: Edit) -> Change:
        """Apply a function of `document.edits`, or several in a row, as one transaction and one undo step."""
        return self.edit_many(label, {report_id: edit})

    def edit_many(self, label: str, edits: Mapping[str, Edit], settings: Mapping[str, Any] | None = None) -> Change:
        """Change several reports and settings as one step."""
        reports = ((before, edit(before)) for name, edit in edits.items() for before in [self.report(name)])
        values = {key: (self.setting(key), json.loads(json.dumps(value))) for key, value in (settings or {}).items()}
        step = Step(
            label,
            {before.id: (before, after) for before, after in reports if after != before},
            {key: pair for key, pair in values.items() if pair[0] != pair[1]},
        )
        if not step.reports and not step.settings:
            return Change(label)
        self._save(step)
        self._undo.append(step)
        self._redo.clear()
        return self.announce(step.change())

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def undo(self) -> Change:
        """Take back the last step, in whichever report it was made."""
        if not self._undo:
            return Change()
        change = self._replay(self._undo[-1].reversed())
        self._redo.append(self._undo.pop())
        return self.announce(change)

    def redo(self) -> Change:
        if not self._redo:
            return Change()
        change = self._replay(self._redo[-1])
        self._undo.append(self._redo.pop())
        return self.announce(change)

    def _replay(self, step: Step) -> Change:
        current = {name: self.report(name) for name in step.reports}
        reports = {name: (now, replayed(*step.reports[name], now)) for name, now in current.items()}
        made = Step(step.label, reports, step.settings)
        self._save(made)
        return replace(made.change(), place=step.place)

    def _save(self, step: Step) -> None:
        with self.file.transaction():
            for name, (_, after) in step.reports.items():
                self.store.update(self.stored(name), after, self.author)
            for key, (_, value) in step.settings.items():
                self.store.set_setting(key, value)
            if "scheme" in step.settings:
                self.store.drop_stray_suggestions(self.scheme)
            elif "terms" in step.settings:
                self.file.run("UPDATE reports SET model = '' WHERE model != ''")  # all suggestions are stale
            if step.settings.keys() & {*_RETRAINING_SETTINGS, *self.setting("retraining_settings", [])}:
                self.store.advance("lessons")
        if "scheme" not in step.settings:
            for name, (_, after) in list(step.reports.items())[-_REPORTS_KEPT:]:
                self._keep(after, self.store.column(name, "revision"))

    def save_suggestions(self, reports: Iterable[Report]) -> Change:
        """Store reports that differ from the stored ones in nothing but suggestions. This is no undo step."""
        with self.file.transaction(durable=False):
            pairs = [(self._stored_in_passing(report.id), report) for report in reports]
            changed = [(old, new) for old, new in pairs if old != new]
            for old, new in changed:
                self.store.update_suggestions(old, new)
        for _, report in changed:
            if report.id in self._recent:
                self._keep(report, self.store.column(report.id, "revision"))
        return self.announce(Change(reports=tuple(report.id for _, report in changed), suggestions_only=True))

    def _stored_in_passing(self, report_id: str) -> Report:
        return self.stored(report_id) if report_id in self._recent else self.store.read(report_id)

    def announce(self, change: Change) -> Change:
        for listener in list(self.listeners) if change else ():
            listener(change)
        return change

    # Reports in and out

    def add(self, reports: Iterable[Report]) -> Imported:
        """Import the reports of one file: all of them or, if reading them raises, none."""
        with self.file.transaction():
            imported = Importer(self.store, self.scheme).add_all(reports)
        self.imported(imported)
        return imported

    def imported(self, imported: Imported) -> None:
        """Tell the views of an import or merge, also of one that a background job made."""
        self._forget(imported.merged, "scheme" if imported.added or imported.merged else "")
        if imported.added or imported.merged:
            self.announce(Change("Import", imported.merged, ("scheme",), listing=True))

    def reload(self) -> None:
        """After a background import that was cancelled or died, and so could not say which files it had finished."""
        self._undo.clear()
        self._redo.clear()
        self.announce(Change("Import", tuple(self._recent), ("scheme",), listing=True))

    def remove(self, report_ids: Iterable[str]) -> Change:
        """Delete reports for good: their text is wiped from the file, and this cannot be undone."""
        names = tuple(dict.fromkeys(report_ids))
        with self.file.transaction():
            for name in names:
                self.store.remove(name)
            for index in ("words", "statements", "sentence_terms"):  # or the indexes would keep their words
                self.file.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
        self._forget(names)
        return self.announce(Change("Remove reports", listing=bool(names)))

    def _forget(self, report_ids: Iterable[str], setting: str = "") -> None:
        """Drop the steps that would put back a version from before a change that was no step."""
        names = set(report_ids)

        def is_outdated(step: Step) -> bool:
            return setting in step.settings or not names.isdisjoint(step.reports)

        for _ in range(max((place for place, step in enumerate(self._undo, 1) if is_outdated(step)), default=0)):
            self._undo.popleft()
        if any(map(is_outdated, self._redo)):
            self._redo.clear()


def login_name() -> str:
    with suppress(KeyError, OSError, ImportError):
        return getpass.getuser()
    return ""
