import pytest

from radbench import api
from tests.project.search.reports import TAGGED


@pytest.fixture
def path(tmp_path):
    api.import_(tmp_path / "study.radbench", TAGGED)
    return tmp_path / "study.radbench"


@pytest.fixture(scope="module")
def shared_path(tmp_path_factory):
    """For tests that change nothing."""
    path = tmp_path_factory.mktemp("search") / "study.radbench"
    api.import_(path, TAGGED)
    return path
