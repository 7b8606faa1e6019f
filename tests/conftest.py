import os

import pytest

# As the command does: on arrays this small, more threads only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keeps preferences, backups and vocabularies out of the real home folder."""
    monkeypatch.setenv("RADBENCH_HOME", str(tmp_path_factory.mktemp("home")))
