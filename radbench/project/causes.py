"""A project's own seeds and pruned patterns, and the job that finds its causal sentences."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from radbench.mining.causal.scoring import Causes
from radbench.mining.causal.seeds import Seed, checked
from radbench.progress import Progress, silent
from radbench.project.history import Change
from radbench.project.project import Project

SEEDS, PRUNED = "causal_seeds", "pruned_patterns"
SENTENCES_LISTED = 3000


def own_seeds(project: Project) -> list[Seed]:
    return [Seed(**row) for row in project.setting(SEEDS, [])]


def add_seed(project: Project, seed: Seed) -> Change:
    seed = replace(seed, text=checked(seed.text))
    kept = [each for each in own_seeds(project) if each.text != seed.text]
    return project.set_setting(SEEDS, [asdict(each) for each in (*kept, seed)], "Add a seed")


def remove_seed(project: Project, seed: Seed) -> Change:
    return project.set_setting(SEEDS, [asdict(each) for each in own_seeds(project) if each != seed], "Remove a seed")


def pruned_paths(project: Project) -> set[str]:
    return set(project.setting(PRUNED, []))


def set_pruned(project: Project, paths: Collection[str], pruned: bool) -> Change:
    before = pruned_paths(project)
    after = before.union(paths) if pruned else before.difference(paths)
    return project.set_setting(PRUNED, sorted(after), "Prune a pattern" if pruned else "Restore a pattern")


def mine_causes(path: Path, corpus: Sequence[Path], progress: Progress = silent) -> tuple[Causes, dict[str, int]]:
    """The best distinct sentences with all their hits, pruned or not; and how often each sentence occurs."""
    from radbench.formats.reading import read_reports
    from radbench.mining.causal.finding import find_causes
    from radbench.project.terminology import adapted_packs

    with Project(path, read_only=True) as project:
        found = find_causes(
            project.reports(),
            read_reports(corpus) if corpus else None,
            own_seeds(project),
            packs=adapted_packs(project),
            progress=progress,
        )
    matched = [each for each in found.sentences if each.pattern]
    times = Counter(each.sentence for each in matched)
    first = {each.sentence: each for each in reversed(matched)}
    listed = [first[sentence] for sentence in times][:SENTENCES_LISTED]
    return Causes(listed, found.patterns), {each.sentence: times[each.sentence] for each in listed}
