"""The second phase of the template method: three rules that add relations between distant phrases (4.2.4)."""

from collections import defaultdict
from collections.abc import Iterator

from radbench.document import Span
from radbench.rules.template_file import TemplateFile
from radbench.rules.template_matching import LocalRelation

# A sentence that is one long list would otherwise relate everything to everything.
_MAX_RELATIONS = 2000


def expanded(local: dict[LocalRelation, str], rules: TemplateFile) -> dict[LocalRelation, list[str]]:
    """The relations at the fixed point of the graph rules, each with the template and the rules behind it."""
    found = {relation: [template] for relation, template in local.items()}
    conjunctions = {conjunction for _, conjunction in rules.distributions}
    used: set[LocalRelation] = set()
    known = 0
    while known < len(found) < _MAX_RELATIONS:
        known = len(found)
        graph = _Graph(list(found), rules)
        for relation in graph.relations:
            for new, rule, helper in graph.consequences(relation):
                used.add(helper)
                if new not in found and len({span for _, span in new.parts}) == len(new.parts):
                    found[new] = list(dict.fromkeys([*found[relation], rule]))
    if not rules.drop_leftovers:
        return found
    graph = _Graph(list(found), rules)
    return {
        relation: evidence
        for relation, evidence in found.items()
        if not any(graph.chained(relation)) and (relation.type not in conjunctions or relation in used)
    }


def _with(relation: LocalRelation, role: str, span: Span) -> LocalRelation:
    return LocalRelation(relation.type, tuple((name, span if name == role else old) for name, old in relation.parts))


class _Graph:
    def __init__(self, relations: list[LocalRelation], rules: TemplateFile) -> None:
        self.relations, self.rules = relations, rules
        self.touching: dict[Span, list[tuple[str, LocalRelation]]] = defaultdict(list)
        for relation in relations:
            for role, span in relation.parts:
                self.touching[span].append((role, relation))

    def consequences(self, relation: LocalRelation) -> Iterator[tuple[LocalRelation, str, LocalRelation]]:
        for kind, conjunction in self.rules.distributions:
            if kind == relation.type:
                for side, name in ((0, "left"), (-1, "right")):
                    for new, helper in self._distributed(relation, conjunction, side):
                        yield new, f"{name} distribution of {kind} over {conjunction}", helper
        for new, helper in self.chained(relation):
            yield new, f"chain through {helper.type}", helper

    def _distributed(
        self, relation: LocalRelation, conjunction: str, side: int
    ) -> Iterator[tuple[LocalRelation, LocalRelation]]:
        """The first phrase of a relation shares it with the conjunct before it, the last with the one after it."""
        role, span = relation.parts[side]
        for _, joined in self.touching[span]:
            if joined.type == conjunction and joined.parts[-1 - side][1] == span:
                other = joined.parts[side][1]
                # A conjunct on the other side of such a relation belongs to the next clause.
                if not any(r.type == relation.type and name != role for name, r in self.touching[other]):
                    yield _with(relation, role, other), joined

    def chained(self, relation: LocalRelation) -> Iterator[tuple[LocalRelation, LocalRelation]]:
        """What points at a qualifier from the left is meant for the phrase that the qualifier describes."""
        role, span = relation.parts[-1]
        for name, qualification in self.touching[span]:
            qualifier, head = self.rules.chains.get(qualification.type, ("", ""))
            target = dict(qualification.parts).get(head)
            if name == qualifier and target and target > span and qualification != relation:
                yield _with(relation, role, target), qualification
