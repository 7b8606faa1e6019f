"""`export`, and the options of reading and writing that other commands share."""

from typing import Annotated

import typer

from radbench import api
from radbench.cli.console import InputPaths, Out, Seed, say, showing_progress

commands = typer.Typer()

To = Annotated[
    str, typer.Option(metavar="FORMAT", help="jsonl, conllu, brat, xmi, iobes, thesis, csv, xlsx or graphml.")
]
KeepIdentifiers = Annotated[
    bool, typer.Option("--keep-identifiers", help="Do not mask names, numbers and other identifiers.")
]
Column = Annotated[
    str | None, typer.Option(help="The heading or number of a table's column of reports. Default: found.")
]


@commands.command()
def export(
    inputs: InputPaths,
    out: Out = None,
    to: To = "jsonl",
    keep_identifiers: KeepIdentifiers = False,
    split: Annotated[
        str | None, typer.Option(metavar="SHARES", help="Write train, dev and test, such as 80/10/10, into a folder.")
    ] = None,
    card: Annotated[bool, typer.Option("--card", help="Write a folder, with a data card as its README.md.")] = False,
    seed: Seed = 0,
    column: Column = None,
) -> None:
    """Write the annotations that are there, with identifiers masked, and predict nothing.

    Example: radbench export study.radbench --split 80/10/10 --card -o dataset
    """
    from radbench.formats.splits import parse_shares

    shares = None if split is None else parse_shares(split)
    with showing_progress() as progress:
        result = api.export(inputs, out, to, keep_identifiers, shares, card, seed, column, say, progress)
    parts = ", ".join(f"{count} {part}" for part, count in result.parts.items())
    plural = "s" * (result.reports != 1)
    say(f"Exported {result.reports} report{plural}{parts and f' ({parts})'}. {result.mask_notice()}")
