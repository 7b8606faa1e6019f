"""However a hospital types a report, the built-in model finds the same in it."""

import textwrap
import unicodedata

import pytest

from radbench import api
from radbench.document import Report
from radbench.extraction.findings import findings
from radbench.text.folding import fold

SECTIONS = {
    "KLİNİK BİLGİ": "Yan ağrısı.",
    "BULGULAR": "Safra kesesinde taş, çamur ya da duvar kalınlaşması saptanmadı. Karaciğerde 12x9 mm boyutunda lezyon "
    "izlendi. Sol böbrek alt polünde 1,5 cm çapında kortikal kist mevcuttur.",
}
CONCLUSIONS = ("Karaciğerde lezyon", "Sol böbrekte kist")


def typed(heading="{}: ", marker="{}. "):
    items = "\n".join(marker.format(number) + item for number, item in enumerate(CONCLUSIONS, 1))
    return "\n".join(heading.format(name) + body for name, body in (SECTIONS | {"SONUÇ": items}).items())


def wrapped(text, width, line_end):
    return line_end.join(line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, width))


def rows(text):
    [report] = api.extract(Report("r", text))
    return [
        (fold(row.text).split(), row.assertion, row.section, row.side, row.size_mm, len(row.repeats))
        for row in findings(report)
    ]


CAPITALS = typed().replace("i", "İ").upper()
STYLES = {
    "capitals": CAPITALS,
    "capitals, wrapped": wrapped(CAPITALS, 48, "\r\n"),
    "decomposed": unicodedata.normalize("NFD", typed()),
    "non-breaking spaces": typed("{}\n").replace(" ", "\xa0"),
    "an empty line after each": wrapped(typed(), 40, "\n\n"),
    "doubled carriage returns": wrapped(typed(), 40, "\r\r\n"),
    "signed": typed() + "\n\nUzm. Dr. Ayşe Yılmaz\nRadyoloji Uzmanı\nDip. No: 12345",
    "approved": typed() + "\nOnaylayan: Ayşe Yılmaz",
    **{f"heading {form!r}": typed(heading=form) for form in ("## {}\n", "{}\t", "{}\r", "{} – ", "{} ; ")},
    **{f"marker {form!r}": typed(marker=form) for form in ("{}-", "({}) ", "• ", "* ")},
}


@pytest.mark.parametrize("style", STYLES)
def test_the_findings_are_those_of_the_clean_report(style):
    clean = rows(typed())
    assert (["kist"], "present", "findings", "left", (15,), 1) in clean
    assert rows(STYLES[style]) == clean
