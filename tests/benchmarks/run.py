"""Run one benchmark: `run.py NAME SHARED`, where SHARED holds the public data. The last line printed is JSON."""

import importlib
import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from radbench.process import tune

HERE = Path(__file__).resolve().parent
PEERS = {"analyser": "zeyrek", "identifiers": "faker", "rules": "wittgenstein", "speed": "ufal"}


def main(arguments):
    names = sorted(path.stem for path in HERE.glob("*.py") if "\ndef run(shared" in path.read_text(encoding="utf-8"))
    if len(arguments) != 2 or arguments[0] not in names:
        sys.exit(f"usage: run.py NAME SHARED, where NAME is one of {', '.join(names)}")
    if arguments[0] in PEERS and not find_spec(PEERS[arguments[0]]):
        # In an environment of their own: the peers bring pandas, which would slow every later start of the window.
        with_peers = [sys.executable, "-m", "uv", "run", "--isolated", "--project", HERE.parents[1], "--group", "peers"]
        sys.exit(subprocess.call([*with_peers, "python", __file__, *arguments]))
    # In place of this folder, whose file names would hide libraries of the same name.
    sys.path[0] = str(HERE.parent.parent)
    tune()  # as the command does
    figures = importlib.import_module(f"tests.benchmarks.{arguments[0]}").run(Path(arguments[1]).resolve())
    print(json.dumps(figures, ensure_ascii=False))


if __name__ == "__main__":
    main(sys.argv[1:])
