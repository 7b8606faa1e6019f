"""Writes docs/reference.md from the commands' help and the API's signatures: `python packaging/build_reference.py`."""

import ast
import inspect
from pathlib import Path

import typer

from radbench import api
from radbench.cli import app

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"
COMMANDS = """\
# Reference

`python packaging/build_reference.py` makes this page from the program, and a test keeps it current.

## Commands

`radbench [PROJECT]` opens the window: on that project, else the last one, else a sample. `radbench --version` prints
the version, and `radbench COMMAND --help` what follows here.

An `INPUT` is any file that radbench reads, a folder of such files, or a project. A `PROJECT` is one file ending in
`.radbench`. Results go to standard output unless `-o` is given, and messages to standard error; both are UTF-8.
`-o` replaces an earlier output, but never an input.

| Exit status | Means |
|---|---|
| 0 | Done |
| 1 | Failed, or finished without a bad file or report, which a message names |
| 2 | The command line is wrong |
| 130 | Stopped by Ctrl+C or a signal |
| 141 | The program that read the output closed the pipe |
"""
API = """\
## Python API

```python
from radbench import api
from radbench.document import Report

for report in api.extract(["reports/", Report("r1", "Dalakta kist yok.")]):
    print(report.id, [(phrase.words(report.text), phrase.label, phrase.assertion) for phrase in report.phrases])
```

`inputs` is a path, a `Report`, or any iterable of those. A string is always a path. A fault that the user can mend
raises `radbench.errors.RadbenchError`, and what is skipped gives a `RadbenchWarning`. `progress` is called with the
fraction done and the name of the step.
"""


def commands(group=None, path="radbench"):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def written(parameter):
    """As it is typed."""
    value = (parameter.metavar or parameter.name.upper()).removesuffix("...")
    if parameter.param_type_name == "argument":
        value += "..." * (parameter.nargs < 0)
        return value if parameter.required else f"[{value}]"
    names = ", ".join(sorted([*parameter.opts, *parameter.secondary_opts], key=len))
    return names if parameter.is_flag else f"{names} {value}"


def meaning(parameter):
    has_default = parameter.default is not None and not isinstance(parameter.default, bool)
    words = [parameter.help or "", f"Default: `{parameter.default}`." * has_default]
    return " ".join(" ".join(words).split()).replace("|", r"\|")


def command_section(name, command):
    text, *examples = inspect.cleandoc(command.help).split("Example:")
    needed = (each for each in command.params if each.required or each.param_type_name == "argument")
    usage = " ".join([name, *(written(each).split(", ")[-1] for each in needed), "[OPTIONS]"])
    lines = [f"### {name}", "", f"`{usage}`", "", text.strip(), ""]
    if rows := [f"| `{written(each)}` | {meaning(each)} |" for each in command.params if each.help]:
        lines += ["| Argument | Meaning |", "|---|---|", *rows, ""]
    if examples:
        lines += ["```", *(" ".join(example.split()) for example in examples), "```", ""]
    return "\n".join(lines)


def operation_section(name):
    """From the source, as the names that a signature has there are the same on every Python."""
    function = getattr(api, name)
    definition = ast.parse(inspect.getsource(function)).body[0]
    parameters = ast.unparse(definition.args).replace("=", " = ")
    if len(name) + len(parameters) > 80:
        starts = [f"{argument.arg}:" for argument in definition.args.args[1:] + definition.args.kwonlyargs]
        for start in [*starts, "*,"]:
            parameters = parameters.replace(f", {start}", f",\n    {start}")
        parameters = f"\n    {parameters},\n"
    signature = f"api.{name}({parameters}) -> {ast.unparse(definition.returns)}"
    return "\n".join([f"### api.{name}", "", "```text", signature, "```", "", inspect.getdoc(function) or "", ""])


def page():
    sections = [command_section(*each) for each in commands()]
    return "\n".join([COMMANDS, *sections, API, *map(operation_section, sorted(api.OPERATIONS))])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
