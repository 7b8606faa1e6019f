from dataclasses import replace

from radbench.document.markup import from_markup
from radbench.evaluation.scores import Evaluation

GOLD = from_markup("A [1 neck|A] lump near the [2 left common carotid|A] today", lang="en")


def scores(gold, marked):
    evaluation = Evaluation()
    evaluation.add(gold, from_markup(marked))
    return evaluation.to_json()


def counts(figures):
    return {name: (row["right"], row["wrong"], row["missed"]) for name, row in figures["word_classes"].items()}


def test_a_truncated_phrase_costs_two_word_classes_and_one_phrase():
    figures = scores(GOLD, "A [1 neck|A] lump near the left [2 common carotid|A] today")
    assert counts(figures) == {
        **{"B": (0, 1, 1), "I": (0, 0, 1), "E": (1, 0, 0), "S": (1, 0, 0), "O": (5, 1, 0)},
        "all": (7, 2, 2),
    }
    expected = {"gold": 2, "right": 1, "wrong": 1, "missed": 1, "precision": 0.5, "recall": 0.5, "f1": 0.5}
    assert figures["phrases_by_label"]["anatomy"] == figures["whole_anatomy"] == expected


def test_the_right_class_with_another_label_is_wrong():
    assert counts(scores(GOLD, "A [1 neck|Q] lump near the [2 left common carotid|A] today"))["S"] == (0, 1, 1)


def test_what_is_not_confirmed_does_not_count():
    assert counts(scores(replace(GOLD, reviewed=()), GOLD.text))["all"] == (0, 0, 0)
