"""A model's rules, as a list and as a rule book."""

from pathlib import Path
from typing import Any

from radbench.api.extraction import Model, extractor_for
from radbench.api.inputs import Inputs, reports_in
from radbench.document import default_scheme
from radbench.errors import RadbenchError
from radbench.extraction.extractor import Extractor
from radbench.extraction.knowledge import MODELS
from radbench.graphs.drawing import Look
from radbench.language.pack import analysed
from radbench.rules import book
from radbench.rules.drawing import Pen
from radbench.rules.inquiry import Inquiry, Sighting
from radbench.rules.learned import LearnedRule
from radbench.rules.wording import Wording


def _learned(source: Model, lang: str | None) -> tuple[Extractor, dict[str, list[LearnedRule]]]:
    model = extractor_for(source)
    if model.method in ("svm", "templates"):
        raise RadbenchError(f"this model uses the method {model.method}, which has no learned rules")
    languages = [lang] if lang else list(model.languages) or sorted(path.stem for path in MODELS.glob("*.model"))
    learners = {code: model.rules(code) for code in languages}
    if isinstance(source, str | Path) and Path(source).suffix == ".radbench":
        from radbench.project.bench.choices import rule_settings
        from radbench.project.project import Project

        # Choices count at once, also before the project has trained again.
        with Project(source, read_only=True) as project:
            learners = {code: each.with_choices(rule_settings(project), code) for code, each in learners.items()}
    return model, {code: learner.rules for code, learner in learners.items()}


def rules(model: Model = None, lang: str | None = None) -> list[dict[str, Any]]:
    """One row for each rule of a model file, a project or the built-in model. The counts are of its training."""
    wording = Wording()
    return [
        {"type": rule.rule.type, "text": rule.text, "covered": rule.covered, "precision": round(rule.precision, 4)}
        | {"errors": rule.errors, "unique": rule.unique, "lang": code, "pinned": rule.pinned, "disabled": rule.disabled}
        | {"sentence": wording.sentence(rule.rule)}
        for code, learned in _learned(model, lang)[1].items()
        for rule in learned
    ]


def rule_book(model: Model = None, lang: str | None = None, examples: Inputs = ()) -> str:
    """The rules as one HTML page. It quotes no sentence but those of `examples`, with identifiers masked."""
    extractor, learned = _learned(model, lang)
    reports = list(extractor.extract(reports_in(examples)))
    quoted: dict[tuple[str, str], list[Sighting]] = {}
    for code, own in learned.items():
        alike = analysed((r for r in reports if r.lang == code), packs={code: extractor.pack(code)})
        quoted |= book.examples(code, own, Inquiry(alike))
    return book.rule_book(learned, Pen(Look(default_scheme()), Wording()), quoted)
