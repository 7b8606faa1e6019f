"""Reports for the desk's tests."""

from dataclasses import replace

from radbench.document import Origin, Report
from radbench.document.markup import from_markup


def suggested(marked, links="-", id="suggested"):
    """The marked-up report, with every tag a model's suggestion."""
    report = from_markup(marked, links, "tr", id)

    def open_(tags):
        return tuple(replace(tag, suggested=True, score=0.9, origin=Origin(model="m1")) for tag in tags)

    return replace(report, reviewed=(), phrases=open_(report.phrases), relations=open_(report.relations))


def plain(text, id="plain"):
    return Report(id, text, "tr")


KIDNEY = suggested(
    "BULGULAR:\n[1 Sol|P] [2 böbrekte|A] [3 9 mm|M] [4 çapında|D] [5 kist|F+] izlendi. [6 Dalakta|A] [7 kitle|F-] yok.",
    "pos 1>2; loc 2>5; meas 3,4>5; loc 6>7",
    "kidney",
)
