"""How long the Rules workspace takes to answer an edit, over 10,000 real sentences, through its worker."""

import json
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from radbench.document.segmentation import segmented
from radbench.document.serial import report_from_json
from radbench.project.bench.questions import ask
from radbench.project.jobs import Worker
from radbench.project.project import Project
from radbench.rules.templates import builtin_templates

SENTENCES = 10_000


def reports(path):
    return [report_from_json(json.loads(line)) for line in path.read_text(encoding="utf-8").split("\n") if line]


def enough(shared):
    tagged, untagged = reports(shared / "data/relations/turkish.jsonl"), reports(shared / "data/reports/radtr.jsonl")
    count = 0
    for report in (*tagged, *untagged, *(replace(report, id=f"{report.id} again") for report in untagged)):
        yield report
        if (count := count + len(segmented(report).sentences)) >= SENTENCES:
            return


def run(shared):
    with tempfile.TemporaryDirectory() as folder:
        path, worker = Path(folder) / "preview.radbench", Worker()
        with Project(path, create=True) as project:
            project.add(enough(shared))

        def timed(*question):
            start = time.perf_counter()
            answer = worker.submit(ask, path, "tr", *question).wait()
            return 1000 * (time.perf_counter() - start), answer

        opening, overview = timed("overview")
        rules = [learned.rule for learned in sorted(overview.rules, key=lambda learned: -learned.covered)[:20]]
        choosing = [timed("matches", rule)[0] for rule in rules]
        edits = [timed("preview", rule, rule.toggled(c))[0] for rule in rules for c in sorted(rule.constraints)]
        edited = [
            builtin_templates("tr").replace("@cause\n", f"@cause\n...<cause> {word} ...<effect>\n")
            for word in ("nedeniyle", "sonrası", "neden")
        ]
        templates = [timed("template_preview", text)[0] for text in edited]
        worker.close()
    return {
        "sentences": overview.sentences,
        "first_reading_seconds": round(opening / 1000, 1),
        "choose_rule_median_ms": round(statistics.median(choosing)),
        "edits": len(edits),
        "preview_median_ms": round(statistics.median(edits)),
        "preview_p95_ms": round(statistics.quantiles(edits, n=20)[-1]),
        "template_first_ms": round(templates[0]),
        "template_next_ms": round(max(templates[1:])),
    }
