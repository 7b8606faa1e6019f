"""Lines up sentences of different lengths, so that one array operation takes a step in all of them."""

from itertools import pairwise

import numpy as np

from radbench.extraction.network.layers import Ints


class Packing:
    """The words of sentences that lie end to end, reordered: all first words, then all second words, and so on.

    Longer sentences come first, so those that are still running at a step are the start of those of the step before.
    """

    def __init__(self, sizes: Ints) -> None:
        order = np.argsort(-sizes, kind="stable")
        firsts, sizes = (np.cumsum(sizes) - sizes)[order], sizes[order]
        running = np.searchsorted(-sizes, -np.arange(sizes.max()))
        edges = np.concatenate([[0], np.cumsum(running)])
        step = np.repeat(np.arange(len(running)), running)
        sentence = np.arange(len(step)) - edges[step]
        self.steps = [slice(start, end) for start, end in pairwise(edges.tolist())]
        self.forwards: Ints = firsts[sentence] + step
        self.backwards: Ints = firsts[sentence] + sizes[sentence] - 1 - step
        # For each word after the first of its sentence, the place of the word before it.
        self.previous: Ints = (edges[step - 1] + sentence)[running[0] :]
        self.later = slice(int(running[0]), None)
