"""The covering learner and the matcher beside their peers. All times are CPU time on one core."""

import json
import time
import warnings
from dataclasses import replace

import numpy as np

from radbench.document import relation_key
from radbench.document.serial import report_from_json
from radbench.language.analysis import morpheme_tags
from radbench.language.pack import analysed
from radbench.rules.covering import CoveringLearner
from radbench.rules.index import Index
from radbench.rules.matching import alignments, matches, relations_of, satisfied
from radbench.rules.rule import Constraint
from radbench.rules.settings import THESIS, RuleSettings
from radbench.rules.structures import Examples
from radbench.rules.table import Table
from radbench.rules.vocabulary import Vocabulary
from tests.rules.plain import PlainLearner

# The plain learner would need hours for all the sentences, and its handicap grows with their number.
PLAIN_SENTENCES = 14
# With larger rules, which are rare, spaCy needs minutes for one pass.
SPACY_NODES = 4


def load(shared, name, parse=True):
    lines = (shared / "data" / "relations" / f"{name}.jsonl").read_text(encoding="utf-8").split("\n")
    return list(analysed((report_from_json(json.loads(line)) for line in lines if line), parse=parse))


def timed(work, repeats=1):
    best = float("inf")
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        best = min(best, time.process_time() - start)
    return best, result


def f1(found, index):
    gold = {
        (number, relation_key(relation, index.reports[entry.report].phrases_by_id()))
        for number, entry in enumerate(index.entries)
        for relation in entry.relations
    }
    return round(2 * len(gold & set(found)) / (len(gold) + len(found)), 3)


def against_plain(reports):
    reports = reports[:PLAIN_SENTENCES]
    fast, model = timed(lambda: CoveringLearner(THESIS).fit(reports), 2)
    plain, rules = timed(lambda: PlainLearner(reports, THESIS, 0).learn_rules())
    assert rules == [learned.rule for learned in model.rules]
    return {"vs_plain": round(plain / fast, 1)}


def against_ripper(reports):
    """RIPPER gets each structure's alignments with the same facts as columns. Making them is not on its clock."""
    import pandas
    import wittgenstein

    training, unseen = [r for n, r in enumerate(reports) if n % 4], Index(reports[::4])
    ours, model = timed(lambda: CoveringLearner().fit(training), 2)
    examples = Examples(Index(training), RuleSettings())
    vocabulary, theirs, found = Vocabulary(examples.nodes, RuleSettings()), 0, set()
    for structure in examples.structures():
        table = Table(structure, examples, vocabulary)
        facts = [Constraint(*table.facts[number]) for number in table.matrix[0]]
        if table.right.sum() < 3 or table.right.all():
            continue

        def frame(index, rows, structure=structure, facts=facts):
            return pandas.DataFrame(
                {f"f{n}": satisfied(structure, c, index, rows).astype(int) for n, c in enumerate(facts)}
            )

        ripper, known = wittgenstein.RIPPER(random_state=0), frame(examples.index, table.rows)
        theirs += timed(lambda: ripper.fit(known, table.right.astype(int), pos_class=1))[0]  # noqa: B023
        if len(rows := alignments(structure, unseen)):
            found.update(relations_of(structure, unseen, rows[np.array(ripper.predict(frame(unseen, rows)), bool)]))
    return {
        "vs_ripper": round(theirs / ours, 1),
        "f1": f1(model.proposals(unseen), unseen),
        "ripper_f1": f1(found, unseen),
    }


def spacy_pattern(rule):
    pattern = []
    for number, node in enumerate(rule.nodes):
        own, attributes = rule.constraints_on(number), {}
        if required := [f"{c.value}=Yes" for c in own if c.kind == "tag" and c.required]:
            attributes["MORPH"] = {"IS_SUPERSET": required}
        if labels := [c.value for c in own if c.kind == "dep"]:
            attributes["DEP"] = labels[0]
        if forbidden := [c.value for c in own if c.kind == "tag" and not c.required]:
            attributes["TAG"] = {"REGEX": f"^(?!.*<(?:{'|'.join(forbidden)})>)"}
        link = {"LEFT_ID": str(node.parent), "REL_OP": ">"} if number else {}
        pattern.append({"RIGHT_ID": str(number), "RIGHT_ATTRS": attributes} | link)
    return pattern


def against_spacy(reports):
    """spaCy has no arc of either direction, so every arc is directed for both. Its documents are made off the clock."""
    from spacy.matcher import DependencyMatcher
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    rules = []
    for learned in CoveringLearner(replace(THESIS, max_nodes=SPACY_NODES)).fit(reports).rules:
        directed = [Constraint(number, "dependent") for number in range(1, len(learned.rule.nodes))]
        plain = [c for c in learned.rule.constraints if c.kind != "tag" or c.value.isalnum()]
        rules.append(learned.rule.constrained(plain + directed))
    vocab, docs = Vocab(), []
    for report in reports:
        for sentence in report.sentences:
            tags = [sorted(filter(str.isalnum, morpheme_tags(token))) for token in sentence.tokens]
            docs.append(
                Doc(
                    vocab,
                    sentence.words(report.text),
                    heads=[(token.head or number + 1) - 1 for number, token in enumerate(sentence.tokens)],
                    deps=[token.deprel for token in sentence.tokens],
                    morphs=["|".join(f"{tag}=Yes" for tag in own) for own in tags],
                    tags=["".join(f"<{tag}>" for tag in own) for own in tags],
                )
            )
    matcher = DependencyMatcher(vocab)
    for number, rule in enumerate(rules):
        matcher.add(f"rule {number}", [spacy_pattern(rule)])

    def match_all():
        index = Index(reports)
        return [matches(rule, index) for rule in rules]

    ours, _ = timed(match_all, 3)
    theirs, results = timed(lambda: [matcher(doc) for doc in docs], 2)
    index = Index(reports)
    found = {
        (vocab.strings[name], *(t + index.bounds[n] for t in row)) for n, doc in enumerate(results) for name, row in doc
    }
    # spaCy also returns alignments that use one word twice or scatter a phrase, so it finds ours and more.
    assert {(f"rule {n}", *row) for n, rule in enumerate(rules) for row in alignments(rule, index).tolist()} <= found
    return {"vs_spacy_matcher": round(theirs / ours, 1), "matcher_rules": len(rules)}


def run(shared):
    warnings.simplefilter("ignore")
    reports = load(shared, "turkish")
    seconds, model = timed(lambda: CoveringLearner().fit(reports), 2)
    figures = {"train_seconds": round(seconds, 2), "rules": len(model.rules)}
    return figures | against_plain(reports) | against_ripper(reports) | against_spacy(reports)
