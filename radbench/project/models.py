"""The models that a project has trained, of which the latest few are kept."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from radbench.errors import RadbenchError
from radbench.extraction.edition import builtin_edition
from radbench.project.history import Change
from radbench.project.project import Project
from radbench.project.store import now

if TYPE_CHECKING:
    from radbench.extraction.extractor import Extractor

BUILT_IN = "built-in"
_LATEST_KEPT = 8
_ROOM = 48 << 20  # bytes for the latest models; the two newest stay in any case

_loaded: dict[str, "Extractor"] = {}  # the one last used: a warm worker need not read it again


@dataclass(frozen=True, slots=True)
class ModelVersion:
    version: str
    time: str
    method: str
    sentences: int  # how many confirmed sentences it learned from
    kept: bool


@dataclass(frozen=True, slots=True)
class Trained:
    """A model on its way from the worker to the project."""

    version: str
    method: str
    sentences: int
    data: bytes


class Models:
    def __init__(self, project: Project) -> None:
        self._project = project

    @property
    def method(self) -> str:
        return str(self._project.setting("method", "auto"))

    @property
    def current(self) -> str:
        """The version that makes the suggestions."""
        return str(self._project.setting("model", {}).get("version", BUILT_IN))

    @property
    def is_out_of_date(self) -> bool:
        """Whether anything that a model learns from has changed since the current one was trained or restored."""
        return bool(self._project.setting("model", {}).get("lessons", 0) != self._project.store.counter("lessons"))

    @property
    def suggested_with_another_release(self) -> bool:
        return bool(self._project.setting("edition", builtin_edition()) != builtin_edition())

    def follow_release(self) -> None:
        """Every model leans on the built-in knowledge, so the suggestions are stale once an update has changed it."""
        if self._project.read_only or self._project.setting("edition") == builtin_edition():
            return
        with self._project.file.transaction(durable=False):
            if self.suggested_with_another_release:
                self._project.file.run("UPDATE reports SET model = ''")
            self._project.store.set_setting("edition", builtin_edition())

    def versions(self) -> list[ModelVersion]:
        """Newest first."""
        rows = self._project.file.rows("SELECT version, time, method, sentences, kept FROM models ORDER BY number DESC")
        return [ModelVersion(version, time, method, count, bool(kept)) for version, time, method, count, kept in rows]

    def extractor(self, version: str | None = None) -> "Extractor":
        from radbench.extraction.extractor import Extractor

        version = version or self.current
        if version == BUILT_IN:
            return self.untrained()
        if version not in _loaded:
            extractor = Extractor.from_bytes(self.data(version), f"{self._project.path}, model {version}")
            _loaded.clear()
            _loaded[version] = extractor
        return _loaded[version]

    def untrained(self) -> "Extractor":
        """The built-in model with the project's method and rule settings."""
        from radbench.extraction.extractor import Extractor
        from radbench.rules.settings import RuleSettings

        return Extractor(self.method, settings=RuleSettings.from_json(self._project.setting("rule_settings", {})))

    def data(self, version: str) -> bytes:
        """The model as the bytes of a model file."""
        data = self._project.file.value("SELECT data FROM models WHERE version = ?", version)
        if data is None:
            raise RadbenchError(f"{self._project.path}: there is no model {version!r}")
        return bytes(data)

    def add(self, trained: Trained | None, lessons: int) -> Change:
        """Use this model, or the built-in one, as what was learned when the count of lessons stood at `lessons`."""
        file = self._project.file
        with file.transaction(durable=False):
            if trained:
                file.run(
                    """REPLACE INTO models (version, time, method, sentences, data, kept)
                       VALUES (?1, ?, ?, ?, ?, coalesce((SELECT kept FROM models WHERE version = ?1), 0))""",
                    *(trained.version, now(), trained.method, trained.sentences, trained.data),
                )
                self._thin_out()
            else:
                file.run("UPDATE reports SET model = '' WHERE model = ?", BUILT_IN)  # its settings may be others now
            self._use(trained.version if trained else BUILT_IN, lessons)
        return self._project.announce(Change(settings=("model",), suggestions_only=True))

    def _thin_out(self) -> None:
        file, size = self._project.file, 0
        newest_first = file.rows("SELECT number, length(data) FROM models WHERE NOT kept ORDER BY number DESC")
        for place, (number, length) in enumerate(newest_first, 1):
            size += length
            if place > _LATEST_KEPT or (place > 2 and size > _ROOM):
                file.run("DELETE FROM models WHERE number = ?", number)

    def restore(self, version: str) -> Change:
        """Suggest with an earlier model until there is something new to learn. It is kept from then on."""
        with self._project.file.transaction():
            if version != BUILT_IN:
                self.keep(version)
            self._use(version, self._project.store.counter("lessons"))
        return self._project.announce(Change(settings=("model",), suggestions_only=True))

    def keep(self, version: str, kept: bool = True) -> None:
        """Spare a version when old ones are thinned out."""
        if all(model.version != version for model in self.versions()):
            raise RadbenchError(f"{self._project.path}: there is no model {version!r}")
        with self._project.file.transaction():
            self._project.file.run("UPDATE models SET kept = ? WHERE version = ?", kept, version)

    def _use(self, version: str, lessons: int) -> None:
        self._project.store.set_setting("model", {"version": version, "lessons": lessons})
