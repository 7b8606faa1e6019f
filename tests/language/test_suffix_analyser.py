import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Token
from radbench.language.pack import load_pack, morpheme_tags

quick = settings(derandomize=True, max_examples=150, deadline=None)


def best(word):
    return load_pack("tr").candidates(word)[0]


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("polünde", "pol+Noun+P3+Loc"),  # a loan that breaks harmony
        ("kalbi", "kalp+Noun+P3"),
        ("böbreğin", "böbrek+Noun+Gen"),
        ("cildinde", "cilt+Noun+P3+Loc"),
        ("ağzında", "ağız+Noun+P3+Loc"),
        ("hattından", "hat+Noun+P3+Abl"),
        ("pyelonefritlere", "pyelonefrit+Noun+Pl+Dat"),
        ("inferiordaki", "inferior+Adj+Loc^DB+Adj+Rel"),
        ("izlenmiyor", "izle+Verb+Pass+Neg+Prog"),
        ("saptıyor", "sapta+Verb+Prog"),
        ("edilemedi", "et+Verb+Pass+Able+Neg+Past"),
        ("göstermeyen", "göster+Verb+Neg^DB+Adj+PresPart"),
        ("genişleyerek", "genişle+Verb^DB+Adv+ByDoing"),
        ("duvarlı", "duvar+Noun^DB+Adj+With"),
        ("5'te", "5+Num+Loc"),
        ("BT'ye", "bt+Noun+Dat"),
        ("cm’yi", "cm+Noun+Acc"),
        ("mmden", "mm+Noun+Abl"),
        ("3x2,5cm", "3x2,5cm+Num"),
    ],
)
def test_first_choice(word, text):
    assert best(word).text == text


@pytest.mark.parametrize("word", ["mesane", "aorta", "kosta", "kitle", "nodüler", "konsolide", "atelektazi", "meme"])
def test_terms_that_end_like_suffixes_stay_whole(word):
    assert (best(word).lemma, best(word).inflection.suffixes) == (word, ())


@pytest.mark.parametrize(
    ("word", "lemma", "case"),
    [
        ("ksantomlara", "ksantom", "Dat"),
        ("marsupializasyonda", "marsupializasyon", "Loc"),
        ("zonulitten", "zonulit", "Abl"),
    ],
)
def test_unknown_roots_lose_their_suffixes(word, lemma, case):
    assert (best(word).known, best(word).lemma, best(word).feats["Case"]) == (False, lemma, case)


NEGATED = """izlenmemiştir edilemedi göstermeyen saptanmamakla yok yoktur değil değildir dışlanamaz olmayıp olmadığından
verilmeksizin seçilememektedir İZLENMEDİ IZLENMEDI saptanmamistir izlenmedı izlenemdi saptanmdı rekanalizelenmemiş"""


@pytest.mark.parametrize("word", NEGATED.split())
def test_negation(word):
    assert best(word).feats["Polarity"] == "Neg"


@pytest.mark.parametrize("word", ["izlenmesi", "izlenmektedir", "kanamadan", "kalınlaşma", "memede", "çekmişitr"])
def test_look_alikes_are_not_negated(word):
    assert best(word).feats.get("Polarity") != "Neg"


@pytest.mark.parametrize(
    "forms",
    [
        "efüzyon effüzyon efüzyonu EFFÜZYONLAR efuzyonda",
        "barsak bağırsak bağırsağın barsaklarda bagirsakta",
        "diffüz difüz DİFFÜZ diffuz",
        "sıvı SIVI sivisi sıvıya",
        "ilyak iliak iliyak",
        "kırık KIRIK kırığı",
        "mm mm'lik mm'den",
    ],
)
def test_one_key_for_a_term(forms):
    assert len(set(map(load_pack("tr").term_key, forms.split()))) == 1


def test_different_terms_keep_different_keys():
    terms = [
        "ileum",
        "ilium",
        "üreter",
        "üretra",
        "hipodens",
        "hiperdens",
        "mm",
        "m",
        "kist",
        "kas",
        "kaşıntı",
        "T1",
        "T11",
    ]
    assert len(set(map(load_pack("tr").term_key, terms))) == len(terms)


@pytest.mark.parametrize("typed", [unicodedata.normalize("NFD", "böbrekte"), "böb\u00adrekte", "bobrekte", "BÖBREKTE"])
def test_ways_of_typing(typed):
    assert best(typed).text == "böbrek+Noun+Loc"


def test_morphemes_groups_and_glosses():
    analysis = best("lümenindeki")
    assert [morpheme.surface for morpheme in analysis.morphemes] == ["lümen", "i", "nde", "ki"]
    assert analysis.groups == (("Noun", "lümeninde", ("P3", "Loc")), ("Adj", "ki", ("Rel",)))
    assert morpheme_tags(Token(0, 1, analysis=analysis.text)) == {"Noun", "P3", "Loc", "Adj", "Rel"}
    assert best("lümeninde").gloss("en") == "lümen · its · in"
    assert best("lümeninde").gloss("tr") == "lümen · onun · nerede"


def test_ambiguous_words_offer_each_reading():
    assert {"duvar+Noun+P3", "duvar+Noun+Acc"} <= {candidate.text for candidate in load_pack("tr").candidates("duvarı")}


@quick
@given(
    st.lists(st.sampled_from(["pro", "fa", "zo", "vu", "ga", "ho"]), min_size=2, max_size=4),
    st.sampled_from(["fan", "zat", "vam"]),
    st.sampled_from([("lar", "Nom"), ("larda", "Loc"), ("lardan", "Abl"), ("larına", "Dat"), ("ının", "Gen")]),
)
def test_any_root_is_among_the_candidates(syllables, last, ending):
    root = "".join(syllables) + last
    candidates = load_pack("tr").candidates(root + ending[0])
    assert (root, ending[1]) in {(candidate.lemma, candidate.feats.get("Case")) for candidate in candidates}


@quick
@given(st.text(max_size=30) | st.text("aeıilrndmkğyİI'-5.", max_size=90), st.sampled_from(["tr", "en", "zz"]))
def test_any_string_gets_distinct_answers(word, lang):
    pack = load_pack(lang)
    candidates = pack.candidates(word)
    assert 1 <= len(candidates) == len({candidate.text for candidate in candidates})
    assert all(
        candidate.lemma and candidate.upos and candidate.gloss() and candidate.groups for candidate in candidates
    )
    assert isinstance(pack.term_key(word), str)


@pytest.mark.parametrize("word", ["ev" + "lerindeki" * 6, "yap" + "tır" * 20, "a" * 1_000_000], ids=len)
def test_endless_suffixes_get_an_answer(word):
    assert 1 <= len(load_pack("tr").candidates(word)) <= 12
