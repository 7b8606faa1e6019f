"""What brat and XMI share: a file for each report, and a manifest with what those files have no place for."""

import json
import re
import unicodedata
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from radbench.document import Report
from radbench.document.serial import report_from_json, report_to_json
from radbench.formats.outputs import MANIFEST, manifest_of
from radbench.formats.source import Source

_KEPT_FIELDS = ("id", "lang", "meta", "note", "reviewed", "sections", "identifiers")
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()


class Manifest:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # as written in the files -> as it really is
        self._reports: dict[str, dict[str, Any]] = {}
        self._taken: dict[str, int] = {}

    def file_name(self, report: Report) -> str:
        """Without its ending. It is safe on every system, and no other report has it."""
        stem = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", report.id)).encode()[:150].decode(errors="ignore")
        name = stem = f"_{stem}" if not stem or stem[0] == "-" or _DEVICES.fullmatch(stem) else stem
        while name.casefold() in self._taken:
            self._taken[stem.casefold()] += 1
            name = f"{stem}-{self._taken[stem.casefold()]}"
        self._taken[name.casefold()] = 1
        data = report_to_json(replace(report, sentences=None, phrases=None, relations=None))
        self._reports[name] = {field: data[field] for field in _KEPT_FIELDS if field in data} | {
            "digest": _digest(report.text),
            "missing": [layer for layer in ("phrases", "relations") if getattr(report, layer) is None],
        }
        return name

    def save(self, folder: Path) -> None:
        data = {"names": self.names, "reports": self._reports}
        (folder / MANIFEST).write_text(json.dumps(data, default=str), encoding="utf-8")


@lru_cache(maxsize=2)
def _manifest(folder: Path, changed: int) -> dict[str, Any]:
    return manifest_of(folder)


def manifest_part(path: Path, name: str) -> dict[str, Any]:
    file = path.with_name(MANIFEST)
    part = _manifest(path.parent.resolve(), file.stat().st_mtime_ns).get(name) if file.exists() else None
    return part if isinstance(part, dict) else {}


def restored(data: dict[str, Any], source: Source) -> Report:
    """The report in `data`, with what the export that wrote its file kept aside."""
    kept = manifest_part(source.path, "reports").get(unicodedata.normalize("NFC", source.path.stem))
    kept = kept if isinstance(kept, dict) else {}
    fields = _KEPT_FIELDS if kept.get("digest") == _digest(data["text"]) else _KEPT_FIELDS[:4]
    data = data | {field: kept[field] for field in fields if field in kept}
    for layer in kept.get("missing", ()):
        data[layer] = data.get(layer) or None
    tags = [*(data["phrases"] or ()), *(data["relations"] or ())]
    if not kept and not tags:
        data |= {"phrases": None, "relations": None}  # these tools make an empty file for each text nobody has opened
    if "reviewed" not in data and not all(tag["accepted"] for tag in tags):
        data["reviewed"] = []
    return report_from_json(data, source.name)
