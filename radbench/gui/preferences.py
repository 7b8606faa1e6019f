"""What the window remembers between runs: one small JSON file, which holds no report text."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from radbench.paths import home
from radbench.project.project import login_name

_MOST_RECENT = 8


@dataclass
class Preferences:
    author: str = field(default_factory=login_name)
    language: str = ""  # empty for the desktop's
    theme: str = "system"
    zoom_percent: int = 100
    compact_graph: bool = False
    show_identifiers: bool = True
    show_tags: bool = False
    recent: list[str] = field(default_factory=list)  # project files, the latest first
    layout: dict[str, str] = field(default_factory=dict)  # Qt's own record of the window and its splitters

    @classmethod
    def load(cls) -> "Preferences":
        """The saved preferences. Whatever is missing or damaged takes its default."""
        preferences = cls()
        with suppress(OSError, ValueError, AttributeError):
            saved = json.loads((home() / "preferences.json").read_text(encoding="utf-8"))
            for name, default in asdict(preferences).items():
                if type(saved.get(name)) is type(default):
                    setattr(preferences, name, saved[name])
        return preferences

    def save(self) -> None:
        # A home folder that cannot be written to must not stop the work, which is saved in the project.
        with suppress(OSError):
            home().mkdir(parents=True, exist_ok=True)
            (home() / "preferences.json").write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")

    def change(self, **values: object) -> None:
        vars(self).update(values)
        self.save()

    def remember(self, project: Path) -> None:
        name = str(project.resolve())
        self.recent = [name, *(other for other in self.recent if other != name)][:_MOST_RECENT]
        self.save()
