"""The figures are those of the worked examples in Marciniak and Mykowiecka (2014); the words are not."""

from collections import Counter

import pytest

from radbench.document import Report
from radbench.mining.terms.counting import Candidate, counted
from radbench.mining.terms.measures import c_values, context_count, nc_values


def candidates(**texts):
    reports = [Report("r", f"{text.replace('_', ' ')}.", "en") for text, times in texts.items() for _ in range(times)]
    return counted(reports)["en"].candidates


def nested_in(*containers):
    return Counter({(tuple(left.split()), tuple(right.split())): count for left, right, count in containers})


@pytest.mark.parametrize(
    ("words", "alone", "containers", "expected"),
    [
        (4, 116, [], 185.60),
        (2, 117, [], 93.60),
        (2, 155, [("a", "", 4)], 124.00),
        (4, 1164, [("a", "", 1)], 1862.40),
        (2, 1, [("", "a", 1165), ("", "b", 8)], 470.00),
        (2, 0, [("a", "", 1165), ("b", "", 1)], 466.40),
    ],
)
def test_the_nc_values_of_tables_6_and_7(words, alone, containers, expected):
    inside = nested_in(*containers)
    key = tuple("wxyz"[:words])
    assert nc_values({key: Candidate("", alone, inside.total(), containers=inside)})[key] == pytest.approx(expected)


def test_four_words_seen_116_times_score_185_6_from_text():
    values = nc_values(candidates(kidney_stone_clinic_card=116))
    assert values["kidney", "stone", "clinic", "card"] == pytest.approx(185.6)


def test_the_three_ways_of_counting_contexts_give_4_3_and_2():
    inside = nested_in(("big", "", 1), ("big", "gut", 1), ("very big", "", 1), ("big", "neck", 1))
    assert [context_count(inside, way) for way in ("phrases", "words", "sides")] == [4, 3, 2]


def test_a_truncated_phrase_scores_only_if_whole_phrases_count_as_contexts():
    found = candidates(kidney_stone_clinic_card=40, renal_kidney_stone_clinic_card=1)
    assert c_values(found, "sides")["kidney", "stone", "clinic"] == 0
    assert c_values(found, "phrases")["kidney", "stone", "clinic"] > 30


def test_one_word_weighs_a_tenth():
    assert c_values(candidates(pneumothorax=30))["pneumothorax",] == pytest.approx(3)


def test_a_rare_term_gains_from_the_neighbours_of_frequent_ones():
    def seen(times, *neighbours):
        return Candidate("", times, neighbours=Counter(neighbours))

    values = nc_values({("a", "b"): seen(50, "find"), ("c", "d"): seen(1, "find"), ("e", "f"): seen(1)})
    assert values["c", "d"] == pytest.approx(0.8 + 0.2 * 2 / 3)
    assert values["e", "f"] == pytest.approx(0.8)
