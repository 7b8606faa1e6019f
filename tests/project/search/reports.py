"""Reports for the search tests: tagged ones, and plain ones that the built-in model reads."""

from dataclasses import replace

from radbench.document import Report
from radbench.document.markup import from_markup


def tagged(name, marked, links, lang="tr", **meta):
    return replace(from_markup(marked, links, lang, name), meta=meta)


TAGGED = [
    tagged(
        "left",
        "[1 Sol|P] [2 böbrek|A] [3 üst|P] [4 polünde|A] [5 24 mm|M] [6 kist|F+] izlendi.",
        "pos 1>2; mod 2>4; pos 3>4; loc 4>6; meas 5>6",
        modality="BT",
    ),
    tagged(
        "right",
        "[1 Sağ|P] [2 böbrekte|A] [3 6 mm|M] [4 kist|F+], [5 sol|P] [6 böbrekte|A] [7 taş|F+] vardır.",
        "pos 1>2; loc 2>4; meas 3>4; pos 5>6; loc 6>7",
        modality="US",
    ),
    tagged("denied", "[1 Sol|P] [2 böbrekte|A] [3 kist|F-] saptanmadı.", "pos 1>2; loc 2>3"),
    tagged("both", "[1 Bilateral|P] [2 renal|Q] [3 kistler|F+] mevcuttur.", "pos 1>3; mod 2>3"),
    tagged("doubted", "[1 SOL|P] [2 BÖBREK KİSTİ|F?] OLABİLİR.", "pos 1>2"),
    tagged(
        "elsewhere",
        "[1 Sol|P] [2 böbrek|A] doğal, [3 karaciğerde|A] [4 kist|F+] var.",
        "pos 1>2; loc 3>4",
    ),
    tagged("beside", "[1 Sol|P] [2 böbrek komşuluğunda|A] [3 kist|F+] görüldü.", "pos 1>2; loc 2>3"),
    tagged("asked", "KLİNİK BİLGİ: [1 Sol|P] [2 böbrekte|A] [3 kist|F?]?\nBULGULAR: Doğal.", "pos 1>2; loc 2>3"),
]


def plain(lang="tr", **texts):
    return [Report(name, text, lang) for name, text in texts.items()]
