"""A report as named pieces of its JSON, of which an edit encodes and writes only those that it changed."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from radbench.document import Report
from radbench.document.serial import report_from_json, report_to_json

_SENTENCES_IN_A_PART = 16


def dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def changed_parts(old: Report | None, new: Report) -> dict[str, str | None]:
    """The JSON of each part that differs, or None for a part that is gone."""
    before, after = _parts(old) if old else {}, _parts(new)
    changed: dict[str, str | None] = dict.fromkeys(before.keys() - after.keys())
    for name, part in after.items():
        if part != before.get(name):
            data = report_to_json(part)
            if name == "head":
                del data["text"]
            else:
                field = name.partition(":")[0]
                data = {field: data[field]}
            changed[name] = dumps(data)
    return changed


def from_parts(parts: Iterable[str]) -> Report:
    """The report, from the JSON of its parts in the order of their names."""
    data: dict[str, Any] = {}
    for part in map(json.loads, parts):
        if "sentences" in part:
            data.setdefault("sentences", []).extend(part.pop("sentences"))
        data |= part
    return report_from_json(data)


def _parts(report: Report) -> dict[str, Report]:
    # Whether a tag is marked as accepted depends on whether there is a list of reviews.
    blank = Report("", "", reviewed=None if report.reviewed is None else ())
    parts = {
        "head": replace(report, text="", sentences=None, phrases=None, relations=None),
        "text": Report("", report.text),
    }
    if report.phrases is not None:
        parts["phrases"] = replace(blank, phrases=report.phrases)
    if report.relations is not None:
        parts["relations"] = replace(blank, relations=report.relations)
    if report.sentences is not None:
        for first in range(0, len(report.sentences) or 1, _SENTENCES_IN_A_PART):
            parts[f"sentences:{first:08}"] = Report(
                "", "", sentences=report.sentences[first : first + _SENTENCES_IN_A_PART]
            )
    return parts
