"""A graph-based dependency parser as a trainable spaCy component.

Unlike spaCy's transition-based parser it learns from partial trees, keeps arcs that a person drew, and finds crossing
arcs. It reads each token's text, lemma, part of speech, tag and features, which the pack's analyser has filled in.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from thinc.api import Adam

from radbench.errors import RadbenchError
from radbench.language.analyser import shape_of
from radbench.language.arrays import read_arrays, write_arrays
from radbench.language.network import Array, Batch, Scores, initial_weights, label_scores, network, shapes, softmax
from radbench.language.ranker import hashed
from radbench.language.treebank import GoldSentence
from radbench.language.trees import Arc, best_tree
from radbench.progress import Progress

GIVEN_HEADS = "given_heads"  # in Doc.user_data: for each token a head from 1, 0 for the root, or None
_FEATURES = 16
_WORD_DROPOUT = 0.25  # of the word and its lemma: in reports many are new
_BATCH_WORDS = 500
_ROOT = "root"


class Lesson(NamedTuple):
    doc: Doc
    gold: GoldSentence


class GraphParser(TrainablePipe):  # type: ignore[misc,unused-ignore]
    model: Any  # None until it has learned or been loaded

    def __init__(self, nlp: Language, name: str, width: int, depth: int) -> None:
        super().__init__(nlp.vocab, None, name, width=width, depth=depth, labels=[_ROOT])
        self._keys = np.zeros(1, dtype=np.int64)  # the hash of each embedded feature, sorted; 0 is no feature
        self._hashes = lru_cache(maxsize=1 << 16)(self._hash_features)

    def _hash_features(self, orth: int, norm: int, lemma: int, pos: int, tag: int) -> tuple[int, ...]:
        word, small, root, upos, tags = (self.vocab.strings[key] for key in (orth, norm, lemma, pos, tag))
        names = [
            f"w{small}",
            f"l{root}",
            f"e{small[-3:]}",
            f"f{root[-2:]}",
            f"s{shape_of(word)}",
            f"p{upos}",
            f"t{tags}",
        ]
        names += (f"m{morpheme}" for morpheme in reversed(tags.split("+")))
        return tuple([*map(hashed, names), *[0] * _FEATURES][: _FEATURES - 1])

    def _features(self, doc: Doc, style: int = 0) -> Array:
        words = [self._hashes(*row) for row in doc.to_array(["ORTH", "NORM", "LEMMA", "POS", "TAG"]).tolist()]
        features = np.zeros((len(doc) + 1, _FEATURES), dtype=np.int64)
        features[0, 2], features[1:, :-1], features[:, -1] = hashed(_ROOT), words, style and hashed(f"y{style}")
        return features

    def _rows(self, features: Array) -> Array:
        rows = np.minimum(np.searchsorted(self._keys, features), len(self._keys) - 1)
        return np.where(self._keys[rows] == features, rows, 0)

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        return shapes(len(self._keys), len(self.cfg["labels"]), self.cfg["width"], self.cfg["depth"])

    def predict(self, docs: Sequence[Doc]) -> list[list[Arc]]:
        trees: list[list[Arc]] = [[] for _ in docs]
        order = sorted((number for number, doc in enumerate(docs) if len(doc)), key=lambda number: len(docs[number]))
        for numbers in _batches(order, [len(doc) for doc in docs]):
            scores = self.model.predict(_padded([self._rows(self._features(docs[number])) for number in numbers]))
            heads = np.zeros(scores.arcs.shape[:2], dtype=np.int64)
            for row, number in enumerate(numbers):
                size = len(docs[number]) + 1
                arcs = scores.arcs[row, :size, :size]
                for word, head in enumerate(docs[number].user_data.get(GIVEN_HEADS, ()), 1):
                    if head is not None:
                        arcs[word, head] += 1000
                heads[row, 1:size] = best_tree(arcs)
            # The first label is the root's, and no other word may have it.
            labels = label_scores(self.model, scores.label_inputs, heads)[0][..., 1:].argmax(axis=2) + 1
            for number, tree, names in zip(numbers, heads.tolist(), (labels * (heads > 0)).tolist(), strict=True):
                trees[number] = [(tree[at], self.cfg["labels"][names[at]]) for at in range(1, len(docs[number]) + 1)]
        return trees

    def set_annotations(self, docs: Iterable[Doc], trees: Iterable[list[Arc]]) -> None:
        for doc, tree in zip(docs, trees, strict=True):
            arcs = [(head and head - word, self.vocab.strings.add(label)) for word, (head, label) in enumerate(tree, 1)]
            if arcs:
                columns = [(offset % 2**64, label) for offset, label in arcs]
                set_columns(doc, ["HEAD", "DEP"], columns)

    def learn(self, epochs: Sequence[Sequence[Lesson]], rate: float, progress: Progress, seed: int = 0) -> None:
        """Train on each epoch's lessons in turn, going on from the present weights if there are any."""
        random = np.random.default_rng(seed)
        lessons = {id(lesson): lesson for epoch in epochs for lesson in epoch}
        features = {key: self._features(lesson.doc, lesson.gold.style) for key, lesson in lessons.items()}
        self._make_room(features.values(), lessons.values(), random)
        rows = {key: self._rows(hashes) for key, hashes in features.items()}
        self.model.attrs["random"] = random
        plan = []
        for epoch in epochs:
            sizes = [len(lesson.doc) for lesson in epoch]
            batches = list(_batches(np.argsort(sizes + 2 * random.random(len(sizes))).tolist(), sizes))
            plan += [[epoch[number] for number in batches[at]] for at in random.permutation(len(batches))]
        optimizer = Adam(rate, beta2=0.95, L2=0.02, grad_clip=5.0, use_averages=False)
        for step, batch in enumerate(plan):
            progress(step / len(plan), "Training the parser")
            optimizer.learn_rate = rate * min((step + 1) / min(50, len(plan) / 10 + 1), 1, 1.5 * (1 - step / len(plan)))
            self._add_gradients(_padded([rows[id(lesson)] for lesson in batch]), [lesson.gold for lesson in batch])
            self.finish_update(optimizer)

    def _make_room(self, features: Iterable[Array], lessons: Iterable[Lesson], random: np.random.Generator) -> None:
        """Rows for the features and labels that are new. A feature seen once stays unknown."""
        keys, counts = np.unique(np.concatenate([hashes.ravel() for hashes in features]), return_counts=True)
        old_keys, old_labels = self._keys, self.cfg["labels"]
        used = Counter(word.deprel for lesson in lessons for word in lesson.gold.words if word.deprel)
        self._keys = np.union1d(old_keys, keys[counts > 1])
        self.cfg["labels"] = list(dict.fromkeys([*old_labels, "dep", *sorted(used)]))
        weights = initial_weights(self._shapes(), random)
        if self.model is not None:
            grown = {name: np.zeros_like(weights[name]) for name in ("embedding", "labels", "labels_bias")}
            weights = self._weights()
            grown["embedding"][np.searchsorted(self._keys, old_keys)] = weights["embedding"]
            for name in ("labels", "labels_bias"):
                grown[name][..., : len(old_labels)] = weights[name]
            weights |= grown
        self.model = network(weights)

    def _add_gradients(self, batch: Batch, sentences: Sequence[GoldSentence]) -> None:
        batch.rows[..., :2] *= self.model.attrs["random"].random((*batch.rows.shape[:2], 1)) > _WORD_DROPOUT
        scores, backward = self.model.begin_update(batch)
        allowed = np.zeros(scores.arcs.shape, dtype=bool)
        heads, labels = np.zeros((2, *allowed.shape[:2]), dtype=np.int64)
        numbers = {label: number for number, label in enumerate(self.cfg["labels"])}
        for row, sentence in enumerate(sentences):
            for place, word in enumerate(sentence.words, 1):
                for head in word.heads:
                    allowed[row, place, head] = True
                if len(word.heads) == 1 and word.deprel:
                    heads[row, place], labels[row, place] = word.heads[0], numbers[word.deprel]
        # With several allowed heads, the loss is that of choosing any one of them.
        d_arcs = softmax(scores.arcs) - softmax(np.where(allowed, scores.arcs, np.float32(-1e4)))
        d_arcs *= allowed.any(axis=2, keepdims=True) / np.float32(_BATCH_WORDS)
        named, names_backward = label_scores(self.model, scores.label_inputs, heads)
        d_names = softmax(named) - (labels[..., None] == np.arange(named.shape[2]))
        d_names *= (labels[..., None] > 0) / np.float32(_BATCH_WORDS)
        backward(Scores(d_arcs, names_backward(d_names)))

    def _weights(self) -> dict[str, Array]:
        return {name: self.model.get_param(name) for name in self.model.param_names}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        labels = np.frombuffer(json.dumps(self.cfg["labels"]).encode(), dtype=np.uint8)
        halved = {}
        for name, array in self._weights().items():
            steps = 64 if name == "embedding" else 256  # rounded weights pack to half the size
            halved[name] = (np.round(array * steps) / steps).astype(np.float16)
        return write_arrays({"keys": self._keys, "label_names": labels, **halved})

    def from_bytes(self, data: bytes | Path, *, exclude: Iterable[str] = ()) -> Self:
        index = read_arrays(data, {"keys": (-1,), "label_names": (-1,)})
        try:
            labels = [str(label) for label in json.loads(index["label_names"].tobytes())]
        except (ValueError, TypeError, RecursionError):
            labels = []
        if len(labels) < 2 or not len(index["keys"]):
            raise RadbenchError("the parser's weights are damaged")
        self._keys, self.cfg["labels"] = index["keys"], labels
        self.model = network(read_arrays(data, self._shapes()))
        return self

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        path.mkdir(exist_ok=True)
        (path / "weights.npz").write_bytes(self.to_bytes())

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(path / "weights.npz")


@Language.factory("radbench_parser", default_config={"width": 160, "depth": 2}, assigns=["token.head", "token.dep"])
def make_parser(nlp: Language, name: str, width: int, depth: int) -> Any:
    return GraphParser(nlp, name, width, depth)


def set_columns(doc: Doc, names: list[int | str], rows: Sequence[Sequence[int]]) -> None:
    """Sets token attributes all at once, which is many times as quick as token by token."""
    array: Any = np.array(rows, dtype=np.uint64).reshape(-1, len(names))
    doc.from_array(names, array)


def _batches(order: Iterable[int], sizes: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for number in order:
        batch.append(number)
        if len(batch) * sizes[number] >= _BATCH_WORDS:
            yield batch
            batch = []
    if batch:
        yield batch


def _padded(sentences: Sequence[Array]) -> Batch:
    lengths = np.array([len(rows) for rows in sentences])
    padded = np.zeros((lengths.max(), len(sentences), _FEATURES), dtype=np.int32)
    for column, rows in enumerate(sentences):
        padded[: len(rows), column] = rows
    return Batch(padded, lengths)
