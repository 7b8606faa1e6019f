"""`search`, `synonyms` and `evaluate-search`."""

from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from radbench import api
from radbench.cli.console import AsJson, Out, print_json, print_table, say, showing_progress
from radbench.cli.exporting import KeepIdentifiers
from radbench.cli.projects import ProjectPath
from radbench.errors import RadbenchError

if TYPE_CHECKING:
    from radbench.api.searching import Explained
    from radbench.project.search.answers import Passage

commands = typer.Typer()

_SENTENCES_SHOWN = 200  # hits whose sentences are printed, unless --top says otherwise


@commands.command()
def search(
    project: ProjectPath,
    query: Annotated[str, typer.Argument(help="A finding and its place, in the words of a report.")],
    as_json: AsJson = False,
    assertion: Annotated[
        list[str] | None, typer.Option(help="present, absent or uncertain. Default: present and uncertain.")
    ] = None,
    size: Annotated[str, typer.Option(help="Such as '> 10 mm' or '1-2 cm'.")] = "",
    section: Annotated[list[str] | None, typer.Option(help="findings, conclusion, clinical, ...")] = None,
    meta: Annotated[list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Metadata that must match.")] = None,
    history: Annotated[
        bool, typer.Option("--history", help="Also the clinical question, history and resolved findings.")
    ] = False,
    mode: Annotated[str, typer.Option(help="meaning, or the thesis's relations and words, or tfidf.")] = "meaning",
    scope: Annotated[str, typer.Option(help="For relations and words: report or sentence.")] = "report",
    threshold: Annotated[float, typer.Option(help="For relations and words: the share that must match.")] = 0.5,
    top: Annotated[int | None, typer.Option(min=1, help="Only the best so many reports.")] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="Also the sites, findings and recommendations that go with the query.")
    ] = False,
    update: Annotated[bool, typer.Option(help="First extract and index what has changed.")] = True,
    out: Out = None,
    cohort: Annotated[Path | None, typer.Option(metavar="OUT", help="Export the matching reports here.")] = None,
    to: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="The cohort's format. Default: by its suffix, or jsonl.")
    ] = None,
    keep_identifiers: KeepIdentifiers = False,
) -> None:
    """Print the reports that state a finding, best first.

    Example: radbench search study.radbench "sol böbrekte kist" --size "> 10 mm"
    """
    from radbench.formats.folders import guarding
    from radbench.formats.outputs import text_output
    from radbench.project.search.query import Options, read_meta

    options: dict[str, Any] = {"assertions": tuple(assertion or ()), "size": size, "sections": tuple(section or ())}
    options |= {"meta": read_meta(meta or ()), "history": history, "mode": mode, "scope": scope, "threshold": threshold}
    if to and not cohort:
        raise RadbenchError("--to is the format of a cohort; name its file with --cohort")
    with showing_progress() as progress:
        if cohort:
            chosen = Options(**options)
            result = api.export_cohort(project, query, cohort, chosen, to, keep_identifiers, top, say, progress)
            say(f"Exported {result.reports} report{'s' * (result.reports != 1)}. {result.mask_notice()}")
        options |= {"update": update, "progress": progress}
        if as_json:
            hits = api.search(project, query, **options)
        else:
            explained = api.explain_search(project, query, top=top or _SENTENCES_SHOWN, summary=summary, **options)
    with guarding(out, [project]), text_output(out) as stream, redirect_stdout(stream):
        if as_json:
            print_json({"id": hit.id, "score": round(hit.score, 4)} for hit in hits[:top])
        else:
            _print_explained(explained, top, with_text=out is None or keep_identifiers)


def _print_explained(found: "Explained", top: int | None, with_text: bool) -> None:
    """Sentences are for the screen: in a file they would be an export that is not masked."""

    def words(wanted: dict[str, list[str]]) -> str:
        return "; ".join(f"{name}: {', '.join(values)}" for name, values in wanted.items() if values)

    meaning = " OR ".join(" AND ".join(f"({words(wanted)})" for wanted in each) for each in found.understood)
    say(f"Understood as: {meaning or ', '.join(found.looked_for) or 'nothing'}")
    say(f"{len(found.hits)} report{'s' * (len(found.hits) != 1)}")
    sentences = {hit.id: " ".join(map(_marked, hit.passages)) for hit in found.shown if with_text}
    if found.hits:
        print_table(("id", "score", "sentences"), ((*hit, sentences.get(hit.id, "")) for hit in found.hits[:top]))
    if found.summary and found.hits:
        for title in ("sites", "findings", *["recommendations"] * with_text):
            print()
            lines = getattr(found.summary, title)
            print_table((f"of {found.summary.reports}", title), ((count, text) for text, count in lines))


def _marked(passage: "Passage") -> str:
    text = passage.text
    for start, end in reversed(passage.marks):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return " ".join(text.replace("] [", " ").split())


@commands.command()
def synonyms(
    project: ProjectPath,
    lang: Annotated[str, typer.Option(help="The language of the list.")] = "tr",
    replacement: Annotated[
        Path | None, typer.Option("--set", metavar="FILE", help="Replace the project's lines with this UTF-8 file.")
    ] = None,
    shipped: Annotated[bool, typer.Option("--shipped", help="Print the list that comes with radbench.")] = False,
) -> None:
    """Print or replace a project's own synonyms and abbreviations for search.

    Example: radbench synonyms study.radbench --set synonyms.txt
    """
    if replacement is None:
        print(api.synonyms(project, lang, shipped=shipped), end="")
        return
    from radbench.project.search.synonyms import read_synonyms

    try:
        own = replacement.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise RadbenchError(f"{replacement}: {error.strerror}") from None
    except UnicodeError:
        raise RadbenchError(f"{replacement}: this is not UTF-8 text") from None
    read_synonyms(own, str(replacement))
    api.synonyms(project, lang, own)


@commands.command("evaluate-search")
def evaluate_search(
    project: ProjectPath,
    judgements: Annotated[Path, typer.Argument(help='JSON Lines: {"query": ..., "relevant": [ids]}.')],
    as_json: AsJson = False,
) -> None:
    """Compare the ways of searching on judged queries, as the thesis's Table 5.1 does.

    Example: radbench evaluate-search study.radbench judged.jsonl
    """
    with showing_progress() as progress:
        rows = api.evaluate_search(project, judgements, progress)
    if as_json:
        print_json(rows)
    else:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
