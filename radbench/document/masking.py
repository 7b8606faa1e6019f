"""A report with its identifiers masked: in the text, and wherever else its words may have been copied."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from radbench.document.report import Code, Identifier, Phrase, Relation, Report, Sentence, Token
from radbench.text.identifier_lists import field_kind
from radbench.text.identifiers import KIND_OF_FIELD, blanked, find_identifiers, masked_text

PSEUDONYM = re.compile(r"anon-[a-p]{16}")
Known = tuple[str, str]  # an identifier and its kind
Tag = TypeVar("Tag", Phrase, Relation)


def identifiers_of(report: Report) -> tuple[Identifier, ...]:
    """Those that a person has reviewed, or else those that are found."""
    if report.identifiers is not None:
        return report.identifiers
    return tuple(Identifier(*found) for found in find_identifiers(report.text, named_in(report.meta)))


def kind_of(key: str, value: Any) -> str | None:
    """The kind of identifier in a field of the metadata, if its name says that it holds one."""
    field = field_kind(key)
    if field is None or isinstance(value, bool) or (isinstance(value, str) and PSEUDONYM.fullmatch(value)):
        return None
    # `protokol` is as often the way of scanning as a number, and `patient` a number as a name.
    has_number = bool(re.search(r"\d{3}", str(value)))
    if field in ("protocol", "phone") and not has_number:
        return None
    return "number" if field == "patient" and has_number else KIND_OF_FIELD[field]


def named_in(value: Any, kind: str | None = None) -> Iterator[Known]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from named_in(item, kind_of(str(key), item) or kind)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from named_in(item, kind)
    elif kind and value not in (None, ""):
        yield str(value), kind


class Scrubber:
    """Masks the known identifiers, and any that it finds, in what is said about a report."""

    def __init__(self, known: Iterable[Known]) -> None:
        self.known = list(dict.fromkeys(known))
        self.count = 0
        whole = sorted({value for value, _ in self.known if len(value) > 2}, key=len, reverse=True)
        self._whole = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, whole))})(?!\w)") if whole else None

    def text(self, text: str) -> str:
        # Whatever is found without being known has a capital, an @ or several digits.
        if not self.known and not re.search(r"[^\W\d_a-zçğıöşü]\w|[@:]|\d\d", text):
            return text
        spans = [found[:2] for found in find_identifiers(text.replace("_", " "), self.known, bare_numbers=False)]
        spans += (found[:2] for found in find_identifiers(text, bare_numbers=False)) if "@" in text else ()
        spans += (match.span() for match in self._whole.finditer(text)) if self._whole else ()
        return self._counted(text, masked_text(text, spans) if spans else text)

    def value(self, value: Any, whole: bool = False) -> Any:
        """Any JSON value. With `whole`, or under a key such as `patient_name`, all of it is masked."""
        if isinstance(value, Mapping):
            return {self.text(k): self.value(item, whole or bool(kind_of(k, item))) for k, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(item, whole) for item in value]
        if value is None or isinstance(value, bool):
            return value
        shown = str(value)
        hidden = self._counted(shown, blanked(shown)) if whole else self.text(shown)
        return value if hidden == shown else hidden

    def copied(self, text: str) -> str:
        """For what a program wrote, which holds an identifier only if it took one from the report."""
        return self.text(text) if self.known else text

    def _counted(self, before: str, after: str) -> str:
        self.count += before != after
        return after


def masked(report: Report) -> Report:
    return Masking(report).report


class Masking:
    """`report` is the masked report, `count` how many identifiers its text had and how many other fields held one."""

    def __init__(self, report: Report) -> None:
        text = report.text
        listed = identifiers_of(report)
        spans = [(each.start, each.end) for each in listed]
        hidden = masked_text(text, spans) if spans else text
        found = [each for each in listed if text[each.start : each.end] != hidden[each.start : each.end]]
        self.scrubber = scrubber = Scrubber([*((text[f.start : f.end], f.kind) for f in found), *named_in(report.meta)])
        self._changed = sorted({place for start, end in spans for place in range(start, end)})
        self.report = replace(
            report,
            text=hidden,
            meta=scrubber.value(report.meta),
            note=report.note and scrubber.text(report.note),
            phrases=report.phrases and tuple(map(self._tag, report.phrases)),
            relations=report.relations and tuple(map(self._tag, report.relations)),
        )
        self.count = len(found) + scrubber.count
        # What follows repeats the words of the text, and so is not counted again.
        if report.sentences:
            self.report = replace(
                self.report, sentences=tuple(self._sentence(each, hidden) for each in report.sentences)
            )

    def _touches(self, start: int, end: int) -> bool:
        index = bisect_right(self._changed, start - 1)
        return index < len(self._changed) and self._changed[index] < end

    def _tag(self, tag: Tag) -> Tag:
        scrubber = self.scrubber
        if tag.note:
            tag = replace(tag, note=scrubber.text(tag.note))
        if tag.attributes:
            tag = replace(tag, attributes=scrubber.value(tag.attributes))
        if not scrubber.known:
            return tag
        if isinstance(tag, Relation):
            return replace(tag, evidence=tuple(map(scrubber.copied, tag.evidence)))
        return replace(
            tag, codes=tuple(Code(c.system, scrubber.copied(c.code), scrubber.copied(c.term)) for c in tag.codes)
        )

    def _sentence(self, sentence: Sentence, text: str) -> Sentence:
        extra = sentence.extra
        if extra:
            comments = [
                self._comment(str(line), text[sentence.start : sentence.end]) for line in extra.get("comments", ())
            ]
            rest = self.scrubber.value({key: value for key, value in extra.items() if key != "comments"})
            extra = ({"comments": comments} if "comments" in extra else {}) | rest
        if not self.scrubber.known:
            return replace(sentence, extra=extra) if extra else sentence
        return replace(sentence, tokens=tuple(map(self._token, sentence.tokens)), extra=extra)

    def _comment(self, line: str, text: str) -> str:
        if not re.match(r"#\s*text\s*=", line):
            return self.scrubber.text(line)
        is_same = "".join(line.partition("=")[2].split()) == "".join(text.split())
        return line if is_same else f"# text = {' '.join(text.split())}"

    def _token(self, token: Token) -> Token:
        if not self._touches(token.start, token.end):
            return replace(token, extra=self._extra(token.extra, False)) if token.extra else token
        # An analysis starts with its root: `yılmaz+Noun+Gen`.
        root, plus, tags = (token.analysis or "").partition("+")
        return replace(
            token,
            lemma=token.lemma and blanked(token.lemma),
            form=token.form and blanked(token.form),
            analysis=token.analysis and blanked(root) + plus + tags,
            extra=token.extra and self._extra(token.extra, True),
        )

    def _extra(self, extra: Mapping[str, Any], is_identifier: bool) -> dict[str, Any]:
        """Other tools keep spellings and transliterations of a word beside it."""
        if is_identifier:
            return {key: value for key, value in extra.items() if key in ("xpos", "deps", "multiword")}
        return {key: value if key in ("xpos", "deps") else self.scrubber.value(value) for key, value in extra.items()}
