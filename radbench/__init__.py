"""Structured findings from free-text radiology reports."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """`radbench.extract` is `radbench.api.extract`. Only `rules` is not: that name is the package's."""
    api = import_module("radbench.api")
    if name == "rules" or name not in api.OPERATIONS:
        raise AttributeError(f"module 'radbench' has no attribute {name!r}")
    return getattr(api, name)
