"""`extract` and `train`."""

from pathlib import Path
from typing import Annotated

import typer

from radbench import api
from radbench.cli.console import InputPaths, Out, Seed, say, showing_progress
from radbench.cli.exporting import Column, KeepIdentifiers, To
from radbench.cli.options import FromScratch, Method, ModelPath, Settings, rule_settings

commands = typer.Typer()


@commands.command()
def extract(
    inputs: InputPaths,
    out: Out = None,
    to: To = "jsonl",
    model: ModelPath = None,
    method: Method = None,
    lang: Annotated[
        str | None, typer.Option(help="The language of reports that state none. Default: detected.")
    ] = None,
    syntax: Annotated[bool, typer.Option("--syntax", help="Add morphology and dependencies.")] = False,
    jobs: Annotated[int, typer.Option(min=0, metavar="N", help="Use this many cores; 0 for all.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send the reports to this Dask cluster to be worked on.")
    ] = None,
    keep_identifiers: KeepIdentifiers = False,
    column: Column = None,
) -> None:
    """Fill in the layers that each report lacks, and keep those it has.

    The text stays as given in jsonl and conllu; other formats mask identifiers. An interrupted run with -o goes on
    where it stopped when it is repeated.

    Example: radbench extract reports/ --to xlsx -o findings.xlsx
    """
    with showing_progress(prints_results=out is None) as progress:
        result = api.extract(
            inputs,
            model,
            method,
            lang,
            syntax,
            out=out,
            to=to,
            keep_identifiers=keep_identifiers,
            column=column,
            jobs=jobs,
            scheduler=scheduler,
            tell=say,
            progress=progress,
        )
    if result.resumed:
        say(f"Resumed: {result.resumed:,} of the {result.reports:,} reports were done by an earlier run.")


@commands.command()
def train(
    inputs: InputPaths,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="MODEL", help="The model file to write.")],
    method: Method = "auto",
    seed: Seed = 0,
    from_scratch: FromScratch = False,
    settings: Settings = None,
) -> None:
    """Learn from whichever layers are annotated, under any scheme.

    Example: radbench train tagged.jsonl -o mine.model --method rules --set min_cover=3
    """
    with showing_progress() as progress:
        model = api.train(inputs, out, method or "auto", seed, from_scratch, rule_settings(settings), progress)
    say(f"Saved model {model.version} to {out}")
