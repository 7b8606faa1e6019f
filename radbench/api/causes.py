"""Scoring sentences for stating a cause."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from radbench.api.inputs import Inputs, in_language, is_project, paths_in, reports_in
from radbench.errors import RadbenchError
from radbench.mining.causal.dictionary import Pattern, read_patterns
from radbench.mining.causal.finding import find_causes
from radbench.mining.causal.scoring import Causes
from radbench.mining.causal.seeds import Seed, read_seeds
from radbench.progress import Progress, silent
from radbench.project.jobs import Job, Worker


def causal(
    inputs: Inputs,
    corpus: Inputs | None = None,
    *,
    seeds: str | Path | Iterable[Seed] = (),
    patterns: str | Path | Iterable[Pattern] | None = None,
    threshold: float = 0,
    lang: str | None = None,
    keep_identifiers: bool = False,
    jobs: int = 1,
    progress: Progress = silent,
) -> Causes:
    """The sentences that score at least `threshold`, best first, and the pattern dictionary.

    Paraphrases are mined from `corpus`, or without one from the inputs, unless `patterns` gives the dictionary.
    `seeds` add to the shipped ones. A project among the inputs brings its own seeds and what was pruned in it.
    """
    own = read_seeds(Path(seeds), lang) if isinstance(seeds, str | Path) else list(seeds)
    if patterns is not None and (corpus is not None or own):
        raise RadbenchError("a saved dictionary is used as it is: give either patterns, or a corpus and seeds")
    if isinstance(patterns, str | Path):
        patterns = read_patterns(Path(patterns))
    pruned: set[str] = set()
    for path in filter(is_project, paths_in(inputs)):
        from radbench.project.causes import own_seeds, pruned_paths
        from radbench.project.project import Project

        with Project(path, read_only=True) as project:
            own, pruned = [*own_seeds(project), *own], pruned | pruned_paths(project)
    found = find_causes(
        in_language(reports_in(inputs), lang),
        None if corpus is None else in_language(reports_in(corpus), lang),
        own,
        patterns=None if patterns is None else list(patterns),
        pruned=pruned,
        keep_identifiers=keep_identifiers,
        spread=partial(_spread, jobs) if jobs > 1 else map,
        progress=progress,
    )
    sentences = [sentence for sentence in found.sentences if sentence.score >= threshold]
    return Causes(sentences, [pattern for pattern in found.patterns if pattern.path not in pruned])


def _spread(jobs: int, work: Callable[..., Any], batches: Iterable[Any]) -> Iterator[Any]:
    """`map` over several processes. The first batches are done here, so that a small corpus starts none."""
    remaining = iter(batches)
    yield from map(work, islice(remaining, 3))
    workers = [Worker() for _ in range(jobs)]
    running: deque[Job[Any]] = deque()
    try:
        for batch, worker in zip(remaining, cycle(workers), strict=False):
            finished = [running.popleft().wait()] if len(running) == jobs else []
            running.append(worker.submit(work, batch))
            yield from finished
        yield from (job.wait() for job in running)
    finally:
        for worker in workers:
            worker.close()
