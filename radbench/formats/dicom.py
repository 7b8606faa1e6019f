"""DICOM structured reports, and DICOM files that wrap a PDF or CDA document."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from radbench.document import Report
from radbench.document.masking import Known
from radbench.errors import RadbenchError
from radbench.formats import limits
from radbench.formats.documents import document_text, marked_up_text
from radbench.formats.messages import headed, iso_date
from radbench.formats.patients import with_fields
from radbench.formats.source import Source, expecting

_FIELDS = {"patient id": "PatientID", "patient name": "PatientName", "birth date": "PatientBirthDate"}
_FIELDS |= {"sex": "PatientSex", "type": "StudyDescription", "accession": "AccessionNumber"}
_UNDEFINED_LENGTH = 0xFFFFFFFF


def read(source: Source) -> Iterator[Report]:
    import pydicom

    data = source.data()
    # pydicom's warnings quote the values that they are about.
    with expecting("a DICOM file"), warnings.catch_warnings(action="ignore"):
        dataset = pydicom.dcmread(BytesIO(data), stop_before_pixels=True, force=data[:2] in (b"\2\0", b"\x08\0"))
        raws: list[Any] = [dataset.get_item(tag) for tag in dataset.keys()]  # noqa: SIM118
        if any(raw.is_raw and raw.length != _UNDEFINED_LENGTH and len(raw.value or b"") < raw.length for raw in raws):
            raise RadbenchError("this DICOM file is cut short")
        if "EncapsulatedDocument" in dataset:
            text = document_text(dataset.EncapsulatedDocument.rstrip(b"\0"))
        elif "ContentSequence" in dataset:
            text = "\n".join(filter(None, [_concept(dataset), _content(dataset, 1)]))
        else:
            raise RadbenchError("this DICOM file is not a structured report; it may be an image")
        fields = {name: str(dataset.get(keyword) or "").replace("^", " ").strip() for name, keyword in _FIELDS.items()}
        fields["date"] = iso_date(str(dataset.get("StudyDate") or dataset.get("ContentDate") or ""))
        others: list[Known] = [
            (str(e.value).replace("^", " "), "name") for e in dataset.iterall() if e.VR == "PN" and e.value
        ]
    yield with_fields(Report(source.name, text), fields, others=others)


def _concept(item: Any, sequence: str = "ConceptNameCodeSequence") -> str:
    return "".join(str(code.get("CodeMeaning", "")) for code in (item.get(sequence) or [])[:1])


def _content(parent: Any, depth: int) -> str:
    limits.check_depth(depth)
    # Context items say who observed and where, not what was seen.
    children = [
        item for item in parent.get("ContentSequence") or () if "CONTEXT" not in item.get("RelationshipType", "")
    ]
    texts = (_item_text(item, parent, depth) for item in children)
    return (" " if parent.get("ContinuityOfContent") == "CONTINUOUS" else "\n").join(filter(None, texts))


def _item_text(item: Any, parent: Any, depth: int) -> str:
    kind, name, inner = item.get("ValueType"), _concept(item), _content(item, depth + 1)
    is_running = parent.get("ContinuityOfContent") == "CONTINUOUS"
    value = ""
    if kind == "CONTAINER":
        return f"{name}:\n{inner}" if name and inner else inner
    if kind == "TEXT":
        value = marked_up_text(str(item.get("TextValue") or "")).strip()
        value = headed(name, value) if depth == 1 and not is_running else value
    elif kind == "NUM":
        for measured in item.get("MeasuredValueSequence") or ():
            units = "".join(
                str(unit.get("CodeValue", "")) for unit in measured.get("MeasurementUnitsCodeSequence") or ()
            )
            value = f"{measured.get('NumericValue', '')} {units}".strip()
    elif kind == "CODE" and (depth > 1 or item.get("RelationshipType") == "CONTAINS"):
        value = _concept(item, "ConceptCodeSequence")
    if value and name and kind != "TEXT" and not is_running:
        value = f"{name}: {value}"
    if is_running and inner:
        return f"{value} ({', '.join(inner.splitlines())})".strip()
    return "\n".join(filter(None, [value, inner]))
