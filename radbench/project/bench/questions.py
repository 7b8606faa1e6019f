"""The questions that the bench asks of a project. They run in a worker, which keeps the analysed sentences."""

import gc
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from radbench.document import Report, TagKey
from radbench.document.edits.common import editable, find
from radbench.document.review import confirmed_only
from radbench.document.segmentation import language_of, segmented
from radbench.errors import RadbenchError
from radbench.extraction.extractor import Extractor
from radbench.language.pack import analysed
from radbench.progress import Progress, silent
from radbench.project.bench.choices import HISTORIES, Choices, rule_settings
from radbench.project.models import Models
from radbench.project.project import Project
from radbench.project.schemes import model_names
from radbench.rules.book import examples
from radbench.rules.comparison import Pairing, Unseen, paired, recounted, unseen_counts
from radbench.rules.covering import CoveringLearner
from radbench.rules.index import Index
from radbench.rules.inquiry import Group, Inquiry, Sighting
from radbench.rules.learned import LearnedRule, sentence_mark
from radbench.rules.matching import Match
from radbench.rules.rule import Rule
from radbench.rules.template_preview import TemplatePreview
from radbench.rules.training import Training

# The reports that people have worked on come first.
MAX_SENTENCES = 20_000
_MAX_CROSS_VALIDATED = 2_000
_ANALYSED_AT_ONCE = 40


@dataclass(frozen=True)
class Overview:
    rules: list[LearnedRule]
    curve: list[tuple[int, int]]
    examples: int  # of the model's training
    sentences: int
    confirmed: int
    complete: bool  # whether those are all the project's sentences in this language
    version: str


class Evidence(NamedTuple):
    """Why a relation was found, or why not."""

    lang: str
    relation: Sighting
    rules: list[Sighting]  # those that find it, then the nearest
    method: str
    weights: list[tuple[str, float]]


def _rules(project: Project, lang: str, version: str | None = None) -> CoveringLearner:
    learner = Models(project).extractor(version).rules(lang)
    return learner if version else learner.with_choices(rule_settings(project), lang)


