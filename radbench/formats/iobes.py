"""A word and its tag on each line. IOBES is written; IOB, IOB2 and BILOU are read as well."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from radbench.document import Phrase, Report, Sentence, Token
from radbench.document.segmentation import outline
from radbench.errors import RadbenchError
from radbench.formats.outputs import Context, text_output
from radbench.formats.plain import text_lines
from radbench.formats.source import Source

_OPENING = "-DOCSTART-"
_TAG = re.compile(r"O|([BIESLU])(?:-(.+))?")
Words = list[tuple[str, str, str]]  # each word with its prefix and its label


def read(source: Source) -> Iterator[Report]:
    """A report for each `-DOCSTART-`, and for each sentence that is under none."""
    for number, (name, sentences) in enumerate(_documents(source.path), 1):
        yield _report(name or f"{source.name}-{number}", sentences)


def _documents(path: Path) -> Iterator[tuple[str | None, list[Words]]]:
    name: str | None = None
    sentences: list[Words] = [[]]
    for number, line in enumerate(map(str.strip, text_lines(path)), 1):
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
        opens = line.startswith(_OPENING)
        if opens or (not line and name is None):
            yield from [(name, sentences)] if any(sentences) else []
            sentences = [[]]
        if opens:
            name = cells[1] if len(cells) == 3 and cells[1] != "-X-" else ""
        elif not line:
            sentences.append([])
        elif len(cells) > 1 and (tag := _TAG.fullmatch(cells[-1])):
            sentences[-1].append((cells[0], tag[1] or "O", tag[2] or ""))
        else:
            raise RadbenchError(f"line {number}: expected a word and a tag such as O or B-finding")
    yield from [(name, sentences)] if any(sentences) else []


def _report(name: str, given: list[Words]) -> Report:
    phrases: list[Phrase] = []
    sentences, offset = [], 0
    for words in filter(None, given):
        tokens, is_open = [], False
        for word, prefix, label in words:
            tokens.append(Token(offset, offset + len(word)))
            if prefix != "O":
                start = phrases.pop().start if is_open and prefix in "IEL" and phrases[-1].label == label else offset
                phrases.append(Phrase(f"p{len(phrases) + 1}", start, offset + len(word), label))
            is_open, offset = prefix in "BI", offset + len(word) + 1
        sentences.append(Sentence(tokens[0].start, tokens[-1].end, tuple(tokens)))
    text = "\n".join(" ".join(word for word, _, _ in words) for words in given if words)
    return Report(name, text, sentences=tuple(sentences), phrases=tuple(phrases))


def write(reports: Iterable[Report], out: Path | None, context: Context) -> None:
    with text_output(out) as file:
        for report in reports:
            file.write(f"{_OPENING}\t{' '.join(report.id.split())}\tO\n\n")
            file.writelines(_lines(report))


def _lines(report: Report) -> Iterator[str]:
    phrases: list[Phrase] = []
    for phrase in sorted(report.phrases or (), key=lambda phrase: (phrase.start, -phrase.end)):
        phrases += [phrase] if not phrases or phrases[-1].end <= phrase.start else []
    ends = [offset for phrase in phrases for offset in (phrase.start, phrase.end)]
    for tokens in outline(report)[1]:
        # A word is cut where a phrase ends inside it, as `böbrek` does in `böbrekte`.
        cuts = (
            (start, *ends[bisect_right(ends, start) : bisect_left(ends, end)], end)
            for start, end in dict.fromkeys(tokens)
        )
        spans = [(a, b) for points in cuts for a, b in pairwise(points) if report.text[a:b].strip()]
        homes = [bisect_right(ends, start) for start, _ in spans]  # odd inside a phrase
        for index, ((start, end), home) in enumerate(zip(spans, homes, strict=True)):
            tag = "O"
            if home % 2:
                goes_back, goes_on = index > 0 and homes[index - 1] == home, homes[index + 1 : index + 2] == [home]
                label = " ".join(phrases[home // 2].label.split())
                tag = "SBEI"[2 * goes_back + goes_on] + (f"-{label}" if label else "")
            yield f"{' '.join(report.text[start:end].split())}\t{tag}\n"
        yield "\n"
