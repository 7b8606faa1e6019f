"""From reports to ranked sentences: mine the dictionary, then match it."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial

from radbench.document import Report, Span
from radbench.document.masking import masked
from radbench.errors import RadbenchWarning
from radbench.mining.causal.dictionary import Pattern
from radbench.mining.causal.parsing import Line, Packs, in_batches, lines, trees
from radbench.mining.causal.paths import Tree
from radbench.mining.causal.patterns import Corpus, mine_patterns
from radbench.mining.causal.scoring import Causes, Matcher, Scored, score
from radbench.mining.causal.seeds import Seed
from radbench.progress import Progress, part, silent

Corpora = dict[str, Corpus]
# Like `map`. The caller may spread the batches over processes.
Spread = Callable[[Callable[..., Corpora], Iterable[list[Line]]], Iterable[Corpora]]

OWN_CORPUS = 20_000  # distinct sentences of the inputs that are mined when there is no corpus; their trees are held
_BATCH = 1000
_USEFUL_LENGTHS = range(3, 61)  # of a sentence of the corpus, in tokens; a longer one is seldom parsed right


def find_causes(
    reports: Iterable[Report],
    corpus: Iterable[Report] | None = None,
    seeds: Sequence[Seed] = (),
    *,
    patterns: Sequence[Pattern] | None = None,
    pruned: Collection[str] = (),
    packs: Packs = None,
    keep_identifiers: bool = False,
    spread: Spread = map,
    progress: Progress = silent,
) -> Causes:
    """Score every sentence, by the given `patterns` or by those mined from `corpus`, or else from the reports.

    `pruned` names the paths of patterns that must not count.
    """
    progress(0, "Reading the reports")
    if not keep_identifiers:
        # Before parsing, so that no name gets into a pattern either.
        reports, corpus = map(masked, reports), None if corpus is None else map(masked, corpus)
    places, distinct = _sentences(reports)
    languages = sorted({line.lang for line in distinct})
    held: list[Tree] = []
    if patterns is None:
        corpora: Corpora = defaultdict(Corpus)
        if corpus is None:
            for tree in _parsed(distinct[:OWN_CORPUS], packs, part(progress, 0.05, 0.7)):
                held.append(tree)
                corpora[tree.lang].add(tree)
        else:
            _add_corpus(corpora, corpus, languages, packs, spread, part(progress, 0.05, 0.7))
        progress(0.7, "Finding paraphrases")
        patterns = [p for lang in languages for p in mine_patterns(corpora[lang], lang, seeds)]
    for lang in languages:
        if not any(pattern.lang == lang and pattern.weight > 0 for pattern in patterns):
            message = f"there is no seed or pattern in the language {lang!r}, so its sentences score 0"
            warnings.warn(message, RadbenchWarning, stacklevel=2)
    matchers = {lang: Matcher((p for p in patterns if p.path not in pruned), lang) for lang in languages}
    rest = _parsed(distinct[len(held) :], packs, part(progress, 0.75, 1))
    hits = [matchers[tree.lang].hits(tree) for source in (held, rest) for tree in source]
    scores = list(map(score, hits))
    found = [Scored(name, span, distinct[n].text, distinct[n].lang, scores[n], hits[n]) for name, span, n in places]
    return Causes(sorted(found, key=lambda sentence: -sentence.score), list(patterns))


def _sentences(reports: Iterable[Report]) -> tuple[list[tuple[str, Span, int]], list[Line]]:
    """Each sentence's report, its place and its number among the distinct sentences; and those."""
    numbers: dict[tuple[str, str, str], int] = {}
    places, distinct = [], list[Line]()
    for report in reports:
        for span, line in lines(report):
            if (number := numbers.setdefault(line.key, len(numbers))) == len(distinct):
                distinct.append(line)
            places.append((report.id, span, number))
    return places, distinct


def _parsed(wanted: Sequence[Line], packs: Packs, progress: Progress) -> Iterator[Tree]:
    for number, tree in enumerate(trees(wanted, packs)):
        if not number % 200:
            progress(number / len(wanted), "Parsing the sentences")
        yield tree


def _add_corpus(
    corpora: Corpora, corpus: Iterable[Report], languages: list[str], packs: Packs, spread: Spread, progress: Progress
) -> None:
    def useful() -> Iterator[Line]:
        seen = set()
        for report in corpus:
            for _, line in lines(report):
                if line.lang in languages and len(line.spans) in _USEFUL_LENGTHS and line.key not in seen:
                    seen.add(line.key)
                    yield line

    for number, found in enumerate(spread(partial(paths_in, packs=packs), in_batches(useful(), _BATCH)), 1):
        progress(number / (number + 30), "Parsing the corpus")  # its length is not known beforehand
        for lang, more in found.items():
            corpora[lang].update(more)
    if missing := [lang for lang in languages if not corpora[lang].triples]:
        message = f"the corpus has no usable sentence in {', '.join(missing)}, so only the seeds' own patterns count"
        warnings.warn(message, RadbenchWarning, stacklevel=3)


def paths_in(batch: list[Line], packs: Packs = None, progress: Progress = silent) -> Corpora:
    corpora: Corpora = defaultdict(Corpus)
    for tree in trees(batch, packs):
        corpora[tree.lang].add(tree)
    return corpora
