"""`rules`."""

from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Annotated

import typer

from radbench import api
from radbench.cli.console import AsJson, Out, print_json, print_table
from radbench.errors import RadbenchError
from radbench.files import refuse_overwriting, replacing

commands = typer.Typer()


@commands.command()
def rules(
    model: Annotated[
        Path | None, typer.Argument(metavar="[MODEL]", help="A model file or a project. Default: the built-in model.")
    ] = None,
    out: Out = None,
    as_json: AsJson = False,
    lang: Annotated[str | None, typer.Option(help="Only the rules of this language.")] = None,
    examples: Annotated[
        list[Path] | None,
        typer.Option(metavar="INPUT", help="Quote matching sentences of these reports in the rule book, masked."),
    ] = None,
) -> None:
    """List a model's rules. An OUT ending in .html gets the rule book, with every rule drawn.

    Example: radbench rules mine.model -o rules.html
    """
    is_book = out is not None and out.suffix.lower() in (".html", ".htm")
    if examples and not is_book:
        raise RadbenchError("--examples is for the rule book: add -o with a name that ends in .html")
    if out is None:
        _print_rules(model, lang, as_json)
        return
    refuse_overwriting(out, [*filter(None, [model]), *(examples or ())])
    if is_book:
        text = api.rule_book(model, lang, examples or ())
    else:
        with redirect_stdout(StringIO()) as printed:
            _print_rules(model, lang, as_json)
        text = printed.getvalue()
    with replacing(out) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


def _print_rules(model: Path | None, lang: str | None, as_json: bool) -> None:
    rows = api.rules(model, lang)
    if as_json:
        print_json(rows)
        return
    states = ["disabled" if row["disabled"] else "pinned" * row["pinned"] for row in rows]
    fields = ("lang", "covered", "errors", "precision")
    lines = ([*(row[name] for name in fields), state, row["text"]] for row, state in zip(rows, states, strict=True))
    print_table([*fields, "", "rule"], lines)
