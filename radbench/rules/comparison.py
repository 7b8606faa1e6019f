"""Telling which rules of two models are the same rule in other words, by what they match."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from radbench.progress import Progress, silent
from radbench.rules.covering import CoveringLearner
from radbench.rules.inquiry import Inquiry
from radbench.rules.learned import LearnedRule, sentence_mark
from radbench.rules.rule import Rule

_ALIKE = 0.3  # the share of their matches that two rules must have in common
_FOLDS = 5


class Pairing(NamedTuple):
    change: Literal["same", "changed", "added", "removed"]
    old: LearnedRule | None
    new: LearnedRule | None


def _likeness(one: np.ndarray, other: np.ndarray) -> float:
    shared = len(np.intersect1d(one, other, assume_unique=True))
    return shared / max(len(one) + len(other) - shared, 1)


def paired(old: Sequence[LearnedRule], new: Sequence[LearnedRule], inquiry: Inquiry) -> list[Pairing]:
    """Rule by rule, with the counts that each has in the inquiry's confirmed sentences, if there are any."""
    old, new = (recounted([rule for rule in rules if not rule.disabled], inquiry) for rules in (old, new))

    def likeness(one: Rule, other: Rule) -> float:
        return 2 if one == other else _likeness(inquiry.found(one).codes, inquiry.found(other).codes)

    options = [
        (likeness(one.rule, other.rule), a, b)
        for a, one in enumerate(old)
        for b, other in enumerate(new)
        if one.rule.type == other.rule.type
    ]
    partners: dict[int, int] = {}
    for share, a, b in sorted(options, reverse=True):
        if share >= _ALIKE and b not in partners and a not in partners.values():
            partners[b] = a
    pairs = [Pairing("removed", rule, None) for a, rule in enumerate(old) if a not in partners.values()]
    for b, rule in enumerate(new):
        before = old[partners[b]] if b in partners else None
        pairs.append(
            Pairing("added" if not before else "same" if before.rule == rule.rule else "changed", before, rule)
        )
    return sorted(pairs, key=lambda pair: (pair.change == "same", -max(r.covered for r in pair[1:] if r)))


def recounted(rules: Sequence[LearnedRule], inquiry: Inquiry) -> list[LearnedRule]:
    """The rules with their counts in the inquiry's confirmed sentences. Without any, the training counts stay."""
    if not inquiry.confirmed.any() or not rules:
        return list(rules)
    found = [inquiry.found(learned.rule) for learned in rules]
    right = [each.codes[each.standings == 0] for each in found]
    active = [codes for codes, learned in zip(right, rules, strict=True) if not learned.disabled]
    codes, finders = np.unique(np.concatenate([*active, right[0][:0]]), return_counts=True)
    return [
        replace(
            learned,
            covered=len(own),
            errors=int((each.standings == 1).sum()),
            unique=int((~np.isin(own, codes[finders > (not learned.disabled)])).sum()),
        )
        for learned, each, own in zip(rules, found, right, strict=True)
    ]


class Unseen(NamedTuple):
    """A rule's right and wrong matches in sentences that it was not trained on."""

    right: int
    wrong: int
    estimated: bool


def unseen_counts(model: CoveringLearner, inquiry: Inquiry, progress: Progress = silent) -> dict[str, Unseen]:
    """By rule text. All the inquiry's sentences must be confirmed.

    A model has usually seen every confirmed sentence. Then the learner runs again without each fifth of them, and
    the rule of that run which is most like a rule stands in for it on the fifth that was left out.
    """
    index = inquiry.index
    marks = np.array([sentence_mark(index, number) for number in range(len(index.entries))], np.int64)
    is_new = ~np.isin(marks, list(model.trained_on))

    def counts(rule: Rule, among: np.ndarray) -> np.ndarray:
        return np.bincount(inquiry.found(rule).standings[among[inquiry.sentences(rule)]], minlength=3)[:2]

    if is_new.sum() * _FOLDS >= len(marks):
        return {r.text: Unseen._make((*counts(r.rule, is_new).tolist(), False)) for r in model.rules}
    totals = {learned.text: np.zeros(2, int) for learned in model.rules}
    for fold in range(_FOLDS):
        progress(fold / _FOLDS, "Learning rules")
        left_out = marks % _FOLDS == fold  # by mark, so that copies of a sentence stay together
        kept = [(e, index.reports[e.report]) for e, out in zip(index.entries, left_out, strict=True) if not out]
        training = (
            replace(report, sentences=(e.sentence,), phrases=tuple(e.phrases), relations=tuple(e.relations))
            for e, report in kept
        )
        settings = replace(model.settings, pinned=(), disabled=())
        rivals = [learned.rule for learned in CoveringLearner(settings, model.seed).fit(training).rules]
        seen = {
            rule: inquiry.found(rule).codes[~left_out[inquiry.sentences(rule)]]
            for rule in (*rivals, *(learned.rule for learned in model.rules))
        }
        for learned in model.rules:
            alike = {r: _likeness(seen[r], seen[learned.rule]) for r in rivals if r.type == learned.rule.type}
            if alike and max(alike.values()) >= _ALIKE:
                totals[learned.text] += counts(max(alike, key=alike.__getitem__), left_out)
    return {text: Unseen._make((*total.tolist(), True)) for text, total in totals.items()}
