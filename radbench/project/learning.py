"""The loop that learns while a person works: suggest for the open report, retrain after a pause, refresh the rest."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypeVar

from radbench.document import Sentence
from radbench.errors import RadbenchError
from radbench.project import backups, tasks
from radbench.project.database import ProjectDamaged
from radbench.project.history import Change
from radbench.project.jobs import Job, Worker
from radbench.project.models import Models, Trained
from radbench.project.project import Project

T = TypeVar("T")
Activity = Literal["idle", "suggesting", "training", "refreshing"]

_SECONDS_OF_STORING = 0.004  # in one call of `poll`
_WEIGHED_FOR_EACH_MODEL = 400  # the pool that "next most useful" chooses from
_WEIGHED_BEFORE_TRAINING_AGAIN = 48


@dataclass(frozen=True, slots=True)
class State:
    activity: Activity = "idle"
    fraction: float = 0
    step: str = ""


@dataclass(frozen=True, slots=True)
class Pauses:
    """How many seconds without an edit come before each kind of work."""

    suggesting: float = 0.3
    training: float = 3
    refreshing: float = 1.5


class _Lane:
    """A worker with one task of the loop at a time."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self.job: Job[Any] | None = None
        self.activity: Activity = "idle"
        self.then: Callable[[Any], object] = lambda result: None

    def start(self, activity: Activity, then: Callable[[Any], object], task: Callable[..., Any], *args: Any) -> None:
        self.activity, self.then, self.job = activity, then, self.worker.submit(task, *args)


