"""Keeps patients' names and numbers out of what is stored, with a salted pseudonym in their place."""

import os
import re
import secrets
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from radbench.document import Identifier, Report
from radbench.document.masking import PSEUDONYM, Known, Masking, Scrubber, kind_of, named_in
from radbench.errors import RadbenchWarning
from radbench.paths import home
from radbench.text.folding import fold, folded_words
from radbench.text.identifier_lists import field_kind
from radbench.text.identifiers import find_identifiers

# These say nothing about the patient. They are stored, so that a report can be traced, and masked in exports.
_STORED_FIELDS = ("doctor", "accession")
_LETTERS = str.maketrans("0123456789abcdef", "abcdefghijklmnop")  # a run of digits would look like an identifier


@cache
def _salt(folder: Path) -> bytes:
    """It stays out of projects and exports: with it, all possible patient numbers could be tried."""
    path, fresh = folder / "salt", secrets.token_hex(32).encode()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(fresh)
    with suppress(OSError):
        if stored := path.read_bytes().strip():
            return stored[:64]
    message = f"{path}: cannot be kept, so pseudonyms will differ from run to run"
    warnings.warn(message, RadbenchWarning, stacklevel=2)
    return fresh


def pseudonym(key: str) -> str:
    return "anon-" + blake2b(key.encode(), key=_salt(home()), digest_size=8).hexdigest().translate(_LETTERS)


def patient_pseudonym(value: Any) -> str:
    """The same for `00123` and `123`, as a spreadsheet makes of it, and for `YILMAZ^Ayşe` and `ayse yilmaz`."""
    words = folded_words(str(value))
    return pseudonym("".join(words).lstrip("0") if re.search(r"\d", str(value)) else " ".join(sorted(words)))


def report_alias(report_id: str) -> str:
    return pseudonym(f"report {report_id}")


def is_stored(heading: str, value: Any) -> bool:
    """Whether a field of a table or a message goes into the metadata."""
    if kind_of(heading, value):
        return field_kind(heading) in _STORED_FIELDS
    return not _is_national_id(value)


def _is_national_id(value: Any) -> bool:
    if not re.fullmatch(r"[1-9][0-9]{10}", str(value)):
        return False
    digits = list(map(int, str(value)))
    return (7 * sum(digits[0:9:2]) - sum(digits[1:8:2])) % 10 == digits[9] and sum(digits[:10]) % 10 == digits[10]


def with_fields(
    report: Report, fields: Mapping[str, Any], meta: Mapping[str, Any] | None = None, others: Iterable[Known] = ()
) -> Report:
    """The report with the fields as its metadata, less those that identify the patient.

    Those, and `others`, are looked for in the text now, as later nothing will know them. `meta` is kept as it is.
    """
    fields = {key: value for key, value in fields.items() if value not in (None, "", [])}
    kept = {key: value for key, value in fields.items() if is_stored(key, value)}
    dropped = {key: value for key, value in fields.items() if key not in kept}
    known = [*named_in(dropped), *((str(v), "national_id") for v in dropped.values() if _is_national_id(v)), *others]
    if not known:
        return replace(report, meta={**kept, **(meta or {})})
    scrubber = Scrubber(known)
    words = {word for value, _ in known for word in folded_words(value) if len(word) > 2}
    kept = {
        key: value if words.isdisjoint(folded_words(str(value))) else _hidden(key, value, scrubber)
        for key, value in kept.items()
    }
    if patient := _patient(dropped):
        kept["patient"] = patient_pseudonym(patient)
    report = replace(report, meta={**kept, **(meta or {})})
    if not words.isdisjoint(folded_words(report.id)) and scrubber.text(report.id) != report.id:
        report = replace(report, id=report_alias(report.id))
    if report.identifiers is None and _may_mention(report.text, words, known):
        named = list(named_in(report.meta))
        found = find_identifiers(report.text, [*known, *named])
        if found != find_identifiers(report.text, named):
            return replace(report, identifiers=tuple(Identifier(*each) for each in found))
    return report


def _hidden(key: str, value: Any, scrubber: Scrubber) -> Any:
    return value if field_kind(key) in _STORED_FIELDS else scrubber.value(value)


def _may_mention(text: str, words: set[str], known: list[Known]) -> bool:
    """A quick look, since most reports do not repeat what their header says."""
    folded = fold.__wrapped__(text)
    digits = re.sub(r"\D", "", text)
    numbers = (re.sub(r"\D", "", value) for value, _ in known)
    return any(word in folded for word in words) or any(n[:4] in digits or n[-4:] in digits for n in numbers if n)


def _patient(fields: Mapping[str, Any]) -> str:
    """What tells one patient from another: a number if there is one, or else the name and the birth date."""
    by_kind: dict[str | None, list[str]] = {}
    for key, value in fields.items():
        by_kind.setdefault(field_kind(key) or "national_id", []).append(str(value))
    for kind in ("patient_number", "national_id", "patient"):
        if kind in by_kind:
            return by_kind[kind][0]
    if names := [*by_kind.get("patient_name", ()), *by_kind.get("name", ())]:
        return " ".join([*sorted(folded_words(" ".join(names))), *by_kind.get("birth_date", ())])
    return next(iter(by_kind.get("protocol", ())), "")


def anonymous(report: Report) -> tuple[Report, int]:
    """The report as an export gives it, and the number of identifiers masked.

    An id that identifies gets an alias, not a mask: it must stay unique, and lead back to its report on import.
    """
    masking = Masking(report)
    result, count = masking.report, masking.count
    if (patient := report.meta.get("patient")) and not PSEUDONYM.fullmatch(str(patient)):
        result = replace(result, meta={**result.meta, "patient": patient_pseudonym(patient)})
    spaced = re.sub(r"(?<=[a-zçğıöşü])(?=[A-ZÇĞİÖŞÜ])|(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)|[-_/.]", " ", report.id)
    if not PSEUDONYM.fullmatch(report.id) and any(masking.scrubber.text(n) != n for n in (report.id, spaced.title())):
        return replace(result, id=report_alias(report.id)), count + 1
    return result, count
