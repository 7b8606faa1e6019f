"""Search: Turkish queries against model-labelled judgements, and English ones against Open-i's MeSH codes."""

import json
import tempfile
from pathlib import Path

from radbench import api
from radbench.project.search.judging import COMPARED, Judged, scored
from radbench.project.search.searcher import Searcher

HERE = Path(__file__).parent

# A query, and what one of a report's MeSH codes must hold: for each group, one of its headings.
MESH = {
    "cardiomegaly": ["cardiomegaly"],
    "pleural effusion": ["pleural effusion"],
    "left pleural effusion": ["pleural effusion", "left|bilateral"],
    "right pleural effusion": ["pleural effusion", "right|bilateral"],
    "bilateral pleural effusions": ["pleural effusion", "bilateral"],
    "atelectasis": ["pulmonary atelectasis"],
    "left basilar atelectasis": ["pulmonary atelectasis", "base", "left|bilateral"],
    "pneumothorax": ["pneumothorax|hydropneumothorax|hemopneumothorax"],
    "calcified granuloma": ["calcified granuloma"],
    "granuloma in the right upper lobe": ["calcified granuloma|granuloma", "upper lobe", "right|bilateral"],
    "nodule": ["nodule"],
    "opacity": ["opacity"],
    "opacity in the left lower lobe": ["opacity", "lower lobe", "left|bilateral"],
    "scarring": ["cicatrix"],
    "airspace disease": ["airspace disease"],
    "infiltrate": ["infiltrate"],
    "consolidation": ["consolidation"],
    "pneumonia": ["pneumonia"],
    "pulmonary edema": ["pulmonary edema"],
    "vascular congestion": ["pulmonary congestion"],
    "emphysema": ["emphysema|pulmonary emphysema|bullous emphysema"],
    "COPD": ["pulmonary disease, chronic obstructive"],
    "hyperinflated lungs": ["lung", "hyperdistention"],
    "low lung volumes": ["lung", "hypoinflation"],
    "tortuous aorta": ["aorta|aorta, thoracic", "tortuous"],
    "atherosclerosis": ["atherosclerosis"],
    "hiatal hernia": ["hernia, hiatal"],
    "rib fracture": ["fractures, bone", "ribs"],
    "scoliosis": ["scoliosis"],
    "osteophytes": ["osteophyte"],
    "degenerative changes of the thoracic spine": ["thoracic vertebrae", "degenerative"],
    "elevated right hemidiaphragm": ["diaphragm", "elevated", "right|bilateral"],
    "blunting of the costophrenic angle": ["costophrenic angle", "blunted"],
    "catheter": ["catheters, indwelling"],
}


def mesh_judgements(path):
    codes = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        report = json.loads(line)
        codes[report["id"]] = [
            {part.strip() for part in c.split("/")} for c in report["meta"]["mesh"].lower().split(";")
        ]
    uncoded = frozenset(name for name, own in codes.items() if {"no indexing"} in own)

    def has(own, groups):
        return any(all(code & set(group.split("|")) for group in groups) for code in own)

    return [
        Judged(query, frozenset(name for name, own in codes.items() if has(own, groups)), uncoded)
        for query, groups in MESH.items()
    ]


def table(rows):
    def name(row):
        return " ".join(str(row[key]) for key in ("mode", "scope", "threshold") if row[key] is not None)

    return {
        name(row): {key: round(row[key], 3) for key in ("recall", "precision", "f1", "mean_f1", "map")} for row in rows
    }


def run(shared: Path) -> dict:
    reports, figures = shared / "data" / "reports", {}
    with tempfile.TemporaryDirectory() as folder:
        turkish, english = Path(folder) / "turkish.radbench", Path(folder) / "english.radbench"
        api.import_(turkish, reports / "radtr.jsonl")
        for part in ("first", "second", "third"):
            figures[part] = table(api.evaluate_search(turkish, HERE / f"search_{part}.jsonl"))
        api.import_(english, reports / "openi.jsonl")
        with Searcher(english) as searcher:
            searcher.update()
            judged = mesh_judgements(reports / "openi.jsonl")
            figures["mesh"] = table(scored(searcher, judged, options) for options in COMPARED)
    return figures
