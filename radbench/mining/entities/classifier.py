"""The integrated term classifier: a linear SVM and a decision tree, combined by their rates of error."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from radbench.errors import RadbenchError
from radbench.extraction.words import profile
from radbench.language.pack import LanguagePack
from radbench.mining.entities.usage import Usage
from radbench.progress import Progress, silent

Numbers = NDArray[np.float64]
Sparse = Any  # a scipy matrix with a row for each term

_PARTS = 4
_CASES = ("Nom", "Acc", "Dat", "Loc", "Abl", "Gen", "Ins")
_SHARPNESS = 3.5  # turns margins into probabilities
# The groups of features, and the length of each in the SVM's vector.
_GROUPS = {"head": 1.0, "words": 1.0, "substrings": 1.5, "ending": 0.7, "form": 1.2}
_GROUPS |= {"markers": 0.3, "neighbours": 1.0, "company": 1.2}


class Verdict(NamedTuple):
    label: str
    confidence: float
    svm: str  # what each of the two would say alone
    tree: str


class _Features(NamedTuple):
    groups: list[Sparse]
    numbers: Numbers

    def rows(self, chosen: NDArray[Any]) -> "_Features":
        return _Features([group[chosen] for group in self.groups], self.numbers[chosen])


def is_learnable(labels: Sequence[str]) -> bool:
    return len(set(labels)) > 1 and len(labels) >= 2 * _PARTS


class TermClassifier:
    def __init__(self, pack: LanguagePack, seed: int = 0) -> None:
        self._pack, self._seed = pack, seed
        self.labels: list[str] = []
        self.error_rates = {"svm": 0.0, "tree": 0.0}  # on terms that were held out of training

    def fit(self, terms: Sequence[Usage], labels: Sequence[str], progress: Progress = silent) -> Self:
        from sklearn.model_selection import cross_val_predict
        from sklearn.tree import DecisionTreeClassifier

        self.labels = sorted(set(labels))
        if not is_learnable(labels):
            raise RadbenchError(f"sorting terms needs at least {2 * _PARTS} confirmed terms, of two labels or more")
        # Reports are often typed in capitals; other text, such as names of genes, means something by them.
        self._is_cased = "finding" not in self.labels
        self._rarities: list[Any] = []  # the weight of each feature, set by the first terms to be described
        self._known = self._features(terms)
        self._targets = targets = np.searchsorted(self.labels, labels)
        parts = np.random.default_rng(self._seed).permutation(len(terms)) % _PARTS
        splits = [(np.flatnonzero(parts != part), np.flatnonzero(parts == part)) for part in range(_PARTS)]
        # A term's own label must not be among its clues, or the tree would learn that clues are never wrong.
        clues = np.zeros((len(terms), len(_GROUPS) * len(self.labels)))
        svm_right = 0
        for number, (training, test) in enumerate(splits):
            progress(number / (_PARTS + 1), "Learning the labels of terms")
            known, held_out = self._known.rows(training), self._known.rows(test)
            clues[test] = self._clues(known, targets[training], held_out)
            margins = self._margins(self._machine(known, targets[training]), held_out)
            svm_right += (margins.argmax(axis=1) == targets[test]).sum()
        table = np.hstack([clues, self._known.numbers])
        leaf = max(min(len(terms) // 200, 15), 1)
        self._tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=leaf, random_state=self._seed)
        tree_right = (cross_val_predict(self._tree, table, targets, cv=splits) == targets).sum()
        self.error_rates = {"svm": 1 - float(svm_right) / len(terms), "tree": 1 - float(tree_right) / len(terms)}
        self._tree.fit(table, targets)
        self._svm = self._machine(self._known, targets)
        return self

    def predict(self, terms: Sequence[Usage]) -> list[Verdict]:
        from scipy.special import softmax

        if not terms:
            return []
        features = self._features(terms)
        by_svm = softmax(_SHARPNESS * self._margins(self._svm, features), axis=1)
        by_tree = self._tree.predict_proba(
            np.hstack([self._clues(self._known, self._targets, features), features.numbers])
        )
        trust = [1 / (self.error_rates[name] + 0.01) ** 2 for name in ("svm", "tree")]
        both = np.average([by_svm, by_tree], axis=0, weights=trust)
        return [
            Verdict(
                self.labels[joint.argmax()], float(joint.max()), self.labels[one.argmax()], self.labels[other.argmax()]
            )
            for joint, one, other in zip(both, by_svm, by_tree, strict=True)
        ]

    def _machine(self, known: _Features, targets: NDArray[Any]) -> Any:
        from sklearn.dummy import DummyClassifier
        from sklearn.svm import LinearSVC

        is_varied = len(set(targets)) > 1
        machine = LinearSVC(C=0.5, dual=True, tol=0.01, random_state=self._seed) if is_varied else DummyClassifier()
        return machine.fit(_vectors(known), targets)

    def _margins(self, machine: Any, features: _Features) -> Numbers:
        """A column for each label, also for those that the machine's part of the terms lacked."""
        margins = np.full((len(features.numbers), len(self.labels)), -2.0)
        found = machine.decision_function(_vectors(features)) if len(machine.classes_) > 1 else np.ones((1, 1))
        margins[:, machine.classes_] = found if found.ndim == 2 else np.stack([-found, found], axis=1)
        return margins

    def _clues(self, known: _Features, targets: NDArray[Any], features: _Features) -> Numbers:
        """For each group of features and each label, how far the known terms that share them have that label."""
        has_label = np.eye(len(self.labels))[targets]
        clues = []
        for seen, group in zip(known.groups, features.groups, strict=True):
            counts = seen.sign().T @ has_label
            leaning = (counts - counts.sum(axis=1, keepdims=True) * has_label.mean(axis=0)) / (
                counts.sum(axis=1, keepdims=True) + 1
            )
            clues.append(group.power(2) @ leaning)
        return np.hstack(clues)

    def _features(self, terms: Sequence[Usage]) -> _Features:
        from sklearn.feature_extraction import FeatureHasher
        from sklearn.feature_extraction.text import TfidfTransformer

        described = [self._described(term) for term in terms]
        hasher = FeatureHasher(1 << 16, alternate_sign=False)
        counts = [hasher.transform(each[name] for each in described) for name in _GROUPS]
        self._rarities = self._rarities or [TfidfTransformer().fit(group) for group in counts]
        groups = [rarity.transform(group) for rarity, group in zip(self._rarities, counts, strict=True)]
        numbers = [
            [min(len(term.words), 5) / 5, term.tfidf, term.cohesion]
            + [term.markers[case] / max(term.markers.total(), 1) for case in _CASES]
            for term in terms
        ]
        return _Features(groups, np.array(numbers))

    def _described(self, term: Usage) -> dict[str, Mapping[str, float]]:
        profiles = [profile(word, self._pack, self._is_cased) for word in term.words]
        # Where an adposition follows a noun (`carcinoma of the lung`), that noun is the head.
        ends = (place for place, word in enumerate(profiles) if place and word.pos == "ADP")
        head = profiles[next(ends, len(profiles)) - 1]
        stems = [f" {word.term} " for word in profiles]
        names = {
            "head": [head.term, f"last part {head.last_part}"],
            "words": [*stems, *map("".join, pairwise(stems))],
            "substrings": [s[n : n + size] for s in stems for size in (3, 4, 5) for n in range(len(s) - size + 1)],
            "ending": [head.term[-size:] for size in range(1, 7)],
            "form": [head.pos, head.shape, " ".join(word.pos for word in profiles[-3:]), f"first {profiles[0].shape}"],
        }
        counted = {"markers": term.markers, "neighbours": term.neighbours, "company": term.company}
        return {name: dict.fromkeys(found, 1.0) for name, found in names.items()} | {
            name: {value: count**0.5 for value, count in counts.items()} for name, counts in counted.items()
        }


def _vectors(features: _Features) -> Sparse:
    from scipy.sparse import csr_matrix, hstack

    weighted = [group * length for group, length in zip(features.groups, _GROUPS.values(), strict=True)]
    return hstack([*weighted, csr_matrix(features.numbers)], format="csr")
