"""HL7 v2 result messages: a report for each order (OBR), from its observations (OBX).

Hospitals leave `&` and `^` unescaped in text and end segments in LF, which a parser that keeps to the standard cuts up.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from radbench.document import Report
from radbench.document.masking import Known
from radbench.errors import RadbenchError
from radbench.formats.documents import document_text, embedded_text, marked_up_text
from radbench.formats.messages import headed, iso_date
from radbench.formats.patients import with_fields
from radbench.formats.plain import decode
from radbench.formats.source import Source, at

_MESSAGE = re.compile(rb"(?:\A|(?<=[\r\n\x0b\x1c])|(?<=\xef\xbb\xbf))[ \t]*(?=MSH[^\w\s]{4})")
_ENCODINGS = {"UNICODE UTF-8": "utf-8", "UTF-8": "utf-8", "8859/1": "cp1252", "8859/9": "cp1254"}
_PEOPLE = {"PV1": (7, 8, 9, 17), "ORC": (10, 11, 12), "OBR": (16, 28, 32, 33, 34, 35), "OBX": (16,)}
_NUMBERS = {"PID": (2, 3, 4, 18, 19), "PV1": (19,), "OBR": (2, 3, 18)}
_WITHDRAWN = ("D", "W")  # deleted, or posted for the wrong patient
_UID = re.compile(r"\d+(\.\d+){5,}")


class _Segment:
    def __init__(self, line: str, marks: str, encoding: str) -> None:
        self._fields, self._marks, self._encoding = line.split(marks[0]), marks, encoding
        self.name = self._fields[0]

    def raw(self, number: int) -> str:
        return self._fields[number] if number < len(self._fields) else ""

    def repeats(self, number: int) -> list[list[str]]:
        parts = f"[{re.escape(self._marks[1] + self._marks[4])}]"
        return [list(map(self.unescaped, re.split(parts, each))) for each in self.raw(number).split(self._marks[2])]

    def part(self, number: int, component: int = 1) -> str:
        parts = self.raw(number).split(self._marks[2])[0].split(self._marks[1])
        return self.unescaped(parts[component - 1]).strip() if component <= len(parts) else ""

    def text(self, number: int) -> str:
        """Senders leave `&` and `^` unescaped in text, so only repeats divide it."""
        raw = self.raw(number)
        if raw.lstrip().startswith("{\\rtf"):
            return raw
        return "" if raw == '""' else "\n".join(map(self.unescaped, raw.split(self._marks[2])))

    def document(self) -> tuple[str, str]:
        """The encoding and the data of an embedded document."""
        parts = self.raw(5).split(self._marks[1], 4)
        return (
            (parts[3].lower(), self.unescaped(parts[4])) if len(parts) == 5 else ("base64", self.unescaped(parts[-1]))
        )

    def unescaped(self, text: str) -> str:
        escape = re.escape(self._marks[3])
        known = r"[FSRETHN]|X(?:[0-9A-Fa-f]{2})+|\.(?:br|sp|ce|fi|nf|in|ti|sk)[ +\-\d]{0,5}"
        return re.sub(f"{escape}({known}){escape}", self._meaning, text) if self._marks[3] in text else text

    def _meaning(self, match: re.Match[str]) -> str:
        code = match[1]
        if code in "FSRET":
            return self._marks["FSRET".index(code)]
        if code[0] == "X":
            data = bytes.fromhex(code[1:])
            with suppress(UnicodeError):
                return data.decode(self._encoding)
            return data.decode("cp1254", "replace")
        return "\n" if code[:3] in (".br", ".sp", ".ce") else " " * (code[:3] == ".sk")


def read(source: Source) -> Iterator[Report]:
    data = source.data()
    is_wide = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    messages = _MESSAGE.split(decode(data).encode() if is_wide else data)[1:]
    if not messages:
        raise RadbenchError("no message starts with an MSH segment")
    reports, without = 0, []
    for number, message in enumerate(messages, 1):
        with at(f"message {number}"):
            found = list(_orders(_segments(message, is_wide)))
        without += [] if found else [number]
        for text, fields, others in found:
            reports += 1
            name = source.name if len(messages) == len(found) == 1 else f"{source.name}-{reports}"
            yield with_fields(Report(name, text), fields, others=others)
    if without and reports:
        source.warn(f"no report text in {len(without)} of the messages, first in message {without[0]}")


def _segments(message: bytes, is_utf8: bool) -> list[_Segment]:
    message = message.replace(b"\x1c", b"").replace(b"\x0b", b"")
    header = message.splitlines()[0].decode("latin-1")
    declared = "".join(header.split(header[3])[17:18]).split(header[5])[0].strip().upper()
    encoding = "utf-8" if is_utf8 else _ENCODINGS.get(declared, re.sub(r"^8859/", "iso8859-", declared))
    if encoding in ("", "ASCII", "UNICODE", "UNICODE UTF-16") or (not is_utf8 and _is_utf8(message)):
        text, encoding = decode(message), "utf-8"
    else:
        try:
            text = message.decode(encoding)
        except (LookupError, ValueError):
            raise RadbenchError("it is not in the character set that MSH-18 declares, or that set is unknown") from None
    marks = text[3:8].ljust(5)
    lines: list[str] = []
    for line in re.split(r"\r\n|\r|\n", text):
        if re.match(rf"[A-Z][A-Z0-9]{{2}}({re.escape(marks[0])}|$)", line.lstrip()) or not lines:
            lines.append(line.lstrip())
        elif line.strip():
            lines[-1] += f"\n{line}"  # an unescaped end of line inside a field
    return [_Segment(line, marks, encoding) for line in lines]


def _is_utf8(message: bytes) -> bool:
    """Interface engines recode messages and leave MSH-18 as it was. Other encodings do not pass for UTF-8 by chance."""
    return not message.isascii() and message.decode(errors="ignore").encode() == message


def _orders(segments: list[_Segment]) -> Iterator[tuple[str, dict[str, str], list[Known]]]:
    groups: list[list[_Segment]] = [[]]
    patient: list[_Segment] = []
    for segment in segments:
        if segment.name in ("PID", "PV1", "ORC", "NK1"):
            patient = [segment] if segment.name == "PID" else [*patient, segment]
        elif segment.name == "OBR" or (segment.name == "OBX" and not groups[-1]):
            groups.append([*patient, segment])
        elif groups[-1]:
            groups[-1].append(segment)
    for group in groups:
        if (text := _text(group)).strip():
            yield text, _fields({segment.name: segment for segment in group}), list(_known(group))


def _text(group: list[_Segment]) -> str:
    observations = [
        s for s in group if s.name == "OBX" and s.raw(11) not in _WITHDRAWN and not _UID.fullmatch(s.raw(5))
    ]
    blocks = []
    for heading, alike in groupby(observations, _heading):
        lines = [_value(segment) for segment in alike if segment.raw(2) not in ("ED", "RP")]
        blocks.append(headed(heading, marked_up_text("\n".join(lines)).strip("\n")))
    has_text = any(s.raw(2) in ("TX", "FT") and s.text(5).strip() for s in observations)
    for _, alike in groupby((s for s in observations if s.raw(2) == "ED"), lambda segment: segment.raw(3)):
        # Beside the text, a document is only the same report again.
        blocks += [] if has_text else _documents([segment.document() for segment in alike])
    notes = (segment.text(3) for segment in group if segment.name == "NTE")
    return "\n".join(block for block in (*blocks, *notes) if block.strip())


def _heading(segment: _Segment) -> str:
    suffix = re.search(r"&(IMP|GDT)\b", segment.raw(3))
    return {"IMP": "Impression", "GDT": "Findings"}[suffix[1]] if suffix else segment.part(3, 2) or segment.part(3)


def _value(segment: _Segment) -> str:
    if segment.raw(2) in ("CE", "CWE", "CNE"):
        return segment.part(5, 2) or segment.part(5)
    if segment.raw(2) in ("NM", "SN"):
        return " ".join(filter(None, [segment.part(3, 2), "".join(segment.repeats(5)[0]), segment.part(6)]))
    return segment.text(5)


def _documents(pieces: list[tuple[str, str]]) -> list[str]:
    """One document may be cut over several observations; each PDF starts anew."""
    encoding = pieces[0][0]
    joined = "".join("\0" * data.startswith("JVBERi0") + data for _, data in pieces)
    if encoding == "base64":
        return [embedded_text(data) for data in joined.split("\0") if data.strip()]
    if encoding != "hex":
        return [marked_up_text(joined)]
    if not re.fullmatch(r"(?:[0-9A-Fa-f]{2})*+", joined):
        raise RadbenchError("the embedded document is not valid hexadecimal")
    return [document_text(bytes.fromhex(joined))]


def _fields(last: dict[str, _Segment]) -> dict[str, str]:
    fields = {}
    if patient := last.get("PID"):
        fields = {
            "patient id": patient.part(3) or patient.part(2),
            "patient name": " ".join(patient.repeats(5)[0][:3]).strip(),
        }
        fields |= {"birth date": patient.part(7), "sex": patient.part(8)}
    if order := last.get("OBR"):
        fields |= {"type": order.part(4, 2) or order.part(4), "date": iso_date(order.part(7))}
        fields |= {"modality": order.part(24), "status": order.part(25), "accession": order.part(18) or order.part(3)}
    return fields


def _known(group: list[_Segment]) -> Iterator[Known]:
    for segment in group:
        for number in _PEOPLE.get(segment.name, ()):
            yield from ((" ".join(parts[1:4]), "doctor") for parts in segment.repeats(number) if any(parts[1:4]))
        for number in _NUMBERS.get(segment.name, ()):
            yield from ((parts[0], "number") for parts in segment.repeats(number) if parts[0])
        if segment.name == "PID":
            yield from ((parts[0], "phone") for parts in (*segment.repeats(13), *segment.repeats(14)) if parts[0])
            yield from ((parts[0], "address") for parts in segment.repeats(11) if parts[0])
        elif segment.name == "NK1":
            yield " ".join(segment.repeats(2)[0][:3]), "name"
