"""Mining a project's terms, as a background job."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from radbench.document import Report
from radbench.language.pack import LanguagePack
from radbench.mining.codes import vocabularies
from radbench.mining.terms.glossary import Identity, identity
from radbench.mining.terms.matching import matches
from radbench.mining.terms.ranking import Term, ranked_terms
from radbench.progress import Progress, part, silent
from radbench.project.models import Models
from radbench.project.project import Project

TERMS_LISTED = 2000
_EXAMPLES = 30


def reading(project: Project, progress: Progress) -> Iterator[Report]:
    total = len(project)
    for number, report in enumerate(project.reports()):
        progress(number / total, "Reading the reports")
        yield report


def adapted_packs(project: Project) -> dict[str, LanguagePack]:
    """The packs that have learned from the project's picks and roots."""
    return {lang: known.pack for lang, known in Models(project).extractor().languages.items() if known.pack.folder}


def mine_terms(path: Path, ranking: str, contexts: str, progress: Progress = silent) -> dict[Identity, Term]:
    """The best terms with their concordances, their matches in the loaded vocabularies, and their likely labels."""
    from radbench.project.mining import term_labels

    with Project(path, read_only=True) as project:
        reports, packs = reading(project, part(progress, 0, 0.6)), adapted_packs(project)
        found = ranked_terms(reports, TERMS_LISTED, ranking, contexts, packs=packs, examples=_EXAMPLES)
        labels = term_labels(project, [(term.term, term.lang) for term in found], part(progress, 0.6, 0.85))
    loaded, terms = vocabularies(), dict[Identity, Term]()
    for number, term in enumerate(found):
        progress(0.85 + 0.15 * number / len(found), "Looking the terms up")
        full = replace(term, label=labels[number].label, matches=matches(term.term, term.base, loaded))
        terms.setdefault(identity(term.term, term.lang), full)
    return terms
