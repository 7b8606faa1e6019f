"""The covering learner on a large set in another scheme, with the phrases given."""

import resource
import warnings

from radbench.rules.covering import CoveringLearner
from radbench.rules.index import Index
from radbench.rules.settings import RuleSettings
from tests.benchmarks.rules import f1, load, timed


def run(shared):
    warnings.simplefilter("ignore")
    reports, settings = load(shared, "chia", parse=False), RuleSettings(syntax=False)
    seconds, whole = timed(lambda: CoveringLearner(settings).fit(reports))
    model, unseen = CoveringLearner(settings).fit(r for n, r in enumerate(reports) if n % 5), Index(reports[::5])
    return {
        "relations": whole.examples,
        "train_seconds": round(seconds, 1),
        "f1": f1(model.proposals(unseen), unseen),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }
