"""Sentence types against model-labelled sentences, which sentence_types.jsonl names by report and offset.

They come from the half of each set that the rules were not written on. The sample is rich in the rarer types and in
observations that hold words of them, so it is harder than running text.
"""

import json
import time
from collections import Counter
from pathlib import Path

from radbench.api.inputs import reports_in
from radbench.evaluation.chunks import Tally, count_figures
from radbench.mining.sentence_types import typed_sentences


def run(shared):
    gold = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()]
    figures = {}
    for name in ("radtr", "openi"):
        reports, began = list(reports_in(shared / "data" / "reports" / f"{name}.jsonl")), time.process_time()
        typed = list(typed_sentences(reports))
        pace, tally = round(len(typed) / (time.process_time() - began)), Tally()
        for row in (row for row in gold if row["set"] == name):
            tally.add(row["type"], next(s.type for s in typed if s.report == row["id"] and row["start"] < s.span[1]))
        total = count_figures(sum(tally.counts.values(), Counter()))
        by_type = {kind: count_figures(counts)["f1"] for kind, counts in sorted(tally.counts.items())}
        figures[name] = {"sentences": total["gold"], "accuracy": total["f1"], "f1": by_type, "per_cpu_s": pace}
    return figures
