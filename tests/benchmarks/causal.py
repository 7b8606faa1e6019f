"""Average precision for causal and conditional claims, from the shipped seeds and OHSUMED alone.

The odd sentences were used in development. Parsing the corpus takes about two minutes of processor time.
"""

import json
import time
from pathlib import Path

from sklearn.metrics import average_precision_score

from radbench import api


def run(shared: Path) -> dict:
    claims, corpus = (shared / "data" / "causal" / name for name in ("claims.jsonl", "ohsumed.jsonl"))
    rows = [json.loads(line) for line in claims.read_text(encoding="utf-8").splitlines()]
    gold = {row["id"]: row["meta"]["claim"] in ("causal", "conditional") for row in rows}
    names, held_out = list(gold), list(gold)[1::2]

    def best_scores(found) -> dict[str, float]:
        return {sentence.id: sentence.score for sentence in reversed(found.sentences)}

    def precision(scores: dict[str, float], chosen: list[str]) -> float:
        return round(average_precision_score([gold[name] for name in chosen], [scores[name] for name in chosen]), 3)

    start = time.process_time()
    found = api.causal(claims, corpus)
    seconds, scores = time.process_time() - start, best_scores(found)
    own = [pattern for pattern in found.patterns if pattern.similarity is None]
    result = {
        "held_out": precision(scores, held_out),
        "development": precision(scores, names[0::2]),
        "all": precision(scores, names),
        "held_out_seeds_alone": precision(best_scores(api.causal(claims, patterns=own)), held_out),
        "seed_patterns": len(own),
        "paraphrases": len(found.patterns) - len(own),
        "cpu_seconds": round(seconds),
    }
    for threshold in (0.1, 0.3, 0.5, 0.7):
        right = [gold[name] for name in held_out if scores[name] >= threshold]
        recall = sum(right) / sum(gold[name] for name in held_out)
        result[f"at_{threshold}"] = {"precision": round(sum(right) / len(right), 2), "recall": round(recall, 2)}
    return result
