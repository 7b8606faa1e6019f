import json

import pytest

from radbench.document import Code
from radbench.errors import RadbenchError
from radbench.mining import codes
from tests.document.edits.samples import suggested

RF2_HEAD = "id\teffectiveTime\tactive\tmoduleId\tconceptId\tlanguageCode\ttypeId\tterm\tcaseSignificanceId\r\n"


def loaded(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return codes.load_vocabulary(tmp_path / name)


def found(vocabulary, typed):
    return [code.code for code in vocabulary.search(typed)]


def test_a_table_is_searched_as_one_types(tmp_path):
    table = "Terim;Kod\r\nSol böbrek üst polü;K3\r\nBöbrek;K1\r\nSol böbrek;K2\r\nPlevral sıvı;S1\r\n;\r\n"
    vocabulary = loaded(tmp_path, "yerel.csv", table, "cp1254")
    assert (vocabulary.terms, codes.vocabularies()) == (4, [vocabulary])
    assert found(vocabulary, "b") == found(vocabulary, "BÖBREKTE") == ["K1", "K2", "K3"]
    assert (found(vocabulary, "bobrek so"), found(vocabulary, "SIVI"), found(vocabulary, "k2")) == (
        ["K2", "K3"],
        ["S1"],
        ["K2"],
    )
    assert found(vocabulary, "") == found(vocabulary, '" OR *') == found(vocabulary, "dalak") == []
    assert vocabulary.search("plev") == [Code("yerel", "S1", "Plevral sıvı")]


def test_a_table_needs_no_headings(tmp_path):
    assert found(loaded(tmp_path, "a.csv", 'A1,"cyst, simple"\nA2,stone\n'), "simple") == ["A1"]


def test_rf2_keeps_the_descriptions_that_are_active_now(tmp_path):
    rows = [
        ("1", "2020", "1", "100", '5" lesion'),
        ("2", "2021", "0", "200", "lesion old"),
        ("2", "2019", "1", "200", "lesion old"),
    ]
    text = RF2_HEAD + "".join(f"{i}\t{time}\t{on}\t9\t{code}\ten\t8\t{term}\t7\r\n" for i, time, on, code, term in rows)
    assert loaded(tmp_path, "descriptions.txt", text).search("les") == [Code("SNOMED CT", "100", '5" lesion')]


def test_body_parts_are_found_by_synonym_once(tmp_path):
    parts = {"bodyParts": [{"radlexId": "RID1", "description": "upper arm", "synonyms": ["arm region", "brachium"]}]}
    vocabulary = loaded(tmp_path, "parts.json", json.dumps(parts))
    assert found(vocabulary, "arm") == found(vocabulary, "brach") == ["RID1"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", ""), ("a.csv", "one column"), ("a.csv", "code,term\n"), ("a.json", "{"), ("a.json", "[1]")],
)
def test_a_bad_vocabulary_is_named_and_not_kept(tmp_path, name, text):
    with pytest.raises(RadbenchError, match=name):
        loaded(tmp_path, name, text)
    assert codes.vocabularies() == []


def test_later_mentions_get_the_code_whatever_their_suffix_or_spelling():
    usual, rare, kidney = Code("s", "1"), Code("s", "2"), Code("s", "3")
    book = codes.CodeBook([("tr", "efüzyon", rare, 1), ("tr", "efüzyonu", usual, 2), ("tr", "böbrekte", kidney, 1)])
    report = book.suggest(suggested("[1 BÖBREĞİN|A] yanında [2 effüzyonlar|F+], [3 bobrekte|A] [4 kist|F+]"))
    assert [phrase.codes for phrase in report.phrases] == [(kidney,), (usual,), (kidney,), ()]
