"""How long jobs say how far they are."""

from collections.abc import Callable

# Called with the fraction done and the name of the current step.
Progress = Callable[[float, str], None]


def silent(fraction: float, step: str) -> None:
    """The default for callers that show no progress."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Progress of one step that fills the stretch from `start` to `end` of the whole job."""
    return lambda fraction, step: progress(start + fraction * (end - start), step)
