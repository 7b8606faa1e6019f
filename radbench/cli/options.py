"""The options that choose a model and a method."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from radbench.errors import RadbenchError

if TYPE_CHECKING:
    from radbench.rules.settings import RuleSettings

ModelPath = Annotated[
    Path | None, typer.Option("--model", help="A model file or a project. Default: the built-in model.")
]
Method = Annotated[str | None, typer.Option("--method", metavar="METHOD", help="auto, rules, svm or templates.")]
FromScratch = Annotated[
    bool, typer.Option("--from-scratch", help="Leave out the built-in phrase and relation knowledge.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A variation, such as min_cover=3 or phrase_learner=chunker."),
]


def rule_settings(assignments: list[str] | None) -> "RuleSettings":
    from radbench.rules.settings import RuleSettings

    defaults, chosen = RuleSettings().to_json(), {}
    for name, _, value in (assignment.partition("=") for assignment in assignments or ()):
        if name not in defaults or isinstance(defaults[name], tuple):
            names = ", ".join(name for name, value in defaults.items() if not isinstance(value, tuple))
            raise RadbenchError(f"--set {name}: there is no such setting; choose from {names}")
        try:
            chosen[name] = value if isinstance(defaults[name], str) else json.loads(value.lower())
        except ValueError:
            raise RadbenchError(f"--set {name}: expected a value like {json.dumps(defaults[name])}") from None
    return RuleSettings.from_json(chosen)
