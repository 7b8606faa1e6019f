import pytest

from radbench.document.markup import from_markup
from radbench.extraction.findings import findings
from radbench.extraction.sizes import millimetres


def test_relations_fold_into_one_row():
    marked = "[1 Sağ|P] [2 over|A] [3 üst|P] [4 kutbunda|A] [5 2,5x1 cm|M] [6 boyutlu|D] [7 septalı|Q] [8 kist|F+] var."
    [row] = findings(from_markup(marked, "pos 1>2; mod 2>4; pos 3>4; loc 4>8; meas 5,6>8; mod 7>8", "tr"))
    assert (row.text, row.assertion, row.sites, row.side) == ("kist", "present", ("Sağ over üst kutbunda",), "right")
    assert (row.size_mm, row.qualifiers, row.section, len(row.relations)) == ((25, 10), ("septalı",), "findings", 6)


def test_an_abnormal_predicate_lies_in_its_subject():
    [row] = findings(from_markup("The [1 left|P] [2 hilum|A] is [3 enlarged|F+].", "pos 1>2; mod 3>2", "en"))
    assert (row.sites, row.side) == (("left hilum",), "left")


def test_a_diagnosis_lies_where_its_evidence_lies():
    marked = "[1 Her iki|P] [2 sinüste|A] [3 polip|F+] ile uyumlu [4 görünüm|F+] izlendi."
    rows = findings(from_markup(marked, "pos 1>2; loc 2>4; sug 4>3", "tr"))
    assert [(row.text, row.side) for row in rows] == [("polip", "bilateral"), ("görünüm", "bilateral")]


@pytest.mark.parametrize(("side", "count"), [("Sol", 1), ("Sağ", 2)])
def test_the_conclusion_repeats_a_finding_only_on_the_same_side(side, count):
    marked = "BULGULAR: [1 Sol|P] [2 üreterde|A] [3 4 mm|M] [4 taş|F+] var."
    marked += f" SONUÇ: [5 {side}|P] [6 üreterde|A] [7 taşlar|F+]."
    rows = findings(from_markup(marked, "pos 1>2; loc 2>4; meas 3>4; pos 5>6; loc 6>7", "tr"))
    assert len(rows) == count
    assert rows[0].size_mm == (4,)


@pytest.mark.parametrize(
    ("amount", "sizes"),
    [
        ("12 mm", (12,)),
        ("1,5-2 cm'ye", (20,)),
        ("6x4.5 mm", (6, 4.5)),
        ("3x2,5cm", (30, 25)),
        ("2 cm x 8 mm", (20, 8)),
        ("1.2 by 3 centimeters", (12, 30)),
        ("8 mmlik", (8,)),
        ("%70", ()),
        ("45 HU", ()),
        ("30 cm3", ()),
        ("120 cm/sn", ()),
    ],
)
def test_sizes(amount, sizes):
    assert millimetres(amount) == sizes


def test_a_site_keeps_its_small_words():
    [row] = findings(from_markup("A [1 cyst|F+] in the [2 tail|A] of the [3 pancreas|A].", "loc 2>1; own 3>2", "en"))
    assert row.sites == ("tail of the pancreas",)


@pytest.mark.parametrize(
    ("conclusion", "relations", "repeats"),
    [
        ("[7 Sol|P] [8 böbrek taşı|F+]", "pos 7>8", [1, 0]),
        ("[7 Sağ|P] [8 renal|Q] [9 taş|F+]", "pos 7>9; mod 8>9", [0, 1]),
        ("[7 Bilateral|P] [8 böbrek taşları|F+]", "pos 7>8", [1, 1]),
        ("[7 Safra taşı|F+]", "-", [0, 0, 0]),
        ("[7 Üreteral|Q] [8 taş|F+]", "mod 7>8", [0, 0, 0]),
    ],
)
def test_the_conclusion_may_repeat_a_finding_in_other_words(conclusion, relations, repeats):
    marked = "BULGULAR: [1 Sol|P] [2 böbrekte|A] [3 taş|F+] var. [4 Sağ|P] [5 böbrekte|A] [6 taş|F+] var. SONUÇ: "
    relations = f"pos 1>2; loc 2>3; pos 4>5; loc 5>6; {relations}".removesuffix("; -")
    assert [len(row.repeats) for row in findings(from_markup(marked + conclusion, relations, "tr"))] == repeats


@pytest.mark.parametrize(
    ("marked", "lang", "size"),
    [
        ("A [1 6 mm|M] [3 nodule|F+], previously [2 9 mm|M].", "en", (6,)),
        ("The [3 nodule|F+] shrank from [1 12 mm|M] to [2 8 mm|M].", "en", (8,)),
        ("[3 Nodules|F+] of [1 4 mm|M] and [2 7 mm|M].", "en", (7,)),
        ("[3 Kitle|F+] [1 12 mm'den|M] [2 8 mm'ye|M] gerilemiştir.", "tr", (8,)),
        ("Önceki tetkikte [1 10 mm|M] olan [3 kist|F+] bugün [2 7 mm|M] ölçüldü.", "tr", (7,)),
        ("Plevraya [1 3 cm|M] uzaklıkta [2 6 mm|M] [3 nodül|F+] var.", "tr", (6,)),
    ],
)
def test_the_size_is_the_present_one_and_no_distance(marked, lang, size):
    assert findings(from_markup(marked, "meas 1>3; meas 2>3", lang))[0].size_mm == size
