from dataclasses import replace
from xml.etree import ElementTree

import pytest

from radbench.document import Relation, default_scheme
from radbench.graphs.drawing import Look
from radbench.graphs.shapes import Box, Text
from radbench.graphs.svg import to_svg
from radbench.rules import book
from radbench.rules.comparison import paired, recounted, unseen_counts
from radbench.rules.covering import CoveringLearner
from radbench.rules.drawing import Pen, draw_rule, draw_sighting
from radbench.rules.facts import LINK_FACTS, NODE_FACTS, WITHOUT_VALUE
from radbench.rules.inquiry import Inquiry
from radbench.rules.learned import LearnedRule
from radbench.rules.matching import matches
from radbench.rules.notation import parse_rule
from radbench.rules.rule import Constraint
from radbench.rules.settings import THESIS, RuleSettings
from radbench.rules.template_preview import TemplatePreview
from radbench.rules.templates import TemplateSet, builtin_templates
from radbench.rules.wording import Wording
from tests.rules.sentences import KIDNEY, invented, parsed

LOCATION = parse_rule("location: what(finding) {near(+before -over_clause) where(anatomy +tag=Loc)}")
PEN = Pen(Look(default_scheme()), Wording())
UNTAGGED = replace(KIDNEY, id="untagged", relations=())
UNREVIEWED = replace(
    KIDNEY, id="open", reviewed=(), relations=tuple(replace(r, suggested=True) for r in KIDNEY.relations)
)
BARE = parsed("[1 Böbrek|A] [2 kisti|F+]", "loc 1>2", "böbrek+Noun/2/nmod kist+Noun+P3/0/root", id="bare")
MIXED = Inquiry([KIDNEY, UNTAGGED, UNREVIEWED, BARE])


def reports(groups):
    return {name: [sighting.report for sighting in group.sightings] for name, group in groups.items()}


def test_a_match_is_wrong_only_in_a_confirmed_sentence():
    assert reports(MIXED.matches(LOCATION)) == {"right": ["parsed"], "wrong": ["untagged"], "unreviewed": ["open"]}


def test_a_near_miss_names_the_constraint_that_failed():
    (miss,) = MIXED.near_misses(LOCATION).sightings
    assert (miss.report, miss.failed) == ("bare", (Constraint(1, "tag=Loc"),))
    other_label = LOCATION.labelled(1, ["position"])
    assert MIXED.near_misses(other_label).sightings[0].failed == (Constraint(1, "label=position"),)


def test_the_nearest_rule_comes_first():
    far = LOCATION.toggled(Constraint(0, "root=taş"))
    match = next(match for match in MIXED.tagged if match.sentence == 3)
    assert [sighting.rule for sighting in MIXED.nearest([far, LOCATION], match)] == [LOCATION, far]


def test_a_preview_is_the_difference_of_the_matches():
    inquiry = Inquiry(invented(40, noise=0.2))
    edited = LOCATION.toggled(Constraint(1, "over_clause", False)).toggled(Constraint(0, "root=kist"))
    before, after = (set(matches(rule, inquiry.index)) for rule in (LOCATION, edited))
    groups = inquiry.preview(LOCATION, edited)
    assert (groups["gained"].total, groups["lost"].total) == (len(after - before), len(before - after)) != (0, 0)
    assert groups["lost"].counts["right"] == len((before - after) & inquiry.tagged)
    assert inquiry.preview(None, edited)["gained"].total == len(after)


@pytest.mark.parametrize(
    ("old", "new"), [("sağ|sol|", "sağ|"), ("drop leftovers", ""), ("@cause", "@cause\n...<cause> solid ...<effect>")]
)
def test_a_template_preview_equals_running_both_sets(old, new):
    inquiry, saved = Inquiry(invented(20)), builtin_templates("tr")
    edited = saved.replace(old, new).replace("@measurement", "@x\n...<a> kitle<b>\n@measurement")
    before, after = (
        set(TemplateSet(RuleSettings(templates=(("tr", t),))).proposals(inquiry.index)) for t in (saved, edited)
    )
    groups = TemplatePreview(inquiry, "tr", saved).preview(edited)
    assert (groups["gained"].total, groups["lost"].total) == (len(after - before), len(before - after)) != (0, 0)


