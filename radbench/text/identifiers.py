"""Finds what could identify a person in a text, and masks it at the same length."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from radbench.text.folding import fold
from radbench.text.identifier_lists import cues
from radbench.text.names import Found, Names

MASK = "X"  # a letter, so that a masked word is still one word
KINDS = ("patient", "doctor", "name", "national_id", "number", "phone", "email", "birth_date", "address")
# The kind of identifier that each kind of field holds.
KIND_OF_FIELD = {kind: kind for kind in KINDS} | {"patient_name": "patient", "name": "patient"}
KIND_OF_FIELD |= dict.fromkeys(("patient_number", "protocol", "accession"), "number")
_PEOPLE = ("patient", "doctor", "name")

_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff]")
_NOT_IN_NUMBER = r"(?<![\w+])(?<!\d[.,/-])"
_SHAPES = re.compile(
    rf"""(?P<email>(?<![\w.+%-])[\w.+%-]{{1,64}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}})+)
    | (?=[\d+(]|[a-z]-?\d{{5}}){_NOT_IN_NUMBER}(?:
        (?P<national_id>[1-9]\d{{10}}|\d{{3}}-\d\d-\d{{4}}|[1-9]\d\d[ ]\d{{3}}[ ]\d{{3}}[ ]\d\d
          | \d{{2,3}}\*{{5,7}}\d{{2,3}})
      | (?P<phone>\+\d{{1,3}}[ .-]?(?:\(0\)[ ]?)?\(?\d{{1,4}}\)?(?:[ .-]?\d){{6,10}}
          | (?:\(?0[ -]?\(?[2-58]\d\d\)?|\([2-58]\d\d\)|5\d\d)[ .-]?\d{{3}}[ .-]?\d\d[ .-]?\d\d
          | (?:(?:00)?1[ .-])?(?:\(\d{{3}}\)[ ]?|\d{{3}}[.-])\d{{3}}[.-]\d{{4}}
          | (?:0[ ]?\(?\d{{3}}\)?|\(\d{{3}}\))[ -]?\d{{3}}[ -]?\d\d[ -]?\d\d
          | 0\d{{2,4}}[ ]\d{{3,4}}[ ]?\d{{3,4}})(?:[ ]?x\d{{2,5}})?
      | (?P<number>(?!(?:19|20)\d\d[01]\d[0-3]\d\b)\d{{7,}}|\d{{4}}(?!00)\d\d|(?:19|20)\d\d[/-]\d{{5,}}
          | [a-z]-?\d{{6,}})
      )(?![\d]|[.,]\d)""",
    re.VERBOSE,
)
_SEPARATOR = re.compile(
    r"[ .]{0,40}(?:\([^()\n]{1,30}\) ?)?(?:(?P<mark>[:=\t|#]|-(?= )|(?<=  ))[ \t:#|]*(?:\r?\n *)?)?"
)
_NUMBER = re.compile(r"[a-z]{0,5}[-/]?\d[a-z\d*]*(?:(?:[-/.]| (?=\d{2,4}\b(?![./:]\d| ?[a-z])))[a-z\d]+)*")
_PHONE = re.compile(r"[+(]{0,2}\d(?:[ ().-]{0,2}\d){3,14}")
_AGE = re.compile(r"\b\d\d?[ -]?(?:yas|year|y/?o\b)")
_DETAIL_OPENING = re.compile(r"(?:,| ?\(| -| /| is an?) ?(?:[a-z. ]{2,16}[: ] ?)?$")
_ADDRESS = re.compile(r"[^\s:][^\r\n\t]{4,160}?(?=\s*$|\s*[\r\n\t]|  | (?!no|d|kat|daire)\w+ ?:)")


class _Bare(dict[int, str]):
    """Each character without its accent, and still one character."""

    def __missing__(self, code: int) -> str:
        self[code] = unicodedata.normalize("NFD", chr(code))[0]
        return self[code]


_BARE = _Bare(str.maketrans({"ı": "i", "’": "'", "‘": "'", "–": "-", "‑": "-", "\u00a0": " ", "\u202f": " "}))


def find_identifiers(text: str, known: Iterable[tuple[str, str]] = (), bare_numbers: bool = True) -> list[Found]:
    """In order and apart. `known` are identifiers from elsewhere, with their kinds, to be found without any cue.

    With `bare_numbers`, a long number is an identifier: true in a report, but not in a code or an id.
    """
    places = (
        [index for index, mark in enumerate(text) if not _INVISIBLE.match(mark)] if _INVISIBLE.search(text) else None
    )
    plain = (text if places is None else _INVISIBLE.sub("", text)).translate(_BARE)
    key = plain.lower()
    names = Names(plain, key)
    found = [*_labelled(key, names), *_suffixed(key, names), *names.titled(), *names.listed()]
    shapes = (Found(*match.span(), str(match.lastgroup)) for match in _SHAPES.finditer(key))
    found += (shape for shape in shapes if bare_numbers or shape.kind != "number")
    found += list(_names_before_details(key, names, found))
    found = [each for each in found if _is_readable(plain[each.start : each.end])]
    seen = [(key[start:end], kind) for start, end, kind in found]
    given = [(fold(value), kind) for value, kind in known if _is_readable(value)]
    found += names.repeated((pair for pair in seen if pair[1] in _PEOPLE), any_case=False)
    found += names.repeated((pair for pair in given if pair[1] in _PEOPLE), any_case=True)
    for value, kind in {pair for pair in (*seen, *given) if pair[1] not in _PEOPLE}:
        found += (Found(*match.span(), kind) for match in _mentions(value, kind, key))
    if places is not None:
        places.append(len(text))
        found = [Found(places[start], places[end], kind) for start, end, kind in found]
    return _joined([each for each in found if _is_readable(text[each.start : each.end])], text)


def masked_text(text: str, spans: Iterable[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = blanked(text[start:end])
    return "".join(characters)


def blanked(text: str) -> str:
    """Spaces and punctuation stay, so that words and sentences do."""
    return re.sub(r"[^\W_]|[\u0300-\u036f]", MASK, text)


def _is_readable(text: str) -> bool:
    return any(mark.isalnum() and mark != MASK for mark in text)


@cache
def _labels() -> tuple[re.Pattern[str], dict[str, re.Pattern[str]]]:
    """One pattern that finds where a label may start, and one for each kind of field."""
    fields = cues().fields
    kinds = {kind: re.compile(rf"(?:{pattern})(?![a-z])") for kind, pattern in fields.items()}
    return re.compile(rf"(?<![a-z'])(?:{'|'.join(fields.values())})(?![a-z])"), kinds


@cache
def _date() -> str:
    month = rf"(?:{cues().months})\.?"
    return (
        rf"\d{{1,4}}(?:[./-] ?| )\d\d?(?:[./-] ?| )\d{{2,4}}"
        rf"|\d\d?(?:st|nd|rd|th)?(?: of)?[ ./-]?{month}[ ./,-]{{0,2}}\d{{2,4}}"
        rf"|{month} (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}|\d{{8}}|(?:\d\d?[./])?(?:19|20)\d\d"
    )


def _labelled(key: str, names: Names) -> Iterator[Found]:
    """What follows `Hasta adı:`, `MRN` and the like."""
    anywhere, kinds = _labels()
    for start in (match.start() for match in anywhere.finditer(key)):
        for field, pattern in kinds.items():
            if (label := pattern.match(key, start)) and (separator := _SEPARATOR.match(key, label.end())):
                yield from _value(key, names, field, label, separator)


def _value(key: str, names: Names, field: str, label: re.Match[str], separator: re.Match[str]) -> Iterator[Found]:
    kind, position, is_marked = KIND_OF_FIELD[field], separator.end(), separator["mark"] is not None
    if kind in _PEOPLE:
        previous = key[max(label.start() - 20, 0) : label.start()].rpartition("\n")[2].split()[-1:]
        if field == "name" and cues().things.intersection(previous):
            return
        if is_marked or field == "patient_name" or (field == "name" and not previous):
            is_sure = is_marked and field in ("patient_name", "name") and "\n" not in separator[0]
            yield from names.after(position, kind, is_sure)
        elif field == "patient" and separator[0] == " ":
            # In capitals, `HASTA GELİŞİNDE HİPOTANSİF` looks just like a name.
            yield from (name for name in names.after(position, kind, False) if names.stands_out(name))
        return
    if kind == "birth_date":
        value = re.compile(rf"(?:[a-z]+ ?[/,-]? ?)??({_date()})(?!\d)").match(key, position)
        yield from [Found(*value.span(1), kind)] if value else []
    elif kind == "address":
        value = _ADDRESS.match(key, position) if is_marked else None
        yield from [Found(*value.span(), kind)] if value else []
    elif value := (_PHONE if kind == "phone" else _NUMBER).match(key, position):
        # `Protokol: 120 kV` and `cell 1000` are no identifiers: a label of one word needs a longer number.
        is_plain = re.search(r"(no|nosu|numarasi|number|id|#|mrn|tel|pager|dahili|ext)$", label[0])
        if sum(map(str.isdigit, value[0])) >= (3 if is_plain else 5) and not re.fullmatch(r"\d+[a-z]+", value[0]):
            yield Found(*value.span(), kind)


@cache
def _suffixes() -> re.Pattern[str]:
    named = "|".join(f"(?P<{name}>{pattern})" for name, pattern in cues().patterns.items())
    return re.compile(rf"(?<![a-z'])(?:{named})(?![a-z])")


def _suffixed(key: str, names: Names) -> Iterator[Found]:
    """What the words around it give away: `1965 doğumlu`, `Ayşe Hanım`, `signed by Ann Lee`, `Lee, MD`."""
    for cue in _suffixes().finditer(key):
        start, end = cue.span()
        if cue.lastgroup == "doctor_suffixes":
            yield from names.before(start, "doctor", 4)
        elif cue.lastgroup == "person_suffixes":
            yield from names.before(start, "name", 3)
        elif cue.lastgroup == "doctor_phrases":
            yield from names.after(end + 1, "doctor", is_sure=False)
        elif cue.lastgroup == "person_phrases":
            yield from names.after(end + 1, "name", is_sure=False)
        elif cue.lastgroup == "birth_suffixes":
            date = re.compile(rf"(?<![\d.])({_date()}) ?$").search(key, max(start - 30, 0), start)
            yield from [Found(*date.span(1), "birth_date")] if date else []
        elif cue.lastgroup == "birth_prefixes":
            date = re.compile(_date()).match(key, end + 1)
            yield from [Found(*date.span(), "birth_date")] if date else []
        elif cue.lastgroup == "phone_suffixes":
            phone = re.compile(rf"({_PHONE.pattern}) $").search(key, max(start - 30, 0), start)
            yield from [Found(*phone.span(1), "phone")] if phone else []
        elif number := re.compile(r"([\w/-]*\d{3}) $").search(key, max(start - 30, 0), start):
            yield Found(*number.span(1), "number")


def _names_before_details(key: str, names: Names, found: list[Found]) -> Iterator[Found]:
    """A name with no label of its own stands before the person's number, birth date or age."""
    details = [each.start for each in found if each.kind in ("national_id", "number", "birth_date", "phone")]
    for start in (*details, *(age.start() for age in _AGE.finditer(key))):
        if opening := _DETAIL_OPENING.search(key, max(start - 25, 0), start):
            yield from (name for name in names.before(opening.start(), "name", 3) if " " in key[name.start : name.end])


def _mentions(value: str, kind: str, key: str) -> Iterator[re.Match[str]]:
    """A known number or date, however it is spaced; a date also with its parts in the other orders."""
    forms = []
    if kind == "birth_date" and (date := re.match(r"(\d{4})-?(\d\d)-?(\d\d)", value)):
        year, month, day = date[1], f"0?{int(date[2])}", f"0?{int(date[3])}"
        forms = [r"[ ./-]?".join(parts) for parts in ((day, month, year), (month, day, year), (year, month, day))]
    characters = [mark for mark in value if mark.isalnum()]
    # A year or a short number would be found in every measurement.
    if 4 < len(characters) < 200:
        forms.append(r"[^a-z\d\n]{0,2}".join(characters))
    return re.finditer(rf"(?<![a-z\d])(?:{'|'.join(forms)})(?![a-z\d])", key) if forms else iter(())


def _joined(found: list[Found], text: str) -> list[Found]:
    """Overlapping finds become one, and so do the words of one name. The first find decides the kind."""
    joined: list[Found] = []
    for each in sorted(found, key=lambda each: each.start):
        last = joined[-1] if joined else None
        if last and (
            each.start < last.end or (last.kind == each.kind in _PEOPLE and text[last.end : each.start] == " ")
        ):
            joined[-1] = last._replace(end=max(last.end, each.end))
        else:
            joined.append(each)
    return joined
