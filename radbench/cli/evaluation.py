"""`evaluate`, `thesis` and `agree`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from radbench import api
from radbench.cli.console import AsJson, InputPaths, Seed, print_json, print_table, showing_progress
from radbench.cli.options import FromScratch, Method, ModelPath, Settings, rule_settings

if TYPE_CHECKING:
    from radbench.evaluation.folds import Given

commands = typer.Typer()

_FIGURES = ("relations", "recall", "precision_cwa", "precision_cca", "precision_cra", "f1")


@commands.command()
def evaluate(
    inputs: InputPaths,
    model: ModelPath = None,
    folds: Annotated[
        int | None, typer.Option(min=0, help="Cross-validate in this many folds; 0 leaves one out.")
    ] = None,
    method: Method = None,
    given_phrases: Annotated[bool, typer.Option("--given-phrases", help="Let the model see the gold phrases.")] = False,
    given_parses: Annotated[bool, typer.Option("--given-parses", help="Use the input's analyses and trees.")] = False,
    phrases: Annotated[bool, typer.Option("--phrases", help="Print the scores of phrases and word classes.")] = False,
    seed: Seed = 0,
    from_scratch: FromScratch = False,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Score a model, or cross-validate a method, on the confirmed annotations.

    Example: radbench evaluate gold.jsonl --folds 10 --method rules --from-scratch
    """
    given: list[Given] = ["phrases"] if given_phrases else []
    given += ["parses"] if given_parses else []
    with showing_progress() as progress:
        evaluation = api.evaluate(
            inputs, model, folds, method, given, seed, from_scratch, rule_settings(settings), progress
        )
    figures = evaluation.to_json()
    if as_json:
        print_json([figures])
        return
    if phrases:
        scores = {f"class {name}": row for name, row in figures["word_classes"].items()}
        scores |= {f"phrase {label}": row for label, row in figures["phrases_by_label"].items()}
        scores["whole anatomy"] = figures["whole_anatomy"]
        print_table(("", *figures["whole_anatomy"]), ((name, *row.values()) for name, row in scores.items()))
        return
    rows: dict[str, Any] = figures["by_type"] | {"headline": figures}
    print_table(
        ("type", *_FIGURES, "95% interval"),
        ((name, *map(row.get, _FIGURES), "{:.3f}-{:.3f}".format(*row["f1_interval"])) for name, row in rows.items()),
    )
    print(f"\nThe headline counts: {', '.join(figures['scored_types'])}")
    print(f"Phrase F1 {figures['phrase_f1']:.3f}, assertion accuracy {figures['assertion_accuracy']:.3f}")


@commands.command()
def thesis(
    inputs: InputPaths,
    folds: Annotated[int, typer.Option(min=0, help="The number of folds; 0 leaves one out.")] = 10,
    seed: Seed = 0,
    rare: Annotated[
        int,
        typer.Option(min=1, help="Drop structures with fewer examples, from the test data too, as the thesis does."),
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Rerun the thesis's Tests 0 to 7, and print the like of its Tables 5.16 and 5.19.

    Example: radbench thesis gold.jsonl --folds 10
    """
    with showing_progress() as progress:
        rows = list(api.thesis(inputs, folds, seed, rare, progress))
    if as_json:
        print_json(rows)
    else:
        counts = ("right", "missed", "wrong_cwa", "wrong_cca", "wrong_cra")
        columns = ("parses", "test", "title", "min_cover", *counts, *_FIGURES[1:])
        print_table(columns, ([row[name] for name in columns] for row in rows))


@commands.command()
def agree(
    first: Annotated[Path, typer.Argument(metavar="INPUT")],
    second: Annotated[Path, typer.Argument(metavar="INPUT")],
    as_json: AsJson = False,
) -> None:
    """Measure agreement between two annotations of the same reports, paired by id.

    Example: radbench agree first.radbench second.radbench
    """
    agreement = api.agree(first, second)
    figures = agreement.to_json()
    if as_json:
        print_json([figures])
        return
    rows: list[tuple[Any, ...]] = []
    for layer, kinds in figures["by_layer"].items():
        rows += [(layer, kind, *(n.get(c, 0) for c in ("both", "first", "second", "f1"))) for kind, n in kinds.items()]
        rows.append((layer, "all", "", "", "", agreement.f1(layer)))
    print_table(("layer", "kind", "both", "only first", "only second", "f1"), rows)
    print(f"\n{figures['reports']} reports paired, {figures['unpaired']} without a partner")
    if figures["assertion_kappa"] is not None:
        print(f"Assertion kappa {figures['assertion_kappa']:.3f}")
