import pytest

from radbench.errors import RadbenchError
from radbench.project.search.synonyms import SEPARATE, read_synonyms, shipped_lists
from radbench.project.search.vocabulary import Vocabulary, vocabulary


def concepts(text, lang="tr"):
    return [term.concept for term in vocabulary(lang).terms(text)]


@pytest.mark.parametrize(
    "forms",
    [
        ["kırık", "KIRIKLARI", "kirik", "fraktürüne", "fx"],
        ["sıvı", "mayi", "SIVIDA"],
        ["LAP", "LAP'lar", "lenfadenopatiler"],
        ["böbrek", "bo\u0308brekte", "renal", "böbreğin"],
        ["taş", "taşı", "taşa", "kalkül"],
        ["pnömotoraks", "pnömotroaks"],
        ["safra kesesi", "safra kesesinde"],
        ["bağırsak", "barsaklarda"],
        ["hipoplazi", "hipoplazik"],
    ],
)
def test_forms_of_one_concept(forms):
    assert len({tuple(concepts(form)) for form in forms}) == 1
    assert len(concepts(forms[0])) == 1


@pytest.mark.parametrize(
    "pair", ["hipodens hiperdens", "geniş genişlikte", "üreter üretra", "ileus ileum", "sol solunum", "ca cam"]
)
def test_words_that_only_look_alike_stay_apart(pair):
    assert len(set(concepts(pair))) == 2


def test_parts_kinds_and_exceptions():
    own = Vocabulary("xx", "[sites]\nwing < bird\n[findings]\nflap = wing + move\nflap - slow < flight")
    assert own.implied(frozenset({"wing", "move"})) == {"wing", "move", "bird", "flap", "flight"}
    assert own.implied(frozenset({"flap", "slow"})) == {"wing", "move", "bird", "flap", "slow"}


def test_a_new_synonym_takes_the_kind_of_its_group():
    [term] = Vocabulary("tr", "bbr = böbrek").terms("bbr'de")
    assert (term.concept, term.kind) == (concepts("böbrek")[0], "sites")


@pytest.mark.parametrize("line", ["a =", "a < b < c", "a + b", "[organs]", "a < b, c", "= ?"])
def test_a_bad_line_is_named(line):
    with pytest.raises(RadbenchError, match="mine, line 2"):
        read_synonyms(f"x = y\n{line}", "mine")


@pytest.mark.parametrize("lang", shipped_lists())
def test_no_shipped_term_is_swallowed_by_a_term_of_another_kind(lang):
    groups = [(kind, terms) for kind, terms in read_synonyms(shipped_lists()[lang]).groups if kind not in SEPARATE]
    kinds = {}
    for kind, terms in groups:
        for term in terms:
            kinds.setdefault(term, kind)
    read = {term: [each.kind for each in vocabulary(lang).terms(term)] for term in kinds}
    assert {term: read[term] for term, kind in kinds.items() if read[term] != [kind]} == {}
