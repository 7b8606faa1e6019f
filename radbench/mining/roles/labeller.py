"""The maximum-entropy role labeller: one model says which words are arguments, and another which role each has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from radbench.errors import RadbenchError
from radbench.mining.roles.frames import Frames, slot_of
from radbench.mining.roles.tree import Proposition, Tree
from radbench.progress import Progress, silent

Features = dict[str, float]
Question = tuple[Tree, int, Sequence[int]]  # a predicate and the head words of its arguments

_PARTS = 5
_FRAME_WEIGHT = 200.0
_COMBINED = (
    *("verb path", "verb deprel voice side", "verb marker", "verb slot", "verb word", "verb tag", "verb slot siblings"),
    *("path voice side", "path predicate_tag", "path tag", "path word", "path marker", "path siblings voice"),
    *("marker word", "marker kind", "marker tag", "marker predicate_tag", "slot kind", "slot tag voice", "slot class"),
    *("class path side", "frame class", "deprel word", "side distance path", "first deprel", "ending deprel"),
    *("path parent_verb", "path predicate_marker", "slot has_object tag", "verb slot has_object"),
)


class Example(NamedTuple):
    tree: Tree
    proposition: Proposition
    weight: float = 1.0


class Guess(NamedTuple):
    role: str
    probability: float


class LearnedFrames:
    """How often each verb, and each of its slots, has each role."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self._counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for tree, (predicate, roles), _ in examples:
            for word, role in roles.items():
                for key in self._keys(tree, predicate, word):
                    self._counts[key][role] += 1

    @staticmethod
    def _keys(tree: Tree, predicate: int, word: int) -> list[tuple[str, ...]]:
        verb = tree.lemmas[predicate]
        return [("verb", verb), ("slot", verb, slot_of(tree, predicate, word) or tree.path(predicate, word))]

    def probabilities(self, tree: Tree, predicate: int, word: int) -> Features:
        return {
            f"frame of {key[0]} {role}": count / (counts.total() + 1)
            for key in self._keys(tree, predicate, word)
            for counts in [self._counts.get(key, Counter())]
            for role, count in counts.items()
        }


class _MaxEnt:
    def __init__(self, rows: list[Features], answers: Sequence[Any], weights: Sequence[float], cost: float) -> None:
        from sklearn.dummy import DummyClassifier
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression

        self._columns = DictVectorizer(sort=False, dtype=np.float32)
        model = LogisticRegression(C=cost, max_iter=300, tol=3e-4) if len(set(answers)) > 1 else DummyClassifier()
        self._model = model.fit(self._columns.fit_transform(rows), answers, np.array(weights))
        self.classes: list[Any] = self._model.classes_.tolist()

    def probabilities(self, rows: list[Features]) -> Any:
        return self._model.predict_proba(self._columns.transform(rows)) if rows else np.zeros((0, len(self.classes)))


