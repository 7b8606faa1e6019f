"""A bidirectional LSTM: gives each word a vector that knows the whole sentence."""

import numpy as np

from radbench.extraction.network.layers import Floats, Network, Weights
from radbench.extraction.network.packing import Packing


class Reader(Network):
    """Both directions run as one: the first axis of every array is the direction."""

    def __init__(self, width: int, memory: int, random: np.random.Generator) -> None:
        self.from_word = Weights.random(random, 2, width, 4 * memory)
        self.from_state = Weights(Weights.random(random, 2, memory, 4 * memory).value / 2)
        self.bias = Weights(np.zeros((2, 1, 4 * memory)))
        self.bias.value[..., memory : 2 * memory] = 0.5  # start out remembering

    def __call__(self, words: Floats, packing: Packing) -> "Reading":
        return Reading(self, words, packing)


class Reading:
    """One pass over some sentences, with what `learn` needs to go back through it."""

    def __init__(self, reader: Reader, words: Floats, packing: Packing) -> None:
        self._reader, self._packing = reader, packing
        self._words = words[np.stack([packing.forwards, packing.backwards])]
        self._gates = self._words @ reader.from_word.value
        self._gates += reader.bias.value
        memory = reader.from_state.value.shape[1]
        self._cells = np.empty((2, len(words), memory), np.float32)
        self._states = np.empty_like(self._cells)
        cell = state = np.zeros((2, packing.steps[0].stop, memory), np.float32)
        for step in packing.steps:
            running = step.stop - step.start
            gates = self._gates[:, step]
            gates += state[:, :running] @ reader.from_state.value
            np.tanh(gates, out=gates)
            # The three gates are 0.5 + tanh / 2: a sigmoid, from the same call as the new content.
            opened = gates[..., : 3 * memory] * np.float32(0.5) + np.float32(0.5)
            cell = opened[..., memory : 2 * memory] * cell[:, :running] + opened[..., :memory] * gates[..., -memory:]
            state = opened[..., 2 * memory :] * np.tanh(cell)
            self._cells[:, step], self._states[:, step] = cell, state
        self.output = np.empty((len(words), 2 * memory), np.float32)
        self.output[packing.forwards, :memory], self.output[packing.backwards, memory:] = self._states

    def learn(self, gradient: Floats, rate: float) -> Floats:
        """Update the reader, and return the gradient of the words."""
        reader, packing = self._reader, self._packing
        memory = self._cells.shape[2]
        admit, keep, show = np.split(self._gates[..., : 3 * memory] * 0.5 + 0.5, 3, axis=2)
        content, squashed = self._gates[..., -memory:], np.tanh(self._cells)
        earlier_cells = np.zeros_like(self._cells)
        earlier_cells[:, packing.later] = self._cells[:, packing.previous]
        to_gates = np.concatenate([content / 2, earlier_cells / 2, squashed / 2, admit], axis=2) * (1 - self._gates**2)
        through_state = show * (1 - squashed**2)
        to_states = np.stack([gradient[packing.forwards, :memory], gradient[packing.backwards, memory:]])
        to_state = np.zeros((2, packing.steps[0].stop, memory), np.float32)
        to_cell = np.zeros_like(to_state)
        backwards = np.ascontiguousarray(reader.from_state.value.transpose(0, 2, 1))
        for step in reversed(packing.steps):
            running = step.stop - step.start
            state = to_states[:, step] + to_state[:, :running]
            cell = state * through_state[:, step] + to_cell[:, :running]
            to_gates[:, step] *= np.concatenate([cell, cell, state, cell], axis=2)
            to_state[:, :running], to_cell[:, :running] = to_gates[:, step] @ backwards, cell * keep[:, step]
        packed = to_gates @ reader.from_word.value.transpose(0, 2, 1)
        to_words = np.empty_like(packed[0])
        to_words[packing.forwards] = packed[0]
        to_words[packing.backwards] += packed[1]
        reader.from_word.learn(self._words.transpose(0, 2, 1) @ to_gates, rate)
        reader.from_state.learn(self._states[:, packing.previous].transpose(0, 2, 1) @ to_gates[:, packing.later], rate)
        reader.bias.learn(to_gates.sum(axis=1, keepdims=True), rate)
        return np.asarray(to_words)
