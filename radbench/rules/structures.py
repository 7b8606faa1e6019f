"""Tagged relations as examples, the rule structure of each, and how well structures are covered (4.3.6.6)."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from radbench.document import Relation, Report, TagKey
from radbench.errors import RadbenchWarning
from radbench.rules.index import REACH, Index, Ints, Mask, Nodes
from radbench.rules.matching import Match, alignments, codes_of, relation_codes
from radbench.rules.rule import Link, Node, Rule
from radbench.rules.settings import RuleSettings

# A type with its roles, and how many nodes fill each. Only rules of the same signature can find the same relation.
Signature = tuple[str, tuple[tuple[str, int], ...]]


def signature(rule: Rule) -> Signature:
    return rule.type, tuple((role, len(slots)) for role, slots in rule.roles.items())


@dataclass(slots=True)
class Example:
    match: Match
    relation: Relation
    fillers: dict[str, list[int]]  # the nodes in each role
    labels: dict[str, str]
    structure: Rule | None = None  # None if no rule can express it
    row: tuple[int, ...] = ()  # its own alignment with the structure

    @property
    def signature(self) -> Signature:
        return self.relation.type, tuple((role, len(nodes)) for role, nodes in self.fillers.items())

    def labelled(self, rule: Rule) -> Rule:
        """A rule of words makes phrases, and labels them as this example does."""
        for role, slots in rule.roles.items() if rule.unit == "words" else ():
            rule = rule.labelled(slots[0], [self.labels[role]] if self.labels[role] else [])
        return rule


class Examples:
    """The tagged relations of an index."""

    def __init__(self, index: Index, settings: RuleSettings) -> None:
        self.index, self.settings = index, settings
        self.nodes = index.nodes(settings.nodes)
        self.all = list(_examples(self.nodes))
        groups: dict[Signature, list[int]] = defaultdict(list)
        for number, example in enumerate(self.all):
            groups[example.signature].append(number)
        self._codes: dict[Signature, tuple[Ints, Ints]] = {}
        for key, numbers in groups.items():
            group = [self.all[number] for number in numbers]
            codes = relation_codes(np.array([e.fillers[role][0] for e in group]) for role, _ in key[1])
            self._codes[key] = np.sort(codes), np.array(numbers)[np.argsort(codes)]
            self._give_structures(group)

    def _give_structures(self, group: list[Example]) -> None:
        labels = {role: tuple(sorted({e.labels[role] for e in group})) for role in group[0].fillers}
        if self.settings.nodes == "words":
            labels = {}
        chain = _closest_roles(group, self.nodes) if self.settings.links == "surface" else None
        for example in group:
            roles = {node: role for role, nodes in example.fillers.items() for node in nodes}
            if len(roles) < sum(map(len, example.fillers.values())):
                continue
            link: Link = "arc" if chain is None else "near"
            tree = self._subtree(roles) if chain is None else self._surface_tree(example, chain)
            if tree and len(tree) <= self.settings.max_nodes:
                nodes, example.row = _in_order(tree, roles, link)
                nodes = tuple(replace(node, labels=labels.get(node.role, ())) for node in nodes)
                example.structure = Rule(example.relation.type, self.settings.nodes, nodes)

    def _surface_tree(self, example: Example, chain: dict[str, str]) -> dict[int, int] | None:
        tree = {example.fillers[role][0]: example.fillers[up][0] if up else -1 for role, up in chain.items()}
        rank = self.nodes.rank
        return tree if all(up < 0 or abs(rank[node] - rank[up]) <= REACH for node, up in tree.items()) else None

    def _subtree(self, roles: dict[int, str]) -> dict[int, int] | None:
        """The smallest part of the dependency tree that joins the nodes, as each node's parent."""
        head, paths = self.nodes.head, []
        for node in roles:
            path = [node]
            while (above := int(head[path[-1]])) >= 0 and above not in path:
                path.append(above)
            paths.append(path)
        top = next((node for node in paths[0] if all(node in path for path in paths)), None)
        if top is None:
            return None
        tree = {node: int(head[node]) for path in paths for node in path[: path.index(top)]} | {top: -1}
        if self.settings.parent_node and top in roles and head[top] >= 0:
            tree |= {top: int(head[top]), int(head[top]): -1}
        return tree

    def numbers(self, rule: Rule, rows: Ints) -> Ints:
        """For each alignment of a rule, the number of the example that it stands for, or -1."""
        if signature(rule) not in self._codes:
            return np.full(len(rows), -1)
        known, numbers = self._codes[signature(rule)]
        codes = codes_of(rule, rows)
        places = np.minimum(np.searchsorted(known, codes), len(known) - 1)
        return np.where(known[places] == codes, numbers[places], -1)

    def structures(self) -> list[Rule]:
        return list(dict.fromkeys(example.structure for example in self.all if example.structure))

    def coverage(self) -> dict[Rule, Ints]:
        """The examples that each structure can be aligned with. One example may fit several."""
        found = {rule: self.numbers(rule, alignments(rule, self.index)) for rule in self.structures()}
        return {rule: np.unique(numbers[numbers >= 0]) for rule, numbers in found.items()}

    def in_common_structures(self, minimum: int) -> Mask:
        kept = np.zeros(len(self.all), bool)
        for numbers in self.coverage().values():
            kept[numbers] |= len(numbers) >= minimum
        return kept

    def warn_of_unusable(self) -> None:
        across = sum(len(r.relations or ()) for r in self.index.reports)
        across -= sum(len(entry.relations) for entry in self.index.entries)
        causes = Counter({"cross a sentence boundary": across})
        causes["join phrases that no rule can reach"] = sum(example.structure is None for example in self.all)
        if found := [f"{count} that {cause}" for cause, count in causes.items() if count]:
            warnings.warn(f"Relations left out of training: {', '.join(found)}", RadbenchWarning, stacklevel=3)


