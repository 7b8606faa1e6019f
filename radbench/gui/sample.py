"""The project that a new user meets: a dozen made-up reports in Turkish and English."""

from pathlib import Path

from radbench.document import Report
from radbench.files import replacing
from radbench.paths import RESOURCES, home
from radbench.project.project import Project


def sample_reports() -> list[Report]:
    files = sorted((RESOURCES / "samples").glob("*.txt"))
    return [Report(path.stem, path.read_text(encoding="utf-8")) for path in files]


def sample_path() -> Path:
    return home() / "sample.radbench"


def sample_project() -> Path:
    """The user's own copy. It is made the first time, whole or not at all, with the model's findings in place."""
    path = sample_path()
    if not path.exists():
        from radbench.project.tasks import Suggester

        with replacing(path) as draft:
            path.parent.mkdir(parents=True, exist_ok=True)
            with Project(draft, create=True) as project:
                project.add(sample_reports())
                suggester = Suggester(project)
                project.save_suggestions([suggester.suggested(project.report(each.id)) for each in project.reports()])
    return path
