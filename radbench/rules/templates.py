"""The `templates` method: hand-written templates and three graph rules, with no training (thesis 4.2)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Self

from radbench.document import Phrase, Report, Sentence, Span, TagKey, default_scheme
from radbench.document.review import tags_by_sentence
from radbench.paths import RESOURCES
from radbench.progress import Progress, silent
from radbench.rules.index import Index
from radbench.rules.matching import Match
from radbench.rules.settings import RuleSettings
from radbench.rules.suggestions import Proposal, suggested
from radbench.rules.template_file import TemplateFile, parse_templates
from radbench.rules.template_graph import expanded
from radbench.rules.template_matching import LocalRelation, TemplateMatcher

# Templates have no statistics. These only rank a direct match above one that the graph rules deduced.
_DIRECT, _DEDUCED = 0.6, 0.5


@lru_cache
def builtin_templates(lang: str) -> str:
    """Empty for a language that has none."""
    paths = {path.stem: path for path in (RESOURCES / "templates").glob("*.txt")}
    return paths[lang].read_text(encoding="utf-8") if lang in paths else ""


@lru_cache(maxsize=8)
def _compiled(text: str) -> tuple[TemplateFile, TemplateMatcher]:
    parsed = parse_templates(text)
    return parsed, TemplateMatcher(parsed.templates)


class TemplateSet:
    """The built-in templates of each language, or the user's own from `settings.templates`."""

    needs_parse = False

    def __init__(self, settings: RuleSettings | None = None, seed: int = 0) -> None:
        self.settings = settings or RuleSettings()
        for _, text in self.settings.templates:
            _compiled(text)

    def text(self, lang: str) -> str:
        return dict(self.settings.templates).get(lang, builtin_templates(lang))

    def fit(self, reports: Iterable[Report], progress: Progress = silent) -> Self:
        return self

    def in_sentence(self, report: Report, sentence: Sentence, phrases: list[Phrase]) -> dict[TagKey, Proposal]:
        parsed, matcher = _compiled(self.text(report.lang or ""))
        local, word_labels = matcher.find(sentence, report.text)
        relations = expanded(local, parsed)
        labels = _labels(relations, word_labels)
        found: dict[TagKey, Proposal] = {}
        for relation, evidence in relations.items():
            parts = tuple(sorted((role, *_snapped(span, phrases)) for role, span in relation.parts))
            if len({part[1:] for part in parts}) == len(parts):
                by_role = {role: labels[span] for role, span in relation.parts}
                score = _DIRECT if relation in local else _DEDUCED
                found.setdefault(TagKey(relation.type, parts), Proposal(score, by_role, evidence))
        return found

    def proposals(self, index: Index) -> dict[Match, Proposal]:
        return {
            Match(number, key): proposal
            for number, entry in enumerate(index.entries)
            for key, proposal in self.in_sentence(index.reports[entry.report], entry.sentence, entry.phrases).items()
        }

    def predict(self, report: Report) -> Report:
        found: dict[TagKey, Proposal] = {}
        for sentence, phrases, _ in tags_by_sentence(report):
            found |= self.in_sentence(report, sentence, phrases)
        return suggested(report, found)

    def predict_many(self, reports: Iterable[Report]) -> Iterator[Report]:
        return map(self.predict, reports)

    def to_json(self) -> dict[str, Any]:
        return {"settings": self.settings.to_json()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(RuleSettings.from_json(data["settings"]))


def _snapped(span: Span, phrases: list[Phrase]) -> Span:
    """Where the report has phrases of its own, the last that the span touches stands for it."""
    touched = [phrase for phrase in phrases if phrase.start < span[1] and span[0] < phrase.end]
    return (touched[-1].start, touched[-1].end) if touched else span


def _labels(relations: Iterable[LocalRelation], word_labels: Mapping[int, str]) -> dict[Span, str]:
    """For each phrase, the label that the file gives its last word, or else the one that suits its roles best."""
    usual = {(kind.name, role.name): role.labels for kind in default_scheme().relation_types for role in kind.roles}
    votes: dict[Span, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for relation in relations:
        for role, span in relation.parts:
            labels = usual.get((relation.type, role), ())
            votes[span][""] += 0
            for place, label in enumerate(labels):
                votes[span][label] += 1 / len(labels) ** 2 / (place + 1) + 2 * (word_labels.get(span[1]) == label)
    return {span: max(votes[span], key=votes[span].__getitem__) or word_labels.get(span[1], "") for span in votes}
