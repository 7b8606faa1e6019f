import numpy as np
import pytest

from radbench.language import network


@pytest.fixture
def weights():
    random = np.random.default_rng(0)
    start = network.initial_weights(network.shapes(20, 5, 8, 2), random)
    return {name: array + 0.05 * random.standard_normal(array.shape, dtype=np.float32) for name, array in start.items()}


def test_gradients_agree_with_finite_differences(weights, monkeypatch):
    monkeypatch.setattr(network, "_DROPOUT", 0.0)
    random, lengths = np.random.default_rng(1), np.array([5, 3, 4])
    batch, heads = network.Batch(random.integers(1, 20, (5, 3, 4)), lengths), random.integers(0, 3, (3, 5))
    model = network.network(weights)
    scores, backward = model.begin_update(batch)
    real = (np.arange(5) < lengths[:, None])[..., None]
    d_arcs = random.standard_normal((3, 5, 5), dtype=np.float32) * real * (scores.arcs > -1000)
    d_labels = random.standard_normal((3, 5, 5), dtype=np.float32) * real
    backward(network.Scores(d_arcs, network.label_scores(model, scores.label_inputs, heads)[1](d_labels)))

    def loss(changed):
        other = network.network(weights | changed)
        scores = other.predict(batch)
        return (scores.arcs * d_arcs).sum() + (
            network.label_scores(other, scores.label_inputs, heads)[0] * d_labels
        ).sum()

    for name, array in weights.items():
        step = 1e-3 * model.get_grad(name) / np.linalg.norm(model.get_grad(name))
        measured = (loss({name: array + step}) - loss({name: array - step})) / 2
        assert measured == pytest.approx((model.get_grad(name) * step).sum(), rel=0.05), name


def test_a_sentence_scores_the_same_beside_a_longer_one(weights):
    rows, model = np.random.default_rng(2).integers(1, 20, (6, 2, 4)), network.network(weights)
    together = model.predict(network.Batch(rows, np.array([3, 6]))).arcs[0, :3, :3]
    assert together == pytest.approx(model.predict(network.Batch(rows[:3, :1], np.array([3]))).arcs[0], abs=1e-4)
