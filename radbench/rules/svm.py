"""The `svm` method: one linear support vector machine for each rule structure (thesis 4.3.5)."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from radbench.document import Relation, Report, relation_key
from radbench.progress import Progress, silent
from radbench.rules.index import Index, Ints, Mask
from radbench.rules.matching import Match, alignments, relations_of, satisfied
from radbench.rules.notation import parse_rule, rule_text
from radbench.rules.rule import Constraint, Rule
from radbench.rules.settings import RuleSettings
from radbench.rules.structures import Examples
from radbench.rules.suggestions import Proposal, batches, suggested_in
from radbench.rules.table import Table
from radbench.rules.vocabulary import Vocabulary

_PENALTIES = [2.0**power for power in range(-5, 16, 2)]
_FOLDS = 5
# Beyond this, a random share of the negative alignments stands for them all.
_MAX_NEGATIVES = 5000
_EVIDENCE = 4


@dataclass(frozen=True)
class Machine:
    structure: Rule
    weights: dict[Constraint, float]
    bias: float
    penalty: float
    positive_weight: float
    examples: int

    def name(self, fact: Constraint) -> str:
        return f"{self.structure.nodes[fact.node].role or f'node {fact.node + 1}'}: {fact.fact}"

    def contributions(self, index: Index, rows: Ints) -> Any:
        """For each alignment, what each weight adds to its margin."""
        truths = [satisfied(self.structure, fact, index, rows) for fact in self.weights]
        weights = np.array(list(self.weights.values()), np.float32)
        return np.array(truths, bool).reshape(len(weights), len(rows)).T * weights

    def margins(self, index: Index, rows: Ints) -> Any:
        margins = np.full(len(rows), self.bias)
        for fact, weight in self.weights.items() if len(rows) else ():
            margins += weight * satisfied(self.structure, fact, index, rows)
        return margins


class StructureSvm:
    def __init__(self, settings: RuleSettings | None = None, seed: int = 0) -> None:
        self.settings, self.seed = settings or RuleSettings(), seed
        self.machines: list[Machine] = []

    def fit(self, reports: Iterable[Report], progress: Progress = silent) -> Self:
        examples = Examples(Index(reports), self.settings)
        examples.warn_of_unusable()
        vocabulary, structures = Vocabulary(examples.nodes, self.settings), examples.structures()
        minimum = min(max(self.settings.min_cover, self.settings.min_structure), len(examples.all))
        self.machines = []
        for number, structure in enumerate(structures):
            progress(number / len(structures), "Training support vector machines")
            table = Table(structure, examples, vocabulary)
            if table.tagged.bit_count() >= minimum:
                seed = next(example for example in examples.all if example.structure == structure)
                self.machines.append(self._machine(table, seed.labelled(structure)))
        progress(1, "Training support vector machines")
        return self

    @property
    def needs_parse(self) -> bool:
        return self.settings.needs_parse

    def extend(self, other: Self) -> None:
        """Add the machines that were trained apart for other relation types."""
        self.machines += other.machines

    def _machine(self, table: Table, structure: Rule) -> Machine:
        random, examples = np.random.default_rng(self.seed), table.tagged.bit_count()
        positives, negatives = np.flatnonzero(table.right), np.flatnonzero(~table.right)
        if not len(negatives):
            return Machine(structure, {}, 1.0, 1.0, 1.0, examples)
        rows = np.concatenate((positives, random.permutation(negatives)[:_MAX_NEGATIVES]))
        share = np.where(table.right[rows], 1.0, max(1.0, len(negatives) / _MAX_NEGATIVES))
        facts = table.facts + [(n, "governor") for n, node in enumerate(structure.nodes) if n and node.link == "arc"]
        truths = np.array([table.truth(node, fact, rows) for node, fact in facts], bool).reshape(len(facts), len(rows))
        varying = np.flatnonzero(truths.any(axis=1) & ~truths.all(axis=1))
        if not len(varying):
            return Machine(structure, {}, 1.0 if len(positives) > len(negatives) else -1.0, 1.0, 1.0, examples)
        problem = _Problem(truths[varying].T, table.right[rows], share, self.seed)
        sentences = table.nodes.sentence[table.rows[rows, 0]]
        folds = random.permutation(sentences.max() + 1)[sentences] % _FOLDS
        ratio = len(negatives) / len(positives)
        # The thesis always weighs the classes equally, which buys recall with a great deal of precision.
        penalty, weight = problem.tuned(folds, [ratio] if self.settings.links == "arcs" else [1.0, ratio**0.5])
        model = problem.fitted(np.ones(len(rows), bool), penalty, weight)
        rounded = zip(varying.tolist(), model.coef_[0].round(4).tolist(), strict=True)
        weights = {Constraint(*facts[number]): value for number, value in rounded if value}
        return Machine(structure, weights, round(float(model.intercept_[0]), 4), penalty, weight, examples)

    def proposals(self, index: Index) -> dict[Match, Proposal]:
        """One positive alignment is enough for a relation, as one matching alignment is for a rule."""
        found: dict[Match, Proposal] = {}
        for machine in self.machines:
            rows = alignments(machine.structure, index)
            margins = machine.margins(index, rows)
            rows, margins = rows[margins > 0], margins[margins > 0]
            if not len(rows):
                continue
            facts, added = list(machine.weights), machine.contributions(index, rows)
            relations = relations_of(machine.structure, index, rows)
            for match, margin, parts in zip(relations, margins, added, strict=True):
                score = float(1 / (1 + np.exp(-2 * margin)))
                if match not in found or found[match].score < score:
                    strongest = (n for n in np.argsort(-parts, kind="stable")[:_EVIDENCE] if parts[n] > 0)
                    evidence = [machine.name(facts[n]) for n in strongest] or [rule_text(machine.structure)]
                    found[match] = Proposal(score, machine.structure.role_labels, evidence)
        return found

    def predict(self, report: Report) -> Report:
        return next(self.predict_many([report]))

    def predict_many(self, reports: Iterable[Report]) -> Iterator[Report]:
        for index in batches(reports):
            yield from suggested_in(index, self.proposals(index))

    def explain(self, report: Report, relation: Relation) -> list[tuple[str, float]]:
        """The weights behind the decision on a relation, found or not, largest first. They add up to its margin."""
        index, key = Index([report]), relation_key(relation, report.phrases_by_id())
        options = []
        for machine in self.machines:
            rows = alignments(machine.structure, index)
            rows = rows[np.array([match.key == key for match in relations_of(machine.structure, index, rows)], bool)]
            for parts in machine.contributions(index, rows).tolist() if len(rows) else ():
                named = [(machine.name(fact), part) for fact, part in zip(machine.weights, parts, strict=True) if part]
                options.append([*named, ("bias", machine.bias)])
        best = max(options, key=lambda parts: sum(weight for _, weight in parts), default=[])
        return sorted(best, key=lambda part: -abs(part[1]))

    def to_json(self) -> dict[str, Any]:
        machines = [
            vars(machine)
            | {"structure": rule_text(machine.structure)}
            | {"weights": [[fact.node, fact.fact, weight] for fact, weight in machine.weights.items()]}
            for machine in self.machines
        ]
        return {"settings": self.settings.to_json(), "seed": self.seed, "machines": machines}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        learner = cls(RuleSettings.from_json(data["settings"]), data["seed"])
        for stored in data["machines"]:
            weights = {Constraint(node, fact): weight for node, fact, weight in stored["weights"]}
            learner.machines.append(
                Machine(**stored | {"structure": parse_rule(stored["structure"]), "weights": weights})
            )
        return learner


class _Problem:
    """The alignments of one structure as vectors."""

    def __init__(self, vectors: Mask, right: Mask, share: Any, seed: int) -> None:
        from scipy.sparse import csr_matrix

        self.vectors, self.right, self.share, self.seed = csr_matrix(vectors, dtype=float), right, share, seed

    def fitted(self, rows: Mask, penalty: float, weight: float) -> Any:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        model = LinearSVC(C=penalty, dual=False, tol=1e-3, max_iter=50, random_state=self.seed)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            weights = np.where(self.right, weight, self.share)
            return model.fit(self.vectors[rows], self.right[rows], sample_weight=weights[rows])

    def _f1(self, folds: Ints, penalty: float, weight: float) -> float:
        found = np.zeros(len(folds), bool)
        for fold in np.unique(folds):
            if len(np.unique(self.right[folds != fold])) == 2:
                model = self.fitted(folds != fold, penalty, weight)
                found[folds == fold] = self.vectors[folds == fold] @ model.coef_[0] + model.intercept_[0] > 0
        return float(2 * (found & self.right).sum() / (self.share[found].sum() + self.right.sum()))

    def tuned(self, folds: Ints, weights: list[float]) -> tuple[float, float]:
        """The penalty and class weight with the best F1 over inner folds. Two steps without gain end the climb."""
        scores = {}
        for weight in weights:
            climb: list[float] = []
            for penalty in _PENALTIES:
                scores[penalty, weight] = self._f1(folds, penalty, weight)
                climb.append(scores[penalty, weight])
                if len(climb) - climb.index(max(climb)) > 2:
                    break
        return max(scores, key=scores.__getitem__)
