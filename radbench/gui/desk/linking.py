"""Which relation a person most likely means by linking some phrases, judged by the labels that its roles expect."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, permutations

from radbench.document import Phrase, Relation, RelationType, Role, Scheme

MISFIT = 100  # the cost of a label that the role does not list
_MOST_ORDERS = 5040


@dataclass(frozen=True, slots=True)
class Way:
    cost: float
    type: str
    args: dict[str, str]


def _cost(role: Role, phrase: Phrase) -> float:
    if not role.labels:
        return 3
    return role.labels.index(phrase.label) if phrase.label in role.labels else MISFIT


def ways_to_link(kinds: Iterable[RelationType], phrases: Sequence[Phrase]) -> list[Way]:
    """Each way of giving all the phrases a role, best first. The order in which they were picked breaks ties."""
    ways = []
    for kind in kinds:
        required = {index for index, role in enumerate(kind.roles) if not role.optional}
        for order in islice(permutations(range(len(kind.roles)), len(phrases)), _MOST_ORDERS):
            if required <= set(order):
                pairs = [(kind.roles[index], phrase) for index, phrase in zip(order, phrases, strict=True)]
                cost = sum(_cost(*pair) for pair in pairs) + 0.5 * (list(order) != sorted(order))
                ways.append(Way(cost, kind.name, {role.name: phrase.id for role, phrase in pairs}))
    return sorted(ways, key=lambda way: way.cost)


def way_to_extend(
    scheme: Scheme, relations: Iterable[Relation], phrases: Sequence[Phrase]
) -> tuple[Relation, Way] | None:
    """A relation that has all the phrases but one, with a free role made for that one."""
    for relation in relations:
        kind, outside = scheme.relation_type(relation.type), [p for p in phrases if p.id not in relation.args.values()]
        for role in kind.roles if kind and len(outside) == 1 else ():
            if role.name not in relation.args and outside[0].label in role.labels:
                return relation, Way(0, relation.type, {**relation.args, role.name: outside[0].id})
    return None
