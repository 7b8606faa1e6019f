"""Taking reports into a project, from a file or from another doctor's copy. Nothing that is there is overwritten."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import count

from radbench.document import Report, Scheme
from radbench.document.edits import retext
from radbench.document.edits.common import editable
from radbench.document.edits.suggestions import own_work
from radbench.document.serial import report_from_json, report_to_json
from radbench.project.combining import combined, differing_sentences
from radbench.project.parts import dumps
from radbench.project.store import Store
from radbench.project.summary import has_work

# What stands for the letters and digits of an identifier in an export.
_MASKS = frozenset("*Xx#█")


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
            self.add(report, blake2b(dumps(report_to_json(report)).encode(), digest_size=8).hexdigest())
        return self.finish()

    def finish(self) -> Imported:
        if self._scheme != self._known_scheme:
            self._store.set_setting("scheme", self._scheme.to_json())
        return Imported(self._added, self._unchanged, tuple(self._merged), tuple(self._disputed), tuple(self._renamed))

    def add(self, report: Report, stamp: str, earlier: Sequence[str] = ()) -> str:
        """Take in the version `stamp` of a report that once had the `earlier` texts. Returns its id here."""
        name = report.id
        for attempt in count(2):
            number = self._store.column(name, "number")
            if number is None:
                self._insert(replace(report, id=name), stamp)
                self._renamed += [(report.id, name)] if name != report.id else []
                break
            if self._store.has_seen(number, stamp):
                self._unchanged += 1
                break
            if self._merge(self._store.read(name), replace(report, id=name), earlier):
                self._store.see(number, stamp)
                break
            name = f"{report.id} ({attempt})"
        return name

    def _insert(self, report: Report, stamp: str) -> None:
        self._store.insert(report, stamp)
        self._cover(report)
        self._added += 1

    def _cover(self, report: Report) -> None:
        if report.phrases:
            self._scheme = self._scheme.covering([report])

    def _merge(self, stored: Report, theirs: Report, earlier: Sequence[str]) -> bool:
        """False if theirs is another report with the same id."""
        mine, my_earlier = stored, [text for _, text in self._store.earlier_texts(stored.id)]
        same = next((text for text in (mine.text, *my_earlier) if is_same_or_masked(text, theirs.text)), None)
        if same is not None:
            theirs = retext(_unmasked(theirs, same), mine.text)
        elif is_same_or_masked(theirs.text, mine.text) or mine.text in earlier:
            mine = retext(_unmasked(mine, theirs.text) if mine.text not in earlier else mine, theirs.text)
        elif set(earlier) & set(my_earlier):
            theirs = retext(theirs, mine.text)
        else:
            return False
        disputed = differing_sentences(mine, theirs, additions_agree=self._annotator is None)
        result = combined(mine, theirs, disputed)
        if has_work(mine) and has_work(theirs) and (disputed or self._annotator is not None):
            self._keep_readings(mine, theirs)
        if disputed:
            self._store.file.run("UPDATE reports SET disputed = 1 WHERE id = ?", stored.id)
            self._disputed.append(stored.id)
        if result == editable(stored):
            self._unchanged += 1
        else:
            self._store.update(stored, result)
            self._cover(result)
            self._merged.append(stored.id)
        return True

    def _keep_readings(self, mine: Report, theirs: Report) -> None:
        """Once versions are combined, the report is nobody's own reading: only the first merge keeps it as one."""
        known = readings(self._store, mine)
        name = author_of(theirs) or self._annotator or "imported"
        if not known:
            known = {author_of(mine) or self._author or "this project": mine}
            add_reading(self._store, *next(iter(known.items())))
        # Two doctors who share a login name still get a reading each.
        add_reading(
            self._store, f"{name} ({self._annotator or 'imported'})" if name == next(iter(known)) else name, theirs
        )


def add_reading(store: Store, annotator: str, report: Report) -> None:
    data = dumps(report_to_json(own_work(editable(report))))
    store.file.run("INSERT INTO readings VALUES (?, ?, ?)", store.number(report.id), annotator, data)


def readings(store: Store, report: Report) -> dict[str, Report]:
    """Each doctor's latest own version of the report, carried over to its present text."""
    rows = store.file.rows(
        "SELECT annotator, json FROM readings WHERE report = ? ORDER BY rowid", store.number(report.id)
    )
    return {name: retext(report_from_json(json.loads(data)), report.text) for name, data in dict(rows).items()}


def author_of(report: Report) -> str:
    """Who made most of the report's tags."""
    tags = (tag for layer in (report.phrases, report.relations) for tag in layer or ())
    authors = Counter(tag.origin.author for tag in tags if tag.origin and tag.origin.author)
    return authors.most_common(1)[0][0] if authors else ""


def is_same_or_masked(text: str, copy: str) -> bool:
    if text == copy or len(text) != len(copy):
        return text == copy
    return all(plain == shown or shown in _MASKS for plain, shown in zip(text, copy, strict=True))


def _unmasked(report: Report, text: str) -> Report:
    return replace(report, text=text)
