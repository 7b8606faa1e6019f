"""The Turkish analyser beside zeyrek, on the distinct words of the public reports. Each runs in a fresh process."""

import json
import re
import subprocess
import sys
from pathlib import Path

from radbench.text.folding import lower

# Times are CPU seconds. Loading includes the imports, and no word is asked for twice.
TIMER = """
import json, sys, time
words = json.load(sys.stdin)
start = time.process_time()
{load}
loaded = time.process_time()
answered = sum(bool(analyse(word)) for word in words)
print(json.dumps([loaded - start, time.process_time() - loaded, answered]))
"""
OURS = "from radbench.language.pack import load_pack; analyse = load_pack('tr').candidates"
# zeyrek logs every analysis, and its public method first tokenises with data that it would have to download.
ZEYREK = "import logging, zeyrek; logging.disable(logging.WARNING); analyse = zeyrek.MorphAnalyzer()._parse"


def timed(load, words):
    command = [sys.executable, "-c", TIMER.format(load=load)]
    run = subprocess.run(command, input=json.dumps(words), capture_output=True, text=True, check=True)
    loading, analysing, answered = json.loads(run.stdout.splitlines()[-1])
    return {"load_s": round(loading, 3), "words_per_s": round(len(words) / analysing), "answered": answered}


def run(shared: Path) -> dict:
    lines = (shared / "data/reports/radtr.jsonl").read_text(encoding="utf-8").splitlines()
    words = sorted({word for line in lines for word in re.findall(r"[^\W\d_]+", lower(json.loads(line)["text"]))})
    ours, zeyrek = timed(OURS, words), timed(ZEYREK, words)
    return {
        "words": len(words),
        "radbench": ours,
        "zeyrek": zeyrek,
        "speed_ratio": round(ours["words_per_s"] / zeyrek["words_per_s"], 1),
        "load_ratio": round(zeyrek["load_s"] / ours["load_s"], 1),
    }
