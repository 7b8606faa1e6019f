"""`extract` and `train`."""

from pathlib import Path
from typing import Annotated

import typer

from radbench import api
from radbench.cli.console import InputPaths, Out, Seed, say, showing_progress
from radbench.cli.options import FromScratch, Method, ModelPath, Settings, rule_settings
from radbench.files import refuse_overwriting

commands = typer.Typer()


@commands.command()
def extract(
    inputs: InputPaths,
    out: Out = None,
    to: Annotated[str, typer.Option(metavar="FORMAT", help="The format to write.")] = "jsonl",
    model: ModelPath = None,
    method: Method = None,
    lang: Annotated[
        str | None, typer.Option(help="The language of reports that state none. Default: detected.")
    ] = None,
    syntax: Annotated[bool, typer.Option("--syntax", help="Add morphology and dependencies.")] = False,
) -> None:
    """Fill in the layers that each report lacks, and keep those it has.

    Example: radbench extract reports/ --to xlsx -o findings.xlsx
    """
    from radbench.formats.writing import write_reports

    if out:
        refuse_overwriting(out, [*inputs, *filter(None, [model])])
    write_reports(api.extract(inputs, model, method, lang, syntax or to == "conllu"), out, to)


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
    refuse_overwriting(out, inputs)
    with showing_progress() as progress:
        model = api.train(inputs, out, method or "auto", seed, from_scratch, rule_settings(settings), progress)
    say(f"Saved model {model.version} to {out}")
