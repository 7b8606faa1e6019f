"""The chunker of Bashyam and Taira: support vector machines say of each word whether it begins a phrase, is inside
one, ends one, is one by itself, or is outside. One label has those five classes, and each further one four more.

It sees words, their tags and their semantic classes, two words to each side. The best row of classes that makes whole
phrases is then read off as in the default tagger.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from radbench.extraction.network.layers import Floats, Hashes, Ints, Keys, Table
from radbench.extraction.network.packing import Packing
from radbench.extraction.passages import Passage
from radbench.extraction.phrases import PhraseTagger
from radbench.extraction.words import Profile, Words, features, shifted
from radbench.language.pack import LanguagePack
from radbench.progress import Progress, silent

_TEMPLATES = (
    *("always", *Profile._fields, "sense", "place", "sense place", "sense form"),
    *(f"{name}{offset:+}" for name in ("term", "pos", "sense") for offset in (-2, -1, 1, 2)),
    *(f"{name}{offset:+}" for name in ("word", "form", "end3", "shape", "place") for offset in (-1, 1)),
    *("term-1 term", "term term+1", "form-1 form", "form form+1", "pos-1 pos pos+1", "term form+1", "form-1 term"),
    *("sense-1 sense", "sense sense+1", "sense-1 sense sense+1", "sense-1 term", "term sense+1"),
    *("sense-1 form", "form sense+1", "place-1 place", "place place+1"),
)
_COST = 0.1
_SHARPNESS = 4.0  # turns margins into scores whose probabilities are roughly right
_PARTS = 5


class SvmChunker(PhraseTagger):
    def __init__(self, cased: bool = False, seed: int = 0) -> None:
        super().__init__(cased, seed)
        del self.embedding, self.reader
        self._seed = seed
        self.lexicon = Table(2)  # for each term, its semantic class and its usual place in a phrase

    def fit(
        self,
        passages: Sequence[Passage],
        pack: LanguagePack,
        progress: Progress = silent,
        rehearsal: Sequence[Passage] = (),
    ) -> Self:
        """Learn anew. `rehearsal` teaches the labels that it has, and says nothing about the others."""
        from scipy.sparse import csr_array
        from sklearn.svm import LinearSVC

        examples = [*passages, *rehearsal]
        self._add_labels(sorted({m.label for passage in examples for m in passage.mentions} - set(self.labels)))
        words = Words([passage.words for passage in examples], pack, self.cased)
        tags = np.concatenate([self._tags(passage) for passage in examples])
        context = _context_features(words, self._learn_lexicon(words, tags))
        self.linear.grow(context, 1, 0, self._random)
        rows = self.linear.rows(context).T
        edges = np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32)
        matrix = csr_array(
            (np.ones(rows.size), rows.ravel().astype(np.int32), edges), (len(rows), len(self.linear.keys))
        )
        rehearsed = {mention.label for passage in rehearsal for mention in passage.mentions}
        own = sum(len(passage.words) for passage in passages)
        weights, constant = np.zeros_like(self.linear.values), rows[0, 0]
        for tag in range(weights.shape[1]):
            progress(tag / weights.shape[1], "Learning phrases")
            judged = len(tags) if not tag or self.labels[(tag - 1) // 4] in rehearsed else own
            is_tag = tags[:judged] == tag
            if is_tag.all() or not is_tag.any():
                weights[constant, tag] = 1 if is_tag.any() else -1.5
                continue
            machine = LinearSVC(C=_COST, dual=True, fit_intercept=False, tol=0.1, random_state=self._seed)
            # A person's own sentences outweigh the rehearsed ones, which may follow other conventions.
            importance = np.where(np.arange(judged) < own, 5.0 if rehearsal else 1.0, 1.0)
            weights[:, tag] = machine.fit(matrix[:judged], is_tag, importance).coef_[0]
        self.linear.values = weights
        self.linear.prune(0.01)
        return self

    def _learn_lexicon(self, words: Words, tags: Ints) -> Ints:
        """Learn the lexicon, and give each training word the entry that the other sentences would give it.

        With its own sentence counted, a word's entry would always be right, and the machines would trust nothing else.
        """
        terms = features(["term"], {"term": words["term"]})
        self.lexicon.grow(terms, 1, 0, self._random)
        rows, parts = self.lexicon.rows(terms)[0], np.repeat(np.arange(len(words.sizes)) % _PARTS, words.sizes)
        counts = np.zeros((_PARTS, len(self.lexicon.keys), 4 * len(self.labels) + 1), np.int32)
        np.add.at(counts, (parts, rows, tags), 1)
        total = counts.sum(axis=0)
        self.lexicon.values = _entries(total).astype(np.float32)
        entries: Ints = np.stack([_entries(total - left_out) for left_out in counts])[parts, rows]
        return entries

    def _halves(self, words: Words, packing: Packing) -> tuple[Floats, Floats]:
        entries = self.lexicon(self.lexicon.rows(features(["term"], {"term": words["term"]}))).astype(np.intp)
        margins = self.linear(self.linear.rows(_context_features(words, entries))) * np.float32(_SHARPNESS)
        return margins, margins.copy()

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"learner": "chunker"}

    def arrays(self) -> dict[str, Any]:
        # The entries are whole numbers, which rounding to a byte would spoil.
        exact = {"lexicon": self.lexicon.values.astype(np.int16), "lexicon.step": np.array(1, np.float32)}
        return super().arrays() | exact


def restored_tagger(settings: Mapping[str, Any], arrays: Mapping[str, Any]) -> PhraseTagger:
    return (SvmChunker if settings.get("learner") == "chunker" else PhraseTagger).restored(settings, arrays)


def _entries(counts: Ints) -> Ints:
    """From each term's count of each tag: its usual label with how usual it is, and its usual class. 0 is unknown."""
    inside = counts[:, 1:].reshape(len(counts), -1, 4)
    by_label, seen = inside.sum(axis=2), counts.sum(axis=1)
    share = np.digitize(by_label.max(axis=1) / np.maximum(seen, 1), (1e-9, 0.3, 0.75))
    sense = np.where(share > 0, 2 + 3 * by_label.argmax(axis=1) + share, np.minimum((seen + 3) // 4, 2))
    return np.stack([sense, np.where(share > 0, inside.sum(axis=1).argmax(axis=1) + 1, 0)], axis=1)


def _context_features(words: Words, entries: Ints) -> Keys:
    columns: dict[str, Hashes] = {name: words[name] for name in Profile._fields}
    columns["sense"], columns["place"] = (entries.T + 1).astype(np.uint64)
    columns["always"] = np.ones(len(entries), np.uint64)
    for name in {name for template in _TEMPLATES for name in template.split()} - columns.keys():
        columns[name] = shifted(columns[name[:-2]], int(name[-2:]), words.sizes)
    return features(_TEMPLATES, columns)
