"""The wheel and a git URL, installed into new environments. These tests download the dependencies."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.desktop import focus, needs_display, virtual_display
from tests.packaging.errands import ROOT, do_the_errands, plain_environment

pytestmark = [pytest.mark.slow, needs_display]
OLDEST, NEWEST = "3.11", "3.14"


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return done.stdout


def uv(*arguments):
    return run(sys.executable, "-m", "uv", "--no-python-downloads", *arguments, cwd=Path(sys.prefix).anchor)


def interpreter(version):
    """From the search path, or among pyenv's."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for path in filter(None, [shutil.which(f"python{version}"), *pyenv.glob(f"versions/{version}.*/bin/python")]):
        if subprocess.run([path, "-V"], capture_output=True, text=True).stdout.startswith(f"Python {version}."):
            return path
    pytest.skip(f"Python {version} is not installed here, so radbench was not tried on it")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files as they are now, in a repository of their own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in ("init -q", "add .", "commit -q --no-verify -m test"):
        run(*git, *command.split(), cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    uv("build", repository, "--out-dir", folder)  # by way of the source archive
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url(repository):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize(
    ("source", "version"),
    [("wheel", OLDEST), ("git_url", OLDEST), ("wheel", "3.13"), ("wheel", NEWEST), ("git_url", NEWEST)],
)
def test_it_installs_and_runs_outside_the_checkout(source, version, request, tmp_path):
    environment, folder = tmp_path / "environment", tmp_path / "work"
    uv("venv", "--python", interpreter(version), environment)
    pins = ["--constraints", ROOT / "packaging" / "constraints.txt"]
    uv("pip", "install", "--python", environment / "bin" / "python", *pins, request.getfixturevalue(source))
    program = environment / "bin" / "radbench"
    folder.mkdir()
    do_the_errands(program, folder)
    with (
        virtual_display() as display,
        subprocess.Popen([program], cwd=folder, env=plain_environment(display)) as window,
    ):
        try:
            assert focus(display, "sample.*radbench")
        finally:
            window.kill()
    shutil.rmtree(environment, ignore_errors=True)  # some hundreds of megabytes
