"""Accuracy of the extractor on public data that no shipped model has learned from."""

import random
from dataclasses import replace
from functools import partial

import numpy as np

from radbench.api.inputs import reports_in
from radbench.evaluation.folds import cross_validate, evaluate_model, gold_reports
from radbench.evaluation.scores import Score, ratio
from radbench.extraction.extractor import Extractor
from radbench.rules.settings import THESIS_TESTS


def f1(evaluation):
    return Score.of(evaluation.headline).f1


def absent_f1(evaluation):
    pairs = evaluation.assertions
    either = sum(count * pair.count("absent") for pair, count in pairs.items())
    return ratio(2 * pairs["absent", "absent"], either)


def calibration_error(evaluation, bins=10):
    """The mean gap between the scores of the predicted relations and the share of them that are right."""
    scores, right = np.array([(o.score, o.is_gold) for o in evaluation.outcomes if o.is_predicted]).T
    gaps = np.bincount(np.minimum(scores * bins, bins - 1).astype(int), scores - right)
    return ratio(np.abs(gaps).sum(), len(scores))


def shuffled(reports, seed):
    return random.Random(seed).sample(reports, len(reports))


def scratch(training, test, given=(), **options):
    model = Extractor(from_scratch=True, **options)
    learners = ("relations",) if given else model.deciding_learners
    return evaluate_model(model.fit(training, learners=learners), test, given)


def run(shared):
    def gold(name):
        return gold_reports(reports_in(shared / "data" / f"{name}.jsonl"))

    sets = {name: gold(f"relations/{name}") for name in ("turkish", "english", "thesis")}
    test_1, figures = THESIS_TESTS["Test 1"], {}
    for name, reports in sets.items():
        evaluation = evaluate_model(Extractor.builtin(), reports)
        figures[name] = {key: evaluation.to_json()[key] for key in ("f1", "f1_interval", "phrase_f1")}
        figures[name] |= {
            # The corpus follows the conventions seen in the first half of the Turkish and English sets.
            "f1_second_half": f1(evaluate_model(Extractor.builtin(), reports[len(reports) // 2 :])),
            "calibration_error": calibration_error(evaluation),
            "assertion_accuracy": evaluation.to_json()["assertion_accuracy"],
            "absent_found_absent": [
                evaluation.assertions["absent", value] for value in ("absent", "present", "uncertain")
            ],
            **{
                method: f1(evaluate_model(Extractor.builtin(method), reports))
                for method in ("rules", "svm", "templates")
            },
            "thesis_test_1": f1(cross_validate(partial(Extractor, "rules", 0, True, test_1.settings), reports, 10)),
        }
    turkish = sets["turkish"]
    hundreds = [f1(scratch(order[:100], order[100:])) for order in (shuffled(turkish, seed) for seed in range(5))]
    figures["auto_from_100"] = round(float(np.mean(hundreds)), 4)
    figures["rules_from_scratch"] = f1(cross_validate(partial(Extractor, "rules", 0, True), turkish, 10))
    figures["rules_learned"] = len(Extractor("rules", 0, True).fit(turkish, learners=["rules"]).rules("tr").rules)
    chia = shuffled(gold("relations/chia"), 0)
    figures["chia"] = f1(scratch(chia[:1300], chia[1300:], given=["phrases"]))
    negex = [replace(report, relations=()) for report in gold("phrases/negex")]
    figures["negex_f1"] = absent_f1(evaluate_model(Extractor.builtin(), negex, ["phrases"]))
    return figures
