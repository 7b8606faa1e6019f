from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.language.pack import load_pack
from radbench.language.trees import around, best_tree, landing_group
from tests.language.sentences import assert_tree, is_tree

quick = settings(derandomize=True, max_examples=60, deadline=None)


def scores_for(size, seed):
    return np.random.default_rng(seed).standard_normal((size + 1, size + 1)).astype(np.float32)


@quick
@given(st.integers(1, 4), st.integers(0, 10_000))
def test_no_tree_beats_the_best(size, seed):
    scores = scores_for(size, seed)
    trees = filter(is_tree, product(range(size + 1), repeat=size))
    assert best_tree(scores) == list(max(trees, key=lambda heads: scores[range(1, size + 1), heads].sum()))


@quick
@given(st.integers(1, 30), st.integers(0, 10_000), st.sets(st.integers(0, 29)))
def test_given_arcs_are_kept_in_a_tree(size, seed, kept):
    drawn = [head if at in kept else None for at, head in enumerate(best_tree(scores_for(size, seed)))]
    heads = [head for head, _ in around(drawn, [(head, "dep") for head in best_tree(scores_for(size, seed + 1))])]
    assert_tree(heads)
    assert all(want in (None, head) for want, head in zip(drawn, heads, strict=True))


@pytest.mark.parametrize(
    ("deprel", "head", "group"),
    [
        ("amod", "duvarlı", 1),
        ("conj", "duvarlı", 2),
        ("obj", "gösteren", 1),
        ("amod", "lobdaki", 1),
        ("amod", "kist", 1),
    ],
)
def test_landing_group(deprel, head, group):
    assert landing_group(deprel, load_pack("tr").candidates(head)[0]) == group
