"""Tagged examples that are like a suggestion: the evidence that a doctor can judge at a glance.

This runs in the learner's process.
"""

from collections.abc import Iterator
from heapq import nlargest
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from radbench.document import Phrase, Report
from radbench.document.markup import corpus
from radbench.project.project import Project

if TYPE_CHECKING:
    from radbench.extraction.extractor import Extractor

_SHOWN, _WORDS_AROUND = 5, 4


class Precedent(NamedTuple):
    excerpt: str  # with the tag's phrases in brackets
    report: str  # empty for the built-in examples


def precedents(
    extractor: "Extractor", path: Path, source: Report, kind: str, asked: dict[str, Phrase]
) -> list[Precedent]:
    """Other tags of this label or type whose words are most like those in each role. A phrase's one role is empty."""
    lang = source.lang or ""
    key = extractor.pack(lang).term_key

    def terms(phrase: str) -> set[str]:
        return {key(word) for word in phrase.split()}

    wanted = {role: terms(phrase.words(source.text)) for role, phrase in asked.items()}
    found: dict[str, tuple[float, Precedent]] = {}
    with Project(path, read_only=True) as project:
        own = ((report, report.id) for report in project.worked_reports())
        for report, name in chain(own, ((report, "") for report in corpus(lang))):
            for roles in _confirmed(report, kind, is_relation="" not in asked):
                if (name, roles) == (source.id, asked):
                    continue
                theirs = {role: terms(phrase.words(report.text)) for role, phrase in roles.items() if role in wanted}
                if likeness := sum(len(wanted[r] & t) / len(wanted[r] | t) for r, t in theirs.items() if t):
                    excerpt = _excerpt(report.text, list(roles.values()))
                    found.setdefault(excerpt, (likeness, Precedent(excerpt, name)))
    return [precedent for _, precedent in nlargest(_SHOWN, found.values(), key=lambda pair: pair[0])]


def _confirmed(report: Report, kind: str, is_relation: bool) -> Iterator[dict[str, Phrase]]:
    phrases = report.phrases_by_id()
    if not is_relation:
        yield from ({"": phrase} for phrase in phrases.values() if phrase.label == kind and not phrase.suggested)
        return
    for relation in report.relations or ():
        if relation.type == kind and not relation.suggested:
            yield {role: phrases[name] for role, name in relation.args.items()}


def _excerpt(text: str, phrases: list[Phrase]) -> str:
    phrases.sort(key=lambda phrase: phrase.start)
    marked, reached = "", phrases[0].start
    for phrase in phrases:
        marked, reached = f"{marked}{text[reached : phrase.start]}[{phrase.words(text)}]", phrase.end
    before, after = text[: phrases[0].start].split(), f"{marked}{text[reached:]}".split()
    kept = len(marked.split()) + _WORDS_AROUND
    return " ".join(
        ["…"] * (len(before) > _WORDS_AROUND) + before[-_WORDS_AROUND:] + after[:kept] + ["…"] * (len(after) > kept)
    )
