from dataclasses import replace

import pytest

from radbench.document import Code, Origin, Report, edits
from radbench.document.edits.suggestions import with_suggestions
from radbench.document.review import Confirmed, confirmed_only
from radbench.document.serial import report_from_json, report_to_json
from radbench.errors import RadbenchError
from tests.document.edits.samples import DOCTOR, links, plain, span, suggested, tagged, words

TWO = "[1 Dalakta|A] [2 kist|F+] var. [3 Dalakta|A] [4 kist|F+] var.", "loc 1>2; loc 3>4"


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("BULGULAR:\r\nKaraciğer normal.\r\nSolda kist.", (36, 40)),
        ("📌 Solda kist.", (8, 12)),
        ("bo\u0308brekte kist", (10, 14)),
    ],
)
def test_offsets_count_code_points(text, place):
    report = edits.add_phrase(plain(text), [(place[0] - 1, place[1])], "finding")
    assert (report.phrases[0].spans, words(report)) == ((place,), ["kist"])


def test_part_word_overlapping_and_discontinuous_phrases_can_be_linked():
    report = plain("sağ ve sol böbrekte kist")
    report = edits.add_phrase(report, [span(report, "böbrek"), span(report, "sağ")], "anatomy")
    report = edits.add_phrase(report, [span(report, "sol böbrek")], "anatomy")
    report = edits.add_phrase(report, [span(report, "kist")], "finding", "present", by=DOCTOR)
    report = edits.add_relation(report, "location", {"where": "p1", "also": "p2", "what": "p3"}, by=DOCTOR)
    assert links(report) == [("location", "sağ … böbrek", "sol böbrek", "kist")]
    assert report.relations[0].origin == report.phrases[2].origin == DOCTOR
    assert report_from_json(report_to_json(report)) == report


def test_a_first_tag_confirms_nothing():
    report = edits.add_phrase(Report("a", "Dalakta kist."), [(8, 12)], "finding")
    assert (8, 12) not in Confirmed(report, "phrases")


@pytest.mark.parametrize("spans", [[], [(7, 8)], [(3, 3)], [(8, 99)], [(-1, 4)]])
def test_a_phrase_needs_words(spans):
    with pytest.raises(RadbenchError):
        edits.add_phrase(plain("Dalakta kist."), spans, "finding")


@pytest.mark.parametrize("args", [{}, {"where": "p1", "what": "p1"}, {"where": "p1", "what": "p9"}])
def test_a_relation_needs_distinct_phrases(args):
    with pytest.raises(RadbenchError):
        edits.add_relation(tagged(*TWO), "location", args)


def test_tagging_twice_adds_nothing():
    report = tagged(*TWO)
    assert edits.add_phrase(report, [(0, 7)], "anatomy") == report
    assert edits.add_relation(report, "location", {"what": "p2", "where": "p1"}) == report


def test_a_phrase_drawn_over_a_suggestion_inherits_its_relations():
    report = suggested("Safra [1 kesesinde|A] [2 taş|F+]", "loc 1>2")
    report = edits.add_phrase(report, [span(report, "Safra kesesinde")], "anatomy")
    assert links(report) == [("location", "Safra kesesinde", "taş")]


def test_changing_a_suggestion_makes_it_the_persons_own():
    report = suggested(*TWO)
    for changed in (
        edits.relabel(report, "p2", "qualifier", by=DOCTOR),
        edits.resize(report, "p2", [(8, 16)], by=DOCTOR),
        edits.set_assertion(report, "p2", "absent", by=DOCTOR),
        edits.set_attribute(report, "p2", "history", "yes", by=DOCTOR),
        edits.set_codes(report, "p2", [Code("local", "7", "kist")], by=DOCTOR),
        edits.set_phrase_note(report, "p2", "ask", by=DOCTOR),
        edits.set_relation_note(report, "r1", "ask", by=DOCTOR),
        edits.change_relation(report, "r1", "modifier", {"modifier": "p1", "head": "p2"}, by=DOCTOR),
    ):
        assert changed.phrases[1].origin == replace(DOCTOR, model="m1")
        refreshed = with_suggestions(changed, report)
        assert refreshed.phrases == changed.phrases
        assert refreshed.relations[0] == changed.relations[0] or changed.relations[0].suggested


def test_accepting_keeps_the_rule_the_score_and_who_accepted():
    report = edits.accept(suggested(*TWO), relations=["r1"], by=DOCTOR)
    relation = with_suggestions(report, suggested(*TWO, model="m2")).relations[0]
    assert (relation.suggested, relation.evidence, relation.score) == (False, ("rule 7",), 0.9)
    assert relation.origin == Origin(DOCTOR.author, DOCTOR.time, "m1")
    assert [phrase.suggested for phrase in report.phrases] == [False, False, True, True]


def test_a_doctors_tag_survives_a_suggestion_accepted_over_it():
    report = suggested(*TWO)
    own = replace(report.phrases[1], id="own", assertion="absent", suggested=False, origin=DOCTOR)
    report = edits.confirm(replace(report, phrases=(*report.phrases, own)))
    assert [phrase for phrase in report.phrases if phrase.start == own.start] == [own]
    assert report.relations[0].args["what"] == "own"
    assert not report.relations[0].suggested


def test_only_one_of_two_alike_is_rejected_and_stays_so():
    report = edits.reject(suggested(*TWO), relations=["r1"])
    assert [relation.args["where"] for relation in with_suggestions(report, suggested(*TWO)).relations] == ["p3"]


def test_a_rejection_follows_a_resized_phrase():
    report = edits.resize(edits.reject(suggested(*TWO), relations=["r1"]), "p1", [(0, 5)])
    again = suggested("[1 Dalak|A]ta [2 kist|F+] var. Dalakta kist var.", "loc 1>2")
    assert with_suggestions(report, again).relations == ()


def test_rejecting_in_bulk_spares_the_persons_tags():
    report = edits.accept(suggested(*TWO), ["p2"])
    assert words(edits.reject_within(report, (0, 17))) == ["kist", "Dalakta", "kist"]
    assert words(edits.reject_within(report)) == ["kist"]


def test_bulk_accept_by_score():
    report = suggested(*TWO)
    assert edits.accept_all(report, min_score=0.95) == report
    assert not any(tag.suggested for tag in edits.accept_all(report, min_score=0.5).relations)


def test_only_confirmed_sentences_teach():
    report = edits.confirm(suggested(*TWO), (0, 17))
    (lesson,) = confirmed_only([report], "relations")
    assert (len(lesson.sentences), len(lesson.relations)) == (1, 1)
    assert [relation.suggested for relation in report.relations] == [False, True]
    (lesson,) = confirmed_only([edits.unconfirm(edits.confirm(report), (0, 17))], "relations")
    assert [sentence.start for sentence in lesson.sentences] == [18]


def test_a_refresh_keeps_ids_and_stays_out_of_confirmed_sentences():
    report = edits.confirm(suggested(*TWO), (0, 17))
    fresh = suggested("Dalakta kist [1 var|Q]. Dalakta [2 kist|F-] [3 var|Q].", "mod 3>2", model="m2")
    refreshed = with_suggestions(report, fresh)
    assert [(p.id, p.assertion) for p in refreshed.phrases] == [
        ("p1", None),
        ("p2", "present"),
        ("p4", "absent"),
        ("p5", None),
    ]
    assert links(refreshed) == [("location", "Dalakta", "kist"), ("modifier", "var", "kist")]
