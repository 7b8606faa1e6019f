import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.mining.sentence_types import SentenceRules, builtin_rules, sentence_type, typed_sentences

EXAMPLES = """
tr observation Dalakta küçük bir kist izlendi.
tr observation Lümende kontrast madde dolumu saptanmadı.
tr observation Görünüm apse ile uyumlu olabilir.
tr observation Alt lobun havalanması kaybolmuştur.
tr technique Ağızdan kontrast verildikten sonra ince kesitler alınmıştır.
tr technique Hareket artefaktları incelemeyi kısıtlamaktadır.
tr comparison Önceki tetkike göre sıvı azalmıştır.
tr comparison Mart ayındaki BT ile karşılaştırıldığında nodül büyümüştür.
tr recommendation Üç ay sonra kontrol önerilir.
tr recommendation UC AY SONRA KONTROL ONERILIR
tr recommendation Çekim tok karnına tekrarlanmalıdır.
tr recommendation Eski filmleri ile karşılaştırılması yararlı olacaktır.
tr recommendation Dalakta kist izlenmiş olup takibi uygundur.
en observation The findings suggest early pneumonia.
en observation The opacity could represent scarring.
en observation Sternal wires from prior surgery.
en technique Thin axial images were obtained without contrast.
en technique The study is degraded by breathing.
en comparison The effusion is smaller than on the prior film.
en comparison Stable mild cardiomegaly.
en recommendation Suggest a repeat film after treatment.
en recommendation MRI would be helpful for characterization.
en recommendation Comparison with old films is recommended.
"""


@pytest.mark.parametrize("line", EXAMPLES.strip().splitlines())
def test_the_shipped_rules(line):
    lang, expected, sentence = line.split(maxsplit=2)
    assert sentence_type(sentence, lang) == expected


def test_a_suffix_decides_and_the_roles_are_kept_as_evidence():
    rules = SentenceRules("must: *+Neces\ndone: tekrarla+Past!Neg\nadvice 2 = must\nlog 1 = done + !must", "tr")
    assert rules.typing(["Çekim", ",", "tekrarlanmalı", "."]) == ("advice", ("advice 2 = must",), (("must", 2, 3),))
    assert rules.typing(["Çekim", "tekrarlandı"]).type == "log"
    assert rules.typing(["Çekim", "tekrarlanmadı"]).type == "observation"


def test_weights_add_up_and_edges_and_sections_count():
    rules = SentenceRules("a: ^ call\nb: ward $\none 2 = a\none 2 = b\ntwo 3 = a\ntwo -9 = @title", "en")
    assert [rules.typing(text.split()).type for text in ("call ward .", "call ward now", "we call")] == [
        *("one", "two", "observation")
    ]
    assert rules.typing(["call"], "title").type == "one"


def test_headings_are_left_out_and_a_referrers_request_is_no_recommendation():
    report = Report("r", "History: Please look for a fracture.\nFindings: No fracture. Please repeat the film.", "en")
    assert [(each.type, report.text[slice(*each.span)]) for each in typed_sentences([report])] == [
        ("observation", "Please look for a fracture."),
        ("observation", "No fracture."),
        ("recommendation", "Please repeat the film."),
    ]


@pytest.mark.parametrize(
    ("text", "cause"), [("a: x\nadvice 1 = b", "`b` is neither"), ("\nnonsense", "expected"), ("\na: +", "cannot read")]
)
def test_a_fault_is_named_with_its_line_also_from_a_worker(text, cause):
    with pytest.raises(RadbenchError, match=f"mine.txt, line 2: {cause}") as raised:
        SentenceRules(text, "en", "mine.txt")
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_a_language_without_rules_has_only_observations():
    assert (builtin_rules("../tr"), sentence_type("Zalecana kontrola.", "pl")) == ("", "observation")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("ab*^$+!:=,@ 1\nN", max_size=25), st.lists(st.text("ab^$.İ", min_size=1, max_size=3), max_size=5))
def test_any_rules_are_refused_or_give_roles_inside_the_sentence(text, words):
    try:
        rules = SentenceRules(f"a: {text}", "tr")
    except RadbenchError:
        return
    assert all(0 <= first < after <= len(words) for _, first, after in rules.typing(words).roles)