class Bench:
    """One language of one project. `overview` reads the project again; the other questions use what it read."""

    def __init__(self, path: Path, lang: str) -> None:
        self.path, self.lang = path, lang
        self.progress: Progress = silent
        self.inquiry, self.model = Inquiry([]), CoveringLearner()
        self._complete = True
        self._revision = -1
        self._analysed: dict[str, tuple[Report, Report]] = {}  # as stored, and with analyses and phrases
        self._templates: TemplatePreview | None = None

    def _wanted(self, project: Project, worked_only: bool, limit: int) -> Iterator[tuple[Report, Report]]:
        """Each report as stored and as segmented."""
        seen, count, self._complete = set(), 0, True
        for stored in chain(project.worked_reports(), () if worked_only else project.reports()):
            if stored.id in seen or language_of(stored) != self.lang:
                continue
            if count >= limit:
                self._complete = False
                return
            seen.add(stored.id)
            known = self._analysed.get(stored.id)
            same = known and (known[0].text, known[0].sentences) == (stored.text, stored.sentences)
            report = editable(segmented(replace(stored, sentences=known[1].sentences) if known and same else stored))
            count += len(report.sentences or ())
            # What a blind subset hides on the desk must not show here.
            if not project.is_blind(stored.id):
                yield stored, report

    def _read(self, project: Project, worked_only: bool = False, limit: int = MAX_SENTENCES) -> list[Report]:
        model, names = Models(project).extractor(), model_names(project)
        wanted, done = list(self._wanted(project, worked_only, limit)), dict[str, tuple[Report, Report]]()
        for start in range(0, len(wanted), _ANALYSED_AT_ONCE):
            self.progress(start / len(wanted), "Reading the sentences")
            batch = wanted[start : start + _ANALYSED_AT_ONCE]
            reports = [names.apply(report) for _, report in batch]
            untagged = [report for report in reports if not report.phrases and not report.reviewed]
            tagged = {report.id: report for report in model.suggest_many(untagged)}
            filled = analysed((tagged.get(r.id, r) for r in reports), packs={self.lang: model.pack(self.lang)})
            done |= {stored.id: (stored, report) for (stored, _), report in zip(batch, filled, strict=True)}
        self._analysed = done
        return [report for _, report in done.values()]

    def overview(self) -> Overview:
        with Project(self.path, read_only=True) as project, project.file.snapshot():
            if project.revision != self._revision:
                self.inquiry, self._revision, self._templates = Inquiry(self._read(project)), project.revision, None
            self.model, version = _rules(project, self.lang), Models(project).current
            histories = project.setting(HISTORIES, {})
        rules = [
            replace(rule, history=LearnedRule.from_json(histories[rule.text]).history)
            if not rule.history and rule.text in histories
            else rule
            for rule in recounted(self.model.rules, self.inquiry)
        ]
        counts = len(self.inquiry.confirmed), int(self.inquiry.confirmed.sum())
        return Overview(rules, self.model.curve, self.model.examples, *counts, self._complete, version)

    def _ready(self) -> Inquiry:
        if self._revision < 0:
            self.overview()
        return self.inquiry

    def matches(self, rule: Rule) -> dict[str, Group]:
        groups = self._ready().matches(rule)
        return groups | {"near": self.inquiry.near_misses(rule)}

    def preview(self, before: Rule | None, after: Rule) -> dict[str, Group]:
        return self._ready().preview(before, after)

    def template_preview(self, edited: str) -> dict[str, Group]:
        self._ready()
        with Project(self.path, read_only=True) as project:
            saved = Choices(project, self.lang).templates
        if not self._templates or self._templates.saved != saved:
            self._templates = TemplatePreview(self.inquiry, self.lang, saved)
        return self._templates.preview(edited)

    def seed(self, learned: LearnedRule) -> Sighting | None:
        """None if the rule was learned from a sentence that this project does not have."""
        inquiry, history = self._ready(), learned.history
        for number in dict.fromkeys(inquiry.sentences(learned.rule).tolist()) if history else ():
            if history and sentence_mark(inquiry.index, number) == history.sentence:
                offset = inquiry.index.entries[number].sentence.start
                parts = tuple((role, start + offset, end + offset) for role, start, end in history.seed.parts)
                match = Match(number, TagKey(history.seed.kind, parts))
                return next(iter(inquiry.nearest([learned.rule], match)), inquiry.sighting(match))
        return None

    def examples(self) -> dict[tuple[str, str], list[Sighting]]:
        inquiry = self._ready()
        return examples(self.lang, self.model.rules, inquiry)

    def unseen(self) -> dict[str, Unseen]:
        """Slow, and so for a worker of its own."""
        with Project(self.path, read_only=True) as project, project.file.snapshot():
            reports, model = self._read(project, True, _MAX_CROSS_VALIDATED), _rules(project, self.lang)
        return unseen_counts(model, Inquiry(confirmed_only(reports, "relations")), self.progress)

    def compare(self, old: str, new: str) -> list[Pairing]:
        inquiry = self._ready()
        with Project(self.path, read_only=True) as project:
            return paired(_rules(project, self.lang, old).rules, _rules(project, self.lang, new).rules, inquiry)

    def _alone(self, project: Project, report_id: str, relation_id: str) -> tuple[Inquiry, Match, Extractor]:
        """One report, in which the relation counts as tagged."""
        model = Models(project).extractor()
        report = model_names(project).apply(project.report(report_id))
        relation = replace(find(report.relations, relation_id), suggested=False)
        inquiry = Inquiry(analysed([replace(report, relations=(relation,))], packs={self.lang: model.pack(self.lang)}))
        if not inquiry.tagged:
            raise RadbenchError("This relation crosses sentences, so no rule can find it.")
        return inquiry, next(iter(inquiry.tagged)), model

    def evidence(self, report_id: str, relation_id: str) -> Evidence:
        with Project(self.path, read_only=True) as project, project.file.snapshot():
            inquiry, match, model = self._alone(project, report_id, relation_id)
            learned = sorted(_rules(project, self.lang).rules, key=lambda rule: -rule.score)
        (report,) = inquiry.index.reports
        weights = model.explain(report, find(report.relations, relation_id)) if model.method != "rules" else []
        nearest = inquiry.nearest((rule.rule for rule in learned if not rule.disabled), match)
        return Evidence(self.lang, inquiry.sighting(match), nearest, model.method, weights)

    def rule_from(self, report_id: str, relation_id: str) -> Rule:
        """The best rule that finds a relation, judged by the confirmed sentences."""
        with Project(self.path, read_only=True) as project, project.file.snapshot():
            inquiry, match, _ = self._alone(project, report_id, relation_id)
            settings, report = rule_settings(project), model_names(project).apply(project.report(report_id))
        entry = inquiry.index.entries[match.sentence]
        # The sentence's other relations, suggested ones too, must not count against the rule.
        inside = [r for r in report.relations or () if {p.id for p in entry.phrases}.issuperset(r.args.values())]
        own = replace(report, sentences=(entry.sentence,), phrases=tuple(entry.phrases), relations=tuple(inside))
        index = Index([own, *confirmed_only(self._ready().index.reports, "relations")])
        if rule := Training(index, settings, 0).rule_from(Match(0, match.key)):
            return rule
        raise RadbenchError("No rule can join these phrases with the present settings.")


_benches: dict[tuple[Path, str], Bench] = {}


def ask(path: Path, lang: str, question: str, *arguments: Any, progress: Progress = silent) -> Any:
    """Call a method of `Bench` by its name."""
    if (path, lang) not in _benches:
        _benches[path, lang] = Bench(path, lang)
    bench = _benches[path, lang]
    bench.progress, before = progress, bench.inquiry
    answer = getattr(bench, question)(*arguments)
    if bench.inquiry is not before:
        # Searching all those tokens for garbage would hold up every tenth preview.
        del before
        gc.unfreeze()
        gc.collect()
        gc.freeze()
    return answer


def languages(path: Path, progress: Progress = silent) -> list[str]:
    """Those of the project's first reports, the commonest first."""
    with Project(path, read_only=True) as project:
        first = chain(islice(project.worked_reports(), 300), islice(project.reports(), 300))
        return [lang for lang, _ in Counter(map(language_of, first)).most_common()]
