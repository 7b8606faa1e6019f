"""A small project with a model of its own, so that the bench's tests do not depend on the built-in one."""

from dataclasses import replace
from functools import cache

from radbench.document import Review
from radbench.extraction.extractor import Extractor
from radbench.project.bench.choices import adopt_model
from radbench.project.models import Trained
from tests.rules.sentences import KIDNEY, invented, parsed

# The location is not tagged here, and so the rule for locations is "wrong".
FORGOTTEN = replace(KIDNEY, id="forgotten <b>", relations=KIDNEY.relations[::2])
REVERSED = parsed("[1 Taş|F+] [2 üreterde|A]", "loc 2>1", "taş+Noun/2/nsubj üreter+Noun+Loc/0/root", id="reversed")
# Confirmed arcs would retrain the parser.
REPORTS = tuple(
    replace(report, reviewed=(Review(0, len(report.text), ("phrases", "relations")),))
    for report in (*{report.text: report for report in invented(40)}.values(), FORGOTTEN, REVERSED)
)


@cache
def model(count=None):
    extractor = Extractor("rules", from_scratch=True).fit(REPORTS[:count], learners=["rules"])
    return Trained(extractor.version, "rules", len(REPORTS[:count]), extractor.to_bytes())


def with_model(project):
    project.remember("method", "rules")
    adopt_model(project, model())
