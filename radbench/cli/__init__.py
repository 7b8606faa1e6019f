"""The command line. Each command is a thin wrapper, and imports its operation only when it runs."""

import gc
import io
import multiprocessing
import os
import sys
import warnings
from pathlib import Path

import typer

from radbench.cli import evaluation, extraction, language, projects, searching
from radbench.cli.console import say
from radbench.errors import RadbenchError, RadbenchWarning

app = typer.Typer(
    help="Structured findings from radiology reports.\n\n"
    "`radbench [PROJECT]` opens the window: on that project, else the last one, else a sample.",
    add_completion=False,
    rich_markup_mode=None,
    # A traceback with local variables would print report text.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for topic in (extraction, projects, searching, evaluation, language):
    app.add_typer(topic.commands)


def main() -> None:
    multiprocessing.freeze_support()
    # The arrays are small: more threads only wait for each other. `--jobs` uses the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Reports are many small values without cycles; at its default pace the collector takes a fifth of the time.
    gc.set_threshold(100_000, 20, 20)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    warnings.simplefilter("ignore")
    warnings.simplefilter("default", RadbenchWarning)
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
    try:
        _run(sys.argv[1:])
    except RadbenchError as error:
        say(f"radbench: {error}")
        sys.exit(1)


def _run(arguments: list[str]) -> None:
    if len(arguments) < 2 and all(argument.endswith(".radbench") for argument in arguments):
        from radbench.gui.app import run

        sys.exit(run(Path(arguments[0]) if arguments else None))
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(f"radbench {version('radbench')}")
        return
    app(arguments, prog_name="radbench")
