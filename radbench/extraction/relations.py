"""The relation scorer: like the phrase tagger, the mean of a linear model and a recurrent network.

A relation of any number of roles is scored as ties from one of its phrases, the pivot, to each of the others.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from radbench.extraction.network.layers import Floats, Ints, Network, Table, Weights, kept, lessons, ranges, widened
from radbench.extraction.network.packing import Packing
from radbench.extraction.network.reader import Reader
from radbench.extraction.pairs import REASONS, Pairs
from radbench.extraction.passages import Link, Mention, Passage
from radbench.extraction.words import hashed
from radbench.language.pack import LanguagePack
from radbench.progress import Progress, silent

_WIDTH, _MEMORY, _HIDDEN = 48, 64, 64
_MOST_PER_PIVOT = 50
_LINEAR_SHARE = 0.35
_RATE, _LINEAR_RATE, _EMBEDDING_RATE, _PAIR_RATE = 0.004, 0.1, 0.05, 0.03
_DROPOUT, _PAIR_DROPOUT = 0.2, 0.3
_REASONS = list(REASONS)
_REASON_STARTS = np.cumsum([0, *map(len, REASONS.values())])[:-1]


class Shape(NamedTuple):
    """The roles of a relation type, in their order."""

    roles: tuple[str, ...]
    pivot: str
    optional: tuple[str, ...]


class Tie(NamedTuple):
    """One class of the scorer: the pivot of a relation of `type`, and the phrase in `role`."""

    type: str
    role: str
    pivot_is_left: bool


class RelationScorer(Network):
    def __init__(self, seed: int = 0) -> None:
        self.shapes: dict[str, Shape] = {}
        self.ties: list[Tie] = []
        self.seen: set[tuple[int, str, str]] = set()  # tie, left label, right label: nothing else is a candidate
        self.least = 0.0  # a relation whose ties and phrases together are less likely is not suggested
        self._random = np.random.default_rng(seed)
        self.linear = Table(0)
        self.embedding = Table(_WIDTH)
        self.reader = Reader(_WIDTH, _MEMORY, self._random)
        self.sides = Weights.random(self._random, 2, 2 * _MEMORY, _HIDDEN)
        self.pair_embedding = Table(_HIDDEN)
        self.output = Weights(np.zeros((_HIDDEN, 0)))

    def fit(
        self,
        passages: Sequence[Passage],
        pack: LanguagePack,
        progress: Progress = silent,
        rehearsal: Sequence[Passage] = (),
    ) -> Self:
        """Go on from the present weights. `rehearsal` is what they were trained on, so that it is not forgotten."""
        known = len(self.ties)
        self.shapes = _shapes(passages) | self.shapes
        own = [passage for passage in passages if len(passage.mentions) > 1]
        examples = [*own, *(passage for passage in rehearsal if len(passage.mentions) > 1)]
        true = {tie for number, passage in enumerate(examples) for tie in self._add_ties(number, passage)}
        if not own or not self.ties:
            return self
        # Doubt is a sign of error only in a model that has seen much; a young one doubts everything.
        self.least = 0.6 if len(own) > 1000 else self.least
        self.linear.values = widened(self.linear.values, len(self.ties) - known)
        self.output = Weights(widened(self.output.value, len(self.ties) - known))
        pairs, allowed = self._candidates(examples, pack)
        owner = pairs.passage[pairs.left]
        # The rehearsed sentences say nothing about relation types that came later.
        allowed[owner >= len(own), known:] = False
        truth = np.zeros(allowed.shape, np.float32)
        places = zip(
            owner.tolist(), pairs.mention[pairs.left].tolist(), pairs.mention[pairs.right].tolist(), strict=True
        )
        row_of = {place: row for row, place in enumerate(places)}
        for number, left, right, tie in true:
            if (row := row_of.get((number, left, right))) is not None:
                truth[row, tie] = 1
        of_units, of_pairs = pairs.unit_features(), pairs.pair_features()
        self.linear.grow(of_pairs, 2 if len(own) > 1000 else 1, 0, self._random)
        self.pair_embedding.grow(of_pairs, 8, 0 if known else 0.02, self._random)
        self.embedding.grow(of_units, 3, 0 if known else 0.1, self._random)
        unit_rows = self.embedding.rows(of_units)
        linear_rows, pair_rows = self.linear.rows(of_pairs), self.pair_embedding.rows(of_pairs)
        pair_counts = np.bincount(owner, minlength=len(examples))
        pair_starts = np.cumsum(pair_counts) - pair_counts
        epochs = 5 if known else max(15, min(30, 6000 // len(examples)))
        for batch, done in lessons(pairs.sizes, epochs, min(32, 4 + len(examples) // 50), self._random):
            progress(done, "Learning relations")
            sizes, chosen = pairs.sizes[batch], ranges(pair_starts[batch], pair_counts[batch])
            if len(chosen):
                shift = np.repeat(np.cumsum(sizes) - sizes - pairs.starts[batch], pair_counts[batch])
                ends = np.stack([pairs.left[chosen], pairs.right[chosen]]) + shift
                pace = min(1, 2 * (1 - done)) * (0.4 if known else 1)
                self._learn_linear(linear_rows[:, chosen], truth[chosen], allowed[chosen], pace)
                rows = (unit_rows[:, ranges(pairs.starts[batch], sizes)], pair_rows[:, chosen])
                self._learn_network(*rows, sizes, ends, truth[chosen], allowed[chosen], pace)
        self.linear.prune(0.05)
        return self

    def _add_ties(self, number: int, passage: Passage) -> Iterator[tuple[int, int, int, int]]:
        """Note the kinds of tie that a passage has, and yield each as passage, left mention, right mention, class."""
        mentions = passage.mentions
        for link in passage.links:
            shape, args = self.shapes.get(link.type), dict(link.args)
            if shape is None or shape.pivot not in args:
                continue
            pivot = args.pop(shape.pivot)
            for role, other in args.items():
                left, right = sorted((pivot, other), key=lambda place: (*mentions[place][:2], place))
                if (tie := Tie(link.type, role, left == pivot)) not in self.ties:
                    self.ties = [*self.ties, tie]
                self.seen.add((self.ties.index(tie), mentions[left].label, mentions[right].label))
                yield number, left, right, self.ties.index(tie)

    def _learn_linear(self, rows: Ints, truth: Floats, allowed: NDArray[np.bool_], pace: float) -> None:
        rows = rows * (self._random.random(rows.shape) > _DROPOUT)
        self.linear.learn(rows, (_sigmoid(self.linear(rows)) - truth) * allowed, _LINEAR_RATE * pace, damping=0.01)

    def _learn_network(
        self, units: Ints, pairs: Ints, sizes: Ints, ends: Ints, truth: Floats, allowed: NDArray[np.bool_], pace: float
    ) -> None:
        random, count = self._random, units.shape[1]
        units = units * (random.random(units.shape) > _DROPOUT)
        pairs = pairs * (random.random(pairs.shape) > _PAIR_DROPOUT)
        word_mask, state_mask = kept((count, _WIDTH), _DROPOUT, random), kept((count, 2 * _MEMORY), _DROPOUT, random)
        reading = self.reader(self.embedding(units) * word_mask, Packing(sizes))
        states = reading.output * state_mask
        sides = states @ self.sides.value
        summed = sides[0, ends[0]] + sides[1, ends[1]] + self.pair_embedding(pairs) / np.float32(1 - _PAIR_DROPOUT)
        active = kept(summed.shape, _DROPOUT, random) * (summed > 0)
        hidden = summed * active
        errors = (_sigmoid(hidden @ self.output.value) - truth) * allowed
        to_summed = (errors @ self.output.value.T) * active
        to_sides = (ends[:, None, :] == np.arange(count)[:, None]).astype(np.float32) @ to_summed
        to_states = (to_sides @ self.sides.value.transpose(0, 2, 1)).sum(axis=0) * state_mask
        self.output.learn(hidden.T @ errors, 2 * _RATE * pace)
        self.sides.learn(states.T @ to_sides, _RATE * pace)
        self.pair_embedding.learn(pairs, to_summed, _PAIR_RATE * pace)
        self.embedding.learn(units, reading.learn(to_states, _RATE * pace) * word_mask, _EMBEDDING_RATE * pace)

    def predict(self, passages: Sequence[Passage], pack: LanguagePack) -> list[tuple[Link, ...]]:
        """The relations among the mentions of each passage."""
        links: list[tuple[Link, ...]] = [()] * len(passages)
        numbers = [number for number, passage in enumerate(passages) if len(passage.mentions) > 1]
        if not numbers or not self.ties:
            return links
        pairs, allowed = self._candidates([passages[number] for number in numbers], pack)
        scoring = _Scoring(self, pairs)
        probabilities = _sigmoid(scoring.total) * allowed
        rows, classes = np.nonzero(probabilities > 0.5)
        reasons = scoring.reason_weights(rows, classes).argmax(axis=0)
        left, right = pairs.left[rows], pairs.right[rows]
        columns = (
            pairs.passage[left],
            pairs.mention[left],
            pairs.mention[right],
            classes,
            probabilities[rows, classes],
        )
        fillers: dict[tuple[int, str, int], dict[str, list[_Filler]]] = defaultdict(lambda: defaultdict(list))
        for passage, first, second, tie, score, best in zip(*(c.tolist() for c in (*columns, reasons)), strict=True):
            kind, role, pivot_is_left = self.ties[tie]
            pivot, other = (first, second) if pivot_is_left else (second, first)
            fillers[numbers[passage], kind, pivot][role].append(_Filler(score, other, (_REASONS[best],)))
        for (number, kind, pivot), roles in fillers.items():
            found = _assembled(kind, self.shapes[kind], pivot, roles, passages[number].mentions)
            likely = (link for link in islice(found, _MOST_PER_PIVOT) if link.score > self.least)
            links[number] += tuple(Link(kind, link.args, _calibrated(link.score), link.evidence) for link in likely)
        return links

    def explain(self, passage: Passage, link: Link, pack: LanguagePack) -> list[tuple[str, float]]:
        """What each reason adds to the log-odds of a relation, weightiest first."""
        shape, args = self.shapes.get(link.type), dict(link.args)
        if shape is None or shape.pivot not in args or len(passage.mentions) < 2:
            return []
        pairs, _ = self._candidates([passage], pack)
        scoring, weights = _Scoring(self, pairs), Counter[str]()
        pivot = args.pop(shape.pivot)
        for index, tie in enumerate(self.ties):
            if tie.type == link.type and tie.role in args:
                left, right = (pivot, args[tie.role]) if tie.pivot_is_left else (args[tie.role], pivot)
                for row in np.flatnonzero((pairs.mention[pairs.left] == left) & (pairs.mention[pairs.right] == right)):
                    parts = scoring.reason_weights(np.array([row]), np.array([index]))[:, 0].tolist()
                    weights.update(dict(zip(_REASONS, parts, strict=True)))
                    weights.update({"the sentence as a whole": scoring.total[row, index].item() - sum(parts)})
        return sorted(((name, weight) for name, weight in weights.items() if weight), key=lambda item: -abs(item[1]))

    def disagreement(self, passages: Sequence[Passage], pack: LanguagePack) -> list[float]:
        """For each passage, the number of ties on which the two halves are expected to differ."""
        if not passages or not self.ties:
            return [0.0] * len(passages)
        pairs, allowed = self._candidates(passages, pack)
        scoring = _Scoring(self, pairs)
        linear, deep = _sigmoid(scoring.linear), _sigmoid(scoring.deep)
        differences = ((linear * (1 - deep) + deep * (1 - linear)) * allowed).sum(axis=1)
        totals: list[float] = np.bincount(pairs.passage[pairs.left], differences, len(passages)).tolist()
        return totals

    def _candidates(self, passages: Sequence[Passage], pack: LanguagePack) -> tuple[Pairs, NDArray[np.bool_]]:
        """The pairs whose labels have been seen tied, and the ties that each may have."""
        pairs = Pairs(passages, pack)
        labels, numbers = np.unique(pairs.units["label"], return_inverse=True)
        place = {label: number for number, label in enumerate(labels.tolist())}
        possible = np.zeros((len(labels), len(labels), len(self.ties)), np.bool_)
        for tie, left, right in self.seen:
            if hashed(left) in place and hashed(right) in place:
                possible[place[hashed(left)], place[hashed(right)], tie] = True
        pairs.keep(np.asarray(possible.any(axis=2))[numbers[pairs.left], numbers[pairs.right]])
        return pairs, possible[numbers[pairs.left], numbers[pairs.right]]

    def settings(self) -> dict[str, Any]:
        return {"shapes": self.shapes, "ties": self.ties, "seen": sorted(self.seen), "least": self.least}

    @classmethod
    def restored(cls, settings: Mapping[str, Any], arrays: Mapping[str, Any], seed: int = 0) -> Self:
        scorer = cls(seed)
        scorer.shapes = {kind: Shape(tuple(a), pivot, tuple(b)) for kind, (a, pivot, b) in settings["shapes"].items()}
        scorer.least = float(settings["least"])
        scorer.ties = [Tie(*tie) for tie in settings["ties"]]
        scorer.seen = {(tie, left, right) for tie, left, right in settings["seen"]}
        scorer.linear, scorer.output = Table(len(scorer.ties)), Weights(np.zeros((_HIDDEN, len(scorer.ties))))
        scorer.restore(arrays)
        return scorer


class _Scoring:
    """The log-odds of every tie for every pair."""

    def __init__(self, scorer: RelationScorer, pairs: Pairs) -> None:
        self._scorer = scorer
        of_pairs = pairs.pair_features()
        self._rows = scorer.linear.rows(of_pairs)
        vectors = scorer.embedding(scorer.embedding.rows(pairs.unit_features()))
        sides = scorer.reader(vectors, Packing(pairs.sizes)).output @ scorer.sides.value
        summed = (
            scorer.pair_embedding(scorer.pair_embedding.rows(of_pairs)) + sides[0, pairs.left] + sides[1, pairs.right]
        )
        self.linear, self.deep = scorer.linear(self._rows), np.maximum(summed, 0) @ scorer.output.value
        self.total = np.float32(_LINEAR_SHARE) * self.linear + np.float32(1 - _LINEAR_SHARE) * self.deep

    def reason_weights(self, rows: Ints, ties: Ints) -> Floats:
        """What the linear half adds for each reason."""
        weights = self._scorer.linear.values[self._rows[:, rows], ties]
        sums: Floats = np.float32(_LINEAR_SHARE) * np.add.reduceat(weights, _REASON_STARTS, axis=0)
        return sums


class _Filler(NamedTuple):
    score: float
    mention: int
    evidence: tuple[str, ...]


def _assembled(
    kind: str, shape: Shape, pivot: int, roles: Mapping[str, list[_Filler]], mentions: Sequence[Mention]
) -> Iterator[Link]:
    """One relation for each way to fill the required roles; an optional role takes its best filler."""
    required = [role for role in shape.roles if role != shape.pivot and role not in shape.optional]
    extras = {role: max(roles[role]) for role in shape.optional if role in roles}
    for choice in product(*(roles.get(role, ()) for role in required)):
        filled = dict(zip(required, choice, strict=True)) | extras
        places = {role: filler.mention for role, filler in filled.items()} | {shape.pivot: pivot}
        if len(set(places.values())) == len(places):
            weakest = min(filled.values())
            args = tuple((role, places[role]) for role in shape.roles if role in places)
            # A relation is right only if its phrases are, so its probability includes theirs.
            score = weakest.score * min([mentions[place].score for place in places.values()])
            yield Link(kind, args, score, weakest.evidence)


def _shapes(passages: Sequence[Passage]) -> dict[str, Shape]:
    """The pivot is the role that is always filled, by phrases that take part in the fewest relations of the type."""
    uses: dict[str, list[dict[str, tuple[int, int]]]] = defaultdict(list)
    for number, passage in enumerate(passages):
        for link in passage.links:
            if len(link.args) > 1:
                uses[link.type].append({role: (number, place) for role, place in link.args})
    shapes = {}
    for kind, links in uses.items():
        counts = Counter(role for link in sorted(links, key=len, reverse=True) for role in link)
        pivot = max(counts, key=lambda role: (counts[role], len({link.get(role) for link in links})))
        optional = tuple(role for role in counts if role != pivot and counts[role] < len(links))
        shapes[kind] = Shape(tuple(counts), pivot, optional)
    return shapes


def _calibrated(probability: float) -> float:
    """Platt scaling, since the networks are too sure of unseen text: half the log-odds, less a half."""
    right, wrong = math.sqrt(probability), math.sqrt(max(1 - probability, 1e-5)) * math.exp(0.5)
    return right / (right + wrong)


def _sigmoid(values: Floats) -> Floats:
    probabilities: Floats = np.tanh(values * np.float32(0.5)) * np.float32(0.5) + np.float32(0.5)
    return probabilities
