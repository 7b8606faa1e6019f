import pytest

from radbench.process import tune

tune()  # as the command does


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keeps preferences, backups and vocabularies out of the real home folder."""
    monkeypatch.setenv("RADBENCH_HOME", str(tmp_path_factory.mktemp("home")))
