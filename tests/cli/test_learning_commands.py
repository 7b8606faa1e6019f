"""`extract`, `train`, `evaluate` and `agree`, run as a script would run them."""

import json
import os
import subprocess
import sys
from itertools import islice

import pytest

import radbench
from radbench.document import Report
from radbench.document.markup import corpus
from radbench.document.serial import report_to_json


def run(*arguments):
    # Output is UTF-8 whatever the terminal claims.
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "radbench", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)


@pytest.fixture
def gold(tmp_path):
    path = tmp_path / "gold.jsonl"
    path.write_text("".join(json.dumps(report_to_json(r)) + "\n" for r in islice(corpus("tr"), 25)), encoding="utf-8")
    return path


def test_extract_with_syntax(tmp_path):
    path = tmp_path / "rapor.txt"
    path.write_bytes("BULGULAR:\r\nSol böbrekte taş izlenmedi.".encode())
    result = run("extract", path, "--syntax")
    report = json.loads(result.stdout)
    assert (result.returncode, result.stderr, report["reviewed"]) == (0, "", [])
    assert report["text"] == "BULGULAR:\r\nSol böbrekte taş izlenmedi."
    assert [(p["label"], p.get("assertion")) for p in report["phrases"]][-1] == ("finding", "absent")
    assert {relation["type"] for relation in report["relations"]} == {"location", "locative_modifier"}
    assert report["sentences"][-1]["tokens"][-2]["feats"]["Polarity"] == "Neg"


def test_train_then_score_the_model(gold, tmp_path):
    model = tmp_path / "any name"
    assert (
        run("train", gold, "-o", model, "--method", "rules", "--from-scratch", "--set", "min_cover=1").returncode == 0
    )
    figures = json.loads(run("evaluate", gold, "--model", model, "--json").stdout)
    assert figures["relations"] == figures["right"] + figures["missed"] > figures["right"] / 2 > 0
    refused = run("extract", gold, "--model", model, "--method", "svm")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "--method svm" in refused.stderr


def test_cross_validation_and_agreement_print_tables(gold):
    assert "headline" in run("evaluate", gold, "--folds", "2", "--method", "templates").stdout
    assert "25 reports paired" in run("agree", gold, gold).stdout
    figures = json.loads(run("agree", gold, gold, "--json").stdout)
    assert (figures["phrase_f1"], figures["relation_f1"]) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("extract", "missing.txt"), "missing.txt"),
        (("extract", "GOLD", "--method", "magic"), "no method 'magic'"),
        (("extract", "GOLD", "--model", "GOLD"), "not a radbench model"),
        (("extract", "GOLD", "-o", "GOLD"), "input"),
        (("train", "GOLD", "-o", "GOLD"), "input"),
        (("train", "GOLD", "-o", "unused", "--set", "speed=3"), "no such setting"),
    ],
)
def test_a_fault_is_one_message_and_changes_nothing(gold, arguments, cause):
    before = gold.read_bytes()
    result = run(*(gold if argument == "GOLD" else argument for argument in arguments))
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr
    assert gold.read_bytes() == before


def test_help_and_a_default_extraction_load_no_heavy_library():
    script = """
import sys, radbench.cli
assert "numpy" not in sys.modules
from radbench.document import Report
list(radbench.extract(Report("r", "Dalakta kist yok.")))
print(*{"spacy", "sklearn", "scipy", "PySide6", "networkx", "matplotlib"} & sys.modules.keys())
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.strip() == ""


def test_the_api_has_the_names_of_the_commands():
    [report] = radbench.extract(Report("r", "No pleural effusion."))
    assert (report.lang, report.phrases[-1].assertion) == ("en", "absent")
