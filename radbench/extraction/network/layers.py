"""Layers with weights. Each runs forwards, and `learn` takes one step against the gradient of its output."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]
Hashes = NDArray[np.uint64]
Keys = NDArray[np.uint32]
Arrays = dict[str, NDArray[Any]]


class Weights:
    """A dense array trained by Adam."""

    def __init__(self, value: NDArray[Any]) -> None:
        self.value: Floats = value.astype(np.float32)
        self._mean, self._square = np.zeros_like(self.value), np.zeros_like(self.value)
        self._steps = 0

    @classmethod
    def random(cls, random: np.random.Generator, *shape: int) -> "Weights":
        return cls(random.normal(0, shape[-2] ** -0.5, shape))

    def learn(self, gradient: NDArray[Any], rate: float) -> None:
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        warm_up = (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self.value -= rate * warm_up * self._mean / (np.sqrt(self._square) + 1e-6)


class Table:
    """A vector for each feature seen in training, found by the feature's hash. Row 0, for the rest, stays zero."""

    def __init__(self, width: int) -> None:
        self.keys: Keys = np.zeros(1, np.uint32)
        self._index: tuple[Keys, Keys, Ints] | None = None
        self.values: Floats = np.zeros((1, width), np.float32)
        self._squares: Floats = np.zeros(1, np.float32)

    def grow(self, features: Keys, least: int, spread: float, random: np.random.Generator) -> None:
        """Add the features that occur at least `least` times, as random vectors, ready for training."""
        seen, counts = np.unique(features, return_counts=True)
        keys = np.union1d(self.keys, seen[counts >= least])
        values = spread * random.standard_normal((len(keys), self.values.shape[1]), np.float32)
        values[np.searchsorted(keys, self.keys)] = self.values
        self.keys, self.values, self._squares = keys, values, np.zeros(len(keys), np.float32)

    def rows(self, features: Keys) -> Ints:
        """The row of each feature. `features` has one line for each kind of feature, and a column for each item."""
        # The keys are sorted and evenly spread, so their leading bits say where to start: far quicker than bisection.
        shift = max(30 - len(self.keys).bit_length(), 0)
        if self._index is None or self._index[0] is not self.keys:
            counts = np.bincount(self.keys >> shift, minlength=1 << (32 - shift))
            self._index = self.keys, np.append(self.keys, np.uint32(2**32 - 1)), np.cumsum(counts) - counts
        _, keys, starts = self._index
        wanted = features.ravel()
        rows = starts.take(wanted >> shift)
        found = keys.take(rows)
        behind = np.flatnonzero(found < wanted)
        while len(behind):
            rows[behind] += 1
            found[behind] = keys[rows[behind]]
            behind = behind[found[behind] < wanted[behind]]
        rows *= (found == wanted) & (rows < len(self.keys))
        return rows.reshape(features.shape)

    def prune(self, least: float) -> None:
        """Forget the features whose weights all stayed below `least`."""
        useful = np.asarray((np.abs(self.values) >= least).any(axis=1))
        useful[0] = True
        self.keys, self.values = self.keys[useful], self.values[useful]

    def __call__(self, rows: Ints) -> Floats:
        total = np.zeros((rows.shape[1], self.values.shape[1]), np.float32)
        for line in rows:
            total += self.values.take(line, axis=0)
        return total

    def learn(self, rows: Ints, gradient: Floats, rate: float, damping: float = 1e-4) -> None:
        """Adagrad, on the touched rows alone."""
        from scipy.sparse import csc_array

        touched, places = np.unique(rows.T, return_inverse=True)
        kinds, items = rows.shape
        uses = (np.ones(rows.size, np.float32), places.ravel(), np.arange(0, rows.size + 1, kinds))
        step = csc_array(uses, shape=(len(touched), items)) @ gradient
        self._squares[touched] += (step * step).mean(axis=1)
        self.values[touched] -= step * (rate / np.sqrt(self._squares[touched] + damping))[:, None]
        self.values[0] = 0


class Network:
    """Anything whose attributes are layers: saves and loads them by name."""

    def _layers(self, prefix: str = "") -> Iterator[tuple[str, "Weights | Table"]]:
        for name, part in vars(self).items():
            if isinstance(part, Network):
                yield from part._layers(f"{prefix}{name}.")
            elif isinstance(part, Weights | Table):
                yield prefix + name, part

    def arrays(self) -> Arrays:
        arrays: Arrays = {}
        for name, layer in self._layers():
            if isinstance(layer, Table):
                # The tables are most of a model, and lose nothing measurable at one byte a weight.
                step = np.abs(layer.values).max(initial=1e-6) / 127
                arrays |= {f"{name}.keys": layer.keys, f"{name}.step": np.array(step, np.float32)}
                arrays[name] = (layer.values / step).round().astype(np.int8)
            else:
                arrays[name] = layer.value.astype(np.float16)
        return arrays

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        for name, layer in self._layers():
            value = arrays[name].astype(np.float32)
            if isinstance(layer, Table):
                layer.keys = arrays[f"{name}.keys"].astype(np.uint32, copy=False)
                layer.values = (value * np.float32(arrays[f"{name}.step"])).reshape(
                    len(layer.keys), layer.values.shape[1]
                )
            else:
                layer.value = value.reshape(layer.value.shape)


def widened(values: Floats, extra: int, axis: int = -1) -> Floats:
    """Room for new classes, which start from nothing."""
    widths = [(0, 0)] * values.ndim
    widths[axis] = (0, extra)
    return np.pad(values, widths)


def kept(shape: tuple[int, ...], dropped: float, random: np.random.Generator) -> Floats:
    """A dropout mask that keeps the expected size of what it multiplies."""
    return (random.random(shape, np.float32) >= dropped) * np.float32(1 / (1 - dropped))


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`arange(start, start + size)` for each start and size, end to end."""
    ends = np.cumsum(sizes)
    found: Ints = np.arange(sizes.sum()) + np.repeat(starts - ends + sizes, sizes)
    return found


def lessons(
    sizes: Sequence[int] | Ints, epochs: int, batch: int, random: np.random.Generator
) -> Iterator[tuple[Ints, float]]:
    """Shuffled batches of sentences of like length, each with the fraction of the training that is done."""
    count = -(-len(sizes) // batch)
    for epoch in range(epochs):
        batches = np.array_split(np.argsort(np.asarray(sizes) * random.uniform(0.6, 1.4, len(sizes))), count)
        for step, index in enumerate(random.permutation(count)):
            yield batches[index], (epoch + step / count) / epochs
