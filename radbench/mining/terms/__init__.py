"""Terminology: noun phrases found by a grammar, ranked, matched to vocabularies, and accepted into a glossary."""

RANKINGS = ("auto", "c-value", "nc-value", "contrast", "frequency")
# How the different contexts of a nested phrase are counted.
CONTEXTS = ("sides", "words", "phrases")
# Stands in the place of a model's version in the origin of a suggestion that a term made.
ACCEPTED_TERM = "accepted term"
