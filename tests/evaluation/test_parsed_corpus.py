from itertools import islice

from radbench import api
from radbench.document import LAYERS
from radbench.document.review import has_layer
from radbench.evaluation.parsed_corpus import parsed_corpus
from radbench.rules.settings import THESIS


def test_each_sentence_has_its_tags_and_a_tree_over_its_own_words():
    reports = list(parsed_corpus("en"))
    assert len(reports) >= 500
    for report in reports:
        assert all(has_layer(report, layer) for layer in LAYERS)
        assert "".join(report.text[t.start : t.end] for t in report.sentences[0].tokens) == "".join(report.text.split())


def test_folds_with_given_parses_use_the_trees_and_train_no_parser():
    steps = set()
    evaluation = api.evaluate(
        list(islice(parsed_corpus("en"), 40)),
        folds=2,
        method="rules",
        given=["parses"],
        from_scratch=True,
        settings=THESIS,
        progress=lambda fraction, step: steps.add(step),
    )
    assert evaluation.to_json()["f1"] > 0.2
    assert "Learning rules" in steps
    assert "Training the parser" not in steps
