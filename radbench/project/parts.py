"""A report as named pieces of its JSON, of which an edit encodes and writes only those that it changed."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from radbench.document import Report, Sentence
from radbench.document.edits.tokens import token_annotation
from radbench.document.serial import report_from_json, report_to_json

_SENTENCES_IN_A_PART = 16


def dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def changed_parts(old: Report | None, new: Report) -> dict[str, str | None]:
    """The JSON of each part that differs, or None for a part that is gone."""
    before, after = _fields(old) if old else {}, _fields(new)
    old_runs, new_runs = _runs(old) if old else {}, _runs(new)
    changed: dict[str, str | None] = dict.fromkeys((before.keys() | old_runs.keys()) - after.keys() - new_runs.keys())
    for name, part in after.items():
        if part != before.get(name):
            data = report_to_json(part)
            changed[name] = dumps({**data, "text": None} if name == "head" else {name: data[name]})
    # A run's offsets count from its own start, so a mend before it leaves it as it is.
    for name, run in new_runs.items():
        if run != old_runs.get(name) and _shape(run) != _shape(old_runs.get(name, ())):
            written = report_to_json(Report("", "", sentences=run))["sentences"]
            changed[name] = dumps({"run": _shifted(written, -run[0].start)})
    if (starts := _starts(new)) != (old and _starts(old)):
        changed["run starts"] = None if starts is None else dumps({"starts": starts})
    return changed


def from_parts(parts: Iterable[str]) -> Report:
    """The report, from the JSON of its parts in the order of their names."""
    data: dict[str, Any] = {}
    runs = []
    for part in map(json.loads, parts):
        if "run" in part:
            runs.append(part["run"])
        else:
            data |= part
    if "starts" in data:
        data["sentences"] = [
            each for run, start in zip(runs, data["starts"], strict=True) for each in _shifted(run, start)
        ]
    return report_from_json(data)


def _fields(report: Report) -> dict[str, Report]:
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
    return parts


def _runs(report: Report) -> dict[str, tuple[Sentence, ...]]:
    sentences, size = report.sentences or (), _SENTENCES_IN_A_PART
    return {f"run {first:08}": sentences[first : first + size] for first in range(0, len(sentences), size)}


def _starts(report: Report) -> list[int] | None:
    return None if report.sentences is None else [run[0].start for run in _runs(report).values()]


def _shape(run: tuple[Sentence, ...]) -> list[object]:
    """What is equal in two runs that differ only in where they lie."""
    start = run[0].start if run else 0
    return [
        (
            s.start - start,
            s.end - start,
            s.extra,
            [(t.start - start, t.end - start, token_annotation(t)) for t in s.tokens],
        )
        for s in run
    ]


def _shifted(sentences: list[dict[str, Any]], shift: int) -> list[dict[str, Any]]:
    for sentence in sentences:
        for item in (sentence, *sentence["tokens"]):
            item["start"] += shift
            item["end"] += shift
    return sentences
