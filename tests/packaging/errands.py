"""What any installation must be able to do, far from the checkout. Each step needs another of the libraries."""

import json
import os
import shutil
import subprocess
from itertools import islice
from pathlib import Path

from radbench.document.markup import corpus
from radbench.formats.json_files import json_line
from radbench.paths import RESOURCES

ROOT = Path(__file__).resolve().parents[2]


def plain_environment(environment=os.environ):
    """Without anything that could lead a program to this Python or to the checkout."""
    kept = {name: value for name, value in environment.items() if not name.startswith(("PYTHON", "VIRTUAL_ENV"))}
    return kept | {"PATH": "/usr/bin:/bin"}


def do_the_errands(program, folder):
    def radbench(line):
        command = [program, *line.split()]
        done = subprocess.run(command, cwd=folder, env=plain_environment(), capture_output=True, timeout=600)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def rows(line):
        return [json.loads(row) for row in radbench(line).splitlines()]

    shutil.copytree(RESOURCES / "samples", folder / "samples")
    (folder / "one.txt").write_text("Sol böbrekte kist izlenmedi.", encoding="utf-8")
    (folder / "tagged.jsonl").write_text("".join(map(json_line, islice(corpus("tr"), 30))), encoding="utf-8")

    assert radbench("--version").startswith("radbench 0")
    [report] = rows("extract one.txt --syntax")
    assert [phrase["assertion"] for phrase in report["phrases"] if phrase["label"] == "finding"] == ["absent"]
    assert [token["head"] for token in report["sentences"][0]["tokens"]].count(0) == 1
    for method in ("auto", "svm"):
        radbench(f"train tagged.jsonl -o {method}.model --method {method} --from-scratch")
        assert any(row["relations"] for row in rows(f"extract samples --model {method}.model"))
    assert rows("rules auto.model --json")
    radbench("import work.radbench samples")
    assert rows("search work.radbench böbrek --json")

    # Enough for two batches, and so for worker processes.
    line = json.dumps({"lang": "en", "text": "There is no pleural effusion. " * 100}) + "\n"
    (folder / "many.jsonl").write_text(line * 200)
    assert len(rows("extract many.jsonl --jobs 2")) == 200
    return radbench
