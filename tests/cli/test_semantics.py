import json

import pytest

from radbench import api
from radbench.document.markup import from_markup
from radbench.errors import RadbenchError
from radbench.formats.writing import write_reports
from radbench.project import mining
from radbench.project.project import Project
from tests.cli.test_projects import run
from tests.cli.test_searching import lines
from tests.mining.entities.test_dictionary import TAGGED


@pytest.fixture
def report(tmp_path):
    text = "Hasta Adı: Zeynep Karakaya\nBULGULAR: Sol böbrekte kist izlendi. Kontrol önerilir."
    (tmp_path / "one.txt").write_text(text, encoding="utf-8")
    return tmp_path / "one.txt"


def test_sentences_are_typed_filtered_and_masked(report):
    assert "Zeynep" not in run("sentences", report).stdout
    assert "Zeynep" in run("sentences", report, "--keep-identifiers").stdout
    [row] = lines(run("sentences", report, "--type", "recommendation", "--json").stdout)
    assert (row["sentence"], row["rules"]) == ("Kontrol önerilir.", ["recommendation 15 = advising"])


def test_own_rules_from_a_file_or_a_project(report, tmp_path):
    rules = tmp_path / "rules.txt"
    run("sentences", "--show-rules", "--lang", "tr", "-o", rules)
    rules.write_text(text := rules.read_text(encoding="utf-8") + "cyst: kist\nalarm 9 = cyst\n", encoding="utf-8")
    assert "alarm" in run("sentences", report, "--rules", rules, "--lang", "tr").stdout
    api.import_(tmp_path / "p.radbench", report)
    with Project(tmp_path / "p.radbench") as project:
        mining.set_sentence_rules(project, "tr", text, "Edit")
    assert "alarm" in {sentence.type for sentence in api.sentences(tmp_path / "p.radbench")}


def test_anatomy_as_a_list_and_as_training_data(tmp_path):
    tagged = from_markup("[1 Left|P] [2 lung|A] [3 mass|F+]", "pos 1>2; loc 2>3", "en")
    write_reports([tagged], tmp_path / "in.jsonl")
    [row] = lines(run("anatomy", tmp_path / "in.jsonl", "--json").stdout)
    assert (row["text"], [part["label"] for part in row["parts"]]) == ("Left lung", ["position", "anatomy"])
    [written] = lines(run("anatomy", tmp_path / "in.jsonl", "--to", "jsonl").stdout)
    assert [(phrase["start"], phrase["end"]) for phrase in written["phrases"]] == [(0, 9)]


def test_the_chunker_is_trained_and_scored_by_class(tmp_path):
    write_reports(TAGGED, data := tmp_path / "in.jsonl")
    run("train", data, "-o", tmp_path / "m", "--from-scratch", "--set", "phrase_learner=chunker")
    table = run("evaluate", data, "--model", tmp_path / "m", "--phrases").stdout
    assert ["class", "S", "12", "12", "0", "0", "1.000", "1.000", "1.000"] in [
        row.split() for row in table.splitlines()
    ]


def test_dictionary_of_mined_and_of_given_terms(tmp_path):
    write_reports(TAGGED, data := tmp_path / "in.jsonl")
    mined = lines(run("dictionary", data, "--from-scratch", "--json").stdout)
    assert {("dalak", "anatomy"), ("nefrit", "finding")} <= {(row["term"], row["label"]) for row in mined}
    assert [entry.label for entry in api.dictionary(data, terms=["kolesistit"], from_scratch=True)] == ["finding"]


def test_roles_as_a_masked_list_and_as_relations(report):
    listed = run("roles", report, "--json").stdout
    [seen] = [row for row in lines(listed) if row["predicate"] == "izlendi"]
    assert {(each["role"], each["text"]) for each in seen["arguments"]} == {
        ("place", "Sol böbrekte"),
        ("theme", "kist"),
    }
    [tagged] = api.with_roles(report)
    assert "Zeynep" not in json.dumps(lines(listed)) + tagged.text
    assert {relation.type for relation in tagged.relations} >= {"place", "theme"}
    with pytest.raises(RadbenchError, match="no report has confirmed roles"):
        api.evaluate_roles(report)
