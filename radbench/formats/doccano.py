"""Reads doccano's JSON Lines, with spans as lists or as entities and relations."""

from collections.abc import Callable
from typing import Any

from radbench.document import Report
from radbench.document.serial import report_from_json
from radbench.formats.offsets import likeliest
from radbench.formats.patients import with_fields
from radbench.formats.source import expecting

_SPAN_FIELDS = ("entities", "label", "labels", "annotations")


def _span_field(example: dict[str, Any]) -> str | None:
    """A `label` that holds text is the class of the whole report."""
    lists = (name for name in _SPAN_FIELDS if isinstance(example.get(name), list))
    return next((name for name in lists if all(isinstance(span, list | dict) for span in example[name])), None)


def is_example(value: dict[str, Any]) -> bool:
    return "phrases" not in value and isinstance(value.get("text", value.get("data")), str) and bool(_span_field(value))


def report(example: dict[str, Any], name: str, warn: Callable[[str], None]) -> Report:
    fields = dict(example)
    with expecting("in doccano's format"):
        text = fields.pop("text") if "text" in fields else fields.pop("data")
        given: list[Any] = [
            (number, *span)
            if isinstance(span, list)
            else (span.get("id", number), span["start_offset"], span["end_offset"], span["label"])
            for number, span in enumerate(fields.pop(_span_field(example) or ""))
        ]
        counting = likeliest(text, [(start, end) for _, start, end, _ in given], warn)
        phrases: dict[tuple[int, int, str], dict[str, Any]] = {}
        names = {}
        for number, start, end, label in given:
            made = {"id": f"p{len(phrases) + 1}", "start": counting(start), "end": counting(end), "label": str(label)}
            names[number] = phrases.setdefault((start, end, label), made)["id"]
        relations = [
            {
                "type": str(link["type"]),
                "args": {"from": names.get(link["from_id"], ""), "to": names.get(link["to_id"], "")},
            }
            for link in fields.pop("relations", None) or ()
        ]
        comments = [c if isinstance(c, str) else c["comment"] for c in fields.pop("Comments", None) or ()]
        fields = (fields.pop("meta", None) or {}) | fields
        data = {
            "id": fields.pop("id", None),
            "text": text,
            "lang": fields.pop("lang", None),
            "note": "\n".join(comments),
        }
    data |= {"phrases": list(phrases.values()), "relations": relations if "relations" in example else None}
    return with_fields(report_from_json(data, name), fields)
