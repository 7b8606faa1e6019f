"""A researcher's choices of rules, templates and variations. Each is one undo step and outlives every training."""

from dataclasses import replace
from pathlib import Path

from radbench.document import Phrase, Report, edits
from radbench.errors import RadbenchError
from radbench.progress import Progress, silent
from radbench.project.history import Change
from radbench.project.models import Models, Trained
from radbench.project.project import Project
from radbench.project.schemes import model_names
from radbench.rules.inquiry import Sighting
from radbench.rules.learned import LearnedRule
from radbench.rules.notation import rule_text
from radbench.rules.rule import Constraint, Node, Rule
from radbench.rules.settings import ByLanguage, RuleSettings
from radbench.rules.template_file import parse_templates
from radbench.rules.templates import TemplateSet, builtin_templates

SETTING = "rule_settings"
HISTORIES = "rule_histories"


def rule_settings(project: Project) -> RuleSettings:
    return RuleSettings.from_json(project.setting(SETTING, {}))


def _with(choices: ByLanguage, choice: tuple[str, str], present: bool) -> ByLanguage:
    return (*(other for other in choices if other != choice), *[choice] * present)


class Choices:
    """`label` is the name of the undo step."""

    def __init__(self, project: Project, lang: str) -> None:
        self.project, self.lang = project, lang

    def _save(self, settings: RuleSettings, label: str) -> Change:
        return self.project.set_setting(SETTING, settings.to_json(), label)

    def _marked(self, settings: RuleSettings, text: str, pinned: bool, disabled: bool) -> RuleSettings:
        choice = self.lang, text
        return replace(
            settings, pinned=_with(settings.pinned, choice, pinned), disabled=_with(settings.disabled, choice, disabled)
        )

    def _keep_history(self, learned: LearnedRule) -> None:
        """Training takes a chosen rule as it is, and would forget how it was learned."""
        if learned.history:
            self.project.remember(HISTORIES, self.project.setting(HISTORIES, {}) | {learned.text: learned.to_json()})

    def pin(self, learned: LearnedRule, pinned: bool, label: str) -> Change:
        self._keep_history(learned)
        return self._save(self._marked(rule_settings(self.project), learned.text, pinned, False), label)

    def disable(self, learned: LearnedRule, disabled: bool, label: str) -> Change:
        """A rule that was pinned is pinned again when it is enabled."""
        self._keep_history(learned)
        settings = rule_settings(self.project)
        return self._save(
            self._marked(settings, learned.text, (self.lang, learned.text) in settings.pinned, disabled), label
        )

    def replace(self, old: LearnedRule | None, new: Rule, label: str) -> Change:
        """Pin an edited or new rule. A learned original is disabled, so that it does not come back."""
        settings = rule_settings(self.project)
        if old:
            self._keep_history(old)
            settings = self._marked(settings, old.text, False, old.history is not None)
        return self._save(self._marked(settings, rule_text(new), True, False), label)

    def vary(self, variations: RuleSettings, label: str) -> Change:
        now = rule_settings(self.project)
        return self._save(replace(variations, pinned=now.pinned, disabled=now.disabled, templates=now.templates), label)

    @property
    def templates(self) -> str:
        return TemplateSet(rule_settings(self.project)).text(self.lang)

    def set_templates(self, text: str, label: str) -> Change:
        parse_templates(text)
        settings = rule_settings(self.project)
        others = tuple(pair for pair in settings.templates if pair[0] != self.lang)
        own = () if text == builtin_templates(self.lang) else ((self.lang, text),)
        return self._save(replace(settings, templates=others + own), label)


def blank_rule(project: Project) -> Rule:
    """Something to start from: the scheme's first relation type, between neighbouring phrases."""
    kinds, names = project.scheme.relation_types, model_names(project)
    kind = kinds[0].name if kinds else "relation"
    roles = [names.role(kind, role.name) or role.name for role in kinds[0].roles] if kinds else ["from", "to"]
    nodes = (Node(roles[-1]), *(Node(role, 0, "near") for role in roles[:-1][:1]))
    beside = (Constraint(number, fact) for number in range(1, len(nodes)) for fact in ("before", "gap=0"))
    return Rule(names.type(kind) or kind, "phrases", nodes, frozenset(beside))


def accept_sighting(project: Project, sighting: Sighting, label: str) -> Change:
    """Tag a relation that a rule found, with the phrases that it needs."""
    names, by, kind = model_names(project).inverse(), project.origin(), sighting.key.kind

    def phrase_at(report: Report, start: int, end: int) -> Phrase | None:
        return next((p for p in report.phrases or () if (p.start, p.end) == (start, end)), None)

    def edit(report: Report) -> Report:
        if not report.text.startswith(sighting.text, sighting.start):
            raise RadbenchError("The report's text has changed since this match was found.")
        args = {}
        for role, start, end in sighting.key.parts:
            if not phrase_at(report, start, end):
                report = edits.add_phrase(report, [(start, end)], names.label(sighting.labels[role]) or "", by=by)
            if phrase := phrase_at(report, start, end):
                args[names.role(kind, role) or role] = phrase.id
        return edits.add_relation(report, names.type(kind) or kind, args, by=by)

    return project.edit(sighting.report, label, edit)


def read_model(path: Path, progress: Progress = silent) -> Trained:
    """A model file, checked. This is slow enough for a background job."""
    from radbench.extraction.extractor import Extractor

    model = Extractor.load(path)
    return Trained(model.version, model.method, 0, path.read_bytes())


def adopt_model(project: Project, model: Trained) -> Change:
    """Suggest with a model from elsewhere, until there is something new to learn here."""
    models = Models(project)
    models.add(model, project.store.counter("lessons"))
    return models.restore(model.version)
