"""The operations of the command line, under the same names: `from radbench import api; api.extract(...)`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from radbench.api.causes import causal as causal
    from radbench.api.cohorts import export_cohort as export_cohort
    from radbench.api.evaluation import agree as agree
    from radbench.api.evaluation import evaluate as evaluate
    from radbench.api.evaluation import thesis as thesis
    from radbench.api.exporting import export as export
    from radbench.api.extraction import extract as extract
    from radbench.api.extraction import train as train
    from radbench.api.language import analyse as analyse
    from radbench.api.language import pack as pack
    from radbench.api.projects import backup as backup
    from radbench.api.projects import import_ as import_
    from radbench.api.projects import merge as merge
    from radbench.api.projects import restore as restore
    from radbench.api.rule_lists import rule_book as rule_book
    from radbench.api.rule_lists import rules as rules
    from radbench.api.searching import evaluate_search as evaluate_search
    from radbench.api.searching import explain_search as explain_search
    from radbench.api.searching import search as search
    from radbench.api.searching import synonyms as synonyms
    from radbench.api.semantics import anatomy as anatomy
    from radbench.api.semantics import dictionary as dictionary
    from radbench.api.semantics import evaluate_roles as evaluate_roles
    from radbench.api.semantics import roles as roles
    from radbench.api.semantics import sentences as sentences
    from radbench.api.semantics import with_anatomy as with_anatomy
    from radbench.api.semantics import with_roles as with_roles
    from radbench.api.terminology import terms as terms

# Each operation is imported when first used, so that none pays for the libraries of the others.
OPERATIONS = {
    "analyse": "language",
    "terms": "terminology",
    "causal": "causes",
    "pack": "language",
    "anatomy": "semantics",
    "dictionary": "semantics",
    "evaluate_roles": "semantics",
    "roles": "semantics",
    "sentences": "semantics",
    "with_anatomy": "semantics",
    "with_roles": "semantics",
    "extract": "extraction",
    "train": "extraction",
    "evaluate": "evaluation",
    "thesis": "evaluation",
    "agree": "evaluation",
    "rules": "rule_lists",
    "rule_book": "rule_lists",
    "export": "exporting",
    "import_": "projects",
    "merge": "projects",
    "backup": "projects",
    "restore": "projects",
    "search": "searching",
    "explain_search": "searching",
    "export_cohort": "cohorts",
    "synonyms": "searching",
    "evaluate_search": "searching",
}


def __getattr__(name: str) -> Any:
    if name not in OPERATIONS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{OPERATIONS[name]}"), name)
