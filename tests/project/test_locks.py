import subprocess
import sys

import pytest

from radbench.document import Report
from radbench.project.project import Project

COUNT = (
    "import sys, pathlib; from radbench.project.project import Project\n"
    "with Project(pathlib.Path(sys.argv[1]), read_only=True) as project: print(len(project))"
)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these locks, and file dialogs inside the process")
def test_edits_reach_the_file_after_a_file_dialog_has_looked_into_it(tmp_path):
    path = tmp_path / "work.radbench"
    with Project(path, create=True) as project:
        for number in (1, 2, 3):
            project.add([Report(f"r{number}", f"Kist {number}.")])
            for file in tmp_path.iterdir():
                file.read_bytes()  # as Qt's dialog does, to choose an icon
            assert int(subprocess.check_output([sys.executable, "-c", COUNT, path])) == number
    assert [file.name for file in tmp_path.iterdir()] == [path.name]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these locks")
def test_a_second_writer_is_still_kept_out(tmp_path):
    path = tmp_path / "work.radbench"
    with Project(path, create=True):
        for file in tmp_path.iterdir():
            file.read_bytes()
        writer = [sys.executable, "-c", COUNT.replace("read_only=True", ""), path]
        assert "ProjectInUse" in subprocess.run(writer, capture_output=True, text=True).stderr
