"""The five-class SVM chunker: from scratch on the phrase sets, and from the corpus on report sentences."""

import time

from radbench import api
from radbench.api.inputs import reports_in
from radbench.document.markup import corpus
from radbench.extraction.anatomy import with_whole_phrases
from radbench.extraction.extractor import Extractor
from radbench.rules.settings import RuleSettings


def scored(training, test):
    training, test = list(training), list(test)
    began = time.process_time()
    model = Extractor(from_scratch=True, settings=RuleSettings(phrase_learner="chunker"))
    model.fit(training, learners=["phrases"])
    seconds = round(time.process_time() - began, 1)
    figures = api.evaluate(test, model).to_json()
    by_label = figures["phrases_by_label"]
    first = by_label.get("anatomy") or by_label["disease"]
    return {
        "phrase_f1": figures["phrase_f1"],
        "main_label": {name: first[name] for name in ("gold", "precision", "recall", "f1")},
        "class_f1": {name: row["f1"] for name, row in figures["word_classes"].items()},
        "training_cpu_s": seconds,
    }


def run(shared):
    data, figures = shared / "data", {}
    for name in ("anatem", "ncbi"):
        figures[name] = scored(*(reports_in(data / "phrases" / f"{name}_{part}.jsonl") for part in ("train", "dev")))
    for lang, name in (("tr", "turkish"), ("en", "english")):
        gold = list(reports_in(data / "relations" / f"{name}.jsonl"))
        figures[f"{name}_parts"] = scored(corpus(lang), gold)
        figures[f"{name}_whole"] = scored(map(with_whole_phrases, corpus(lang)), map(with_whole_phrases, gold))
        figures[f"{name}_whole_joined_by_builtin"] = api.evaluate(gold).to_json()["whole_anatomy"]["f1"]
    return figures
