"""Runs a command in the project's environment, which it sets up first: `python3 packaging/launch.py radbench`.

It needs nothing but Python. All that it installs goes into `.venv`, at the versions in `constraints.txt`.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)


def set_up(for_development: bool) -> None:
    constraints = Path("packaging", "constraints.txt")
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + (ROOT / constraints).read_bytes()).hexdigest()
    stamp = ENVIRONMENT / ("installed-for-development" if for_development else "installed")
    if stamp.exists() and stamp.read_text() == recipe:
        return
    print("Setting up .venv; this happens once.", file=sys.stderr)
    if not shutil.which("python", path=str(PROGRAMS)):
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    python = str(PROGRAMS / "python")
    if not list(PROGRAMS.glob("uv*")):
        subprocess.run([python, "-m", "ensurepip"], check=True, stdout=subprocess.DEVNULL)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "uv"], check=True)
    wanted = [".[cluster]", "--group", "dev"] if for_development else ["."]
    install = [python, "-m", "uv", "pip", "install", "--quiet", "--python", python, "--constraints", str(constraints)]
    subprocess.run([*install, "--editable", *wanted], check=True, cwd=ROOT)
    stamp.write_text(recipe)


def main(command: list[str]) -> int:
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        sys.exit("radbench needs a Python from {}.{} to {}.{}.".format(*OLDEST_PYTHON, *NEWEST_PYTHON))
    try:
        set_up(for_development=command[0] != "radbench")
    except subprocess.CalledProcessError:
        sys.exit("The set-up failed; the lines above say why. On Debian and Ubuntu it needs the package python3-venv.")
    program = shutil.which(command[0], path=str(PROGRAMS))
    if not program:
        sys.exit(f"There is no program {command[0]} in .venv. To give radbench arguments: launch.py radbench ...")
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    if os.name != "nt":
        os.execv(program, [program, *command[1:]])  # so that Ctrl+C is the command's own to handle
    return subprocess.call([program, *command[1:]])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["radbench"]))
