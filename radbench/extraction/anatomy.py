"""Whole anatomical phrases, such as `right upper lobe`, joined from the parts that the scheme tags."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from radbench.document import Phrase, Report

ANATOMY = "anatomy"
_JOINING = {"modifier": "modifier", "locative_modifier": "modifier", "possession": "owner"}  # and its describing role
_DESCRIBING = {ANATOMY, "position", "qualifier"}


class WholePhrase(NamedTuple):
    report: str
    start: int
    end: int
    text: str
    parts: tuple[tuple[str, str], ...]  # each part's words and label, in the order of the text


def whole_phrases(report: Report) -> list[WholePhrase]:
    """Each anatomy phrase with its sides, adjectives, organ and owner, as one unbroken stretch of text.

    Parts are joined only across short untagged words: `apex of the left lung` is one phrase, and `the liver is large
    and its contour smooth` has two. Conjuncts that share a part are one phrase, as in the paper.
    """
    by_id = report.phrases_by_id()
    linked: dict[str, set[str]] = defaultdict(set)
    for relation in report.relations or ():
        part, head = (by_id.get(relation.args.get(role, "")) for role in (_JOINING.get(relation.type, ""), "head"))
        if part and head and head.label == ANATOMY and part.label in _DESCRIBING:
            linked[part.id].add(head.id)
            linked[head.id].add(part.id)
    family: dict[str, str] = {}
    for name in by_id:
        waiting = [name]
        while waiting:
            if (member := waiting.pop()) not in family:
                family[member] = name
                waiting += linked[member]
    runs: list[list[Phrase]] = []
    for phrase in sorted(by_id.values(), key=lambda phrase: (phrase.start, phrase.end)):
        last = runs[-1][-1] if runs else None
        if last and family[last.id] == family[phrase.id] and _is_bridge(report.text[last.end : phrase.start]):
            runs[-1].append(phrase)
        else:
            runs.append([phrase])
    return [_whole(report, run) for run in runs if any(part.label == ANATOMY for part in run)]


def _is_bridge(gap: str) -> bool:
    """Articles, prepositions and conjunctions are short words; a verb or a clause between two parts is not."""
    words = gap.split()
    return len(words) <= 2 and all(len(word) <= 4 for word in words) and not set(gap) & set(".;:()")


def _whole(report: Report, parts: list[Phrase]) -> WholePhrase:
    start, end = parts[0].start, max(part.end for part in parts)
    described = tuple((part.words(report.text), part.label) for part in parts)
    return WholePhrase(report.id, start, end, report.text[start:end], described)


def with_whole_phrases(report: Report) -> Report:
    """The report tagged as in the paper: whole anatomical phrases, and nothing else."""
    if report.phrases is None:
        return report
    wholes = enumerate(whole_phrases(report), 1)
    phrases = tuple(Phrase(f"p{number}", whole.start, whole.end, ANATOMY) for number, whole in wholes)
    return replace(report, phrases=phrases, relations=None if report.relations is None else ())
