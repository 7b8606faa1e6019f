import re
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.text.identifier_lists import field_kind
from radbench.text.identifiers import find_identifiers, masked_text

MARKED = [
    "Hasta Adı Soyadı: [NURTEN AKBAŞ]  T.C. Kimlik No: [20481734650] Protokol No: [2024/1187]",
    "Adı Soyadı\t[Zerya Taş]\tYaş\t41\nTaş izlenmedi. [Zerya]'nın filmi.",
    "HASTA: [FATMA DEMİR] BULGULAR: SAĞ BÖBREKTE TAŞ. DR. [CAN ÖZ]",
    "Doğum Tarihi: [04.07.1961] Tetkik Tarihi: 05.01.2024 Tel: [0 (312) 417 20 96]",
    "[1961] doğumlu [Zübeyir Karakoyunlu] isimli hasta. [Ayşe] Hanım'a bilgi verildi.",
    "Uzm.Dr.[Okan TÜFEKÇİ] Karaciğer normal. [okan.t@ornek.example]",
    "dr. [mehmet kaya] ile görüşüldü",
    "Patient: [Whitlock, Ann B]. DOB: [March 3, 1950] MRN# [A123456]",
    "Discussed with Dr. [O'Neil] at [(555) 013-4567]. Electronically signed by [Qiao Zhu], M.D.",
    "Tetkik Adı: TORAKS BT Protokol: 120 kV, 1,25 mm. Hasta supin yatırıldı. ENTÜBE HASTA POSTRENAL ABY?",
    "MR Brain. MS plaques. Dandy Walker malformation. Hill Sachs lesion. Series 3, image 120-135. 125x103x98 mm.",
]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("marked", MARKED)
def test_exactly_the_identifiers_are_found(marked, form):
    marked = unicodedata.normalize(form, marked)
    text = re.sub(r"[\[\]]", "", marked)
    assert [text[start:end] for start, end, _ in find_identifiers(text)] == re.findall(r"\[(.*?)\]", marked)


def test_what_a_header_said_is_found_without_a_cue():
    text = "Taş yok. zerya taş, 4/7/1961, no 77 120."
    known = [("Taş Zerya", "patient"), ("19610704", "birth_date"), ("77120", "number")]
    assert [text[start:end] for start, end, _ in find_identifiers(text, known)] == ["zerya taş", "4/7/1961", "77 120"]


@pytest.mark.parametrize("heading", ["HastaAdı", "AD SOYAD", "T.C. Kimlik No", "patient_id", "MRN", "Doğum Tarihi"])
def test_headings_that_identify(heading):
    assert field_kind(heading)


@pytest.mark.parametrize("heading", ["Tetkik Adı", "Rapor", "Yaş", "modality", "id", "Tarih", "type"])
def test_headings_that_do_not(heading):
    assert field_kind(heading) is None


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*" ".join(MARKED).replace("[", "").split(), "\n", "📌", "\u0308", "İ", "ß"]), max_size=12)
)
def test_masking_moves_no_offset(words):
    text = " ".join(words)
    found = find_identifiers(text)
    assert all(0 <= each.start < each.end <= len(text) for each in found)
    assert all(one.end <= other.start for one, other in pairwise(found))
    hidden = masked_text(text, [each[:2] for each in found])
    assert all(shown in (plain, "X") for plain, shown in zip(text, hidden, strict=True))
