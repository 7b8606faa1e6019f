from dataclasses import replace
from functools import partial
from itertools import islice

import pytest

from radbench import api
from radbench.document import Review
from radbench.document.markup import corpus, from_markup
from radbench.document.review import confirmed_only
from radbench.errors import RadbenchError
from radbench.evaluation.agreement import agreement
from radbench.evaluation.folds import cross_validate, gold_reports, splits
from radbench.evaluation.scores import THESIS_TYPES, Evaluation, Score
from radbench.evaluation.thesis_tests import thesis_tests
from radbench.extraction.extractor import Extractor

MARKED = "[1 Sol|P] [2 overde|A] [3 basit|Q] [4 kist|F+] var. [5 Rahimde|A] [6 küçük|Q] [7 miyom|F-] yok."
GOLD = from_markup(MARKED, "pos 1>2; loc 2>4; mod 3>4", "tr")


def test_the_three_precisions():
    evaluation = Evaluation(THESIS_TYPES)
    # Right; wrong with two tagged phrases, with one, and with none; and a type that is not scored.
    evaluation.add(GOLD, from_markup(MARKED, "pos 1>2; pos 1>4; loc 5>4; mod 6>7; sug 4>7", "tr"))
    assert Score.of(evaluation.headline) == Score(right=1, missed=2, wrong_cwa=3, wrong_cca=2, wrong_cra=1)
    figures = evaluation.to_json()
    assert (figures["recall"], figures["precision_cwa"], figures["precision_cra"]) == (0.3333, 0.25, 0.5)
    assert (figures["f1"], figures["phrase_f1"], figures["by_type"]["suggests"]["wrong_cwa"]) == (0.2857, 1, 1)


def test_only_confirmed_sentences_are_gold():
    evaluation = Evaluation()
    evaluation.add(replace(GOLD, reviewed=(Review(0, 26, ("relations",)),)), from_markup(MARKED, "loc 2>4; loc 5>7"))
    assert Score.of(evaluation.outcomes)[:3] == (1, 2, 0)


def test_the_interval_holds_the_score():
    evaluation = Evaluation()
    for number in range(40):
        evaluation.add(replace(GOLD, id=str(number)), GOLD if number % 2 else replace(GOLD, relations=()))
    low, high = evaluation.interval(evaluation.outcomes)
    assert 0.4 < low < Score.of(evaluation.outcomes).f1 < high < 0.9


def test_folds_share_no_patient_and_no_sentence():
    reports = [
        replace(
            from_markup(f"[1 Kist|F+] {n} adettir. Dalak NORMAL.", lang="tr", id=str(n)), meta={"patient": n % 5 + 1}
        )
        for n in range(20)
    ]
    tested = []
    for training, test in splits(gold_reports(reports), 3):
        tested += [report.id for report in test]
        assert {r.meta["patient"] for r in training}.isdisjoint(r.meta["patient"] for r in test)
        learned = [r.text[s.start : s.end] for r in confirmed_only(training, "phrases") for s in r.sentences]
        assert len(learned) == len(training)
        assert "Dalak NORMAL." not in learned
    assert sorted(tested) == sorted(report.id for report in reports)


def test_too_many_folds_is_a_clear_message():
    with pytest.raises(RadbenchError, match="cannot make 5 folds"):
        list(splits(gold_reports([GOLD]), 5))


def test_leave_one_out_tests_every_report_once():
    gold = gold_reports(islice(corpus("en"), 4))
    evaluation = cross_validate(partial(Extractor, from_scratch=True), gold, folds=0, given=["phrases"])
    assert sorted(evaluation.reports) == sorted(report.id for report in gold)
    assert evaluation.to_json()["phrase_f1"] == 1


@pytest.mark.slow
def test_the_thesis_tests_run():
    rows = list(thesis_tests(gold_reports(islice(corpus("tr"), 24)), folds=2))
    assert {row["test"] for row in rows} == {f"Test {number}" for number in range(8)}
    assert len({row["relations"] for row in rows}) == 1
    assert all(row["right"] for row in rows if row["test"] in ("Test 0", "Test 1"))


def test_agreement():
    other = from_markup(MARKED.replace("[3 basit|Q]", "basit"), "pos 1>2; loc 2>4; loc 5>7", "tr")
    figures = agreement([GOLD, replace(GOLD, id="alone")], [other]).to_json()
    assert (figures["phrase_f1"], figures["relation_f1"]) == (round(12 / 13, 4), round(4 / 6, 4))
    assert (figures["assertion_kappa"], figures["unpaired"]) == (1, 1)
    with pytest.raises(RadbenchError, match="texts differ"):
        agreement([GOLD], [replace(GOLD, text=GOLD.text + " ")])


def test_options_for_training_are_refused_where_nothing_is_trained():
    with pytest.raises(RadbenchError, match="need --folds"):
        api.evaluate(from_markup("[1 Kist|F+] var.", lang="tr"), from_scratch=True)
