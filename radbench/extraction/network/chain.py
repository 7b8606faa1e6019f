"""A linear-chain conditional random field over packed sentences."""

import numpy as np

from radbench.extraction.network.layers import Floats, Ints
from radbench.extraction.network.packing import Packing


def tag_probabilities(scores: Floats, transitions: Floats, packing: Packing) -> tuple[Floats, Floats]:
    """The probability of each tag at each word, and the expected count of each transition."""
    packed = scores[packing.forwards].astype(np.float64)
    emitted, moves = np.exp(packed - packed.max(axis=1, keepdims=True)), np.exp(transitions.astype(np.float64))
    before, after, scale = emitted.copy(), np.ones_like(emitted), np.empty((len(emitted), 1))
    for index, step in enumerate(packing.steps):
        if index:
            before[step] *= before[packing.steps[index - 1]][: step.stop - step.start] @ moves
        scale[step] = before[step].sum(axis=1, keepdims=True)
        before[step] /= scale[step]
    emitted /= scale
    for step, earlier in zip(packing.steps[:0:-1], packing.steps[-2::-1], strict=True):
        after[earlier][: step.stop - step.start] = (emitted[step] * after[step]) @ moves.T
    probabilities = np.empty_like(scores)
    probabilities[packing.forwards] = before * after
    counts = moves * (before[packing.previous].T @ (emitted * after)[packing.later])
    return probabilities, counts.astype(np.float32)


def best_tags(scores: Floats, transitions: Floats, packing: Packing) -> Ints:
    """The most probable tags of each sentence (Viterbi)."""
    best = scores[packing.forwards]
    for earlier, step in zip(packing.steps, packing.steps[1:], strict=False):
        best[step] += (best[earlier][: step.stop - step.start].T[:, :, None] + transitions[:, None, :]).max(axis=0)
    packed = best.argmax(axis=1)
    for step, earlier in zip(packing.steps[:0:-1], packing.steps[-2::-1], strict=True):
        running = step.stop - step.start
        packed[earlier][:running] = (best[earlier][:running] + transitions.T[packed[step]]).argmax(axis=1)
    tags: Ints = np.empty_like(packed)
    tags[packing.forwards] = packed
    return tags