class RoleLabeller:
    def __init__(self, frames: Frames) -> None:
        self._frames = frames

    def fit(self, examples: Sequence[Example], progress: Progress = silent, framed: bool = False) -> Self:
        """Each example lists all the arguments of its predicate.

        With `framed`, the shipped frames are taught as they stand, also those of which there is no example.
        """
        if not any(example.proposition.roles for example in examples):
            raise RadbenchError("there is nothing to learn from: no predicate has a confirmed role")
        self._learned = LearnedFrames(examples)
        # An example's own roles must not be in the frames that describe it.
        others = [LearnedFrames(e for n, e in enumerate(examples) if n % _PARTS != part) for part in range(_PARTS)]
        candidates, arguments = [], []
        repeats: Counter[tuple[str, bool]] = Counter()
        for number, (tree, (predicate, roles), weight) in enumerate(examples):
            progress(0.4 * number / len(examples), "Learning roles")
            repeats.update((role, count > 1) for role, count in Counter(roles.values()).items())
            for word in sorted({*tree.candidates(predicate), *roles}):
                row = self._features(tree, predicate, word)
                candidates.append((row, word in roles, weight))
                if word in roles:
                    frames = others[number % _PARTS].probabilities(tree, predicate, word)
                    arguments.append((row | frames, roles[word], weight))
        for role in self._frames.roles if framed else ():
            candidates.append(({f"frame={role}": 1.0}, True, _FRAME_WEIGHT))
            arguments.append(({f"frame={role}": 1.0}, role, _FRAME_WEIGHT))
        self._single = {role for role, _ in repeats if 30 * repeats[role, True] < repeats[role, False] - 30}
        rows, answers, weights = zip(*candidates, strict=True)
        self._finder = _MaxEnt(list(rows), answers, weights, cost=1)
        progress(0.6, "Learning roles")
        rows, names, weights = zip(*arguments, strict=True)
        self._namer = _MaxEnt(list(rows), names, weights, cost=2)
        return self

    def arguments(self, predicates: Sequence[tuple[Tree, int]]) -> list[dict[int, float]]:
        """For each predicate, the head words of its arguments, each with the probability that it is one."""
        asked = [(n, tree, p, word) for n, (tree, p) in enumerate(predicates) for word in tree.candidates(p)]
        chances = self._finder.probabilities([self._features(*question[1:]) for question in asked])[:, -1]
        found: list[dict[int, float]] = [{} for _ in predicates]
        for (number, _, _, word), chance in zip(asked, chances.tolist(), strict=True):
            if chance >= 0.5:
                found[number][word] = chance
        return found

    def roles(self, questions: Sequence[Question]) -> list[dict[int, Guess]]:
        """The roles of arguments that are given."""
        rows = [
            self._features(tree, predicate, word) | self._learned.probabilities(tree, predicate, word)
            for tree, predicate, words in questions
            for word in words
        ]
        chances, start, answers = self._namer.probabilities(rows), 0, []
        for _, _, words in questions:
            answers.append(dict(zip(words, self._best_frame(chances[start : start + len(words)]), strict=True)))
            start += len(words)
        return answers

    def _best_frame(self, chances: Any) -> list[Guess]:
        """The most probable roles, where one that a predicate hardly ever has twice goes to one argument."""
        from scipy.optimize import linear_sum_assignment

        names = self._namer.classes
        copies = [(column, copy) for column in range(len(names)) for copy in range(len(chances))]
        penalties = np.array([3.0 * (copy > 0 and names[column] in self._single) for column, copy in copies])
        costs = penalties - np.log(chances[:, [column for column, _ in copies]] + 1e-9)
        chosen = [copies[place][0] for place in linear_sum_assignment(costs)[1]]
        return [Guess(names[column], float(row[column])) for row, column in zip(chances, chosen, strict=True)]

    def _features(self, tree: Tree, predicate: int, word: int) -> Features:
        phrase, parent = tree.subtree(word, predicate), tree.heads[predicate]
        facts = {
            # Those of the paper's Table 1.
            "tag": tree.tags[word],
            "first_tag": tree.tags[phrase[0]],
            "size": str(len(phrase).bit_length()),
            "nouns": str(min(sum(tree.tags[part] in ("NOUN", "PROPN") for part in phrase), 3)),
            "distance": str(abs(word - predicate).bit_length()),
            "predicate_tag": tree.tags[predicate] + tree.feature(predicate, "VerbForm"),
            "parent_tag": tree.tags[tree.heads[word]] if tree.heads[word] >= 0 else "",
            "previous_tag": tree.tags[phrase[0] - 1] if phrase[0] else "",
            "class": self._frames.verb_class(tree, predicate),
            "frame": self._frames.role(tree, predicate, word),
            # Those that a full tree adds.
            "verb": tree.verb(predicate) + "." * bool(tree.under(predicate, "cop")),
            "word": tree.lemmas[word],
            "kind": self._frames.word_class(tree, word),
            "first": tree.words[phrase[0]],
            "ending": tree.words[word][-3:],
            "deprel": tree.deprels[word],
            "path": tree.path(predicate, word),
            "slot": slot_of(tree, predicate, word),
            "marker": tree.marker(word),
            "side": "before" if word < predicate else "after",
            "voice": "passive" if tree.is_passive(predicate) else "active",
            "siblings": " ".join(map(tree.deprel, tree.under(predicate, "nsubj", "obj", "iobj", "ccomp", "xcomp"))),
            "has_object": str(bool(tree.under(predicate, "obj", "ccomp"))),
            "parent_verb": tree.lemmas[parent] if parent >= 0 else "",
            "predicate_marker": tree.marker(predicate),
        }
        combined = (f"{names}={'|'.join(facts[name] for name in names.split())}" for names in (*facts, *_COMBINED))
        return dict.fromkeys(combined, 1.0)
