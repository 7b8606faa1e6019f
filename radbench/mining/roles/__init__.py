"""Semantic roles: each predicate with its arguments.

A role is a relation whose type is the role's name, between the phrases in its `predicate` and its `argument`.
"""

PREDICATE, ARGUMENT = "predicate", "argument"
ROLES = (
    *("theme", "agent", "place", "source", "target", "extent", "time", "manner", "means"),
    *("reason", "purpose", "standard", "attribute", "condition", "negation", "modality"),
)
