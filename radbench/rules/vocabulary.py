"""Which facts a learner may use, given its settings and its training sentences."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from radbench.rules.facts import LISTED, node_mask
from radbench.rules.index import Ints, Mask, Nodes
from radbench.rules.rule import Rule
from radbench.rules.settings import RuleSettings

_MIN_SUFFIX_COUNT = 10  # thesis 5.2.3.6
_MAX_OF_A_KIND = 60
_SIZEABLE = 0.1
_GAPS = (0, 1, 2, 3, 5, 8)


def _commonest(counts: Mapping[str, int], minimum: int = 1, limit: int | None = _MAX_OF_A_KIND) -> list[str]:
    ranked = sorted(counts, key=lambda value: (-counts[value], value))
    return [value for value in ranked[:limit] if counts[value] >= minimum]


def _facts(kinds: str, values: list[str]) -> list[str]:
    return [f"{kind}={value}" for kind in kinds.split() for value in values]


class Vocabulary:
    def __init__(self, nodes: Nodes, settings: RuleSettings) -> None:
        self.nodes, self.settings = nodes, settings
        index = nodes.index
        deprels = _commonest({name: count for name, count in index.deprel.counts().items() if name}, limit=None)
        self.on_node = _facts("tag", _commonest(self._tag_counts(slice(None)), limit=None))
        self.on_link = ["dependent", *_facts("dep", deprels)]
        if settings.suffixes:
            endings: Counter[str] = Counter()
            for root, count in index.root.counts().items():
                endings.update({root[-size:]: count for size in (2, 3) if len(root) >= size})
            self.on_node += _facts("suffix", _commonest(endings, _MIN_SUFFIX_COUNT, None))
        if settings.links == "surface":
            self.on_link = [*self.on_link, "governor", "sibling", "attached", "below"] if settings.syntax else []
            self.on_node += _facts("function", deprels if settings.syntax else [])
            self._add_surface_facts()

    def _tag_counts(self, tokens: Ints | Mask | slice) -> Counter[str]:
        counts: Counter[str] = Counter()
        for tags, count in self.nodes.index.tags.counts(tokens).items():
            counts.update(dict.fromkeys(tags, count))
        return counts

    def _add_surface_facts(self) -> None:
        nodes, minimum = self.nodes, self.settings.min_word_count
        labels = _commonest({label: count for label, count in nodes.label.counts().items() if label is not None})
        loose_tags = _commonest(self._tag_counts(nodes.loose), minimum)
        words = _commonest(nodes.index.root.counts(nodes.loose), minimum) if self.settings.roots else []
        self.on_node += [f"tag={LISTED}", *_facts("previous_label next_label", labels)]
        self.on_node += _facts("previous_word next_word", words)
        self.on_link += ["before", "adjacent", "overlaps", "over_clause", *_facts("gap", list(map(str, _GAPS)))]
        self.on_link += _facts("over_label", labels) + _facts("over_tag", loose_tags) + _facts("over_word", words)
        self.on_link += _facts("over_both", [f"{one}/{other}" for one in labels[:6] for other in labels[:6]])
        # A tag is worth asking about where it splits the phrases of a label into two sizeable groups.
        splits: dict[str, int] = {}
        for label in labels:
            members = nodes.label.equal(label)
            counts = self._tag_counts(nodes.last[members])
            counts[LISTED] = int((node_mask(nodes, f"tag={LISTED}") & members).sum())
            smaller = {tag: min(count, int(members.sum()) - count) for tag, count in counts.items()}
            splits |= {f"{label}/{tag}": size for tag, size in smaller.items() if size >= _SIZEABLE * members.sum()}
        self.on_link += _facts("over_with over_without", _commonest(splits, minimum, _MAX_OF_A_KIND // 2))
        self.on_link += _facts("over_without", [f"{label}/{LISTED}" for label in labels])

    def facts(self, structure: Rule, right_rows: Ints) -> list[tuple[int, str]]:
        """Each node of the structure with each fact that it may be asked. Roots come from the tagged examples."""
        facts = []
        known = self.nodes.index.root.counts()
        for number, node in enumerate(structure.nodes):
            own = self.on_node + (self.on_link if number else [])
            own += _facts("label", list(node.labels) if len(node.labels) > 1 else [])
            if self.settings.roots:
                roots = self.nodes.index.root.counts(self.nodes.last[np.unique(right_rows[:, number])])
                common = {root: count for root, count in roots.items() if known[root] >= self.settings.min_word_count}
                own += _facts("root", _commonest(common, limit=None if self.settings.links == "arcs" else 100))
            facts += [(number, fact) for fact in sorted(set(own))]
        return facts

    def may_forbid(self, fact: str) -> bool:
        """In the thesis only morphemes and suffixes can be required to be absent."""
        kind = fact.partition("=")[0]
        return kind in ("tag", "suffix") if self.settings.links == "arcs" else kind != "root"
