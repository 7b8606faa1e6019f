"""How likely a string is as a root that no lexicon has: a model of letters, learned from the known roots.

It is what tells `laserasyon+a` from `laserasyona`, and `nodüler` from `nodü+ler`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import log

_ORDER = 4
_START, _END = "^", "$"
_BACK_OFF = 1.0  # for each letter of context that has to be given up
_UNSEEN = 6.0
_SMOOTHING = 3.0


def letter_costs(roots: Iterable[tuple[str, int]]) -> dict[str, float]:
    """For short runs of letters, the cost of the last after the others. The roots come with their weights."""
    counts: Counter[str] = Counter()
    contexts: Counter[str] = Counter()
    for root, weight in roots:
        marked = _START + root + _END
        for end in range(2, len(marked) + 1):
            for start in range(max(0, end - _ORDER), end):
                counts[marked[start:end]] += weight
                contexts[marked[start : end - 1]] += weight
    chances: dict[str, float] = {}
    for run in sorted(counts, key=len):
        chances[run] = (counts[run] + _SMOOTHING * chances.get(run[1:], 0)) / (contexts[run[:-1]] + _SMOOTHING)
    return {run: round(-log(chance), 1) for run, chance in chances.items() if counts[run] > 1 or len(run) < _ORDER}


def next_cost(costs: Mapping[str, float], letters: str) -> float:
    """The cost of the last of `letters`, which begin a root."""
    run, extra = letters[-_ORDER:] if len(letters) >= _ORDER else _START + letters, 0.0
    while run:
        if run in costs:
            return costs[run] + extra
        run, extra = run[1:], extra + _BACK_OFF
    return _UNSEEN + extra


def end_cost(costs: Mapping[str, float], root: str) -> float:
    return next_cost(costs, root + _END)
