"""What every learner must do."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from radbench.document import Relation, Report, Sentence
from radbench.errors import RadbenchError, RadbenchWarning
from radbench.rules.covering import CoveringLearner
from radbench.rules.settings import THESIS, RuleSettings
from radbench.rules.svm import StructureSvm
from tests.rules.sentences import KIDNEY, invented, keys


@pytest.fixture(params=[CoveringLearner, StructureSvm])
def learner(request):
    return request.param


@pytest.mark.parametrize("settings", [RuleSettings(), RuleSettings(syntax=False), RuleSettings(links="arcs"), THESIS])
def test_learns_a_grammar_and_survives_json(learner, settings):
    model = learner(settings).fit(invented(50))
    stored = learner.from_json(json.loads(json.dumps(model.to_json(), allow_nan=False)))
    unseen = invented(30, seed=1)
    blank = [replace(r, relations=None, phrases=None if settings is THESIS else r.phrases) for r in unseen]
    predicted = list(stored.predict_many(blank))
    assert predicted[:3] == [model.predict(report) for report in blank[:3]]
    right = sum(len(keys(guess) & keys(gold)) for guess, gold in zip(predicted, unseen, strict=True))
    assert 2 * right / sum(len(report.relations) for report in (*predicted, *unseen)) > (
        0.8 if settings is THESIS else 0.9
    )
    assert all(r.suggested and 0 < r.score <= 1 and r.evidence for report in predicted for r in report.relations)
    assert all(phrase.label for report in predicted for phrase in report.phrases)


def test_one_seed_gives_one_result(learner):
    first, second = (learner(seed=3).fit(invented(20, noise=0.2)).to_json() for _ in range(2))
    assert first == second


@pytest.mark.parametrize("reports", [[], [Report("empty", "")], [replace(KIDNEY, relations=())]])
def test_no_examples_find_nothing(learner, reports):
    assert learner().fit(reports).predict(KIDNEY).relations == ()


def test_one_example_is_enough(learner):
    report = replace(KIDNEY, relations=KIDNEY.relations[1:2])
    assert keys(learner().fit([report]).predict(report)) == keys(report)


def test_contradictory_tags_follow_the_majority(learner):
    model = learner().fit([KIDNEY] * 4 + [replace(KIDNEY, relations=())])
    assert keys(model.predict(KIDNEY)) == keys(KIDNEY)


def test_a_relation_across_sentences_is_counted_in_a_warning(learner):
    tokens = KIDNEY.sentences[0].tokens
    halves = [tuple(replace(token, head=None) for token in half) for half in (tokens[:2], tokens[2:])]
    split = replace(KIDNEY, sentences=tuple(Sentence(half[0].start, half[-1].end, half) for half in halves))
    with pytest.warns(RadbenchWarning, match="1 that cross a sentence boundary"):
        model = learner().fit([split] * 1)
    assert {relation.type for relation in model.predict(split).relations} <= {"modifier", "locative_modifier"}


def test_any_scheme_and_any_number_of_roles(learner):
    relations = (Relation("a", "<b>", {'"': "p1", "\\N": "p2", "x y": "p4"}), Relation("b", "alone", {"it": "p3"}))
    report = replace(KIDNEY, relations=relations)
    model = learner.from_json(learner().fit([report] * 3).to_json())
    assert keys(model.predict(report)) == keys(report)


def test_svm_weights_add_up_to_a_decision_and_need_no_scikit_learn(tmp_path):
    model = StructureSvm().fit(invented(40))
    location = next(r for r in model.predict(KIDNEY).relations if r.type == "location")
    assert sum(weight for _, weight in model.explain(KIDNEY, location)) > 0
    (tmp_path / "svm.json").write_text(json.dumps(model.to_json()))
    script = (
        "import json, sys; from radbench.rules.svm import StructureSvm; from tests.rules.sentences import KIDNEY;"
        "assert StructureSvm.from_json(json.load(open(sys.argv[1]))).predict(KIDNEY).relations;"
        "assert not {'sklearn', 'scipy', 'spacy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "svm.json"], check=True)


@pytest.mark.parametrize("fields", [{"nodes": "letters"}, {"nodes": "words"}, {"min_cover": 0}, {"colour": 1}])
def test_bad_settings_are_refused(fields):
    with pytest.raises(RadbenchError):
        RuleSettings.from_json(fields)
