import json

import pytest

from radbench import api
from radbench.errors import RadbenchError
from tests.cli.test_projects import run
from tests.project.search.reports import TAGGED, plain


@pytest.fixture
def study(tmp_path):
    named = plain(named="Hasta Adı: Zeynep Karakaya\nBULGULAR: Dalakta kalsifikasyon izlendi.")
    api.import_(tmp_path / "study.radbench", TAGGED + named)
    return tmp_path / "study.radbench"


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_json_is_the_id_and_score_of_each_match_and_nothing_else(study, tmp_path):
    expected = [{"id": "left", "score": 1}, {"id": "both", "score": 1}, {"id": "doubted", "score": 0.7}]
    assert lines(run("search", study, "sol böbrekte kist", "--json").stdout) == expected
    assert run("search", study, "beyinde kist", "--json").stdout == ""
    run("search", study, "kist", "--json", "--meta", "modality=bt", "--size", "> 1 cm", "-o", tmp_path / "hits")
    assert lines((tmp_path / "hits").read_text()) == expected[:1]


def test_people_see_the_meaning_and_the_marked_sentences(study):
    result = run("search", study, "sağ renal kist", "--summary", "--top", 1)
    assert "finding: kist; site: böbrek; side: right" in result.stderr
    assert "[Sağ böbrekte] 6 mm [kist]" in result.stdout
    assert "böbrek: taş" in result.stdout


def test_a_cohort_is_masked_has_its_findings_and_never_replaces_the_project(study, tmp_path):
    result = run("search", study, "dalakta kalsifikasyon", "--cohort", tmp_path / "cohort.jsonl")
    [report] = lines((tmp_path / "cohort.jsonl").read_text(encoding="utf-8"))
    assert "Zeynep" not in json.dumps(report)
    assert any(phrase["label"] == "finding" for phrase in report["phrases"])
    assert "Exported 1 report. Masked 1 identifier" in result.stderr
    run("search", study, "dalak", "--cohort", tmp_path / "cohort.jsonl", "--keep-identifiers")
    assert "Zeynep" in (tmp_path / "cohort.jsonl").read_text(encoding="utf-8")
    run("search", study, "dalak", "--cohort", tmp_path / "cohort.csv")
    assert "kalsifikasyon" in (tmp_path / "cohort.csv").read_text(encoding="utf-8-sig")
    run("search", study, "dalak", "-o", tmp_path / "hits")
    assert (tmp_path / "hits").read_text().split() == ["id", "score", "sentences", "named", "1.000"]
    for option in ("--cohort", "-o"):
        with pytest.raises(RadbenchError, match="never overwritten"):
            run("search", study, "kist", option, study)


def test_synonyms_are_set_from_a_file_and_a_bad_file_changes_nothing(study, tmp_path):
    (file := tmp_path / "own.txt").write_text("kist = baloncuk\n", encoding="utf-8-sig")
    run("synonyms", study, "--set", file)
    assert lines(run("search", study, "karaciğerde baloncuk", "--json").stdout) == [{"id": "elsewhere", "score": 1}]
    file.write_text("a = b\nc <")
    with pytest.raises(RadbenchError, match=r"own\.txt, line 2"):
        run("synonyms", study, "--set", file)
    assert run("synonyms", study).stdout == "kist = baloncuk\n"
    assert "kırık = fraktür" in run("synonyms", study, "--shipped").stdout


def test_the_evaluation_prints_a_row_for_each_mode(study, tmp_path):
    (tmp_path / "judged.jsonl").write_text(json.dumps({"query": "taş", "relevant": ["right"]}))
    rows = run("evaluate-search", study, tmp_path / "judged.jsonl").stdout.splitlines()
    assert [row.split()[0] for row in rows] == ["mode", *["words"] * 4, *["relations"] * 3, "tfidf", "meaning"]
