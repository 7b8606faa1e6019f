import json
from dataclasses import replace

import pytest

from radbench.rules.covering import CoveringLearner
from radbench.rules.index import Index
from radbench.rules.matching import matches
from radbench.rules.settings import THESIS, THESIS_TESTS, RuleSettings
from radbench.rules.structures import structure_coverage, without_rare_structures
from tests.rules.plain import PlainLearner
from tests.rules.sentences import KIDNEY, invented, keys, parsed

NOISY = invented(30, noise=0.2)
COMPOUND = parsed(
    "[1 Safra kesesi duvarında|A] [2 kalınlaşma|F+] var",
    "loc 1>2",
    "safra+Noun/3/nmod kese+Noun/3/nmod duvar+Noun+Loc/5/obl kalınlaşma+Noun/5/nsubj var+Adj/0/root",
)


def rules(settings, reports=NOISY):
    return CoveringLearner(settings).fit(reports).rules


@pytest.mark.parametrize("test", ["Test 1", "Test 2", "Test 3", "Test 4", "Test 5"])
def test_the_fast_learner_finds_the_rules_of_the_plain_one(test):
    settings, reports = THESIS_TESTS[test].settings, [*invented(4, noise=0.2), COMPOUND, COMPOUND]
    fast = [learned.rule for learned in CoveringLearner(settings, seed=5).fit(reports).rules]
    assert fast and fast == PlainLearner(reports, settings, seed=5).learn_rules()


def test_several_alignments_of_one_relation_count_once():
    (learned,) = rules(THESIS, [COMPOUND] * 2)
    assert (learned.covered, learned.errors) == (2, 0)
    assert learned.history.trace[0].right == 2


def test_the_variations_take_effect():
    def kinds(settings):
        return {c.kind for learned in rules(settings) for c in learned.history.specific.constraints}

    assert kinds(THESIS) == {"tag", "dep", "dependent"}
    assert "root" in kinds(replace(THESIS, roots=True))
    assert "suffix" in kinds(replace(THESIS, suffixes=True))
    assert not any(learned.rule.nodes[0].role for learned in rules(replace(THESIS, parent_node=True)))
    assert all(learned.errors for learned in rules(replace(THESIS, roots=True, disallow_zero_errors=True)))
    assert all(learned.covered >= 10 for learned in rules(replace(THESIS, roots=True, min_cover=10)))
    assert all(learned.precision >= 0.9 for learned in rules(replace(THESIS, max_error=0.1)))
    assert (
        max(len(learned.rule.nodes) for learned in rules(replace(THESIS, min_structure=3), [*NOISY, *[COMPOUND] * 2]))
        < 5
    )


def test_data_filtering_drops_relations_of_rare_structures():
    reports = [KIDNEY, KIDNEY, COMPOUND]
    assert sorted(structure_coverage(reports, THESIS).values()) == [1, 2, 2, 2]
    assert [len(report.relations) for report in without_rare_structures(reports, THESIS, 2)] == [3, 3, 0]


@pytest.mark.parametrize("settings", [RuleSettings(), THESIS])
def test_a_rule_lies_between_its_most_general_and_most_specific_versions(settings):
    model, index = CoveringLearner(settings).fit(NOISY), Index(NOISY)
    for learned in model.rules:
        specific, found = set(matches(learned.history.specific, index)), set(matches(learned.rule, index))
        assert specific <= found <= set(matches(learned.rule.most_general(), index))
        assert learned.history.seed in {match.key for match in specific}
        assert learned.covered + learned.errors == len(found)
    assert len(model.curve) == len(model.rules) and model.curve == sorted(model.curve)
    assert model.curve[-1][0] == sum(len(keys(model.predict(report)) & keys(report)) for report in NOISY)


def test_choices_survive_retraining():
    model = CoveringLearner().fit(invented(40))
    unwanted = max((r for r in model.rules if r.rule.type == "locative_modifier"), key=lambda r: r.covered).text
    own = "suggests: diagnosis(finding) {near(+adjacent) evidence(qualifier)}"
    chosen = model.with_choices(
        RuleSettings(pinned=(("tr", own), ("en", "x: y()")), disabled=(("tr", unwanted),)), "tr"
    )
    for changed in (chosen, CoveringLearner(chosen.settings, seed=1).fit(invented(60))):
        assert [r.text for r in changed.rules if r.pinned] == [own]
        assert [r.text for r in changed.rules if r.disabled] == [unwanted]
        assert {r.type for r in changed.predict(KIDNEY).relations} == {"location", "modifier", "suggests"}
    assert chosen.with_choices(RuleSettings(), "tr").rules == model.rules


def test_a_model_holds_no_rare_word_and_no_report_id():
    named = parsed(
        "Yılmaz [1 böbrekte|A] [2 kist|F+]", "loc 1>2", "yılmaz+Propn/3/dep böbrek+Noun+Loc/3/obl kist+Noun/0/root"
    )
    stored = json.dumps(CoveringLearner().fit([replace(named, id="secret"), KIDNEY]).to_json(), ensure_ascii=False)
    assert "yılmaz" not in stored.lower() and "secret" not in stored
