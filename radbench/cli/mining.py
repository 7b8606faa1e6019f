"""`terms` and `causal`."""

import os
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from radbench import api
from radbench.cli.console import AsJson, InputPaths, Out, print_json, print_table, say, showing_progress
from radbench.cli.exporting import KeepIdentifiers

commands = typer.Typer()

Lang = Annotated[str | None, typer.Option(help="The language of reports that state none. Default: detected.")]


def write_rows(rows: list[dict[str, Any]], columns: list[str], as_json: bool, out: Path | None) -> None:
    from radbench.formats.outputs import text_output

    with text_output(out) as file, redirect_stdout(file):
        if as_json:
            print_json(rows)
        else:
            print_table(columns, ([row[name] for name in columns] for row in rows))


@commands.command()
def terms(
    inputs: InputPaths,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="How many terms. Default: all.")] = None,
    ranking: Annotated[str, typer.Option(help="auto, c-value, nc-value, contrast or frequency.")] = "auto",
    contexts: Annotated[str, typer.Option(help="What counts as a context: sides, words or phrases.")] = "sides",
    general: Annotated[
        list[Path] | None, typer.Option(metavar="INPUT", help="General text to contrast with. Default: built in.")
    ] = None,
    grammar: Annotated[Path | None, typer.Option(metavar="FILE", help="A noun-phrase grammar of your own.")] = None,
    vocabulary: Annotated[
        list[str] | None, typer.Option(metavar="FILE|NAME", help="Look each term up in this vocabulary.")
    ] = None,
    lang: Lang = None,
    keep_identifiers: KeepIdentifiers = False,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Rank candidate terms.

    Example: radbench terms reports/ --top 200 --vocabulary radlex.csv
    """
    from radbench.formats.folders import guarding

    with guarding(out, [*inputs, *(general or ()), *map(Path, vocabulary or ()), *filter(None, [grammar])]):
        found = api.terms(
            inputs,
            top,
            ranking,
            contexts,
            lang=lang,
            general=general or None,
            grammar=grammar,
            vocabularies=vocabulary or (),
            keep_identifiers=keep_identifiers,
        )
        columns = ["term", "score", "frequency", "nested", "reports"]
        rows = [{name: getattr(term, name) for name in (*columns, "base", "lang")} for term in found]
        for row, term in zip(rows, found, strict=True) if vocabulary else ():
            matches = [asdict(match.code) | {"kind": match.kind} for match in term.matches]
            row["matches"] = (
                matches if as_json else "; ".join("{code} {term} ({kind})".format(**m) for m in matches[:1])
            )
        write_rows(rows, columns + ["matches"] * bool(vocabulary), as_json, out)
    if not found:
        say("No noun phrase was found.")


@commands.command()
def causal(
    inputs: InputPaths,
    corpus: Annotated[
        list[Path] | None, typer.Option(metavar="INPUT", help="Mine paraphrases here. Default: in the inputs.")
    ] = None,
    seeds: Annotated[Path | None, typer.Option(metavar="FILE", help="Seed sentences of your own, one a line.")] = None,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="Leave out the sentences that score less.")] = 0,
    save_patterns: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the pattern dictionary.")] = None,
    patterns: Annotated[Path | None, typer.Option(metavar="FILE", help="Use this dictionary, and mine none.")] = None,
    jobs: Annotated[
        int, typer.Option(min=0, max=64, metavar="N", help="Processes for the corpus. Default: a core each, up to 4.")
    ] = 0,
    lang: Lang = None,
    keep_identifiers: KeepIdentifiers = False,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Score every sentence for stating a cause, best first.

    Example: radbench causal reports/ --corpus abstracts.jsonl --threshold 0.4
    """
    from radbench.formats.folders import guarding
    from radbench.mining.causal.dictionary import write_patterns

    sources = [*inputs, *(corpus or ()), *filter(None, (seeds, patterns))]
    with guarding(out, sources), guarding(save_patterns, sources):
        with showing_progress() as progress:
            found = api.causal(
                inputs,
                corpus or None,
                seeds=seeds or (),
                patterns=patterns,
                threshold=threshold,
                lang=lang,
                keep_identifiers=keep_identifiers,
                jobs=jobs or min(os.cpu_count() or 1, 4),
                progress=progress,
            )
        if save_patterns:
            write_patterns(found.patterns, save_patterns)
        rows = [
            {"id": each.id, "sentence": each.sentence, "score": each.score, "start": each.span[0], "end": each.span[1]}
            | {"pattern": each.pattern and each.pattern.wording, "path": each.pattern and each.pattern.path}
            for each in found.sentences
        ]
        write_rows(rows, ["score", "id", "pattern", "sentence"], as_json, out)
