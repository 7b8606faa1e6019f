import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.rules.facts import LINK_FACTS, NODE_FACTS, WITHOUT_VALUE
from radbench.rules.notation import NotationError, parse_rule, rule_text
from radbench.rules.rule import Constraint, Node, Rule

names = st.text(min_size=1, max_size=6) | st.sampled_from(["_", "of", "<b>", '"', "\\N", "a b", "near"])


@st.composite
def rules(draw):
    roles = draw(st.lists(names, min_size=1, max_size=4, unique=True))
    nodes, constraints = [], {}
    for number, role in enumerate(roles):
        labels = tuple(sorted(draw(st.sets(names | st.just(""), max_size=2))))
        link = draw(st.sampled_from(["arc", "near"])) if number else "arc"
        nodes.append(Node(role, draw(st.sampled_from([0, number - 1])) if number else -1, link, labels))
        for kind in draw(st.lists(st.sampled_from([*NODE_FACTS, *(LINK_FACTS if number else ())]), max_size=3)):
            value = "3" if kind == "gap" else f"{draw(names)}/{draw(names)}"
            constraints[number, kind if kind in WITHOUT_VALUE else f"{kind}={value}"] = draw(st.booleans())
    chosen = frozenset(Constraint(*key, required) for key, required in constraints.items())
    return Rule(draw(names), "phrases", tuple(nodes), chosen)


@given(rules())
@settings(derandomize=True, max_examples=60, deadline=None)
def test_any_rule_parses_back(rule):
    assert parse_rule(rule_text(rule)) == rule


@given(st.text('ab:(){}+-=|_" \\', max_size=20))
@settings(derandomize=True, deadline=None)
def test_any_text_is_a_rule_or_an_error_with_a_place(tail):
    text = "a: b(" + tail
    try:
        assert parse_rule(text).type == "a"
    except NotationError as error:
        assert 0 <= error.position <= len(text)


def test_layout_does_not_matter():
    rule = parse_rule("modifier of words :\n head( +tag=Noun )\n {arc(+dep=amod +dependent) modifier()}")
    assert rule_text(rule) == "modifier of words: head(+tag=Noun) {arc(+dep=amod +dependent) modifier()}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("location ^what()", "expected ':'"),
        ("location: what(+^tga=Loc)", "did you mean tag"),
        ("location: what(+^before)", "fact of a link"),
        ("location: what() {^beside() where()}", "arc or near"),
        ("location: what() {near(+gap=^x) where()}", "number"),
        ("location: what() {near() ^what()}", "filled twice"),
        ("location: what() {near() where()^", "expected '}'"),
        ("location: what(+tag=Loc -^tag=Loc)", "both required and forbidden"),
        ("location: ^_()", "no node fills a role"),
        ("location of words: what() {^near() where()}", "joined by arc"),
    ],
)
def test_an_error_points_at_its_place(text, cause):
    with pytest.raises(NotationError, match=cause) as caught:
        parse_rule(text.replace("^", ""))
    assert caught.value.position == text.index("^")
    assert f"line 1, column {text.index('^') + 1}" in str(caught.value)
