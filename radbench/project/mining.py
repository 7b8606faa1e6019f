"""A project's anatomical phrases, term labels, roles and sentence types. Those that take a path are background jobs.

Their lists can be saved, so they show the reports with identifiers masked.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar
from zlib import crc32

from radbench.document import Label, RelationType, Report, Role, Span
from radbench.document.edits.common import overlap
from radbench.document.edits.suggestions import own_work
from radbench.document.masking import masked
from radbench.document.scheme import PALETTE
from radbench.errors import RadbenchError
from radbench.mining.entities import Entry
from radbench.mining.roles import ARGUMENT, PREDICATE
from radbench.mining.roles.tags import is_role, with_roles
from radbench.mining.sentence_types import SentenceRules, TypedSentence, builtin_rules, typed_sentences
from radbench.mining.terms.glossary import Entry as Term
from radbench.mining.terms.glossary import identity
from radbench.progress import Progress, part, silent
from radbench.project import glossary
from radbench.project.history import Change
from radbench.project.models import Models
from radbench.project.project import Project
from radbench.project.schemes import model_names
from radbench.project.terminology import adapted_packs, reading

if TYPE_CHECKING:
    from radbench.extraction.anatomy import WholePhrase
    from radbench.mining.roles.marking import Predicate

T = TypeVar("T")

SENTENCE_RULES = "sentence_rules"
LISTED = 2000  # rows of a list in the window; the commands list all
_USAGE_REPORTS = 1000  # enough to see how a term is used


class Frequent(NamedTuple, Generic[T]):
    first: T
    times: int


class Statement(NamedTuple):
    predicate: "Predicate"
    sentence: str
    fingerprint: int  # of the report's text, to tell whether the offsets still hold


def _taught(project: Project) -> list[Report]:
    return [own_work(project.report(report.id)) for report in project.worked_reports()]


def anatomy_list(path: Path, progress: Progress = silent) -> list[Frequent["WholePhrase"]]:
    """The most frequent whole anatomical phrases; the suffixed forms of one count together."""
    from radbench.document.segmentation import language_of
    from radbench.extraction.anatomy import whole_phrases
    from radbench.mining.entities.usage import key_of, words_of

    counts: Counter[tuple[str, ...]] = Counter()
    firsts: dict[tuple[str, ...], WholePhrase] = {}
    with Project(path, read_only=True) as project:
        extractor, names = Models(project).extractor(), model_names(project)
        for report in map(masked, extractor.extract(map(names.apply, reading(project, progress)))):
            pack = extractor.pack(language_of(report))
            for whole in whole_phrases(report):
                key = key_of(words_of(whole.text), pack)
                counts[key] += 1
                firsts.setdefault(key, whole)
    return [Frequent(firsts[key], times) for key, times in counts.most_common(LISTED)]


def phrase_scores(path: Path, folds: int = 3, progress: Progress = silent) -> dict[str, Any]:
    """The project's phrase learner, cross-validated on its confirmed sentences."""
    from radbench.evaluation.folds import cross_validate, gold_reports
    from radbench.extraction.extractor import Extractor

    with Project(path, read_only=True) as project:
        settings = Models(project).untrained().settings
        gold = gold_reports(map(model_names(project).apply, _taught(project)))
    untrained = partial(Extractor, settings=settings)
    return cross_validate(untrained, gold, max(min(folds, len(gold)), 2), progress=progress).to_json()


def term_labels(project: Project, terms: Sequence[tuple[str, str]], progress: Progress = silent) -> list[Entry]:
    """For each term and its language, a label of the project's scheme, learned from her confirmed phrases too."""
    from radbench.mining.entities.dictionary import labelled

    names, scheme = model_names(project), project.scheme
    back = names.inverse()

    def shown(label: str) -> str:
        name = back.label(label) or ""
        return name if scheme.label(name) else ""

    tagged = [names.apply(report) for report in _taught(project)]
    entries = labelled(terms, lambda: islice(project.reports(), _USAGE_REPORTS), tagged, progress)
    return [e._replace(label=shown(e.label), svm=shown(e.svm), tree=shown(e.tree)) for e in entries]


def dictionary_list(path: Path, progress: Progress = silent) -> list[Entry]:
    from radbench.mining.terms.ranking import ranked_terms

    with Project(path, read_only=True) as project:
        terms = ranked_terms(reading(project, part(progress, 0, 0.5)), LISTED)
        return term_labels(project, [(term.term, term.lang) for term in terms], part(progress, 0.5, 1))


