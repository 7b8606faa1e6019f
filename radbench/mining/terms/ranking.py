"""From reports to a ranked list of terms."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from radbench.document import Report
from radbench.errors import RadbenchError, RadbenchWarning
from radbench.language.pack import LanguagePack
from radbench.mining.terms import CONTEXTS, RANKINGS
from radbench.mining.terms.counting import Counts, Key, counted
from radbench.mining.terms.general import General, shipped_general
from radbench.mining.terms.grammar import Grammar
from radbench.mining.terms.matching import Match
from radbench.mining.terms.measures import c_values, nc_values
from radbench.mining.terms.sightings import Sighting
from radbench.mining.terms.termhood import termhoods


@dataclass(frozen=True, slots=True)
class Term:
    term: str  # as it is most often written
    score: float
    lang: str
    base: str  # the simplified base form: the lemmas in a row
    frequency: int
    nested: int  # how many of those times it is inside a longer phrase
    reports: int
    sightings: tuple[Sighting, ...] = ()
    matches: tuple[Match, ...] = ()  # in the vocabularies, best first
    label: str = ""  # the one that it probably takes


def scores(counts: Counts, ranking: str, contexts: str, general: General) -> dict[Key, float]:
    if ranking == "auto":
        return termhoods(counts, general)
    if ranking == "frequency":
        return {key: float(candidate.frequency) for key, candidate in counts.candidates.items()}
    if ranking == "nc-value":
        return nc_values(counts.candidates, contexts)
    values, size = c_values(counts.candidates, contexts), counts.words.total()
    if ranking == "contrast":
        return {key: value - general.value(key, size) for key, value in values.items()}
    return values


def ranked_terms(
    reports: Iterable[Report],
    top: int | None = None,
    ranking: str = "auto",
    contexts: str = "sides",
    *,
    general: Iterable[Report] | None = None,
    grammar: Grammar | None = None,
    packs: Mapping[str, LanguagePack] | None = None,
    examples: int = 0,
    keep_identifiers: bool = False,
) -> list[Term]:
    """The terms of all languages, best first. `general` takes the place of the shipped counts of general text."""
    for kind, value, known in (("ranking", ranking, RANKINGS), ("way of counting contexts", contexts, CONTEXTS)):
        if value not in known:
            raise RadbenchError(f"there is no {kind} {value!r}; choose one of {', '.join(known)}")
    if top is not None and top < 1:
        raise RadbenchError("the number of terms must be at least 1")
    languages = counted(reports, grammar, packs, examples, keep_identifiers)
    for lang in (lang for lang, counts in languages.items() if not counts.pack.folder and not counts.candidates):
        message = f"no pack tags the language {lang!r}, so it has no terms; train one with `radbench pack`"
        warnings.warn(message, RadbenchWarning, stacklevel=2)
    own = {lang: General.of(counts) for lang, counts in counted(general or (), grammar, packs, 0, True).items()}
    if general is not None and languages and own.keys().isdisjoint(languages):
        raise RadbenchError(f"the general corpus has no text in the reports' language ({', '.join(languages)})")
    rows = [
        (-round(score, 4), -counts.candidates[key].frequency, key, lang)
        for lang, counts in languages.items()
        for key, score in scores(counts, ranking, contexts, own.get(lang) or shipped_general(lang)).items()
        if counts.candidates[key].frequency
    ]
    return [
        Term(c.usual_form(lang), -score or 0.0, lang, c.base, c.frequency, c.nested, c.reports, tuple(c.sightings))
        for score, _, key, lang in sorted(rows)[:top]
        for c in [languages[lang].candidates[key]]
    ]
