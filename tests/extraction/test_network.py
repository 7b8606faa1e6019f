"""The hand-derived gradients and the dynamic programmes, against slow and obvious versions."""

from itertools import product

import numpy as np

from radbench.extraction.network.chain import best_tags, tag_probabilities
from radbench.extraction.network.layers import Table
from radbench.extraction.network.packing import Packing
from radbench.extraction.network.reader import Reader

SIZES = np.array([2, 4, 1, 3])


def test_the_chain_agrees_with_enumeration():
    random = np.random.default_rng(0)
    scores, moves = random.normal(size=(10, 3)).astype("f"), random.normal(size=(3, 3)).astype("f")
    best, probabilities, counts = [], np.zeros((10, 3)), np.zeros((3, 3))
    for places in np.split(np.arange(10), np.cumsum(SIZES)[:-1]):
        paths = np.array(list(product(range(3), repeat=len(places))))
        weights = np.exp(scores[places, paths].sum(axis=1) + moves[paths[:, :-1], paths[:, 1:]].sum(axis=1))
        best += list(paths[weights.argmax()])
        for path, weight in zip(paths, weights / weights.sum(), strict=True):
            probabilities[places, path] += weight
            np.add.at(counts, (path[:-1], path[1:]), weight)
    assert list(best_tags(scores, moves, Packing(SIZES))) == best
    found = tag_probabilities(scores, moves, Packing(SIZES))
    assert np.allclose(found[0], probabilities, atol=1e-5)
    assert np.allclose(found[1], counts, atol=1e-5)


def test_the_readers_gradient_agrees_with_finite_differences():
    random = np.random.default_rng(0)
    reader, packing = Reader(3, 4, random), Packing(SIZES)
    words, direction = random.normal(size=(10, 3)).astype("f"), random.normal(size=(10, 8)).astype("f")
    gradient = reader(words, packing).learn(direction, rate=0)
    for place in np.ndindex(words.shape):
        nudge = np.zeros_like(words)
        nudge[place] = 0.01
        change = reader(words + nudge, packing).output - reader(words - nudge, packing).output
        assert abs((change * direction).sum() / 0.02 - gradient[place]) < 5e-3


def test_a_table_finds_its_keys_and_no_others():
    random = np.random.default_rng(0)
    known = np.append(random.integers(1, 2**32, 500), [1, 2, 3, 2**32 - 2]).astype(np.uint32)
    table = Table(2)
    table.grow(known, 1, 0.1, random)
    assert (table.keys[table.rows(known[None])[0]] == known).all()
    assert not table.rows(np.array([[4, 2**31, 2**32 - 1]], np.uint32)).any()
