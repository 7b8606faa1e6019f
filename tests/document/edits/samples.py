from dataclasses import replace

from radbench.document import Origin, Report
from radbench.document.markup import from_markup
from radbench.document.segmentation import segmented

DOCTOR = Origin("first", "2026-03-01T09:00:00Z")


def tagged(marked, links="-", id="a"):
    """A person's own tags, in sentences that are not confirmed."""
    return replace(segmented(from_markup(marked, links, "tr", id)), reviewed=())


def suggested(marked, links="-", id="a", model="m1"):
    report, fields = tagged(marked, links, id), {"suggested": True, "score": 0.9, "origin": Origin(model=model)}
    return replace(
        report,
        phrases=tuple(replace(phrase, **fields) for phrase in report.phrases),
        relations=tuple(replace(relation, evidence=("rule 7",), **fields) for relation in report.relations),
    )


def plain(text, id="a"):
    return segmented(Report(id, text, "tr", reviewed=()))


def span(report, words):
    start = report.text.index(words)
    return start, start + len(words)


def words(report):
    return [phrase.words(report.text) for phrase in report.phrases or ()]


def links(report):
    phrases = report.phrases_by_id()
    return [(r.type, *(phrases[name].words(report.text) for name in r.args.values())) for r in report.relations or ()]


def tokens(report):
    return [sentence.words(report.text) for sentence in report.sentences]
