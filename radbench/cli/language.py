"""`analyse` and `pack`."""

from pathlib import Path
from typing import Annotated

import typer

from radbench import api
from radbench.cli.console import AsJson, print_json, print_table, say, showing_progress

commands = typer.Typer()


@commands.command()
def analyse(
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="A word, a phrase or a sentence.")],
    lang: Annotated[str | None, typer.Option(help="The language's code. Default: detected.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the candidate analyses of each word, best first.

    Example: radbench analyse alt polünde
    """
    rows = [
        {"word": word, "rank": rank, "analysis": candidate.text, "gloss": candidate.gloss()}
        | {"lemma": candidate.lemma, "upos": candidate.upos, "feats": candidate.feats}
        | {"morphemes": [{"tag": tag, "surface": surface} for tag, surface, _ in candidate.morphemes]}
        | {"groups": [group._asdict() for group in candidate.groups]}
        for word, candidates in api.analyse(" ".join(words), lang)
        for rank, candidate in enumerate(candidates, 1)
    ]
    if as_json:
        print_json(rows)
    else:
        columns = ("word", "rank", "gloss", "analysis")
        print_table(columns, ([row[name] for name in columns] for row in rows))


@commands.command()
def pack(
    lang: Annotated[str, typer.Argument(metavar="LANG", help="The code to give to --lang afterwards.")],
    treebanks: Annotated[list[Path], typer.Argument(metavar="TREEBANK...", help="CoNLL-U files, or folders of them.")],
    test: Annotated[list[Path] | None, typer.Option(help="A CoNLL-U file to score the new pack on.")] = None,
    epochs: Annotated[int, typer.Option(min=0, max=1000, help="Passes over the treebank; 0 suits its size.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Train a lemmatiser, tagger and parser for another language, and install them for this user.

    Example: radbench pack pl pl-train.conllu --test pl-dev.conllu
    """
    with showing_progress() as progress:
        made = api.pack(lang, treebanks, test or (), epochs, progress)
    say(f"Learned from {made['words']} words. Use it with --lang {lang}; it is kept in {made['folder']}")
    if as_json:
        print_json([made])
    elif made["scores"]:
        print_table(("score", "percent"), ((name, f"{value:.1f}") for name, value in made["scores"].items()))
