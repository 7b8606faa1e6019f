"""Term ranking against ACTER's gold terms, and its speed against pyate's.

The odd abstracts were used in development. A half holds fewer gold terms, so its cut-offs shrink in proportion.
For the comparison with pyate, set PYATE_PYTHON to an interpreter that has pyate and spaCy's en_core_web_sm.
"""

import json
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

from radbench import api
from radbench.api.inputs import reports_in
from radbench.mining.terms import RANKINGS

PYATE = """
import json, sys
from pyate import combo_basic
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
for term in combo_basic("\\n".join(texts), have_single_word=True).sort_values(ascending=False).index[:1500]:
    print(json.dumps({"term": term}))
"""


def occurring(gold: set[str], reports: list) -> set[str]:
    text = "\n".join(report.text for report in reports).lower()
    return {term for term in gold if term in text and re.search(rf"(?<!\w){re.escape(term)}(?!\w)", text)}


def scored(terms: list[str], gold: set[str], share: float = 1) -> dict:
    terms = list(dict.fromkeys(term.lower() for term in terms))
    top, long = terms[: round(200 * share)], terms[: round(1500 * share)]
    return {
        "precision_at_200": round(len(gold.intersection(top)) / len(top), 3),
        "f1_at_1500": round(2 * len(gold.intersection(long)) / (len(long) + len(gold)), 3),
    }


def timed(*command: str) -> tuple[list[str], float]:
    """The terms that a whole process prints, and the least of its processor times in three runs."""
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        lines = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout.splitlines()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return [json.loads(line)["term"] for line in lines], round(min(times), 2)


def run(shared: Path) -> dict:
    path = shared / "data" / "terms" / "acter.jsonl"
    reports = list(reports_in(path))
    gold = set(path.with_name("acter_terms.txt").read_text(encoding="utf-8").lower().splitlines())
    terms, seconds = timed(sys.executable, "-m", "radbench", "terms", str(path), "--top", "1500", "--json")
    result = {"all": scored(terms, gold), "cpu_seconds": seconds}
    for name, half in (("development", reports[0::2]), ("held_out", reports[1::2])):
        own = occurring(gold, half)
        result[name] = scored([term.term for term in api.terms(half, None)], own, len(own) / len(gold))
    for ranking in RANKINGS[1:]:
        result[ranking] = scored([term.term for term in api.terms(reports, None, ranking)], gold)
    if python := os.environ.get("PYATE_PYTHON"):
        terms, theirs = timed(python, "-c", PYATE, str(path))
        result |= {"pyate": scored(terms, gold) | {"cpu_seconds": theirs}, "vs_pyate": round(theirs / seconds, 1)}
    return result
