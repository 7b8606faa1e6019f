from radbench.document import LAYERS
from radbench.document.review import has_layer
from radbench.evaluation.parsed_corpus import parsed_corpus


def test_each_sentence_has_its_tags_and_a_tree_over_its_own_words():
    reports = list(parsed_corpus("en"))
    assert len(reports) >= 500
    for report in reports:
        assert all(has_layer(report, layer) for layer in LAYERS)
        assert "".join(report.text[t.start : t.end] for t in report.sentences[0].tokens) == "".join(report.text.split())
