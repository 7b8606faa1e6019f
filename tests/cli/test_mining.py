import json

import pytest
from typer.testing import CliRunner

from radbench import api
from radbench.cli import app
from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.mining.causal import finding
from radbench.mining.causal.seeds import Seed
from radbench.mining.codes import vocabularies
from radbench.project import causes
from radbench.project.project import Project

TEXT = "The bile duct is wide. The stone can cause the pain. The bile ducts are open. The bile duct is seen."


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.txt").write_text(TEXT)
    return tmp_path / "note.txt"


def run(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_terms_with_a_vocabulary_that_is_not_kept(note, tmp_path):
    (tmp_path / "parts.csv").write_text("code,term\nB1,bile duct\n")
    before = vocabularies()
    [best] = run("terms", note, "--top", 1, "--vocabulary", tmp_path / "parts.csv")
    assert (best["term"], best["frequency"], best["matches"][0]["code"]) == ("bile duct", 3, "B1")
    assert vocabularies() == before


def test_causal_scores_every_sentence_and_a_pruned_file_of_patterns_is_obeyed(note, tmp_path):
    saved = tmp_path / "patterns.jsonl"
    rows = run("causal", note, "--corpus", note, "--save-patterns", saved)
    assert [row["score"] > 0 for row in rows] == [True, False, False, False]
    assert TEXT[rows[0]["start"] : rows[0]["end"]] == rows[0]["sentence"] == "The stone can cause the pain."
    assert run("causal", note, "--patterns", saved, "--threshold", 0.3) == rows[:1]
    saved.write_text("".join(line for line in saved.read_text().splitlines(True) if rows[0]["path"] not in line))
    assert run("causal", note, "--patterns", saved, "--threshold", 0.3) == []


def test_a_project_brings_its_seeds_and_its_pruning(tmp_path):
    with Project(tmp_path / "p.radbench", create=True) as project:
        project.add([Report("r", "The stone can cause the pain. The node can compress the airway.", "en")])
        causes.add_seed(project, Seed("The [mass] can compress the [vein].", "en"))
        causes.set_pruned(project, ["X <subj cause obj> Y"], True)
    assert [row["pattern"] for row in run("causal", tmp_path / "p.radbench")] == ["X compress Y", None]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["terms", "--ranking", "best"], "there is no ranking"),
        (["terms", "--vocabulary", "nowhere.csv"], "nowhere.csv"),
        (["terms", "-o", "NOTE"], "never overwritten"),
        (["causal", "--save-patterns", "NOTE"], "never overwritten"),
        (["causal", "--seeds", "nowhere.txt"], "nowhere.txt"),
        (["causal", "--patterns", "NOTE", "--corpus", "NOTE"], "either patterns"),
    ],
)
def test_bad_arguments(note, arguments, message):
    with pytest.raises(RadbenchError, match=message):
        run(*(note if argument == "NOTE" else argument for argument in arguments), note)
    assert note.read_text() == TEXT


@pytest.mark.slow
def test_several_processes_mine_the_same_dictionary(note, monkeypatch):
    monkeypatch.setattr(finding, "_BATCH", 5)
    nouns = ("toxin", "virus", "trauma", "drug", "fever", "edema")
    texts = [f"The {a} can {verb} the {b}." for a in nouns[:4] for b in nouns[3:] for verb in ("cause", "provoke")]
    corpus = [Report(str(number), text, "en") for number, text in enumerate(texts + TEXT.split(". "))]
    assert api.causal(note, corpus, jobs=2) == api.causal(note, corpus)
