"""`anatomy`, `dictionary`, `roles`, `evaluate-roles` and `sentences`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from radbench import api
from radbench.cli.console import AsJson, InputPaths, Out, Seed, print_json, print_table, say, showing_progress
from radbench.cli.exporting import KeepIdentifiers
from radbench.cli.mining import Lang, write_rows
from radbench.cli.options import ModelPath
from radbench.errors import RadbenchError

commands = typer.Typer()

Learn = Annotated[list[Path] | None, typer.Option(metavar="INPUT", help="Tagged reports to learn from.")]
Alone = Annotated[bool, typer.Option("--from-scratch", help="Learn from your tags alone.")]
AsReports = Annotated[
    str | None, typer.Option("--to", metavar="FORMAT", help="Write the tagged reports in this format, not a list.")
]


def _guard(context: typer.Context, out: Path | None, *inputs: Iterable[Path | None] | None) -> None:
    """Until the command ends, `out` may be none of the inputs."""
    from radbench.formats.folders import guarding

    context.with_resource(guarding(out, [path for paths in inputs for path in paths or () if path]))


@commands.command()
def anatomy(
    context: typer.Context,
    inputs: InputPaths,
    model: ModelPath = None,
    to: AsReports = None,
    lang: Lang = None,
    keep_identifiers: KeepIdentifiers = False,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """List whole anatomical phrases, such as `right upper lobe`, with their parts.

    Example: radbench anatomy reports/ --json
    """
    from radbench.formats.writing import write_reports

    _guard(context, out, inputs, [model])
    if to:
        write_reports(api.with_anatomy(inputs, model, lang, keep_identifiers), out, to)
        return

    def parts(pairs: Iterable[tuple[str, str]]) -> Any:
        found = [{"text": text, "label": label} for text, label in pairs]
        return found if as_json else " ".join("[{text}|{label}]".format(**part) for part in found)

    rows = [
        {"id": whole.report, "start": whole.start, "end": whole.end, "text": whole.text, "parts": parts(whole.parts)}
        for whole in api.anatomy(inputs, model, lang, keep_identifiers)
    ]
    write_rows(rows, ["id", "text", "parts"], as_json, out)


@commands.command()
def dictionary(
    context: typer.Context,
    inputs: InputPaths,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many terms to mine.")] = 1000,
    term: Annotated[list[str] | None, typer.Option(help="Sort this term, instead of mining terms.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also list doubtful terms and those of no label.")] = False,
    learn: Learn = None,
    from_scratch: Alone = False,
    lang: Lang = None,
    keep_identifiers: KeepIdentifiers = False,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Sort mined terms into the scheme's labels.

    Example: radbench dictionary reports/ --top 500 --learn tagged.jsonl
    """
    _guard(context, out, inputs, learn)
    with showing_progress() as progress:
        entries = api.dictionary(inputs, top, term or None, learn or (), from_scratch, lang, keep_identifiers, progress)
    rows = [entry._asdict() for entry in entries if everything or term or entry.is_sure]
    write_rows(rows, ["term", "label", "confidence", "frequency", "svm", "tree"], as_json, out)
    if not entries:
        say("No noun phrase was found.")
    elif len(rows) < len(entries):
        say(f"{len(entries) - len(rows)} of {len(entries)} terms have no sure label; --all lists them too.")


@commands.command()
def roles(
    context: typer.Context,
    inputs: InputPaths,
    learn: Learn = None,
    from_scratch: Alone = False,
    to: AsReports = None,
    lang: Lang = None,
    keep_identifiers: KeepIdentifiers = False,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Mark each predicate with its arguments and their roles.

    Example: radbench roles reports/ --learn study.radbench --json
    """
    from radbench.formats.writing import write_reports

    _guard(context, out, inputs, learn)
    with showing_progress() as progress:
        options = (inputs, learn or (), from_scratch, lang, keep_identifiers, progress)
        if to:
            write_reports(api.with_roles(*options), out, to)
            return
        predicates = list(api.roles(*options))
    rows = []
    for found in predicates:
        arguments = [
            {"role": each.role, "text": each.text, "start": each.span[0], "end": each.span[1], "score": each.score}
            for each in found.arguments
        ]
        row = {"id": found.report, "start": found.span[0], "end": found.span[1], "predicate": found.text}
        shown = arguments if as_json else " ".join("[{text}|{role}]".format(**each) for each in arguments)
        rows.append(row | {"lemma": found.verb, "arguments": shown, "tagged": found.tagged})
    write_rows(rows, ["id", "predicate", "arguments"], as_json, out)


@commands.command("evaluate-roles")
def evaluate_roles(
    inputs: InputPaths,
    learn: Learn = None,
    folds: Annotated[int | None, typer.Option(min=2, help="Cross-validate in this many folds.")] = None,
    from_scratch: Alone = False,
    lang: Lang = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Score the role labeller on tagged roles, or on a CoNLL-U file of Universal Propositions.

    Example: radbench evaluate-roles propositions.conllu --folds 5
    """
    with showing_progress() as progress:
        figures = api.evaluate_roles(inputs, learn or (), folds, from_scratch, lang, seed, progress)
    if as_json:
        print_json([figures])
        return
    totals = {"all, arguments given": figures["given_arguments"], "all, arguments found": figures["found_arguments"]}
    rows = ((name, *row.values()) for name, row in (figures["by_role"] | totals).items())
    print_table(("role", *figures["given_arguments"]), rows)


@commands.command()
def sentences(
    context: typer.Context,
    inputs: Annotated[list[Path] | None, typer.Argument(metavar="INPUT...", help="Files, folders or projects.")] = None,
    types: Annotated[list[str] | None, typer.Option("--type", help="List only sentences of this type.")] = None,
    rules: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own rules, for the language of --lang.")
    ] = None,
    show_rules: Annotated[bool, typer.Option("--show-rules", help="Print the built-in rules for --lang.")] = False,
    lang: Lang = None,
    keep_identifiers: KeepIdentifiers = False,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Type each sentence as observation, technique, comparison or recommendation.

    Example: radbench sentences reports/ --type recommendation
    """
    from radbench.formats.outputs import text_output
    from radbench.mining import sentence_types

    _guard(context, out, inputs, [rules])
    if (rules or show_rules) and not lang:
        raise RadbenchError("rules are for one language: name it with --lang")
    if show_rules:
        if not (text := sentence_types.builtin_rules(str(lang))):
            raise RadbenchError(f"--lang {lang}: no sentence rules are built in for this language")
        with text_output(out) as file:
            file.write(text)
        return
    if not inputs:
        raise RadbenchError("give at least one INPUT")
    own = {str(lang): sentence_types.read_rules(rules, str(lang))} if rules else None
    rows = [
        {"id": each.report, "start": each.span[0], "end": each.span[1], "type": each.type, "sentence": each.text}
        | {"rules": each.rules, "roles": [{"role": role, "text": words} for role, words in each.roles]}
        for each in api.sentences(inputs, own, lang, keep_identifiers)
        if not types or each.type in types
    ]
    write_rows(rows, ["id", "type", "sentence"], as_json, out)
