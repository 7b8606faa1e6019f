"""The term classifier on the distinct terms of held-out text. F is weighted by class size, as in the paper."""

from collections import Counter

from sklearn.metrics import f1_score

from radbench.api.inputs import reports_in
from radbench.document.markup import corpus
from radbench.document.segmentation import segmented
from radbench.extraction.passages import passages
from radbench.language.pack import load_pack
from radbench.mining.entities import SURE
from radbench.mining.entities.classifier import TermClassifier
from radbench.mining.entities.usage import UNLABELLED, taught_terms, usages

PAPERS_UNLABELLED = 57 / 735


def terms_of(reports, pack, unlabelled=UNLABELLED):
    reports = [segmented(report) for report in reports]
    taught = taught_terms(passages(reports), pack, unlabelled)
    return list(zip(usages(list(taught), reports, pack), taught.values(), strict=True))


def weighted_f(rows, name="label"):
    true, found = zip(*((label, getattr(verdict, name)) for _, label, verdict in rows), strict=True)
    return round(f1_score(true, found, average="weighted"), 4)


def scored(training, test, pack):
    classifier = TermClassifier(pack).fit(*zip(*training, strict=True))
    rows = [(*pair, verdict) for pair, verdict in zip(test, classifier.predict([u for u, _ in test]), strict=True)]
    seen = {usage.key for usage, _ in training}
    unseen = [row for row in rows if row[0].key not in seen]
    sure = [row for row in rows if row[2].confidence >= SURE]
    # AnatEM calls tumours and cancers anatomy, and NCBI calls them diseases.
    heads = Counter(head for head, _ in {(usage.key[-1], label) for usage, label in training if label})
    agreed = [row for row in rows if heads[row[0].key[-1]] < 2]
    return {
        "terms": len(rows),
        "f": weighted_f(rows),
        "svm_f": weighted_f(rows, "svm"),
        "tree_f": weighted_f(rows, "tree"),
        "unseen_terms": len(unseen),
        "unseen_f": weighted_f(unseen),
        "terms_without_contested_head": len(agreed),
        "without_contested_head_f": weighted_f(agreed),
        "sure_share": round(len(sure) / len(rows), 4),
        "sure_f": weighted_f(sure),
    }


def run(shared):
    data, english, figures = shared / "data", load_pack("en"), {}
    training, test = (
        terms_of(reports_in(sorted((data / "phrases").glob(f"*_{part}.jsonl"))), english, unlabelled)
        for part, unlabelled in (("train", UNLABELLED), ("dev", PAPERS_UNLABELLED))
    )
    figures["anatomy_disease_none"] = scored(training, test, english)
    figures["anatomy_disease"] = scored(*([pair for pair in terms if pair[1]] for terms in (training, test)), english)
    for lang, name in (("tr", "turkish"), ("en", "english")):
        pack, gold = load_pack(lang), reports_in(data / "relations" / f"{name}.jsonl")
        figures[name] = scored(terms_of(corpus(lang), pack), terms_of(gold, pack), pack)
    return figures
