"""What the commands share: their common arguments, messages, progress and tables."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from radbench.progress import Progress, silent

InputPaths = Annotated[list[Path], typer.Argument(metavar="INPUT", help="Files, folders or projects.")]
Out = Annotated[Path | None, typer.Option("--out", "-o", help="Write here instead of to standard output.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Seed = Annotated[int, typer.Option(min=0, help="One seed gives one result.")]

_SECONDS_BETWEEN_LINES = 30


def say(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(rows: Iterable[Any]) -> None:
    for row in rows:
        print(json.dumps(row, ensure_ascii=False))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Plain aligned columns, so that users' text is never read as markup."""
    lines = [list(headers), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else "".join(c if c.isprintable() else " " for c in str(value))


@contextmanager
def showing_progress(prints_results: bool = False) -> Iterator[Progress]:
    """A bar on standard error if a person is there to see it, and else a line now and then, for a log."""
    if prints_results and sys.stdout.isatty():
        yield silent
        return
    if not sys.stderr.isatty():
        yield _now_and_then()
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda fraction, step: bar.update(task, completed=fraction, description=step)


def _now_and_then() -> Progress:
    last = time.monotonic()

    def progress(fraction: float, step: str) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            say(f"{step} ({fraction:.0%})" if fraction else step)

    return progress
