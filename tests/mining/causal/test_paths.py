from collections import Counter
from math import log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Token
from radbench.mining.causal.paths import Tree
from radbench.mining.causal.triples import Triples


def tree(written):
    """From `lemma/UPOS/head/relation` for each word."""
    rows = [word.split("/") for word in written.split()]
    tokens = [Token(n, n + 1, lemma, upos, {}, None, int(head), rel) for n, (lemma, upos, head, rel) in enumerate(rows)]
    return Tree([row[0] for row in rows], tokens, "en")


def triples(written):
    made = tree(written)
    return {(made.lemmas[link.x], link.path, made.lemmas[link.y]) for link in made.links()}


def test_a_path_joins_nouns_through_content_words_with_prepositions_on_its_arcs():
    found = triples("the/DET/2/det fall/NOUN/3/nsubj result/VERB/0/root in/ADP/6/case bad/ADJ/6/amod pain/NOUN/3/obl")
    assert found == {("fall", "X <subj result mod:in> Y", "pain")}


@pytest.mark.parametrize(
    "written",
    [
        "pain/NOUN/3/nsubj:pass be/AUX/3/aux:pass cause/VERB/0/root by/ADP/5/case fall/NOUN/3/obl:agent",
        "fall/NOUN/0/root that/PRON/3/nsubj cause/VERB/1/acl:relcl pain/NOUN/3/obj",
        "fall/NOUN/2/nsubj happen/VERB/0/root and/CCONJ/4/cc cause/VERB/2/conj pain/NOUN/4/obj",
        "fall/NOUN/2/nsubj cause/VERB/0/root fear/NOUN/2/obj and/CCONJ/5/cc pain/NOUN/3/conj",
    ],
)
def test_passives_relative_clauses_and_conjuncts_have_the_plain_path(written):
    assert ("fall", "X <subj cause obj> Y", "pain") in triples(written)


RELATIONS = ["nsubj", "obj", "obl", "conj", "acl", "case", "fixed", "compound", "xcomp", "root"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(["NOUN", "VERB", "ADJ", "ADP"]), st.integers(0, 7), st.sampled_from(RELATIONS)),
        min_size=7,
        max_size=7,
    )
)
def test_any_arcs_even_cycles_give_paths_between_two_words(rows):
    for link in tree(" ".join(f"w/{upos}/{head}/{relation}" for upos, head, relation in rows)).links():
        assert link.x != link.y
        assert len(link.words) <= 2


COUNTS = Counter({("p", "a", "x"): 2, ("p", "b", "y"): 1, ("q", "a", "x"): 1, ("r", "x", "a"): 1, ("s", "c", "z"): 5})


def test_mutual_information_is_equation_1():
    assert Triples(COUNTS).information("p", "X", "a") == pytest.approx(log(2 * 10 / (3 * 3)))
    assert Triples(COUNTS, least_information=1).information("p", "X", "a") == 0


def test_similarity_is_equations_2_and_3_with_the_slots_also_crossed():
    [[same, straight, crossed, unlike]] = Triples(COUNTS).similarities(["p"], ["p", "q", "r", "s"])
    shared, own = log(20 / 9), log(10 / 3)
    assert straight == pytest.approx((shared + log(10 / 3)) / (shared + own + log(10 / 3)))
    assert crossed == pytest.approx((shared + log(10)) / (shared + own + log(10)))
    assert (same, unlike) == (pytest.approx(1), 0)
