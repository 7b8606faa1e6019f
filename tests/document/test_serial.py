import pytest

from radbench.document import Review
from radbench.document.markup import from_markup
from radbench.document.review import confirmed_only
from radbench.document.segmentation import segmented
from radbench.document.serial import report_from_json, report_to_json
from radbench.errors import RadbenchError

TWO = from_markup("[1 Dalakta|A] [2 kist|F+] var. [3 Solda|A] [4 taş|F-] yok.", "loc 1>2; loc 3>4", "tr")
FIRST_ONLY = [{"start": 0, "end": 17, "layers": ["phrases", "relations"]}]


def test_without_reviews_all_that_is_given_is_confirmed():
    assert report_from_json(report_to_json(TWO)) == TWO


def test_tags_outside_the_reviews_are_suggestions_and_no_training_data():
    report = report_from_json(report_to_json(TWO) | {"reviewed": FIRST_ONLY})
    assert report.reviewed == (Review(0, 17, ("phrases", "relations")),)
    assert [tag.suggested for tag in report.phrases + report.relations] == [False, False, True, True, False, True]
    [gold] = confirmed_only([segmented(report)], "relations")
    assert (len(gold.sentences), len(gold.phrases), len(gold.relations)) == (1, 2, 1)


def test_a_missing_layer_differs_from_an_empty_one():
    report = report_from_json({"text": "Normal.", "phrases": []})
    assert (report.phrases, report.relations) == ((), None)
    assert "relations" not in report_to_json(report)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": 3}, "'text' must be text"),
        ({"phrases": [{"start": 0, "end": 99}]}, "phrases, item 1: the offsets 0-99"),
        ({"phrases": [{"id": "a", "start": 0, "end": 2}] * 2}, "share one id"),
        ({"relations": [{"type": "x", "args": {"what": "p9"}}]}, "names no phrase"),
        ({"sentences": [{"start": 0, "end": 4, "tokens": [{"start": 0, "end": 4, "head": 1}]}]}, "cycle"),
    ],
)
def test_a_fault_names_its_field(fields, message):
    with pytest.raises(RadbenchError, match=message):
        report_from_json({"text": "kist"} | fields)
