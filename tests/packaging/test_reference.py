"""Nothing that the command line or the API offers is missing from the reference."""

import re
import runpy
import tomllib

from radbench import api
from tests.packaging.errands import ROOT

REFERENCE = runpy.run_path(str(ROOT / "packaging" / "build_reference.py"))
COMMANDS = dict(REFERENCE["commands"]())


def test_the_page_is_current():
    written = REFERENCE["PAGE"].read_text(encoding="utf-8")
    assert written == REFERENCE["page"](), "run: python packaging/build_reference.py"


def test_every_command_has_an_example_and_an_operation_of_its_name():
    assert [name for name, command in COMMANDS.items() if f"Example: {name}" not in command.help] == []
    operations = {name.rstrip("_").replace("_", "-") for name in api.OPERATIONS}
    assert {name.split()[1] for name in COMMANDS} - operations == set()


def test_every_option_and_operation_is_explained():
    options = ((name, each) for name, command in COMMANDS.items() for each in command.params)
    assert [(name, each.name) for name, each in options if each.param_type_name == "option" and not each.help] == []
    assert [name for name in api.OPERATIONS if not getattr(api, name).__doc__] == []


def test_every_library_is_credited_and_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    names = [
        re.match(r"[\w-]+", line)[0] for line in project["dependencies"] + project["optional-dependencies"]["cluster"]
    ]
    credits = (ROOT / "docs" / "credits.md").read_text(encoding="utf-8").lower()
    pins = (ROOT / "packaging" / "constraints.txt").read_text(encoding="utf-8")
    assert [name for name in names if name not in credits or f"{name}==" not in pins] == []
