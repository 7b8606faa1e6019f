"""What an edit of the templates gains and loses. Only sentences that a changed template could touch are tried."""

from collections import Counter, defaultdict
from dataclasses import replace

from radbench.rules.inquiry import SHOWN, STANDINGS, Group, Inquiry
from radbench.rules.matching import Match
from radbench.rules.settings import RuleSettings
from radbench.rules.suggestions import Proposal
from radbench.rules.template_file import parse_templates
from radbench.rules.template_matching import TemplateMatcher, Word, words_of
from radbench.rules.templates import TemplateSet


class TemplatePreview:
    def __init__(self, inquiry: Inquiry, lang: str, saved: str) -> None:
        self.inquiry, self.lang, self.saved = inquiry, lang, saved
        self._before: dict[int, dict[Match, Proposal]] = {}
        self._sentences: dict[Word, list[int]] = defaultdict(list)
        for number, entry in enumerate(inquiry.index.entries):
            for word in words_of(entry.sentence, inquiry.index.reports[entry.report].text):
                self._sentences[word].append(number)

    def _touched(self, edited: str) -> list[int]:
        old, new = parse_templates(self.saved), parse_templates(edited)
        changed = set(old.templates) ^ set(new.templates)
        kept_old, kept_new = (replace(f, templates=[t for t in f.templates if t not in changed]) for f in (old, new))
        if kept_old != kept_new:  # the order, or the graph rules
            return list(range(len(self.inquiry.index.entries)))
        matcher = TemplateMatcher(changed)
        return sorted({n for word, numbers in self._sentences.items() if matcher.candidates(word) for n in numbers})

    def _found(self, templates: TemplateSet, number: int) -> dict[Match, Proposal]:
        entry = self.inquiry.index.entries[number]
        report = self.inquiry.index.reports[entry.report]
        own = [phrase for phrase in entry.phrases if not phrase.suggested]
        found = templates.in_sentence(report, entry.sentence, own)
        return {Match(number, key): proposal for key, proposal in found.items()}

    def preview(self, edited: str) -> dict[str, Group]:
        old, new = (TemplateSet(RuleSettings(templates=((self.lang, text),))) for text in (self.saved, edited))
        gained: dict[Match, Proposal] = {}
        lost: dict[Match, Proposal] = {}
        for number in self._touched(edited):
            if number not in self._before:
                self._before[number] = self._found(old, number)
            before, after = self._before[number], self._found(new, number)
            gained |= {match: after[match] for match in after if match not in before}
            lost |= {match: before[match] for match in before if match not in after}
        return {"gained": self._group(gained), "lost": self._group(lost)}

    def _group(self, found: dict[Match, Proposal]) -> Group:
        standings = {match: self.inquiry.standing(match) for match in found}
        counts = Counter(standings.values())
        shown = [
            match
            for standing in STANDINGS
            for match in [m for m in found if standings[m] == standing][: SHOWN // max(len(counts), 1)]
        ]
        return Group(
            {name: counts[name] for name in STANDINGS if counts[name]},
            [self.inquiry.sighting(match, found[match].labels) for match in shown],
        )
