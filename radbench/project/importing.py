"""Taking reports into a project, from a file or from another doctor's copy. Nothing that is there is overwritten."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import count

from radbench.document import Report, Scheme
from radbench.document.edits import retext, unconfirm
from radbench.document.edits.common import editable
from radbench.document.serial import report_to_json
from radbench.project.combining import caught_up, combined, differing_sentences, is_same_or_masked, news, unsettled
from radbench.project.parts import dumps
from radbench.project.store import Store
from radbench.project.summary import has_work
from radbench.project.token_differences import token_differences


@dataclass(frozen=True, slots=True)
class Imported:
    added: int = 0
    unchanged: int = 0
    merged: tuple[str, ...] = ()  # known reports that gained annotations
    disputed: tuple[str, ...] = ()  # those of them in which confirmed sentences differ
    renamed: tuple[tuple[str, str], ...] = ()  # a known id with another text, and the id under which it was added

    def __add__(self, other: "Imported") -> "Imported":
        return Imported(
            self.added + other.added,
            self.unchanged + other.unchanged,
            self.merged + other.merged,
            self.disputed + other.disputed,
            self.renamed + other.renamed,
        )

    def summary(self) -> str:
        lines = [f"{self.added} added, {len(self.merged)} with new annotations, {self.unchanged} already there"]
        lines += (f"{old!r} is known with another text, and was added as {new!r}" for old, new in self.renamed[:10])
        if len(self.renamed) > 10:
            lines.append(f"{len(self.renamed) - 10} more known ids had another text, and were added in the same way")
        if self.disputed:
            lines.append(f"{len(self.disputed)} have differences to settle; both versions are kept")
        return "\n".join(lines)


@dataclass(frozen=True, slots=True)
class Past:
    """What another copy of the project knows of a report besides the report: its texts before mends, and readings."""

    editor: str = ""  # who last worked on it there
    texts: Sequence[str] = ()
    readings: Mapping[str, Report] = field(default_factory=dict)


class Importer:
    """Runs inside one transaction. `annotator` names the doctor whose copy is merged, and is None for a plain file."""

    def __init__(self, store: Store, scheme: Scheme, annotator: str | None = None, author: str = "") -> None:
        self._store, self._scheme, self._known_scheme = store, scheme, scheme
        self._annotator, self._author = annotator, author
        self._added = self._unchanged = 0
        self._merged: list[str] = []
        self._disputed: list[str] = []
        self._renamed: list[tuple[str, str]] = []

    def add_all(self, reports: Iterable[Report]) -> Imported:
        for report in reports:
            self.add(report, blake2b(dumps(report_to_json(report)).encode(), digest_size=8).hexdigest(), Past())
        return self.finish()

    def finish(self) -> Imported:
        if self._scheme != self._known_scheme:
            self._store.set_setting("scheme", self._scheme.to_json())
        return Imported(self._added, self._unchanged, tuple(self._merged), tuple(self._disputed), tuple(self._renamed))

    def add(self, report: Report, stamp: str, past: Past) -> None:
        """Take in the version `stamp` of a report."""
        name = report.id
        for attempt in count(2):
            number = self._store.column(name, "number")
            if number is None:
                self._insert(replace(report, id=name), stamp, past)
                self._renamed += [(report.id, name)] if name != report.id else []
                break
            if self._store.has_seen(number, stamp):
                self._unchanged += 1
                break
            if self._merge(self._store.read(name), replace(report, id=name), past):
                self._store.see(number, stamp)
                break
            name = f"{report.id} ({attempt})"

    def _insert(self, report: Report, stamp: str, past: Past) -> None:
        self._store.insert(report, stamp)
        for annotator, reading in past.readings.items():
            self._store.add_reading(annotator, replace(reading, id=report.id))
        if past.readings or past.editor:
            self._store.update(report, report, past.editor)  # its status depends on the readings
        self._cover(report)
        self._added += 1

    def _cover(self, report: Report) -> None:
        if report.phrases:
            self._scheme = self._scheme.covering([report])

    def _merge(self, stored: Report, theirs: Report, past: Past) -> bool:
        """False if theirs is another report with the same id."""
        aligned = _aligned(stored, [text for _, text in self._store.earlier_texts(stored.id)], theirs, past.texts)
        if aligned is None:
            return False
        mine, theirs = aligned
        known = self._store.readings(mine)
        editor = self._store.column(mine.id, "editor")
        name = past.editor or author_of(theirs) or self._annotator or "imported"
        own_name = next(iter(known), editor or author_of(mine) or self._author or "this project")
        if name == own_name and has_work(mine):
            name = f"{name} ({self._annotator or 'imported'})"  # two doctors may share a login name
        # A plain file is another doctor's work if its tags say so. Otherwise it is ours, come back with more.
        is_another = self._annotator is not None or author_of(theirs) not in ("", own_name, author_of(mine))
        fresh = news(theirs, known[name]) if name in known else theirs
        disputed = differing_sentences(mine, fresh, additions_agree=not is_another)
        waiting = unsettled(mine, known.values())
        result = combined(mine, fresh, [*disputed, *waiting])
        readings = {key: replace(reading, id=mine.id) for key, reading in past.readings.items() if key not in known}
        if has_work(mine) and has_work(theirs) and (disputed or is_another):
            # Once versions are combined, the report as a whole is nobody's own reading.
            explained = [*waiting, *unsettled(result, {**known, name: theirs}.values())]
            anew = [span for span in disputed if span not in explained]
            ours = caught_up(known[own_name], mine, known.values(), anew) if known else mine
            readings = {own_name: ours, name: theirs} | {k: v for k, v in readings.items() if k not in (own_name, name)}
        for annotator, reading in readings.items():
            self._store.add_reading(annotator, reading)
        earlier = list(token_differences(result, known))
        of_tokens = [each for each in token_differences(result, known | readings) if each not in earlier]
        for difference in of_tokens:
            result = unconfirm(result, difference.span, [difference.layer])
        self._disputed += [stored.id] if disputed or of_tokens else []
        if result == editable(stored) and not readings:
            self._unchanged += 1
        else:
            self._store.update(stored, result, editor if has_work(mine) else past.editor)
            self._cover(result)
            self._merged.append(stored.id)
        return True


def _aligned(
    mine: Report, my_earlier: Sequence[str], theirs: Report, their_earlier: Sequence[str]
) -> tuple[Report, Report] | None:
    """Both on one text, if they are versions of one report: mended by either side, or masked for an export."""
    for text in (mine.text, *my_earlier):
        if is_same_or_masked(text, theirs.text):
            return mine, retext(replace(theirs, text=text), mine.text)
    if mine.text in their_earlier:
        return retext(mine, theirs.text), theirs
    return (mine, retext(theirs, mine.text)) if set(my_earlier) & set(their_earlier) else None


def author_of(report: Report) -> str:
    """Who made most of the report's tags."""
    tags = (tag for layer in (report.phrases, report.relations) for tag in layer or ())
    authors = Counter(tag.origin.author for tag in tags if tag.origin and tag.origin.author)
    return authors.most_common(1)[0][0] if authors else ""
