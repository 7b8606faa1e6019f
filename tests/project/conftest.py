import pytest

from radbench.project.project import Project


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "çalışma #1?.radbench", create=True, author="first") as opened:
        yield opened
