"""The command line. Each command is a thin wrapper, and imports its operation only when it runs."""

import io
import multiprocessing
import sys
from pathlib import Path

import typer

from radbench.cli import evaluation, exporting, extraction, language, mining, projects, rule_lists, searching, semantics
from radbench.cli.ending import exit_status, stop_cleanly_on_signals
from radbench.process import tune

app = typer.Typer(
    help="Structured findings from radiology reports.\n\n"
    "`radbench [PROJECT]` opens the window: on that project, else the last one, else a sample.",
    add_completion=False,
    rich_markup_mode=None,
    # A traceback with local variables would print report text.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for topic in (extraction, projects, exporting, searching, mining, semantics, evaluation, rule_lists, language):
    app.add_typer(topic.commands)


def main() -> None:
    multiprocessing.freeze_support()
    tune()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    sys.exit(exit_status(lambda: _run(sys.argv[1:])))


def _run(arguments: list[str]) -> int:
    if len(arguments) < 2 and all(argument.endswith(".radbench") for argument in arguments):
        from radbench.gui.app import run

        return run(Path(arguments[0]) if arguments else None)
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(f"radbench {version('radbench')}")
        return 0
    stop_cleanly_on_signals()
    try:
        app(arguments, prog_name="radbench")
    except SystemExit as end:
        # Typer turns Ctrl+C and a closed pipe into an exit; the command's own ending is wanted.
        cause: BaseException | None = end
        while cause and not isinstance(cause, KeyboardInterrupt | BrokenPipeError):
            cause = cause.__context__
        if cause:
            raise cause from None
        return int(end.code or 0)
    return 0
