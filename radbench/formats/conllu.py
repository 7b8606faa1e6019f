"""CoNLL-U, in and out. Comments, multiword tokens, empty nodes and the other columns are kept for the way back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from radbench.document import Report, Sentence, Span, Token
from radbench.document.segmentation import segmented
from radbench.document.serial import report_from_json
from radbench.errors import RadbenchError
from radbench.formats.outputs import Context, text_output
from radbench.formats.plain import text_lines
from radbench.formats.source import Source, at

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
_KEPT_COLUMNS = {"xpos": XPOS, "deps": DEPS, "misc": MISC}
_ROW_ID = re.compile(r"[0-9]{1,6}([-.][0-9]{1,6})?")
_COMMENT = re.compile(r"#\s*(newdoc id|newdoc|sent_id|text|lang)\s*(?:=\s?(.*))?$")
SPACING = ("SpaceAfter=", "SpacesAfter=", "SpacesBefore=")
# UDPipe's way of keeping the exact space between words.
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_BREAKS = re.compile(r"[\t\n-\r\x1c-\x1e\x85\u2028\u2029]")


@dataclass
class _Block:
    line: int
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    said: dict[str, str] = field(default_factory=dict)

    @property
    def opens_document(self) -> bool:
        return "newdoc" in self.said or "newdoc id" in self.said


def read(source: Source) -> Iterator[Report]:
    """A report for each `# newdoc`, and for each sentence that is under none."""
    has_feats = any(row[FEATS] != "_" for block in _blocks(source.path) for row in block.rows)
    for number, blocks in enumerate(_documents(_blocks(source.path)), 1):
        said = blocks[0].said
        name = said.get("newdoc id") if blocks[0].opens_document else said.get("sent_id")
        text, sentences = "", []
        for block in blocks:
            written, spans = _surface(block, len(text), is_last=block is blocks[-1])
            text += written
            sentences.append(_sentence(block, spans, text, has_feats))
        with at(f"line {blocks[0].line}"):
            data = {"id": name, "text": text, "lang": said.get("lang"), "sentences": sentences}
            report = report_from_json(data, f"{source.name}-{number}")
        yield report


def _blocks(path: Path) -> Iterator[_Block]:
    block, words = _Block(0), 0
    for number, ended in enumerate(text_lines(path), 1):
        line = ended.rstrip("\r\n")
        if not line.strip():
            if block.rows:
                yield _complete(block, words)
                block, words = _Block(0), 0
            continue
        block.line = block.line or number
        if line.startswith("#"):
            block.comments.append(line)
            if comment := _COMMENT.match(line):
                block.said[comment[1]] = (comment[2] or "").strip()
            continue
        row = line.rstrip().split("\t")
        if len(row) < 10 or not all(row[:2]):
            raise RadbenchError(f"line {number}: expected ten columns with tabs between them")
        if not _ROW_ID.fullmatch(row[ID]) or ("." not in row[ID] and int(row[ID].partition("-")[0]) != words + 1):
            raise RadbenchError(f"line {number}: expected word {words + 1}; is an empty line missing before it?")
        if not re.fullmatch(r"_|[0-9]{1,6}", row[HEAD]):
            raise RadbenchError(f"line {number}: the head must be a number or _")
        words += row[ID].isdigit()
        block.rows.append(row)
    if block.rows:
        yield _complete(block, words)


def _complete(block: _Block, words: int) -> _Block:
    ranges = [tuple(map(int, row[ID].split("-"))) for row in block.rows if "-" in row[ID]]
    if not words or not all(first <= last <= words for first, last in ranges):
        raise RadbenchError(f"line {block.line}: this sentence lacks words that it refers to")
    return block


def _documents(blocks: Iterable[_Block]) -> Iterator[list[_Block]]:
    document: list[_Block] = []
    for block in blocks:
        if document and (block.opens_document or not document[0].opens_document):
            yield document
            document = []
        document.append(block)
    if document:
        yield document


def _spacing(misc: str, default: str) -> tuple[str, str]:
    """What stands before and after a word."""
    if "Space" not in misc:
        return "", default
    said = {name: value for name, _, value in (item.partition("=") for item in misc.split("|"))}
    before, after = (
        re.sub(r"\\u[0-9A-Ca-c][0-9A-Fa-f]{3}|\\.", _unescaped, said.get(name, ""))
        for name in ("SpacesBefore", "SpacesAfter")
    )
    return before, after or ("" if said.get("SpaceAfter") == "No" else default)


def _unescaped(match: re.Match[str]) -> str:
    return chr(int(match[0][2:], 16)) if len(match[0]) > 2 else _UNESCAPES.get(match[0], match[0])


def _surface(block: _Block, offset: int, is_last: bool) -> tuple[str, dict[str, Span]]:
    """The sentence as written, with the space after it, and the span of each row that is written in it."""
    rows, covered = [], 0
    for row in block.rows:
        if "." not in row[ID] and (last := int(row[ID].rpartition("-")[2])) > covered:
            rows.append(row)
            covered = last
    gaps = [_spacing(row[MISC], "" if is_last and row is rows[-1] else " ") for row in rows]
    if not any("Spaces" in row[MISC] for row in rows[:-1]):
        for index, gap in enumerate(_gaps_in(block.said.get("text", ""), [row[FORM] for row in rows])):
            gaps[index] = gaps[index][0], gap
    pieces, spans = [], {}
    for row, (before, after) in zip(rows, gaps, strict=True):
        start = offset + len(before)
        spans[row[ID]] = start, start + len(row[FORM])
        offset = start + len(row[FORM]) + len(after)
        pieces += [before, row[FORM], after]
    return "".join(pieces), spans


def _gaps_in(text: str, forms: list[str]) -> list[str]:
    """The spaces between the words in a `# text` comment; none if it says something else than the words."""
    gaps, position = [], 0
    for form in forms:
        start = text.find(form, position)
        if start < 0 or text[position:start].strip():
            return []
        gaps.append(text[position:start])
        position = start + len(form)
    return gaps[1:]


def _sentence(block: _Block, spans: dict[str, Span], text: str, has_feats: bool) -> dict[str, Any]:
    words = [row for row in block.rows if row[ID].isdigit()]
    extras: list[dict[str, Any]] = [{n: row[c] for n, c in _KEPT_COLUMNS.items() if row[c] != "_"} for row in words]
    for row in block.rows:
        if "-" in row[ID] and row[ID] in spans:
            first, last = map(int, row[ID].split("-"))
            parts, (start, end) = words[first - 1 : last], spans[row[ID]]
            extras[first - 1] |= {"multiword": len(parts), "multiword_columns": row[LEMMA:]}
            # Parts that do not spell their word, as in `del` = `de` + `el`, all cover the whole of it.
            spelt = "".join(part[FORM] for part in parts) == row[FORM]
            for part in parts:
                spans[part[ID]] = (start, start + len(part[FORM])) if spelt else (start, end)
                start += len(part[FORM]) * spelt
    tokens = []
    for row, extra in zip(words, extras, strict=True):
        start, end = spans[row[ID]]
        token: dict[str, Any] = {
            "start": start,
            "end": end,
            "form": None if text[start:end] == row[FORM] else row[FORM],
        }
        token |= {n: row[c] for n, c in (("lemma", LEMMA), ("upos", UPOS), ("deprel", DEPREL)) if row[c] != "_"}
        if row[FEATS] != "_" or (has_feats and row[UPOS] != "_"):
            token["feats"] = dict(item.partition("=")[::2] for item in row[FEATS].split("|") if item != "_")
        if row[HEAD] != "_":
            token["head"] = int(row[HEAD])
        tokens.append(token | {"extra": extra | ({"columns": row[10:]} if row[10:] else {}) or None})
    kept: dict[str, Any] = {"comments": block.comments, "words": len(words)}
    if empty := [row for row in block.rows if "." in row[ID]]:
        kept["empty_nodes"] = empty
    return {"start": tokens[0]["start"], "end": tokens[-1]["end"], "tokens": tokens, "extra": kept}


def write(reports: Iterable[Report], out: Path | None, context: Context) -> None:
    with text_output(out) as file:
        in_document = False
        for report in map(segmented, reports):
            sentences = [sentence for sentence in report.sentences or () if sentence.tokens]
            for index, sentence in enumerate(sentences):
                comments = _comments(report, sentence, index, is_alone=len(sentences) == 1 and not in_document)
                in_document = in_document or any(comment.startswith("# newdoc") for comment in comments)
                following = sentences[index + 1].tokens[0].start if index + 1 < len(sentences) else None
                rows = _rows(report.text, sentence, index == 0, following)
                file.write("\n".join([*comments, *map("\t".join, rows), "", ""]))


def _comments(report: Report, sentence: Sentence, index: int, is_alone: bool) -> list[str]:
    text = _cell(" ".join(re.split(r"\s*[\r\n]\s*", report.text[sentence.tokens[0].start : sentence.tokens[-1].end])))
    name = _cell(report.id)
    given = (sentence.extra or {}).get("comments")
    if not isinstance(given, list):
        opening = [] if index else [f"# newdoc id = {name}", f"# lang = {_cell(report.lang)}"]
        return [*opening, f"# sent_id = {name.replace(' ', '_')}-{index + 1}", f"# text = {text}"]
    comments = []
    for line in (_BREAKS.sub(" ", str(line)) for line in given):
        comment = _COMMENT.match(line)
        is_outdated = comment and comment[1] == "text" and "".join((comment[2] or "").split()) != "".join(text.split())
        comments.append(f"# text = {text}" if is_outdated else line)
    needs_opening = not index and not is_alone and not any(re.match(r"#\s*newdoc", line) for line in comments)
    return [f"# newdoc id = {name}"] * needs_opening + comments


def _cell(value: object) -> str:
    return "_" if value in (None, "") else _BREAKS.sub(" ", str(value))


def _rows(text: str, sentence: Sentence, is_first: bool, following: int | None) -> Iterator[list[str]]:
    tokens, kept = sentence.tokens, sentence.extra or {}
    # Enhanced arcs and empty nodes refer to words by number, so they go when words are split or joined.
    is_intact = kept.get("words") == len(tokens)
    empty: dict[str, list[list[str]]] = {}
    for row in kept.get("empty_nodes", ()) if is_intact else ():
        empty.setdefault(str(row[ID]).partition(".")[0], []).append(list(map(_cell, row)))
    yield from empty.get("0", ())
    index = 0
    while index < len(tokens):
        extra = tokens[index].extra or {}
        parts = tokens[index : index + max(int(extra.get("multiword", 1)), 1)]
        after = index + len(parts)
        start, end = parts[0].start, parts[-1].end
        next_start = tokens[after].start if after < len(tokens) else following
        spacing = text[:start] if is_first and not index else "", text[end:next_start]
        rows = [_row(text, token, number, is_intact) for number, token in enumerate(parts, index + 1)]
        if "multiword" in extra:
            columns = map(_cell, extra.get("multiword_columns", "_" * 8))
            rows.insert(0, [f"{index + 1}-{after}", _cell(text[start:end]), *columns])
        rows[0][MISC] = _with_spacing(rows[0][MISC], spacing, "" if next_start is None else " ")
        for row in rows:
            yield row
            yield from empty.get(row[ID], ())
        index = after


def _row(text: str, token: Token, number: int, is_intact: bool) -> list[str]:
    extra, form = token.extra or {}, token.form or text[token.start : token.end]
    # A file's own order of features is kept.
    pairs = (
        (token.feats or {}).items() if is_intact else sorted((token.feats or {}).items(), key=lambda p: p[0].lower())
    )
    feats = "|".join(f"{name}={value}" if value else name for name, value in pairs)
    lemma = "_" if token.lemma is None else token.lemma
    cells = (number, form, lemma, token.upos, extra.get("xpos"), feats, token.head, token.deprel)
    return list(
        map(_cell, (*cells, extra.get("deps") if is_intact else None, extra.get("misc"), *extra.get("columns", ())))
    )


def _with_spacing(misc: str, spacing: tuple[str, str], default: str) -> str:
    if _spacing(misc, default) == spacing:
        return misc
    items = [item for item in misc.split("|") if item != "_" and not item.startswith(SPACING)]
    before, after = (
        "".join(_ESCAPES.get(mark) or (f"\\u{ord(mark):04X}" if mark.isspace() else mark) for mark in gap)
        for gap in spacing
    )
    items += [f"SpacesBefore={before}"] if before else []
    if spacing[1] != default:
        items.append(f"SpacesAfter={after}" if after else "SpaceAfter=No")
    return "|".join(items) or "_"
