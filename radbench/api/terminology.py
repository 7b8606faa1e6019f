"""Ranking the terms of an archive."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from radbench.api.inputs import Inputs, in_language, reports_in
from radbench.mining import codes
from radbench.mining.terms.grammar import read_grammar
from radbench.mining.terms.matching import matches
from radbench.mining.terms.ranking import Term, ranked_terms


def terms(
    inputs: Inputs,
    top: int | None = None,
    ranking: str = "auto",
    contexts: str = "sides",
    *,
    lang: str | None = None,
    general: Inputs | None = None,
    grammar: str | Path | None = None,
    vocabularies: Iterable[str | Path] = (),
    examples: int = 0,
    keep_identifiers: bool = False,
) -> list[Term]:
    """The candidate terms, best first, each with up to `examples` lines of concordance.

    `lang` is for reports that do not state theirs. A vocabulary is a file, or the name of one that is loaded.
    """
    with TemporaryDirectory() as folder:
        opened = [_vocabulary(name, Path(folder)) for name in vocabularies]
        found = ranked_terms(
            in_language(reports_in(inputs), lang),
            top,
            ranking,
            contexts,
            general=None if general is None else in_language(reports_in(general), lang),
            grammar=read_grammar(Path(grammar)) if grammar else None,
            examples=examples,
            keep_identifiers=keep_identifiers,
        )
        return [replace(term, matches=matches(term.term, term.base, opened)) for term in found] if opened else found


def _vocabulary(name: str | Path, folder: Path) -> codes.Vocabulary:
    """A file is indexed in `folder`, so that it does not join the user's loaded vocabularies."""
    loaded = [] if Path(name).is_file() else [each for each in codes.vocabularies() if each.name == name]
    return loaded[0] if loaded else codes.load_vocabulary(Path(name), folder=Path(mkdtemp(dir=folder)))
