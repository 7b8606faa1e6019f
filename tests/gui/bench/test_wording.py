import ast

from radbench.paths import UI
from radbench.rules.settings import THESIS_TESTS
from tests.gui.test_translations import table

RULES = UI.parent / "radbench" / "rules"


def causes():
    """The sentences that the two parsers give as the cause of an error."""
    for name in ("notation.py", "template_file.py"):
        for call in ast.walk(ast.parse((RULES / name).read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and ast.unparse(call.func) in ("self.fail", "self.name", "NotationError"):
                parts = (part for argument in call.args for part in ast.walk(argument))
                yield from (part.value for part in parts if isinstance(part, ast.Constant) and " " in str(part.value))


def test_what_comes_from_below_the_window_is_translated_too():
    wanted = {*causes(), *(test.title for test in THESIS_TESTS.values()), "Rule book", "Pinned", "Only this rule"}
    assert len(wanted) > 30 and wanted - set(table("tr")) == set()
