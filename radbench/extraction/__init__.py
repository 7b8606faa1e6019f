"""Phrases, relations, assertions and findings: one trainable `Extractor` and its parts."""

METHODS = ("auto", "rules", "svm", "templates")