def _examples(nodes: Nodes) -> Iterable[Example]:
    phrases = nodes.index.nodes("phrases")
    numbers = {(int(phrases.sentence[node]), phrase.id): node for node, phrase in enumerate(phrases.phrase) if phrase}
    seen = set()
    for sentence, entry in enumerate(nodes.index.entries):
        labels = {phrase.id: phrase.label for phrase in entry.phrases}
        for relation in entry.relations:
            args = sorted(relation.args.items())
            if not all((sentence, name) in numbers for _, name in args):
                continue
            fillers = {role: [numbers[sentence, name]] for role, name in args}
            if nodes.unit == "words":
                fillers = {r: list(range(phrases.first[n], phrases.last[n] + 1)) for r, (n,) in fillers.items()}
            parts = ((role, int(nodes.spans[ns[0], 0]), int(nodes.spans[ns[-1], 1])) for role, ns in fillers.items())
            match = Match(sentence, TagKey(relation.type, tuple(parts)))
            if match not in seen:
                seen.add(match)
                yield Example(match, relation, fillers, {role: labels[name] for role, name in args})


def _closest_roles(group: list[Example], nodes: Nodes) -> dict[str, str]:
    """A tree over the roles that joins those which usually stand closest. Its root is the last role."""
    distance = {}
    for one, other in combinations(group[0].fillers, 2):
        apart = sum(abs(int(nodes.rank[e.fillers[one][0]] - nodes.rank[e.fillers[other][0]])) for e in group)
        distance[one, other] = distance[other, one] = apart
    order = list(group[0].relation.args)
    tree = {order[-1]: ""}
    while len(tree) < len(order):
        # The first role hangs on the root in any case: the two are what the relation is about.
        pairs = [(role, up) for role in order if role not in tree for up in tree]
        role, up = pairs[0] if len(tree) == 1 else min(pairs, key=distance.__getitem__)
        tree[role] = up
    return tree


def _in_order(tree: dict[int, int], roles: dict[int, str], link: Link) -> tuple[tuple[Node, ...], tuple[int, ...]]:
    """The tree in an order that depends only on its shape, so that equal structures are equal values."""

    def children(parent: int) -> list[int]:
        return sorted((node for node, up in tree.items() if up == parent), key=lambda node: (shape(node), node))

    def shape(node: int) -> str:
        return f"{roles.get(node, '')}({','.join(map(shape, children(node)))})"

    nodes: list[Node] = []
    row: list[int] = []

    def visit(node: int, parent: int) -> None:
        number = len(nodes)
        nodes.append(Node(roles.get(node, ""), parent, link if number else "arc"))
        row.append(node)
        for child in children(node):
            visit(child, number)

    visit(children(-1)[0], -1)
    return tuple(nodes), tuple(row)


def structure_coverage(reports: Iterable[Report], settings: RuleSettings) -> dict[Rule, int]:
    """How many tagged relations each structure fits (Table 5.5 and Figure 5.1)."""
    return {rule: len(numbers) for rule, numbers in Examples(Index(reports), settings).coverage().items()}


def without_rare_structures(reports: Iterable[Report], settings: RuleSettings, minimum: int) -> list[Report]:
    """The reports, keeping only relations that fit a structure of at least `minimum` examples (Table 5.6).

    Applied to test data, as the thesis does, this flatters every score.
    """
    examples = Examples(Index(reports), settings)
    index = examples.index
    kept = {
        (index.entries[example.match.sentence].report, example.relation.id)
        for example, common in zip(examples.all, examples.in_common_structures(minimum), strict=True)
        if common
    }
    return [
        replace(report, relations=report.relations and tuple(r for r in report.relations if (number, r.id) in kept))
        for number, report in enumerate(index.reports)
    ]
