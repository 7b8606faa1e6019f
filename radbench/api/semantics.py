"""Anatomical phrases, the dictionary of term labels, semantic roles and sentence types."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from radbench.api.inputs import Inputs, in_language, is_project, listed, reports_in
from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.formats.patients import anonymous
from radbench.mining.sentence_types import TypedSentence, typed_sentences
from radbench.progress import Progress, part, silent

if TYPE_CHECKING:
    from radbench.api.extraction import Model
    from radbench.extraction.anatomy import WholePhrase
    from radbench.mining.entities import Entry
    from radbench.mining.roles.marking import Predicate


def anatomy(
    inputs: Inputs, model: "Model" = None, lang: str | None = None, keep_identifiers: bool = False
) -> Iterator["WholePhrase"]:
    """The whole anatomical phrases, each with its parts. Reports without tags are tagged by the model."""
    from radbench.extraction.anatomy import whole_phrases

    return (whole for report in _extracted(inputs, model, lang, keep_identifiers) for whole in whole_phrases(report))


def with_anatomy(
    inputs: Inputs, model: "Model" = None, lang: str | None = None, keep_identifiers: bool = False
) -> Iterator[Report]:
    """The reports tagged with whole anatomical phrases alone, from which a phrase learner learns to give those."""
    from radbench.extraction.anatomy import with_whole_phrases

    return map(with_whole_phrases, _extracted(inputs, model, lang, keep_identifiers))


def dictionary(
    inputs: Inputs,
    top: int = 1000,
    terms: Sequence[str] | None = None,
    learn: Inputs = (),
    from_scratch: bool = False,
    lang: str | None = None,
    keep_identifiers: bool = False,
    progress: Progress = silent,
) -> list["Entry"]:
    """The `top` mined terms, or the given `terms`, each with a label.

    The classifier learns from the confirmed phrases of `inputs` and of `learn`.
    """
    from radbench.document.segmentation import language_of
    from radbench.mining.entities.dictionary import labelled
    from radbench.mining.terms.ranking import ranked_terms

    reports = list(_reports(inputs, lang, keep_identifiers=True))
    if terms is None:
        wanted = [(term.term, term.lang) for term in ranked_terms(reports, top, keep_identifiers=keep_identifiers)]
    else:
        usual = Counter(map(language_of, reports)).most_common(1)
        wanted = [(term, lang or (usual[0][0] if usual else language_of(Report("", term)))) for term in terms]
    tagged = [*reports, *_reports(learn, lang, keep_identifiers=True)]
    return labelled(wanted, lambda: reports, tagged, part(progress, 0.3, 1), from_scratch)


def roles(
    inputs: Inputs,
    learn: Inputs = (),
    from_scratch: bool = False,
    lang: str | None = None,
    keep_identifiers: bool = False,
    progress: Progress = silent,
) -> Iterator["Predicate"]:
    """Each predicate with its arguments. The labeller learns from the roles that are tagged in `learn`."""
    from radbench.mining.roles.marking import Marker

    marker = Marker(_with_role_tags(learn, lang), from_scratch, progress=progress)
    marked = marker.mark(_shown(_with_role_tags(inputs, lang), keep_identifiers))
    return (predicate for _, predicates in marked for predicate in predicates)


def with_roles(
    inputs: Inputs,
    learn: Inputs = (),
    from_scratch: bool = False,
    lang: str | None = None,
    keep_identifiers: bool = False,
    progress: Progress = silent,
) -> Iterator[Report]:
    """The reports with their roles as suggested relations, on their own phrases or else on extracted ones."""
    from radbench.api.extraction import extractor_for
    from radbench.mining.roles.marking import Marker, with_suggested_roles

    marker = Marker(_with_role_tags(learn, lang), from_scratch, progress=progress)
    reports = _shown(extractor_for(None).extract(_with_role_tags(inputs, lang)), keep_identifiers)
    return (with_suggested_roles(*pair) for pair in marker.mark(reports))


def evaluate_roles(
    inputs: Inputs,
    learn: Inputs = (),
    folds: int | None = None,
    from_scratch: bool = False,
    lang: str | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Score on the roles tagged in `inputs`: a labeller that learned from `learn`, or by cross-validation."""
    from radbench.evaluation.chunks import Tally, count_figures
    from radbench.mining.roles.marking import Marker
    from radbench.mining.roles.scoring import RoleScores, cross_validated

    gold, taught = list(_with_role_tags(inputs, lang)), list(_with_role_tags(learn, lang))
    if folds is not None and taught:
        raise RadbenchError("give either roles to learn from or a number of folds, not both")
    if folds is None:
        scores = RoleScores()
        scores.add(Marker(taught, from_scratch, progress=progress), gold)
    else:
        scores = cross_validated(gold, folds, from_scratch, seed, progress)
    if not scores.given:
        raise RadbenchError("there is nothing to score against: no report has confirmed roles")
    tally = Tally()
    for true, predicted in scores.given.elements():
        tally.add(true, predicted)
    return {
        "given_arguments": count_figures(sum(tally.counts.values(), Counter[str]())),
        "found_arguments": count_figures(scores.found),
        "by_role": {role: count_figures(counts) for role, counts in sorted(tally.counts.items())},
    }


def sentences(
    inputs: Inputs, rules: Mapping[str, str] | None = None, lang: str | None = None, keep_identifiers: bool = False
) -> Iterator[TypedSentence]:
    """Each sentence with its type. `rules` has the text of one's own rules by language; a project has its own."""
    for source in listed(inputs):
        own: dict[str, str] = {}
        if not isinstance(source, Report) and is_project(Path(source)):
            from radbench.project.mining import sentence_rule_texts
            from radbench.project.project import Project

            with Project(Path(source), read_only=True) as project:
                own = sentence_rule_texts(project)
        yield from typed_sentences(_reports(source, lang, keep_identifiers), {**own, **(rules or {})})


def _reports(inputs: Inputs, lang: str | None, keep_identifiers: bool) -> Iterator[Report]:
    return _shown(in_language(reports_in(inputs), lang), keep_identifiers)


def _shown(reports: Iterable[Report], keep_identifiers: bool) -> Iterator[Report]:
    return (report if keep_identifiers else anonymous(report)[0] for report in reports)


def _extracted(inputs: Inputs, model: "Model", lang: str | None, keep_identifiers: bool) -> Iterator[Report]:
    from radbench.api.extraction import extractor_for

    return _shown(extractor_for(model).extract(_reports(inputs, lang, keep_identifiers=True)), keep_identifiers)


def _with_role_tags(inputs: Inputs, lang: str | None) -> Iterator[Report]:
    from radbench.mining.roles.propbank import read_propositions

    for source in listed(inputs):
        is_conllu = not isinstance(source, Report) and Path(source).suffix == ".conllu"
        yield from in_language(read_propositions(Path(str(source))) if is_conllu else reports_in(source), lang)
