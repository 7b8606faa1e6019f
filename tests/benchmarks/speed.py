"""`radbench extract` on one core, whole process, beside spaCy's stock efficiency pipeline and UDPipe."""

import sys
import tempfile
from pathlib import Path

from radbench.document import Report
from radbench.document.segmentation import segmented
from tests.benchmarks.processes import CACHE, RADBENCH, best_of, cost, read_lines, write_lines
from tests.benchmarks.speed_peers import PEERS

SETS = {
    "radtr": ("tr", "Turkish-BOUN/tr_boun-ud-dev.conllu"),
    "openi": ("en", "English-EWT/en_ewt-ud-dev.conllu"),
}
ROUNDS = 3


def all_distinct(rows, lang):
    """The reports without any sentence that came before, so that nothing is gained by remembering sentences."""
    seen = set()
    for row in rows:
        report = segmented(Report(row["id"], row["text"], lang))
        sentences = dict.fromkeys(report.text[sentence.start : sentence.end] for sentence in report.sentences)
        if new := [sentence for sentence in sentences if sentence not in seen]:
            seen.update(new)
            yield {"id": report.id, "lang": lang, "text": "\n".join(new)}


def peer_command(peer, lang, treebank):
    folder = CACHE / f"{peer}-{lang}"
    if not (folder / "model-last").exists():
        PEERS[peer][0](lang, treebank, folder)
    return [sys.executable, "-m", "tests.benchmarks.speed_peers", peer, folder]


def side_by_side(source, lang, treebank, out, rounds=ROUNDS, peers=tuple(PEERS)):
    commands = {peer: [*peer_command(peer, lang, treebank), source, out] for peer in peers}
    costs = best_of(rounds, {"radbench": [*RADBENCH, "extract", source, "-o", out], **commands})
    figures = {"words": sum(len(row["text"].split()) for row in read_lines(source))}
    figures |= {name: each._asdict() for name, each in costs.items()}
    return figures | {f"vs_{p}": round(costs[p].cpu_seconds / costs["radbench"].cpu_seconds, 2) for p in peers}


def run(shared: Path, **options) -> dict:
    figures = {}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        out = folder / "out.jsonl"
        figures["help_seconds"] = best_of(5, {"help": [*RADBENCH, "--help"]})["help"].seconds
        for name, (lang, treebank) in SETS.items():
            source, treebank = shared / "data/reports" / f"{name}.jsonl", shared / "data/treebanks" / treebank
            rows = read_lines(source)
            one = write_lines(folder / "one.jsonl", rows[:1])
            figures[f"{name}_one_report_seconds"] = min(cost(*RADBENCH, "extract", one) for _ in range(ROUNDS)).seconds
            figures[name] = side_by_side(source, lang, treebank, out, **options)
            distinct = write_lines(folder / "distinct.jsonl", all_distinct(rows, lang))
            figures[f"{name}_distinct"] = side_by_side(distinct, lang, treebank, out, **options)
    return figures
