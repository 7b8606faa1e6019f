"""A project file of every format version is kept, and must open whole."""

import json
import shutil

import pytest

from radbench.document import edits
from radbench.project.listing import ReportFilter
from radbench.project.project import Project
from radbench.project.schema import FORMAT_VERSION
from tests.project.formats.make import HERE, contents


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_opens_whole(version, tmp_path, project):
    tables = "SELECT name, sql FROM sqlite_master ORDER BY name"
    with Project(shutil.copyfile(HERE / f"{version}.radbench", tmp_path / "old.radbench")) as old:
        assert old.file.rows(tables) == project.file.rows(tables), "a change of the tables needs a migration"
        assert contents(old) == json.loads((HERE / f"{version}.json").read_text(encoding="utf-8"))
        assert [row.id for row in old.listing(ReportFilter(text="bobrek", tag="location"))] == ["b"]
        assert old.edit("b", "Confirm", edits.confirm)
