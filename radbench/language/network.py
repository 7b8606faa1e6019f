"""The parser's network, as Thinc layers: summed feature embeddings, a BiLSTM, and biaffine arc scores.

It follows Dozat and Manning (2017). Arrays are laid out (place, sentence, width), and place 0 is the root.
The layers multiply with numpy, whose BLAS is about three times as quick as the one inside Thinc.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model

Array = NDArray[Any]
Backward = Callable[[Array], Array]
Network = Model[Any, Any]

_EMBEDDING, _ARC, _LABEL, _FARTHEST = 128, 128, 128, 12
_DROPOUT = 0.3


class Batch(NamedTuple):
    rows: Array  # (place, sentence, feature): rows of the embedding table, where row 0 means nothing
    lengths: Array  # with the root


class Scores(NamedTuple):
    arcs: Array  # (sentence, dependent, head)
    label_inputs: Array  # (sentence, place, 2 * width): each word as a dependent and as a head


def shapes(features: int, labels: int, width: int, depth: int) -> dict[str, tuple[int, ...]]:
    sizes: dict[str, tuple[int, ...]] = {"embedding": (features, _EMBEDDING)}
    for layer in range(depth):
        sizes[f"input{layer}"] = (2, 2 * width if layer else _EMBEDDING, 4 * width)
        sizes |= {f"memory{layer}": (2, width, 4 * width), f"bias{layer}": (2, 1, 4 * width)}
    sizes |= {"roles": (2 * width, 2 * (_ARC + _LABEL)), "roles_bias": (2 * (_ARC + _LABEL),)}
    sizes |= {"arc": (_ARC, _ARC), "arc_bias": (_ARC,), "distance": (2 * _FARTHEST + 2,)}
    return sizes | {"labels": (_LABEL, labels), "labels_bias": (labels,)}


def initial_weights(sizes: dict[str, tuple[int, ...]], random: np.random.Generator) -> dict[str, Array]:
    weights = {}
    for name, shape in sizes.items():
        flat = "bias" in name or name in ("distance", "arc")
        scale = 0.0 if flat else 0.1 if name == "embedding" else shape[-2] ** -0.5
        weights[name] = (random.standard_normal(shape) * scale).astype(np.float32)
    weights["embedding"][0] = 0
    return weights


def network(weights: dict[str, Array]) -> Network:
    params: dict[str, Any] = {name: np.array(array, dtype=np.float32) for name, array in weights.items()}
    return Model("biaffine", _forward, params=params, attrs={"random": np.random.default_rng(0)})


def _param(model: Network, name: str) -> Array:
    return np.asarray(model.get_param(name))


def _add_gradient(model: Network, name: str, gradient: Any) -> None:
    model.inc_grad(name, gradient)


def _forward(model: Network, batch: Batch, is_train: bool) -> tuple[Scores, Callable[[Scores], None]]:
    backwards: list[Backward] = []

    def then(step: tuple[Array, Backward], share: float = 1.0) -> Array:
        output, backward = step
        if not is_train:
            return output
        dropout = _DROPOUT * share
        kept = (model.attrs["random"].random(output.shape, dtype=np.float32) > dropout) / np.float32(1 - dropout)
        backwards.append(lambda gradient: backward(gradient * kept))
        return np.asarray(output * kept)

    vectors = then(_embed(model, batch.rows))
    for layer in range(sum(name.startswith("memory") for name in model.param_names)):
        vectors = then(_bilstm(model, layer, vectors, batch.lengths))
    roles = then(_roles(model, vectors), 0.5).transpose(1, 0, 2)
    arcs, arcs_backward = _arcs(model, roles[..., : 2 * _ARC], batch.lengths)

    def backward(gradients: Scores) -> None:
        gradient = np.concatenate([arcs_backward(gradients.arcs), gradients.label_inputs], axis=2).transpose(1, 0, 2)
        for step in reversed(backwards):
            gradient = step(gradient)

    return Scores(arcs, roles[..., 2 * _ARC :]), backward


def _embed(model: Network, rows: Array) -> tuple[Array, Backward]:
    table = _param(model, "embedding")

    def backward(gradient: Array) -> Array:
        from scipy.sparse import csr_matrix

        used = rows.ravel()
        starts = np.arange(0, len(used) + 1, rows.shape[2])
        uses = csr_matrix(((used > 0).astype(np.float32), used, starts), shape=(len(starts) - 1, len(table)))
        _add_gradient(model, "embedding", uses.T @ gradient.reshape(-1, _EMBEDDING))
        return gradient

    return table[rows].sum(axis=2), backward


def _bilstm(model: Network, layer: int, vectors: Array, lengths: Array) -> tuple[Array, Backward]:
    """Both directions run in one loop: the second reads each sentence mirrored, so padding stays at the end."""
    inputs, memory, bias = (_param(model, f"{name}{layer}") for name in ("input", "memory", "bias"))
    places, sentences, _ = vectors.shape
    width, steps = memory.shape[1], np.arange(places)[:, None]
    mirror = np.where(steps < lengths, lengths - 1 - steps, steps), np.arange(sentences)
    read = np.stack([vectors, vectors[mirror]]).reshape(2, places * sentences, -1)
    gates = np.ascontiguousarray((read @ inputs + bias).reshape(2, places, sentences, -1).transpose(1, 0, 2, 3))
    hidden, cells = np.zeros((2, places + 1, 2, sentences, width), dtype=np.float32)
    enter, keep, show, new = (gates[..., part * width : (part + 1) * width] for part in range(4))
    # A sigmoid is a shifted tanh, so one call serves all four parts.
    scale, shift = np.repeat(np.float32([[0.5, 0.5, 0.5, 1], [0.5, 0.5, 0.5, 0]]), width, axis=1)  # type: ignore[arg-type]
    for step, gate in enumerate(gates):
        gate += hidden[step] @ memory
        np.tanh(gate, out=gate)
        gate *= scale
        gate += shift
        cells[step + 1] = keep[step] * cells[step] + enter[step] * new[step]
        np.multiply(show[step], np.tanh(cells[step + 1]), out=hidden[step + 1])

    def backward(gradient: Array) -> Array:
        d_hidden = np.stack([gradient[..., :width], gradient[..., width:][mirror]], axis=1)
        squashed = np.tanh(cells[1:])
        to_cell = show * (1 - squashed * squashed)
        d_gates = np.concatenate([new, cells[:-1], squashed, enter], axis=3)
        d_gates *= scale - (gates - shift) ** 2 / scale
        parts = d_gates.reshape(places, 2, sentences, 4, width)
        back_through = np.ascontiguousarray(memory.transpose(0, 2, 1))
        d_cell, carried = np.zeros((2, 2, sentences, width), dtype=np.float32)
        for step in reversed(range(places)):
            carried += d_hidden[step]
            d_cell += carried * to_cell[step]
            parts[step] *= np.stack([d_cell, d_cell, carried, d_cell], axis=2)
            d_cell *= keep[step]
            carried = d_gates[step] @ back_through
        flat = d_gates.transpose(1, 0, 2, 3).reshape(2, places * sentences, -1)
        _add_gradient(model, f"input{layer}", read.transpose(0, 2, 1) @ flat)
        _add_gradient(model, f"memory{layer}", hidden[:-1].transpose(1, 3, 0, 2).reshape(2, width, -1) @ flat)
        _add_gradient(model, f"bias{layer}", flat.sum(axis=1, keepdims=True))
        d_read = (flat @ inputs.transpose(0, 2, 1)).reshape(2, places, sentences, -1)
        return np.asarray(d_read[0] + d_read[1][mirror])

    return np.concatenate([hidden[1:, 0], hidden[1:, 1][mirror]], axis=2), backward


def _roles(model: Network, vectors: Array) -> tuple[Array, Backward]:
    """Each word as a dependent and as a head, once for finding arcs and once for labelling them."""
    flat, weights = vectors.reshape(-1, vectors.shape[2]), _param(model, "roles")
    roles = flat @ weights + _param(model, "roles_bias")
    np.maximum(roles[:, : 2 * _ARC], 0, out=roles[:, : 2 * _ARC])

    def backward(gradient: Array) -> Array:
        gradient = gradient.reshape(roles.shape)
        gradient[:, : 2 * _ARC] *= roles[:, : 2 * _ARC] > 0
        _add_gradient(model, "roles", flat.T @ gradient)
        _add_gradient(model, "roles_bias", gradient.sum(axis=0))
        return np.asarray(gradient @ weights.T).reshape(vectors.shape)

    return roles.reshape(*vectors.shape[:2], -1), backward


def _arcs(model: Network, roles: Array, lengths: Array) -> tuple[Array, Backward]:
    dependents, heads = np.ascontiguousarray(roles[..., :_ARC]), np.ascontiguousarray(roles[..., _ARC:])
    arc, places = _param(model, "arc"), np.arange(roles.shape[1])
    wanted = (dependents.reshape(-1, _ARC) @ arc + _param(model, "arc_bias")).reshape(dependents.shape)
    distances = np.clip(places - places[:, None], -_FARTHEST, _FARTHEST) + _FARTHEST
    distances[:, 0] = 2 * _FARTHEST + 1
    scores = wanted @ heads.transpose(0, 2, 1) + _param(model, "distance")[distances]
    scores[(places >= lengths[:, None, None]) | (places == places[:, None])] = -1e4

    def backward(gradient: Array) -> Array:
        d_wanted = (gradient @ heads).reshape(-1, _ARC)
        _add_gradient(model, "arc", dependents.reshape(-1, _ARC).T @ d_wanted)
        _add_gradient(model, "arc_bias", d_wanted.sum(axis=0))
        by_distance = np.bincount(distances.ravel(), gradient.sum(axis=0).ravel(), 2 * _FARTHEST + 2)
        _add_gradient(model, "distance", by_distance.astype(np.float32))
        d_dependents = (d_wanted @ arc.T).reshape(dependents.shape)
        return np.concatenate([d_dependents, gradient.transpose(0, 2, 1) @ wanted], axis=2)

    return scores, backward


def label_scores(model: Network, inputs: Array, heads: Array) -> tuple[Array, Backward]:
    """The scores of each label for the arcs in `heads`, which is laid out (sentence, place)."""
    at_head, weights = (np.arange(len(heads))[:, None], heads), _param(model, "labels")
    hidden = np.maximum(inputs[..., :_LABEL] + inputs[..., _LABEL:][at_head], 0).reshape(-1, _LABEL)

    def backward(gradient: Array) -> Array:
        flat = gradient.reshape(len(hidden), -1)
        _add_gradient(model, "labels", hidden.T @ flat)
        _add_gradient(model, "labels_bias", flat.sum(axis=0))
        d_hidden = ((flat @ weights.T) * (hidden > 0)).reshape(*heads.shape, _LABEL)
        is_head = (heads[:, None, :] == np.arange(heads.shape[1])[:, None]).astype(np.float32)
        return np.concatenate([d_hidden, is_head @ d_hidden], axis=2)

    return (hidden @ weights + _param(model, "labels_bias")).reshape(*heads.shape, -1), backward


def softmax(scores: Array) -> Array:
    # The floor keeps denormal numbers, which are very slow, out of the gradients.
    odds = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -25))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