def accept_entries(project: Project, entries: Sequence[Entry]) -> Change:
    """Add terms to those that feed the suggestions. One that she has accepted or dismissed stays as it is."""
    own = {
        identity(e.term, e.lang)
        for kind in (glossary.ACCEPTED, glossary.DISMISSED)
        for e in glossary.entries(project, kind)
    }
    return glossary.accept(
        project, [Term(e.term, e.lang, e.label) for e in entries if identity(e.term, e.lang) not in own]
    )


def statements(path: Path, report_id: str | None, progress: Progress = silent) -> list[Statement]:
    """The predicates of one report, or the first of all reports, each with every word that could be an argument."""
    from radbench.mining.roles.marking import Marker

    found: list[Statement] = []
    with Project(path, read_only=True) as project:
        marker = Marker(_taught(project), packs=adapted_packs(project), progress=part(progress, 0, 0.5))
        reports = [project.report(report_id)] if report_id and report_id in project else project.reports()
        for report, predicates in marker.mark(map(masked, reports), with_others=True):
            fingerprint = _fingerprint(project.stored(report.id))
            found += [Statement(each, report.text[slice(*each.sentence)], fingerprint) for each in predicates]
            progress(0.5 + 0.5 * min(len(found) / LISTED, 1), "Marking roles")
            if len(found) >= LISTED:
                break
    return found[:LISTED]


def _fingerprint(report: Report) -> int:
    return crc32(report.text.encode("utf-8", "replace"))


def is_tagged(project: Project, statement: Statement) -> bool:
    """Whether the report holds a person's roles for this predicate, or her word that it has none."""
    name, word = statement.predicate.report, statement.predicate.span
    if name not in project:
        return False
    report = project.report(name)
    verbs = {r.args[PREDICATE] for r in report.relations or () if is_role(r.args) and not r.suggested}
    own = (p for p in report.phrases or () if p.id in verbs or (p.label == PREDICATE and not p.suggested))
    return any(overlap((phrase.start, phrase.end), word) for phrase in own)


def confirm_roles(project: Project, statement: Statement, roles: Mapping[Span, str], label: str) -> Change:
    """Tag a predicate's roles as relations, in one undo step with the names that the scheme still lacks."""
    name, scheme = statement.predicate.report, project.scheme
    if name not in project or _fingerprint(project.report(name)) != statement.fingerprint:
        raise RadbenchError("The report's text has changed since this match was found.")
    ends = (Role(PREDICATE), Role(ARGUMENT))
    for role in roles.values():
        kind = scheme.relation_type(role)
        if kind and {end.name for end in kind.roles} != {PREDICATE, ARGUMENT}:
            raise RadbenchError(f"the scheme already has a relation type {role!r} with other roles; rename it first")
    labels = (Label(*pair) for pair in ((PREDICATE, PALETTE[-2]), (ARGUMENT, PALETTE[-1])) if not scheme.label(pair[0]))
    kinds = (RelationType(role, ends) for role in dict.fromkeys(roles.values()) if not scheme.relation_type(role))
    grown = replace(scheme, labels=(*scheme.labels, *labels), relation_types=(*scheme.relation_types, *kinds))
    edit = partial(with_roles, predicate=statement.predicate.span, roles=roles, by=project.origin())
    return project.edit_many(label, {name: edit}, {"scheme": grown.to_json()} if grown != scheme else {})


def sentence_rule_texts(project: Project) -> dict[str, str]:
    """By language, the rules that she has edited."""
    return dict(project.setting(SENTENCE_RULES, {}))


def set_sentence_rules(project: Project, lang: str, text: str, label: str) -> Change:
    SentenceRules(text, lang)
    others = {name: rules for name, rules in sentence_rule_texts(project).items() if name != lang}
    return project.set_setting(SENTENCE_RULES, others | ({} if text == builtin_rules(lang) else {lang: text}), label)


def sentence_list(path: Path, progress: Progress = silent) -> tuple[list[Frequent[TypedSentence]], Counter[str]]:
    """The most frequent sentences of each type, and the number of all sentences of each."""
    counts: dict[str, Counter[str]] = {}
    firsts: dict[tuple[str, str], TypedSentence] = {}
    with Project(path, read_only=True) as project:
        reports = map(masked, reading(project, progress))
        for sentence in typed_sentences(reports, sentence_rule_texts(project)):
            counts.setdefault(sentence.type, Counter())[sentence.text] += 1
            firsts.setdefault((sentence.type, sentence.text), sentence)
    rows = [
        Frequent(firsts[kind, text], times)
        for kind, texts in counts.items()
        for text, times in texts.most_common(LISTED // len(counts))
    ]
    return sorted(rows, key=lambda row: -row.times), Counter({kind: texts.total() for kind, texts in counts.items()})
