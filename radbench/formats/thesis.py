"""The thesis's Appendix B: `report:section:sentence`, and under it `type,role=words,…` for each relation."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
from unicodedata import normalize

from radbench.document import Report, Span
from radbench.document.segmentation import outline
from radbench.document.serial import report_from_json
from radbench.errors import RadbenchError
from radbench.formats.outputs import Context, text_output
from radbench.formats.plain import text_lines
from radbench.formats.source import Source, at

_SECTIONS = {"baslik": "title", "klinikbilgi": "clinical", "teknik": "technique", "karsilastirma": "comparison"}
_SECTIONS |= {"bulgular": "findings", "sonuc": "conclusion", "diger": "other"}
_DESCRIBING = {"tamlayan": "modifier", "tamlanan": "head"}
# The thesis's names for the types and roles of the default scheme. Any other name stays as it is.
_TYPES = {
    "yer": ("location", {"nerede": "where", "ne": "what"}),
    "sifat": ("modifier", _DESCRIBING),
    "sifat/konum": ("locative_modifier", _DESCRIBING),
    "olcum": ("measurement", {"miktar": "amount", "tur": "kind", "tamlanan": "head"}),
    "tamlama": ("possession", {"tamlayan": "owner", "tamlanan": "head"}),
    "anlamsal": ("suggests", {"bag": "evidence", "anlam": "diagnosis"}),
}
_CAUSE = "cause", {"nereye": "cause", "ne": "effect"}
_WRITTEN = {kind: (name, {ours: theirs for theirs, ours in roles.items()}) for name, (kind, roles) in _TYPES.items()}
_SENTENCE = re.compile(rf"\s*([^:]+):({'|'.join(_SECTIONS)}):(.*)")
Block = tuple[re.Match[str], list[tuple[int, str]]]


def _occurrences(sentence: str, words: str) -> list[Span]:
    """`words[2]` is the second of these. Whole words are counted first, and then parts of words."""
    spans = [match.span(1) for match in re.finditer(f"(?=({re.escape(words)}))", sentence)] if words else []
    return sorted(spans, key=lambda span: sentence[: span[0]][-1:].isalnum() or sentence[span[1] :][:1].isalnum())


def _blocks(path: Path) -> Iterator[Block]:
    block: Block | None = None
    for number, line in enumerate(map(str.rstrip, text_lines(path)), 1):
        if sentence := _SENTENCE.fullmatch(line):
            yield from [block] if block else []
            block = sentence, []
        elif line and block:
            block[1].append((number, line.strip()))
        elif line:
            raise RadbenchError(f"line {number}: expected report:section:sentence")
    yield from [block] if block else []


def read(source: Source) -> Iterator[Report]:
    for name, blocks in groupby(_blocks(source.path), lambda block: block[0][1]):
        text, phrases = "", dict[Span, str]()
        data: dict[str, Any] = {"id": name, "sections": [], "sentences": [], "relations": []}
        for header, lines in blocks:
            offset = len(text) + bool(text)
            text += "\n" * bool(text) + header[3]
            data["sentences"].append({"start": offset, "end": len(text)})
            if not data["sections"] or data["sections"][-1]["kind"] != _SECTIONS[header[2]]:
                data["sections"].append({"start": offset, "kind": _SECTIONS[header[2]]})
            data["sections"][-1]["end"] = len(text)
            for number, line in lines:
                with at(f"line {number}"):
                    kind, spans = _relation(line, header[3])
                placed = {role: (start + offset, end + offset) for role, (start, end) in spans.items()}
                args = {role: phrases.setdefault(span, f"p{len(phrases) + 1}") for role, span in placed.items()}
                data["relations"].append({"type": kind, "args": args})
        data["phrases"] = [{"id": name, "start": start, "end": end} for (start, end), name in phrases.items()]
        yield report_from_json(data | {"text": text})


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


def _relation(line: str, sentence: str) -> tuple[str, dict[str, Span]]:
    name, *parts = re.findall(r"(?:\\.|[^,\\])+", line) or [""]
    matches = [re.fullmatch(r"((?:\\.|[^=\\])+)=((?:\\.|[^\\])+?)(?:\[([0-9]{1,4})\])?", part) for part in parts]
    if not matches or None in matches:
        raise RadbenchError("expected type,role=words,role=words; a comma in the words is written \\,")
    given = {_unescaped(m[1]).strip(): (_unescaped(m[2]), int(m[3] or 1)) for m in matches if m}
    kind, roles = _TYPES.get(name, (_unescaped(name), {}))
    if name == "konum/uzanim" and given.get("iliski", ("",))[0] == "sekonder":
        (kind, roles), _ = _CAUSE, given.pop("iliski")
    spans = {}
    for position, (role, (words, nth)) in enumerate(given.items(), 1):
        spellings = (words, normalize("NFC", words), normalize("NFD", words))
        found = next(filter(None, (_occurrences(sentence, spelling) for spelling in spellings)), [])
        if not 0 < nth <= len(found):
            raise RadbenchError(f"the words of role {position} are not in the sentence")
        spans[roles.get(role, role)] = found[nth - 1]
    return kind, spans


def _escaped(text: str) -> str:
    return re.sub(r"[\\,=\[:]", r"\\\g<0>", text)


def write(reports: Iterable[Report], out: Path | None, context: Context) -> None:
    section_names = {kind: name for name, kind in _SECTIONS.items()}
    with text_output(out) as file:
        for report in reports:
            text, phrases = re.sub(r"\s", " ", report.text), report.phrases_by_id()
            sections, tokens = outline(report)
            sentences = [(spans[0][0], spans[-1][1]) for spans in tokens if spans]
            starts, lines = [start for start, _ in sentences], [list[str]() for _ in sentences]
            for relation in report.relations or () if sentences else ():
                spans = {role: (phrases[name].start, phrases[name].end) for role, name in relation.args.items()}
                home = max(bisect_right(starts, min(spans.values())[0]) - 1, 0)
                left, right = sentences[home]
                if all(left <= start and end <= right for start, end in spans.values()):
                    name, roles = _WRITTEN.get(relation.type, (_escaped(relation.type), {}))
                    parts = (
                        f"{_escaped(roles.get(role, role))}={_mention(text[left:right], start - left, end - left)}"
                        for role, (start, end) in spans.items()
                    )
                    lines[home].append(",".join([name, *parts]))
            name = re.sub(r"[\s:]", "_", report.id)
            for (start, end), relations in zip(sentences, lines, strict=True):
                kind = next((section.kind for section in sections if section.start <= start < section.end), "findings")
                file.write("\n".join([f"{name}:{section_names[kind]}:{text[start:end]}", *relations, "", ""]))


def _mention(sentence: str, start: int, end: int) -> str:
    nth = _occurrences(sentence, sentence[start:end]).index((start, end)) + 1
    # The number also keeps a space at the end of the words from being trimmed.
    return _escaped(sentence[start:end]) + (f"[{nth}]" if nth > 1 or sentence[end - 1] == " " else "")
