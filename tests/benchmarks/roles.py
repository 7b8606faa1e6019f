"""The role labeller on every fifth document of Universal Propositions, having learned from the rest; and its speed."""

import time
from dataclasses import replace

from radbench import api
from radbench.api.inputs import reports_in
from radbench.document import Sentence, Token
from radbench.mining.roles.marking import Marker
from radbench.mining.roles.propbank import read_propositions


def words_only(report):
    def bare(sentence):
        return Sentence(
            sentence.start, sentence.end, tuple(Token(t.start, t.end, form=t.form) for t in sentence.tokens)
        )

    return replace(report, sentences=tuple(map(bare, report.sentences)))


def run(shared):
    gold = [replace(r, lang="en") for r in read_propositions(shared / "data" / "roles" / "en_ewt-up-dev.conllu")]
    figures = {}
    for name, reports in (("given_trees", gold), ("own_parser", [words_only(report) for report in gold])):
        training = [report for number, report in enumerate(reports) if number % 5]
        scores = api.evaluate_roles(reports[::5], learn=training, from_scratch=True)
        figures[name] = {
            "arguments": scores["given_arguments"]["gold"],
            "given_arguments_f": scores["given_arguments"]["f1"],
            "found_arguments_f": scores["found_arguments"]["f1"],
            "by_role": {role: row["f1"] for role, row in scores["by_role"].items() if row["gold"] > 50},
        }
    reports, began = list(reports_in(shared / "data" / "reports" / "radtr.jsonl")), time.process_time()
    predicates = sum(len(found) for _, found in Marker().mark(reports))
    return figures | {"radtr": {"predicates": predicates, "cpu_s": round(time.process_time() - began, 1)}}
