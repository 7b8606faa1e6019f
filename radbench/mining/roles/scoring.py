"""Tests the role labeller on reports whose roles are tagged."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.language.pack import analysed
from radbench.mining.roles.marking import Marker
from radbench.mining.roles.tags import has_roles, tagged_propositions
from radbench.progress import Progress, part, silent


@dataclass
class RoleScores:
    """The predicates are always given."""

    given: Counter[tuple[str, str]] = field(default_factory=Counter)  # true and predicted roles of given arguments
    found: Counter[str] = field(default_factory=Counter)  # right, wrong and missed, where it finds the arguments too

    def add(self, marker: Marker, gold: Sequence[Report]) -> None:
        for report in analysed(filter(has_roles, gold)):
            known = marker.language(str(report.lang))
            true = [(tree, *proposition) for tree, given in tagged_propositions(report) for proposition in given]
            named = known.roles_of([(tree, predicate, list(roles)) for tree, predicate, roles in true])
            found = known.roles([(tree, predicate) for tree, predicate, _ in true])
            for (_, _, roles), guesses, proposed in zip(true, named, found, strict=True):
                self.given.update((role, guesses[word].role) for word, role in roles.items())
                right = sum(roles.get(word) == guess.role for word, guess in proposed.items())
                self.found.update(right=right, wrong=len(proposed) - right, missed=len(roles) - right)


def cross_validated(
    reports: Sequence[Report], folds: int, from_scratch: bool = False, seed: int = 0, progress: Progress = silent
) -> RoleScores:
    """Whole reports are held out together."""
    gold = list(analysed(filter(has_roles, reports)))
    if not 2 <= folds <= len(gold):
        raise RadbenchError(f"cannot make {folds} folds: there must be at least 2, and {len(gold)} reports have roles")
    random.Random(seed).shuffle(gold)
    scores = RoleScores()
    for fold in range(folds):
        training = (report for number, report in enumerate(gold) if number % folds != fold)
        step = part(progress, fold / folds, (fold + 1) / folds)
        scores.add(Marker(training, from_scratch, progress=step), gold[fold::folds])
    return scores
