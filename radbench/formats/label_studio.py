"""Reads Label Studio's JSON export. A task with predictions alone brings them as suggestions."""

from typing import Any

from radbench.document import Report
from radbench.document.serial import report_from_json
from radbench.errors import RadbenchError
from radbench.formats.offsets import fitting, says
from radbench.formats.patients import with_fields
from radbench.formats.source import Source, expecting

Json = dict[str, Any]


def is_task(value: Json) -> bool:
    return "text" not in value and isinstance(value.get("data"), dict)


def reports(task: Json, name: str, source: Source) -> list[Report]:
    """The report once for each annotator. A project joins them, and keeps their differences to be settled."""
    with expecting("a Label Studio task"):
        fields = dict(task["data"])
        texts = [key for key, value in fields.items() if isinstance(value, str)]
        if not texts:
            raise RadbenchError("the task has no text")
        text = fields.pop("text" if "text" in texts else max(texts, key=lambda key: len(fields[key])))
        base = {"id": fields.pop("id", None) or task.get("id"), "text": text, "lang": fields.pop("lang", None)}
        annotations = [
            each for each in task.get("annotations") or task.get("completions") or () if not each.get("was_cancelled")
        ]
        predictions = [each for each in task.get("predictions") or () if isinstance(each, dict)]
        versions = [base | _tags(each, text, source) for each in annotations]
        versions = (
            versions or [base | _tags(each, text, source) | {"reviewed": []} for each in predictions[-1:]] or [base]
        )
        fields |= task.get("meta") or {}
    return [with_fields(report_from_json(version, name), fields) for version in versions]


def _tags(annotation: Json, text: str, source: Source) -> Json:
    author = annotation.get("completed_by")
    author = author.get("id") if isinstance(author, dict) else author
    origin = {"author": f"annotator {author}", "time": annotation.get("created_at") or ""} if author else None
    results = annotation.get("result") or ()
    regions = [result for result in results if {"start", "end", "labels"} <= result.get("value", {}).keys()]
    quotes = [([(v["start"], v["end"])], v["text"]) for v in (r["value"] for r in regions) if v.get("text")]
    counting = fitting(text, quotes, source.warn)
    phrases: list[Json] = []
    by_region: dict[Any, Json] = {}
    for number, region in enumerate(regions, 1):
        value = region["value"]
        start, end = counting(value["start"]), counting(value["end"])
        if value.get("text") and not says(text, [(start, end)], value["text"]):
            raise RadbenchError(f"region {number}: the text at its offsets is not what it quotes")
        # A double click takes the space after a word along.
        if words := text[start:end].strip():
            start = text.index(words, start)
            end = start + len(words)
        for label in value["labels"] or [""]:
            phrases.append({"id": f"p{len(phrases) + 1}", "start": start, "end": end, "label": label, "origin": origin})
            phrases[-1] |= {"score": value.get("score"), "note": "\n".join((region.get("meta") or {}).get("text", ()))}
            by_region.setdefault(region.get("id"), phrases[-1])
    relations = []
    for result in results:
        if result.get("type") == "relation":
            ends = [by_region.get(result[end], {}).get("id", "") for end in ("from_id", "to_id")]
            args = dict(zip(("from", "to"), ends[:: -1 if result.get("direction") == "left" else 1], strict=True))
            relations += [
                {"type": kind, "args": args, "origin": origin} for kind in result.get("labels") or ["related"]
            ]
        elif result.get("type") == "choices" and result.get("id") in by_region:
            attributes = by_region[result["id"]].setdefault("attributes", {})
            attributes[result["from_name"]] = ", ".join(result["value"]["choices"])
    return {"phrases": phrases, "relations": relations}
