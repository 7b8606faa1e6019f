"""`import`, `merge`, `backup` and `restore`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from radbench import api
from radbench.cli.console import InputPaths, print_table, say, showing_progress
from radbench.cli.exporting import Column

if TYPE_CHECKING:
    from radbench.project.importing import Imported

commands = typer.Typer()

ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="A file ending in .radbench.")]


def _tell(imported: "Imported", errors: list[str]) -> None:
    for error in errors:
        say(f"radbench: {error}")
    if not errors or imported.added or imported.merged or imported.unchanged:
        say(imported.summary())
    raise typer.Exit(1 if errors else 0)


@commands.command("import")
def import_(project: ProjectPath, inputs: InputPaths, column: Column = None) -> None:
    """Add reports and their annotations to a project, creating it if need be.

    Example: radbench import study.radbench reports/ tagged.jsonl
    """
    with showing_progress() as progress:
        result = api.import_(project, inputs, progress, column)
    _tell(*result)


@commands.command()
def merge(
    project: ProjectPath,
    copies: Annotated[list[Path], typer.Argument(metavar="COPY...", help="Other doctors' copies.")],
) -> None:
    """Merge other doctors' copies into a project, overwriting nothing.

    Example: radbench merge study.radbench second-reader.radbench
    """
    with showing_progress() as progress:
        result = api.merge(project, [*copies], progress)
    _tell(*result)


@commands.command()
def backup(project: ProjectPath) -> None:
    """Back a project up now, and list its backups.

    Example: radbench backup study.radbench
    """
    print_table(
        ("made", "file"), ((f"{each.time.astimezone():%Y-%m-%d %H:%M}", each.path) for each in api.backup(project))
    )


@commands.command()
def restore(
    project: ProjectPath,
    backup: Annotated[
        Path | None, typer.Option("--from", help="One of its backups. Default: the last good one.")
    ] = None,
) -> None:
    """Put a backup in a project's place, and keep the present file beside it.

    Example: radbench restore study.radbench
    """
    aside = api.restore(project, backup)
    say(f"Restored {project}" + (f"; the file that was there is now {aside}" if aside else ""))
