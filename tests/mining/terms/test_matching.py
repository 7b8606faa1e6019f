import pytest

from radbench.mining.codes import load_vocabulary
from radbench.mining.terms.matching import matches, similarity


@pytest.fixture
def vocabulary(tmp_path):
    rows = ["code,term", "A,bile duct", "B,common bile duct", "C,ilium", "D,böbrek kisti", "E,drogi moczowe", "F,T2"]
    (tmp_path / "own.csv").write_text("\n".join(rows), encoding="utf-8")
    return [load_vocabulary(tmp_path / "own.csv", folder=tmp_path)]


def test_a_difference_near_the_end_matters_less():
    assert similarity("pleura", "pleuro") > 0.9 > similarity("pleura", "bleura")
    assert similarity("pleura", "pleura") == 1


@pytest.mark.parametrize(
    ("written", "base", "expected"),
    [
        ("Bile ducts", "bile duct", [("A", "exact"), ("B", "nested")]),
        ("BÖBREK KİSTLERİ", "böbrek kist", [("D", "approximate")]),
        ("drogach moczowych", "droga moczowy", [("E", "approximate")]),
        ("ileum", "ileum", []),
        ("T1", "T1", []),
        ("bile leak", "bile leak", []),
        ('"*', '"*', []),
    ],
)
def test_matches(vocabulary, written, base, expected):
    assert [(match.code.code, match.kind) for match in matches(written, base, vocabulary)] == expected