@pytest.mark.parametrize("settings", [RuleSettings(), THESIS])
def test_counting_again_on_the_training_sentences_changes_nothing(settings):
    sentences = invented(30, noise=0.2)
    rules = CoveringLearner(settings).fit(sentences).rules
    assert recounted(rules, Inquiry(sentences)) == rules


def test_unseen_precision_is_exact_on_new_sentences_and_else_estimated():
    model, new = CoveringLearner().fit(invented(60, noise=0.2)), Inquiry(invented(60, seed=9, noise=0.5))
    best = max(model.rules, key=lambda rule: rule.covered)
    exact = unseen_counts(model, new)[best.text]
    assert not exact.estimated and 0 < exact.right + exact.wrong <= len(new.found(best.rule).codes) and exact.wrong
    estimate = unseen_counts(model, Inquiry(invented(60, noise=0.2)))[best.text]
    assert estimate.estimated and estimate.right > estimate.wrong > 0


def test_two_models_are_paired_by_what_their_rules_match():
    shared, gone, added = map(parse_rule, ("a: x(position)", "b: x(finding)", "b: x(anatomy)"))
    old = [LearnedRule(rule) for rule in (shared, gone, LOCATION)]
    new = [LearnedRule(rule) for rule in (shared, added, LOCATION.toggled(Constraint(1, "tag=Loc")))]
    pairs = {pair.change: (pair.old or pair.new).rule for pair in paired(old, new, MIXED)}
    assert pairs == {"same": shared, "removed": gone, "added": added, "changed": LOCATION}


def test_a_rule_in_plain_words():
    assert Wording().sentence(LOCATION) == (
        "Finds “location” when “what” is finding; “where” is anatomy, has Loc (in), comes before “what” "
        "and has no end of a clause between."
    )


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_every_fact_has_its_own_wording(lang):
    facts = [kind if kind in WITHOUT_VALUE else f"{kind}={{a}}/b" for kind in (*NODE_FACTS, *LINK_FACTS)]
    said = [Wording(lang).predicate(LOCATION, Constraint(1, fact, sign)) for fact in facts for sign in (True, False)]
    assert len(set(said)) == len(said)


def test_the_nodes_of_a_drawing_do_not_overlap_and_each_constraint_can_be_hit():
    rule = parse_rule(
        "x of words: a(+tag=Noun -tag=Loc) {arc(+dependent +dep=amod) b() {arc() _()}} {arc(+dep=obl) a(+root=kist)}"
    )
    drawing = draw_rule(rule, PEN)
    boxes = [shape for shape in drawing.figure.shapes if isinstance(shape, Box)]
    assert len(boxes) == 4
    for number, one in enumerate(boxes):
        assert one.x + one.width <= drawing.figure.width and one.y + one.height <= drawing.figure.height
        for other in boxes[:number]:
            apart = max(one.x - other.x - other.width, other.x - one.x - one.width)
            assert max(apart, one.y - other.y - other.height, other.y - one.y - one.height) > 0
    assert {drawing.constraint_at(text.x + 5, text.y) for text, _ in drawing.lines} == rule.constraints


def test_odd_labels_are_drawn_as_typed():
    odd = ["<b>", '"', "\\N"]
    report = replace(KIDNEY, relations=(Relation("r", odd[0], {odd[1]: "p2", odd[2]: "p4"}),))
    (learned,), inquiry = CoveringLearner().fit([report]).rules, Inquiry([report])
    (sighting,) = inquiry.matches(learned.rule)["right"].sightings
    figure = draw_sighting(sighting, PEN)
    assert set(odd) <= {shape.text for shape in figure.shapes if isinstance(shape, Text)}
    assert set(odd) <= set(ElementTree.fromstring(to_svg(figure)).itertext())
    page = book.rule_book({"tr": [learned]}, PEN)
    assert "<h2" in page and "&lt;b&gt; (tr)" in page and "“<b>”" not in page
