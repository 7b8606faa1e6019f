from dataclasses import replace

import pytest

from radbench.document.markup import from_markup
from radbench.extraction.assertion import asserted


def judged(marked, lang):
    gold = from_markup(marked, lang=lang)
    return gold, asserted(replace(gold, phrases=tuple(replace(p, assertion=None) for p in gold.phrases)))


TURKISH = [
    "[1 Dalakta|A] [2 kist|F+] izlendi.",
    "[1 Kitle|F-], [2 kist|F-] veya [3 taş|F-] saptanmamıştır.",
    "[1 Sıvı|F-] yok.",
    "[1 Kitle|F-]; [2 kist|F-]; [3 taş|F-] saptanmadı.",
    "[1 Sağda|A] [2 sıvı|F+]; [3 solda|A] [4 sıvı|F-] saptanmadı.",
    "Şu bulgular izlenmedi: [1 kanama|F-], [2 ödem|F-].",
    "[1 Sıvı|F-] mevcut değildir.",
    "[1 Kırık|F-] net olarak izlenmedi.",
    "[1 KIRIK|F-] İZLENMEMEKTEDİR",
    "[1 kirik|F-] gorulmedi",
    "[1 Hava|F-] olmamakla birlikte [2 sıvı|F+] vardır.",
    "[1 Ödem|F+] izlenmiş olup [2 kanama|F-] görülmedi.",
    "[1 Ödem|F+] görülmüş, [2 kanama|F-] görülmemiştir.",
    "[1 Septa|F-] içermeyen [2 kist|F+] izlendi.",
    "[1 Kistte|F+] [2 kanama|F-] saptanmadı.",
    "[1 Kist|F+] dışında [2 patoloji|F-] saptanmadı.",
    "[1 Apse|F-] ile uyumlu olabilecek [2 görünüm|F-] izlenmedi.",
    "[1 Apse|F?] ile uyumlu olabilecek [2 görünüm|F+] izlendi.",
    "[1 Tümör|F?] ekarte edilemez.",
    "[1 Tümör|F?] dışlanamamıştır.",
    "[1 Dansite|F+] izlendi ([2 çamur|F?]?).",
    "[1 Bulantı|F+], [2 ileus|F?]?",
    "[1 Bütünlüğü|A] [2 korunmamıştır|F+].",
    "Ne [1 taş|F-] ne de [2 kum|F-] görüldü.",
    "[1 Kist|F+] [2 septa|F-] içermemektedir.",
    "[1 Kist|F-] veya [2 taş|F-] içermiyor.",
    "[1 Lezyon|F+] kontrast tutmamaktadır.",
    "[1 Koleksiyon|F+] içinde [2 gaz|F-] izlenmedi.",
    "[1 Kitle|F-] ve [2 batın içinde|A] [3 sıvı|F-] izlenmedi.",
    "[1 Sıvı|F+] kaybolmamıştır.",
    "[1 Efüzyon|F-] (izlenmedi).",
    "[1 Patoloji|F-] ([2 kanama|F-], [3 ödem|F-] vb.) izlenmedi.",
    "[1 Taş|F-] v.b. [2 lezyon|F-] izlenmedi.",
    "[1 Efüzyon|F-]:\nİzlenmedi.",
    "[1 Kanama|F-] açısından doğaldır.",
    "[1 Tümör|F?] göz ardı edilemez.",
    "[1 Travma|F-] öyküsü olmayan hastada [2 ağrı|F+] var.",
    "[1 Ateş|F+] (+) [2 öksürük|F-] (-)",
]
ENGLISH = [
    "No [1 mass|F-], [2 cyst|F-] or [3 stone|F-].",
    "No [1 mass|F-], but there is a [2 cyst|F+].",
    "The [1 fracture|F-] is no longer seen.",
    "No change in the [1 nodule|F+].",
    "The [1 opacity|F+] may represent [2 scar|F?].",
    "A [1 tear|F?] is not excluded.",
    "No findings to suggest [1 abscess|F-].",
    "She denies [1 cough|F-] and has had [2 fever|F+].",
    "[1 Scar|F?] versus [2 atelectasis|F?].",
    "[1 Pneumothorax|F-] absent.",
    "[1 Cough|F+], [2 fever|F-] (-).",
    "No [1 lesion|F-] ([2 cyst|F-] or [3 abscess|F-]) is seen.",
    "No [1 effusion|F-] ([2 scarring|F+] is present).",
    "[1 Adenopathy|F-] - none.",
    "A [1 stone|F-] can't be seen.",
    "[1 Appendicitis|F-] is not suspected.",
    "No [1 fracture|F-], small [2 effusion|F+].",
    "No sign of a [1 mass|F-], a [2 cyst|F-] or an [3 abscess|F-].",
    "It is unclear whether there is a [1 tear|F?].",
]


@pytest.mark.parametrize(("marked", "lang"), [(s, "tr") for s in TURKISH] + [(s, "en") for s in ENGLISH])
def test_assertions(marked, lang):
    gold, found = judged(marked, lang)
    assert [phrase.assertion for phrase in found.phrases] == [phrase.assertion for phrase in gold.phrases]


def test_the_cue_is_kept():
    _, found = judged("[1 Taş|F-] saptanmadı.", "tr")
    assert found.text[slice(*found.phrases[0].cue)] == "saptanmadı"


def test_a_given_assertion_stays():
    report = from_markup("[1 Taş|F+] saptanmadı.", lang="tr")
    assert asserted(report) == report


@pytest.mark.parametrize(
    ("marked", "lang", "attributes"),
    [
        ("[1 Lenfoma|F+] öyküsü mevcut.", "tr", {"history": "yes"}),
        ("[1 Nodül|F+] stabildir.", "tr", {"change": "stable"}),
        ("Yeni gelişen [1 sıvı|F+] izlendi.", "tr", {"change": "new"}),
        ("[1 Kitle|F+] büyümüştür.", "tr", {"change": "larger"}),
        ("[1 Sıvı|F+] gerilemiştir.", "tr", {"change": "smaller"}),
        ("[1 Sıvı|F-] tamamen gerilemiştir.", "tr", {"change": "resolved"}),
        ("History of [1 lymphoma|F+].", "en", {"history": "yes"}),
        ("The [1 effusion|F-] has resolved.", "en", {"change": "resolved"}),
        ("The [1 effusion|F+] has nearly resolved.", "en", {"change": "smaller"}),
        ("[1 Nodül|F+] boyutlarında artış saptanmadı.", "tr", {"change": "stable"}),
        ("[1 Sıvı|F+] gerilememiştir.", "tr", {"change": "stable"}),
        ("The previously noted [1 effusion|F-] is not seen today.", "en", {"change": "resolved"}),
        ("[1 Nodule|F+], stable in size.", "en", {"change": "stable"}),
        ("Past medical history is significant for [1 asthma|F+].", "en", {"history": "yes"}),
        ("No new [1 nodule|F-].", "en", None),
    ],
)
def test_history_and_change(marked, lang, attributes):
    gold, found = judged(marked, lang)
    assert (found.phrases[0].assertion, found.phrases[0].attributes) == (gold.phrases[0].assertion, attributes)
