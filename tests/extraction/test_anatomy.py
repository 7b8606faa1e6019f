from itertools import islice, pairwise

import pytest

from radbench.document.markup import corpus, from_markup
from radbench.extraction.anatomy import whole_phrases, with_whole_phrases


@pytest.mark.parametrize(
    ("marked", "links", "expected"),
    [
        ("A [1 mass|F+] in the [2 right|P] [3 upper|P] [4 lobe|A].", "pos 2>4; pos 3>4; loc 4>1", ["right upper lobe"]),
        ("The [1 base|A] of the [2 left|P] [3 lung|A].", "own 3>1; pos 2>3", ["base of the left lung"]),
        ("[1 Sağ|P] [2 böbrek|A] [3 üst|P] [4 polde|A]", "pos 1>2; mod 2>4; pos 3>4", ["Sağ böbrek üst polde"]),
        ("[1 Upper|P] and [2 lower|P] [3 lobes|A]", "pos 1>3; pos 2>3", ["Upper and lower lobes"]),
        ("[1 Liver|A] and [2 spleen|A]", "-", ["Liver", "spleen"]),
        ("[1 Dalağın|A] [2 boyu|A] normal olup [3 konturu|A] düzgün", "own 1>2; own 1>3", ["Dalağın boyu", "konturu"]),
        ("[1 Enlarged|F+] [2 heart|A], [3 left|P] [4 effusion|F+]", "mod 1>2; pos 3>4", ["heart"]),
    ],
)
def test_parts_are_joined_through_their_relations(marked, links, expected):
    assert [whole.text for whole in whole_phrases(from_markup(marked, links))] == expected


@pytest.mark.parametrize("lang", ["tr", "en"])
def test_whole_phrases_cover_all_anatomy_do_not_overlap_and_are_their_own_wholes(lang):
    for report in islice(corpus(lang), 500):
        spans = [(whole.start, whole.end) for whole in whole_phrases(report)]
        anatomy = [phrase for phrase in report.phrases if phrase.label == "anatomy"]
        assert all(any(start <= p.start and p.end <= end for start, end in spans) for p in anatomy)
        assert all(first[1] <= second[0] for first, second in pairwise(spans))
        assert [(whole.start, whole.end) for whole in whole_phrases(with_whole_phrases(report))] == spans
