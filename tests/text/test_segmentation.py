import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Phrase, Report
from radbench.document.segmentation import segmented
from radbench.text.detect import detect_language
from radbench.text.folding import fold, lower
from radbench.text.tokens import token_spans


def sentences(text):
    return [text[s.start : s.end] for s in segmented(Report("r", text)).sentences]


def sections(text):
    return [(s.kind, text[s.start : s.end]) for s in segmented(Report("r", text)).sections]


@pytest.mark.parametrize(
    "cut",
    [
        "çapı|1,5-2|cm'ye|ulaşan",
        "6x4.5|mm",
        "L3-4|düzeyinde",
        "3.|ventrikül",
        "3.|VENTRİKÜL",
        "9.|Kot",
        "Dr.|Ak",
        "%70|darlık",
        "bo\u0308brekte|kist",
        "📌|Solda",
        "e.g.|edema",
    ],
)
def test_tokens(cut):
    text = cut.replace("|", " ")
    assert [text[start:end] for start, end in token_spans(text)] == cut.split("|")


@pytest.mark.parametrize(
    "cut",
    [
        "Dalakta kist izlendi.|Sağ böbrek normaldir.",
        "Kist 6x4.5 mm ölçüldü.| 3. ventrikül geniştir.",
        "Dr. Ak ile görüşüldü.| Kontrol önerilir.",
        "Sol böbrek alt polünde\n12 mm çapında\nkist izlendi.|\nDalak normaldir.",
        "Lomber bölgede\r\nL3-4 düzeyinde taşma var.",
        "Sağda efüzyon|\nSolda atelektazi",
        "1. Hepatosteatoz|\n2. Safra taşı",
        "Kitle ve\n3. ventrikülde genişleme yok.",
        "There is no evidence\nof stricture or acute\nCrohn disease.",
        "Solda 5 mm. çapında taş var.| Çapı 5 mm.| Dalak normal.",
        "Kanama, ödem... izlenmedi.",
        "A nodule measuring .8 cm is seen.",
        "Karaciğer:|\nBoyutları ve konturları doğaldır.",
        "(1) Kist|\n(2) Taş",
        "- kist|\n- taş",
        "Kesede dansite izlendi.(çamur?)| Koledok doğaldır.",
        "Hipodens alan (kist? apse?) izlendi.",
        "Lezyon evre 2.| Kontrol önerilir.",
        "No effusion.| heart is normal.",
    ],
)
def test_sentences(cut):
    assert sentences(cut.replace("|", "")) == [sentence.strip() for sentence in cut.split("|")]


def test_text_without_stops_is_cut_into_sentences_of_bounded_length():
    assert [len(sentence.split()) for sentence in sentences("kist " * 1200)] == [500, 500, 200]


def test_no_sentence_ends_inside_a_tagged_phrase():
    report = Report("r", "Proc. spinosus kırığı.", phrases=(Phrase("p1", 0, 14),))
    assert len(segmented(report).sentences) == 1


ONE_LINE = "ÜST BATIN MR KLİNİK BİLGİ: sarılık Yöntem: T2 kesitler. BULGULAR: Koledok geniştir. Sonuç: Taş."


@pytest.mark.parametrize("typed", [str, str.upper, lambda text: unicodedata.normalize("NFD", text)])
def test_headings_in_the_middle_of_a_line(typed):
    assert [kind for kind, _ in sections(typed(ONE_LINE))] == [
        "title",
        "clinical",
        "technique",
        "findings",
        "conclusion",
    ]


def test_headings_on_lines_of_their_own():
    text = "Chest radiograph\r\n\r\nComparison\r\nNone.\r\n\r\nFindings\r\nClear lungs.\r\nIMPRESSION\r\nNormal."
    assert [kind for kind, _ in sections(text)] == ["title", "comparison", "findings", "conclusion"]


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("SOL DİRSEK BT Radius başında kırık izlendi.", "Radius başında kırık izlendi."),
        ("TORASİK AORTA BT L1 korpusunda çökme izlendi.", "L1 korpusunda çökme izlendi."),
        ("TEKNİK: İnce kesitler alındı. Dalakta kist izlendi.", "Dalakta kist izlendi."),
        ("TEKNİK: İnce kesit BULGULAR ; Dalak büyük.", "BULGULAR ; Dalak büyük."),
        ("KLİNİK: yan ağrısı Solda taş izlendi.", "Solda taş izlendi."),
        ("Mild cardiomegaly on the lateral view", "Mild cardiomegaly on the lateral view"),
        ("Enfeksiyon ile uyumlu bulgular: sıvı ve ödem.", "Enfeksiyon ile uyumlu bulgular: sıvı ve ödem."),
    ],
)
def test_findings_without_a_heading(text, findings):
    assert [words for kind, words in sections(text) if kind == "findings"] == [findings]


def test_turkish_case():
    assert lower("İNCE KIRIK") == "ince kırık"
    assert lower("INFILTRATE", "en") == "infiltrate"
    assert fold("SIVI") == fold("sıvı") == fold("sivi")
    assert fold("bo\u0308brek") == fold("BÖBREK")


@pytest.mark.parametrize(
    ("text", "lang"),
    [("Dalakta kist yok.", "tr"), ("sol bobrekte tas", "tr"), ("Cardiomegaly.", "en"), ("NO EFFUSION", "en")],
)
def test_language_detection(text, lang):
    assert detect_language(text) == lang


PIECES = st.sampled_from(
    ["BULGULAR:", "Sonuç", "\r\n", "\n", " ", ".", "?", "(", ")", "3.", "Dr.", "BT", "kist", "İ", "📌"]
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.one_of(st.text(max_size=60), st.lists(PIECES, max_size=25).map("".join)))
def test_tokens_cover_the_text_in_order_and_lie_in_sections(text):
    report = segmented(Report("r", text))
    tokens = [token for sentence in report.sentences for token in sentence.tokens]
    visible = "".join(c for c in text if not c.isspace() and c not in "\u200b\ufeff")
    assert "".join(text[token.start : token.end] for token in tokens) == visible
    assert all(any(s.start <= token.start < s.end for s in report.sections) for token in tokens)
    assert len(lower(text)) == len(text)
