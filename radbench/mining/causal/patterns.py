"""Mines the pattern dictionary: the seeds' own paths, and their paraphrases in a corpus."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from radbench.errors import RadbenchWarning
from radbench.mining.causal.dictionary import Pattern
from radbench.mining.causal.paths import Tree
from radbench.mining.causal.seeds import Seed, base_pattern, shipped_seeds
from radbench.mining.causal.triples import Floats, Triple, Triples
from radbench.mining.causal.wording import Cue, cue_of, wording

LEAST_INFORMATION = 1.0  # the paper's ψ
LEAST_SIMILARITY = 0.005  # its θ, here for the margin over the seeds that state no cause
_LEAST_FREQUENCY = 4  # of a path whose slots are compared
_HALF_TRUSTED = 10  # occurrences
_NEAREST = 10  # seeds that vote on a path
_SAME_NOUNS, _MOST = 0.2, 0.55  # weights
_SHARPNESS = 30
_WITHOUT_SUBJECT = 0.5  # such a path seldom states anything


class Corpus:
    """The paths of one language's sentences."""

    def __init__(self) -> None:
        self.triples: Counter[Triple] = Counter()
        self.described: dict[str, tuple[str, Cue]] = {}  # each path's wording and cue, where it was first seen

    def add(self, tree: Tree) -> None:
        for link in tree.links():
            self.triples[link.path, tree.lemmas[link.x], tree.lemmas[link.y]] += 1
            if link.path not in self.described:
                self.described[link.path] = wording(tree, link), cue_of(tree, link)

    def update(self, other: "Corpus") -> None:
        self.triples.update(other.triples)
        for path, description in other.described.items():
            self.described.setdefault(path, description)


def mine_patterns(corpus: Corpus, lang: str, own: Sequence[Seed] = ()) -> list[Pattern]:
    """The patterns of the shipped seeds and of `own`, which prevail, and their paraphrases. The surest come first."""
    triples = Triples(corpus.triples, LEAST_INFORMATION)
    patterns: dict[str, Pattern] = {}
    expansions: list[Pattern] = []
    for seed in (*shipped_seeds(lang), *(seed for seed in own if seed.lang == lang)):
        if not (found := base_pattern(seed)):
            if seed in own:
                message = f"seed {own.index(seed) + 1} gives no pattern: no word joins two of its nouns"
                warnings.warn(message, RadbenchWarning, stacklevel=2)
            continue
        tree, link, _ = found
        weight = seed.weight if seed.causal else -seed.weight
        base = patterns[link.path] = Pattern(link.path, lang, wording(tree, link), cue_of(*found), weight, seed.text)
        if link.path not in triples.rows and seed.causal:
            # The corpus may say the same of the same two nouns in other words.
            paths = triples.between(tree.lemmas[link.x], tree.lemmas[link.y])
            expansions += (_like(base, path, corpus, _SAME_NOUNS, 0) for path in paths if corpus.described[path][1])
    for pattern in (*_paraphrases(list(patterns.values()), triples, corpus), *expansions):
        patterns.setdefault(pattern.path, pattern)
    counted = (replace(pattern, frequency=triples.frequency(path)) for path, pattern in patterns.items())
    return sorted(counted, key=lambda pattern: (-pattern.weight, -pattern.frequency, pattern.path))


def _like(base: Pattern, path: str, corpus: Corpus, weight: float, similarity: float) -> Pattern:
    return Pattern(path, base.lang, *corpus.described[path], round(weight, 3), base.seed, round(similarity, 3))


def _paraphrases(bases: Iterable[Pattern], triples: Triples, corpus: Corpus) -> Iterator[Pattern]:
    """A path is a paraphrase as far as it is more like the causal seeds than like the others."""

    def trust(paths: Iterable[str]) -> Floats:
        """Slots with few fillers are alike by chance."""
        counts = triples.frequencies[[triples.rows[path] for path in paths]]
        return np.asarray(counts / (counts + _HALF_TRUSTED))

    known = [base for base in bases if triples.frequency(base.path) >= _LEAST_FREQUENCY]
    causal, other = [base for base in known if base.weight > 0], [base for base in known if base.weight < 0]
    frequent = (triples.paths[row] for row in np.flatnonzero(triples.frequencies >= _LEAST_FREQUENCY))
    paths, seeds = [path for path in frequent if corpus.described[path][1]], [base.path for base in (*causal, *other)]
    if not causal or not paths:
        return
    alike = triples.similarities(paths, seeds)
    pro, contra = np.hsplit(alike * trust(seeds), [len(causal)])
    margins = (_mean_of_best(pro, _NEAREST) - _mean_of_best(contra, _NEAREST // 2)) * trust(paths)
    margins *= [1 if path.startswith("X <subj") else _WITHOUT_SUBJECT for path in paths]
    for row in np.flatnonzero(margins >= LEAST_SIMILARITY):
        nearest, weight = int(pro[row].argmax()), min(_SHARPNESS * float(margins[row]), _MOST)
        yield _like(causal[nearest], paths[row], corpus, weight, float(alike[row, nearest]))


def _mean_of_best(values: Floats, count: int) -> Floats:
    """Seeds that the corpus lacks count as 0, so that a corpus with few causes gives few paraphrases."""
    return np.asarray(np.sort(values)[:, -count:].sum(axis=1) / count)
