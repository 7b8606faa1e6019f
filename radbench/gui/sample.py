"""The project that a new user meets: a dozen made-up reports in Turkish and English."""

from pathlib import Path

from radbench.document import Report
from radbench.gui.preferences import home
from radbench.paths import RESOURCES
from radbench.project.project import Project


def sample_reports() -> list[Report]:
    files = sorted((RESOURCES / "samples").glob("*.txt"))
    return [Report(path.stem, path.read_text(encoding="utf-8")) for path in files]


def sample_project() -> Path:
    """The user's own copy, made the first time."""
    path = home() / "sample.radbench"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with Project(path, create=True) as project:
            project.add(sample_reports())
    return path
