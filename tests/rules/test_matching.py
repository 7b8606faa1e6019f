from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Phrase, Report
from radbench.errors import RadbenchError
from radbench.rules.index import Index
from radbench.rules.matching import matches
from radbench.rules.notation import parse_rule
from radbench.rules.rule import Constraint, Node, Rule
from tests.rules.plain import plain_matches, plain_sentences
from tests.rules.sentences import KIDNEY, invented, parsed

LIST = parsed(
    "[1 Dalakta|A] ve [2 pankreas başında|A] [3 kitle|F-] , [4 midede|A] [5 ülser|F-] yok",
    "-",
    "dalak+Noun+Loc/5/nmod ve+Cconj/4/cc pankreas+Noun/4/nmod baş+Noun+Loc/1/conj kitle+Noun/9/nsubj "
    ",+Punct/8/punct mide+Noun+Loc/8/nmod ülser+Noun/5/conj yok+Adj/0/root",
)


def found(text, report=LIST):
    pairs = (
        [report.text[start:end] for _, start, end in m.key.parts] for m in matches(parse_rule(text), Index([report]))
    )
    return sorted(" < ".join(word.split()[0] for word in pair) for pair in pairs)


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ("-before", ["kitle < midede"]),
        ("+adjacent", ["kitle < pankreas", "ülser < midede"]),
        ("+before +gap=1", ["kitle < Dalakta", "kitle < pankreas", "ülser < midede"]),
        ("+over_word=ve", ["kitle < Dalakta", "ülser < Dalakta"]),
        ("+over_both=finding/anatomy", ["ülser < Dalakta", "ülser < pankreas"]),
        ("+over_with=finding/Listed", ["ülser < Dalakta", "ülser < pankreas"]),
        ("+over_without=anatomy/Loc", []),
        ("+dependent +dep=nmod", ["kitle < Dalakta", "ülser < midede"]),
        ("+attached -over_label=finding +before", ["kitle < Dalakta", "kitle < pankreas", "ülser < midede"]),
    ],
)
def test_facts_of_a_link(facts, expected):
    assert found(f"location: what(finding) {{near({facts}) where(anatomy)}}") == expected


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ("+root=baş", ["pankreas"]),
        ("+function=conj", ["pankreas", "ülser"]),
        ("+tag=Listed", ["Dalakta", "kitle"]),
        ("+previous_word=,", ["midede"]),
        ("+next_label=finding", ["midede", "pankreas"]),
        ("+suffix=ak -previous_label=anatomy", ["Dalakta"]),
    ],
)
def test_facts_of_a_node(facts, expected):
    assert found(f"mark: it({facts})") == expected


def test_phrases_are_joined_through_an_untagged_word():
    rule = "location: _(+tag=Verb) {arc(+dep=nsubj) what()} {arc(+dep=obl) where()}"
    assert found(rule, KIDNEY) == ["kist < böbrekte"]


def test_nothing_reaches_into_another_sentence():
    index = Index([KIDNEY, KIDNEY])
    assert len(matches(parse_rule("x: a(finding) {near() b(anatomy)}"), index)) == 2
    assert not matches(parse_rule("x: a(finding +next_label=position)"), index)


def test_a_rule_with_too_many_alignments_is_refused(monkeypatch):
    monkeypatch.setattr("radbench.rules.index.MAX_ALIGNMENTS", 50)
    with pytest.raises(RadbenchError, match="too many ways"):
        found("x: a() {near() b()} {near() c()}")


def test_part_of_a_word_keeps_its_own_span():
    report = replace(KIDNEY, phrases=(Phrase("p", 4, 10, "anatomy"),), relations=())
    assert found("x: a(+tag=Loc)", report) == ["böbrek"]


@pytest.mark.parametrize("reports", [[], [Report("empty", "")], [replace(KIDNEY, phrases=None, relations=None)]])
def test_nothing_to_match(reports):
    assert not matches(parse_rule("x: a(+next_label=b +function=c) {near(+attached) b()}"), Index(reports))


@st.composite
def word_rules(draw):
    nodes, constraints = [Node("a")], set()
    for number in range(1, draw(st.integers(2, 4))):
        nodes.append(Node(draw(st.sampled_from(["a", "b", ""])), draw(st.integers(0, number - 1))))
        facts = ["dependent", "dep=amod", "dep=nsubj", "tag=Noun", "tag=Loc", "root=kist", "suffix=ik"]
        constraints |= {
            Constraint(number, f, draw(st.booleans())) for f in draw(st.lists(st.sampled_from(facts), max_size=2))
        }
    return Rule("x", "words", tuple(nodes), frozenset(constraints))


@given(word_rules())
@settings(derandomize=True, deadline=None)
def test_the_matcher_agrees_with_backtracking(rule):
    reports = (*invented(8), LIST)
    assert set(matches(rule, Index(reports))) == plain_matches(rule, plain_sentences(reports))
