"""The desktop bundle: built, installed for a user, and used without Python."""

import configparser
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from radbench.project.models import Models
from radbench.project.project import Project
from tests.desktop import focus, needs_display, press, press_until, until, virtual_display, windows, xdotool
from tests.packaging.errands import ROOT, do_the_errands, plain_environment

pytestmark = [pytest.mark.slow, needs_display, pytest.mark.skipif(sys.platform != "linux", reason="for Linux")]


def install(script, home, *arguments):
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    subprocess.run([script, *arguments], env=environment, check=True, capture_output=True)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A user's folder with the bundle installed from its archive. RADBENCH_BUNDLE names one that is already built."""
    dist, unpacked = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("unpacked")
    if not (archive := os.environ.get("RADBENCH_BUNDLE")):
        subprocess.run([sys.executable, ROOT / "packaging" / "build_bundle.py", dist], check=True)
        [archive] = dist.glob("*.tar.gz")
    subprocess.run(["tar", "-xf", archive, "-C", unpacked], check=True)
    home = tmp_path_factory.mktemp("user") / "Ayşe Hanım"
    install(unpacked / "radbench" / "install.sh", home)
    shutil.rmtree(dist)
    shutil.rmtree(unpacked)
    yield home
    install(home / ".local/lib/radbench/install.sh", home, "--remove")
    assert not list(home.rglob("*radbench*"))


def menu_command(home):
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(home / ".local/share/applications/radbench.desktop", encoding="utf-8")
    program, placeholder = shlex.split(entry["Desktop Entry"]["Exec"])
    assert placeholder == "%f"
    return program


def test_the_commands_work(home, tmp_path):
    do_the_errands(home / ".local/bin/radbench", tmp_path)


@pytest.mark.skipif(
    not all(map(shutil.which, ("desktop-file-validate", "update-mime-database"))), reason="needs the desktop's tools"
)
def test_the_desktop_knows_the_program_and_its_files(home):
    data = home / ".local/share"
    subprocess.run(["desktop-file-validate", data / "applications/radbench.desktop"], check=True)
    assert "application/x-radbench:*.radbench" in (data / "mime/globs2").read_text()
    assert "application/x-radbench=radbench.desktop" in (data / "applications/mimeinfo.cache").read_text()
    assert (data / "icons/hicolor/scalable/apps/radbench.svg").is_file()


def test_the_main_job_in_the_window(home, tmp_path):
    path, graph, dataset = tmp_path / "work.radbench", tmp_path / "graph.svg", tmp_path / "dataset.jsonl"
    (tmp_path / "first.txt").write_text("Sol böbrekte basit kist izlendi.", encoding="utf-8")
    Project(path, create=True).close()

    def stored(read):
        with Project(path, read_only=True) as project:
            return len(project) and read(project)

    def open_dialog(keys, title):
        focus(display, "work.*radbench")
        press_until(display, keys, lambda: windows(display, title))
        return focus(display, title)

    def choose_file(title, file):
        press(display, "ctrl+a")
        xdotool(display, "type", str(file))
        press_until(display, "Return", lambda: not windows(display, title))

    with virtual_display() as display, (tmp_path / "errors").open("wb") as errors:
        environment = plain_environment(display) | {"LANGUAGE": "en", "LC_ALL": "C.UTF-8"}
        window = subprocess.Popen([menu_command(home), path], cwd=tmp_path, env=environment, stderr=errors)
        try:
            open_dialog("ctrl+i", "^Import reports")
            choose_file("^Import reports", tmp_path / "first.txt")
            until(lambda: stored(lambda project: project.report("first").relations))
            focus(display, "work.*radbench")
            press(display, "Right 1 ctrl+Return")
            [model] = until(lambda: stored(lambda project: Models(project).versions()), seconds=300)
            open_dialog("ctrl+shift+s", "^Save the graph")
            choose_file("^Save the graph", graph)
            until(graph.exists)
            form = open_dialog("ctrl+e", "^Export the dataset")
            press_until(display, "Return", lambda: form not in windows(display, "^Export the dataset"))
            focus(display, "^Export the dataset", other_than=form)
            choose_file("^Export the dataset", dataset)
            until(dataset.exists)
            assert "libgvc" not in Path(f"/proc/{window.pid}/maps").read_text()
            focus(display, "work.*radbench")
            press(display, "ctrl+q")
            assert window.wait(60) == 0
        finally:
            window.kill()
            window.wait()
    assert "Error" not in (tmp_path / "errors").read_text()
    assert model.sentences == 1
    assert "kist" in "".join(ElementTree.parse(graph).getroot().itertext())
    exported = json.loads(dataset.read_text(encoding="utf-8"))
    assert exported["reviewed"] and exported["relations"]
    assert {"start": 0, "end": 3, "label": "anatomy"}.items() <= exported["phrases"][0].items()