class Learner:
    """Call `poll` every few tens of milliseconds. What it stores reaches the views through `Project.listeners`."""

    def __init__(self, project: Project, pauses: Pauses | None = None) -> None:
        self.project, self.models, self.pauses = project, Models(project), pauses or Pauses()
        self.paused = False
        self.errors: list[str] = []  # for the window to take out and show
        self.damage: ProjectDamaged | None = None  # likewise, to offer a backup
        self.warnings: list[str] = []  # what the last training could not learn from
        # The open report has a worker of its own, so that it never waits for training.
        self._front, self._back = _Lane(Worker()), _Lane(Worker(low_priority=True))
        self._open: str | None = None
        self._edited_open: str | None = None  # the open report, if the last edit was in it
        self._needs_suggestions = self._needs_refresh = self._training_asked = False
        self._analysed: tuple[str, tuple[Sentence, ...] | None] | None = None  # the model, and what came of it
        self._last_edit = self._checkpointed = self._next_backup = float("-inf")
        self._given_up_at: int | None = None  # the count of lessons at which training failed or was cancelled
        self._backed_up: int | None = None  # the revision
        self._arrived: deque[tasks.Refreshed] = deque()
        self._cursor = self._weighed = self._waiting = self._most_waiting = 0
        self._said: set[str] = set()
        self.models.follow_release()
        self._suggestions_are_stale()
        project.listeners.append(self._changed)

    def focus(self, report_id: str | None) -> None:
        """Say which report is open. It is served first, and at once."""
        if report_id != self._open:
            self._open, self._needs_suggestions, self._analysed = report_id, True, None

    def retrain(self) -> None:
        self._training_asked = True

    def cancel(self) -> None:
        """Stop training and refreshing, until there is something new to learn or `retrain` is called."""
        if self._back.job:
            self._back.job.cancel()
        self._give_up()

    def ask(self, function: Callable[..., T], *args: Any) -> Job[T]:
        """Run `function(extractor, *args)` where the current model is already loaded."""
        return self._front.worker.submit(tasks.ask, self.project.path, function, args)

    def explain(self, report_id: str, relation_id: str) -> Job[list[tuple[str, float]]]:
        return self._front.worker.submit(tasks.explain, self.project.path, report_id, relation_id)

    def close(self) -> None:
        if self._changed in self.project.listeners:
            self.project.listeners.remove(self._changed)
        self.paused = True
        self._front.worker.close()
        self._back.worker.close()

    @property
    def state(self) -> State:
        if self._back.job and self._back.activity == "training":
            return State("training", self._back.job.fraction, self._back.job.step)
        if self._front.job and self._front.activity == "suggesting" and not self._front.job.poll():
            return State("suggesting")
        if self._waiting:
            return State("refreshing", 1 - self._waiting / self._most_waiting)
        return State()

    @property
    def has_suggested(self) -> bool:
        """Whether the open report's suggestions follow its last edit and the current model."""
        return not self._needs_suggestions and not (self._front.job and self._front.activity == "suggesting")

    @property
    def is_settled(self) -> bool:
        """Whether the model and all suggestions are up to date, or were given up on."""
        busy = self._front.job or self._back.job or self._arrived or self._needs_refresh or self._wants_training()
        return not busy and not (self._open and (self._needs_suggestions or self._needs_analysis()))

    def poll(self, hold_suggestions: bool = False) -> None:
        """Take in what the workers have finished, and give them what is due. Returns within milliseconds.

        With `hold_suggestions` no report changes: a form or menu is open, whose tags must still be there afterwards.
        """
        if self.paused or self.project.read_only:
            return
        try:
            self._collect(self._back)
            if not hold_suggestions:
                self._collect(self._front)
                self._store_arrived()
            quiet = time.monotonic() - self._last_edit
            if quiet >= self.pauses.refreshing and self._checkpointed != self._last_edit:
                self._checkpointed = self._last_edit
                self.project.file.checkpoint()
            if not self._front.job:
                self._serve_open_report(quiet)
            if not self._back.job and not self._arrived:
                self._work_in_background(quiet)
        except RadbenchError as error:
            self._arrived.clear()
            self._give_up()
            self._say(error)

    def _changed(self, change: Change) -> None:
        if {"model", "scheme", "terms"}.intersection(change.settings) or change.listing:
            self._suggestions_are_stale()
        if not change.suggestions_only:
            self._last_edit = time.monotonic()
            self._needs_refresh = True
            self._needs_suggestions |= self._open in change.reports
            self._edited_open = self._open if self._open in change.reports else None

    def _suggestions_are_stale(self) -> None:
        self._needs_suggestions = self._needs_refresh = True
        self._weighed = self._most_waiting = self._waiting = 0
        self._edited_open = None

    def _give_up(self) -> None:
        self._given_up_at = self.project.store.counter("lessons")
        self._needs_refresh = self._training_asked = False
        self._waiting = 0

    def _say(self, error: RadbenchError, again: bool = False) -> None:
        """A fault that comes back with every report is told once."""
        if again or str(error) not in self._said:
            self._said.add(str(error))
            if isinstance(error, ProjectDamaged):
                self.damage = error
            else:
                self.errors.append(str(error))

    def _collect(self, lane: _Lane) -> None:
        job = lane.job
        if job is None or not job.poll():
            return
        lane.job = None
        if job.error:
            self._say(job.error, again=lane.activity == "training")
            if lane is self._back and lane.activity != "idle":
                self._give_up()
                self._cursor += tasks.BATCH  # or one report that always fails would hold up all after it
        elif not job.cancelled:
            if lane.activity == "training":
                self.warnings = job.warnings
            lane.then(job.result())

    # The open report

    def _serve_open_report(self, quiet: float) -> None:
        name, path = self._open, self.project.path
        if name is None or (name == self._edited_open and quiet < self.pauses.suggesting):
            return
        if self._needs_suggestions:
            self._needs_suggestions = False
            self._front.start("suggesting", self._store_suggested, tasks.suggest, path, name)
        elif self._needs_analysis():
            anew = self._analysed is None or self._analysed[0] != self.models.current
            self._analysed = self._analysis_state()
            self._front.start("idle", partial(self._store_analysed, name), tasks.analyse, path, name, anew)

    def _analysis_state(self) -> tuple[str, tuple[Sentence, ...] | None] | None:
        name = self._open
        return (self.models.current, self.project.report(name).sentences) if name and name in self.project else None

    def _needs_analysis(self) -> bool:
        return self._analysed != self._analysis_state()

    def _store_suggested(self, refreshed: tasks.Refreshed | None) -> None:
        if refreshed and not self._store([refreshed]):
            self._needs_suggestions = True

    def _store_analysed(self, name: str, result: tuple[int, dict[int, Sentence]]) -> None:
        revision, changed = result
        is_current = self.project.store.column(name, "revision") == revision
        if is_current and changed:
            report = self.project.report(name)
            sentences = tuple(changed.get(index, old) for index, old in enumerate(report.sentences or ()))
            self.project.save_suggestions([replace(report, sentences=sentences)])
        if name == self._open and self._analysed:
            self._analysed = (self._analysed[0], self.project.report(name).sentences) if is_current else None

    def _store(self, batch: list[tasks.Refreshed]) -> bool:
        """Store what was worked out for reports that have not changed since. False if none is left."""
        project, model = self.project, self.models.current
        batch = [r for r in batch if r.model == model and project.store.column(r.id, "revision") == r.revision]
        project.save_suggestions(
            replace(project.stored(each.id), phrases=tags.phrases, relations=tags.relations, reviewed=tags.reviewed)
            for each in batch
            if (tags := each.tags)
        )
        with project.file.transaction(durable=False):
            for each in batch:
                query = "UPDATE reports SET model = ?, usefulness = ? WHERE number = ?"
                project.file.run(query, model, each.usefulness, each.number)
        return bool(batch)

    # Everything else

    def _wants_training(self) -> bool:
        given_up = self._given_up_at == self.project.store.counter("lessons")
        return self._training_asked or (self.models.is_out_of_date and not given_up)

    def _work_in_background(self, quiet: float) -> None:
        path, lane = self.project.path, self._back
        may_refresh = self._needs_refresh and quiet >= self.pauses.refreshing
        # Someone who keeps confirming would otherwise keep the worker training, and no report would ever be weighed.
        weigh_first = may_refresh and self._weighed < _WEIGHED_BEFORE_TRAINING_AGAIN
        if self._is_backup_due() and quiet >= self.pauses.refreshing:
            self._backed_up, self._next_backup = (
                self.project.revision,
                time.monotonic() + backups.INTERVAL.total_seconds(),
            )
            lane.start("idle", lambda backup: None, backups.back_up, path)
        elif self._training_asked or (self._wants_training() and quiet >= self.pauses.training and not weigh_first):
            self._training_asked = False
            lane.start("training", self._store_model, tasks.train, path)
        elif may_refresh:
            self._needs_refresh = False
            weigh = self._weighed < _WEIGHED_FOR_EACH_MODEL
            lane.start("refreshing", self._take_batch, tasks.refresh_batch, path, self._cursor, weigh)

    def _is_backup_due(self) -> bool:
        if time.monotonic() < self._next_backup or self.project.revision in (0, self._backed_up):
            return False
        if backups.is_due(self.project.path):
            return True
        self._next_backup = time.monotonic() + 60
        return False

    def _store_model(self, result: tuple[Trained | None, int]) -> None:
        self.models.add(*result)

    def _take_batch(self, result: tuple[list[tasks.Refreshed], int]) -> None:
        batch, self._waiting = result
        self._most_waiting = max(self._most_waiting, self._waiting)
        if batch:
            self._needs_refresh = True
            self._cursor, self._weighed = batch[-1].number, self._weighed + len(batch)
            self._arrived += batch

    def _store_arrived(self) -> None:
        deadline = time.monotonic() + _SECONDS_OF_STORING
        while self._arrived and time.monotonic() < deadline:
            self._store([self._arrived.popleft()])
