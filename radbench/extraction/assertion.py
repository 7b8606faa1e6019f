"""Marks each finding present, absent or uncertain, and says whether it is only history and how it has changed."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from radbench.document import Assertion, Phrase, Report, Span
from radbench.document.review import tags_by_sentence
from radbench.document.segmentation import language_of, segmented
from radbench.extraction.cues import ASPECTS, Scopes, load_cues
from radbench.extraction.passages import Passage, mentions_over
from radbench.language.pack import LanguagePack, load_pack


class Verdict(NamedTuple):
    assertion: Assertion = "present"
    cue: tuple[int, int] | None = None  # in words
    attributes: dict[str, str] | None = None

    def cue_span(self, tokens: Sequence[Span]) -> Span | None:
        return self.cue and (tokens[self.cue[0]][0], tokens[self.cue[1] - 1][1])


def verdicts(passage: Passage, labels: Collection[str], pack: LanguagePack) -> dict[int, Verdict]:
    """The verdict on each mention that has one of `labels`, by its place. A language without cues gets none."""
    places = [place for place, mention in enumerate(passage.mentions) if mention.label in labels]
    cues = load_cues(pack.lang)
    if not places or cues is None:
        return {}
    scopes = Scopes(passage, [passage.mentions[place] for place in places], pack, cues)
    found = {}
    for place, cue, history, change in zip(places, *map(scopes.governing, ASPECTS), strict=True):
        assertion = cast(Assertion, cue.kind.value) if cue else "present"
        attributes = {"history": history.kind.value} if history else {}
        # `No new nodule` is no new finding, and `has not resolved` no resolved one.
        if change and (change.kind.value == "resolved") == (assertion == "absent"):
            attributes["change"] = change.kind.value
        found[place] = Verdict(assertion, cue[:2] if cue and assertion != "present" else None, attributes or None)
    return found


def with_verdict(phrase: Phrase, verdict: Verdict | None, tokens: Sequence[Span]) -> Phrase:
    """The phrase, given the verdict unless it has an assertion already."""
    if verdict is None or phrase.assertion:
        return phrase
    attributes = (verdict.attributes or {}) | dict(phrase.attributes or {})
    return replace(phrase, assertion=verdict.assertion, cue=verdict.cue_span(tokens), attributes=attributes or None)


def asserted(report: Report, labels: Collection[str] = ("finding",)) -> Report:
    """The report, with an assertion on each phrase that has one of `labels` and lacks one."""
    if not any(phrase.label in labels and not phrase.assertion for phrase in report.phrases or ()):
        return report
    pack = load_pack(language_of(report))
    changed: dict[str, Phrase] = {}
    for sentence, phrases, _ in tags_by_sentence(segmented(report)):
        if tokens := [(token.start, token.end) for token in sentence.tokens]:
            found = verdicts(Passage(tuple(sentence.words(report.text)), mentions_over(tokens, phrases)), labels, pack)
            changed |= {phrase.id: with_verdict(phrase, found.get(n), tokens) for n, phrase in enumerate(phrases)}
    return replace(report, phrases=tuple(changed.get(phrase.id, phrase) for phrase in report.phrases or ()))
