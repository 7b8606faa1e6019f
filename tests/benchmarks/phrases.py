"""The default phrase learner from scratch, on the anatomy and disease mentions of public abstracts."""

from radbench import api
from radbench.api.inputs import reports_in
from radbench.extraction.extractor import Extractor


def run(shared):
    folder, figures = shared / "data" / "phrases", {}
    for name in ("anatem", "ncbi"):
        model = Extractor(from_scratch=True).fit(reports_in(folder / f"{name}_train.jsonl"), learners=["phrases"])
        figures[name] = api.evaluate(folder / f"{name}_dev.jsonl", model).to_json()["phrase_f1"]
    return figures
