"""Recognises a report that comes back under another id than the project knows it by."""

import re
from dataclasses import replace
from functools import cached_property

from radbench.document import Report
from radbench.document.masking import PSEUDONYM
from radbench.formats.patients import report_alias
from radbench.project.project import Project


class KnownIds:
    """The ids that a project had before an import."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._ids = {name for (name,) in project.file.rows("SELECT id FROM reports")}

    def resolved(self, report: Report) -> Report:
        if not self._ids or (report.id in self._ids and report.id not in self._by_ending):
            return report
        if PSEUDONYM.fullmatch(report.id):  # an export gave it an alias, because its id identified someone
            return replace(report, id=self._by_alias.get(report.id, report.id))
        # A file's report is named after its path inside the folder that was chosen, which may be another this time.
        related = [report.id, *_endings(report.id), *self._by_ending.get(report.id, ())]
        for name in related:
            if name in self._ids and self._project.store.read(name).text == report.text:
                return replace(report, id=name)
        return report

    @cached_property
    def _by_alias(self) -> dict[str, str]:
        return {report_alias(name): name for name in self._ids}

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in sorted(name for name in self._ids if "/" in name):
            for ending in _endings(name):
                found.setdefault(ending, []).append(name)
        return found


def _endings(name: str) -> list[str]:
    """`2024/ocak/rapor` ends in `ocak/rapor` and `rapor`."""
    return [name[slash.end() :] for slash in re.finditer("/", name)]
