import json
import warnings

import pytest

from radbench.cli.ending import exit_status
from radbench.errors import RadbenchWarning, SkippedFile


@pytest.fixture(autouse=True)
def own_warnings():
    with warnings.catch_warnings():
        yield


def test_an_unforeseen_error_gives_its_type_and_place_but_not_its_words(capsys):
    assert exit_status(lambda: {}["Ayşe Yılmaz"]) == exit_status(lambda: json.loads("Ayşe")) == 1
    first, second = capsys.readouterr().err.splitlines()
    assert "KeyError in test_ending.py, line" in first
    assert "JSONDecodeError" in second
    assert "Ayşe" not in first + second


@pytest.mark.parametrize(
    ("kind", "status", "said"),
    [(SkippedFile, 1, "warning: x\n"), (RadbenchWarning, 0, "warning: x\n"), (Warning, 0, "")],
)
def test_only_our_warnings_are_shown_and_only_a_skip_fails(capsys, kind, status, said):
    assert exit_status(lambda: warnings.warn("x", kind, stacklevel=1)) == status
    assert capsys.readouterr().err == said
