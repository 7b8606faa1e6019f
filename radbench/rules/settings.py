"""What a user can choose about the three methods."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, NamedTuple

from radbench.errors import RadbenchError
from radbench.rules.rule import MAX_NODES, Unit

ByLanguage = tuple[tuple[str, str], ...]  # pairs of a language and a text

CHOICES = {"nodes": ("phrases", "words"), "links": ("surface", "arcs"), "objective": ("gain", "error_rate")}
CHOICES |= {"phrase_learner": ("default", "chunker")}
LIMITS = {
    "min_cover": (1, 10_000),
    "max_error": (0, 1),
    "min_structure": (1, 10_000),
    "min_word_count": (1, 10_000),
    "max_nodes": (1, MAX_NODES),
    "seeds_per_rule": (1, 100),
    "error_cost": (0, 100),
    "constraint_cost": (0, 100),
    "acceptance": (0, 1),
    "branching": (1, 100),
}


@dataclass(frozen=True, slots=True)
class RuleSettings:
    nodes: Unit = "phrases"
    # `arcs` joins a rule's nodes through the dependency tree. `surface` joins phrases directly, and lets
    # constraints speak of their order, of what lies between them, and (with `syntax`) of the parse.
    links: Literal["surface", "arcs"] = "surface"
    syntax: bool = True

    # The variations of thesis 4.3.6.
    roots: bool = True
    suffixes: bool = False
    parent_node: bool = False
    disallow_zero_errors: bool = False
    min_cover: int = 2
    max_error: float = 0.5
    min_structure: int = 1

    min_word_count: int = 3  # a rarer word never enters a rule
    max_nodes: int = 8

    # The thesis minimises the error rate. The gain is the examples newly covered, less the two costs.
    objective: Literal["gain", "error_rate"] = "gain"
    error_cost: float = 1.5
    constraint_cost: float = 0.5
    greedy_start: bool = True  # anneal from a greedily grown rule, the best of `seeds_per_rule`
    seeds_per_rule: int = 20
    acceptance: float = 0.9  # the thesis's rho
    branching: int = 5

    # Which learner finds the phrases, for every method that needs them first.
    phrase_learner: Literal["default", "chunker"] = "default"

    # A researcher's choices of rules, and her own templates.
    pinned: ByLanguage = ()
    disabled: ByLanguage = ()
    templates: ByLanguage = ()

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise RadbenchError(f"the setting {name} must be {' or '.join(choices)}")
        for name, (low, high) in LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise RadbenchError(f"the setting {name} must lie between {low} and {high}")
        if (self.nodes, self.links) == ("words", "surface"):
            raise RadbenchError("word nodes are joined by arcs: surface links need phrase nodes")

    @property
    def needs_parse(self) -> bool:
        return self.syntax or self.links == "arcs"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "RuleSettings":
        lists = {name: tuple(map(tuple, data.get(name, ()))) for name in ("pinned", "disabled", "templates")}
        fields: dict[str, Any] = {**data, **lists}
        try:
            return cls(**fields)
        except TypeError as error:
            raise RadbenchError(f"the rule settings cannot be read: {error}") from None


class ThesisTest(NamedTuple):
    method: str
    settings: RuleSettings
    title: str


THESIS = RuleSettings(
    nodes="words",
    links="arcs",
    roots=False,
    max_error=1,
    min_word_count=1,
    objective="error_rate",
    greedy_start=False,
    seeds_per_rule=1,
)

# All have a minimum cover of 2, as in the thesis's comparison. Its tables also give a row with `min_cover=1`.
THESIS_TESTS = {
    "Test 0": ThesisTest("templates", THESIS, "Templates"),
    "Test 1": ThesisTest("rules", THESIS, "Base test"),
    "Test 2": ThesisTest("rules", replace(THESIS, roots=True), "Root lexemes"),
    "Test 3": ThesisTest("rules", replace(THESIS, roots=True, disallow_zero_errors=True), "Roots, no zero errors"),
    "Test 4": ThesisTest("rules", replace(THESIS, parent_node=True), "Added parent node"),
    "Test 5": ThesisTest("rules", replace(THESIS, suffixes=True, branching=20), "Root suffixes"),
    "Test 6": ThesisTest("svm", THESIS, "SVM"),
    "Test 7": ThesisTest("svm", replace(THESIS, suffixes=True), "SVM with root suffixes"),
}
