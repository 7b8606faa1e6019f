from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Identifier, edits
from radbench.document.review import Confirmed
from radbench.document.serial import report_from_json, report_to_json
from radbench.errors import RadbenchError
from tests.document.edits.samples import DOCTOR, links, plain, span, suggested, tagged, tokens, words


def heads(report):
    return [[token.head for token in sentence.tokens] for sentence in report.sentences]


def chained(report):
    for number, sentence in enumerate(report.sentences):
        for index in range(len(sentence.tokens)):
            report = edits.set_head(report, number, index, (index + 2) % (len(sentence.tokens) + 1), "dep")
    return report


def test_tags_follow_a_mended_typo():
    report = edits.confirm(chained(tagged("[1 Kracigerde|A] [2 kist|F+]", "loc 1>2")))
    report = edits.pick(report, 0, 1, "kist+Noun", "kist", "NOUN", {}, by=DOCTOR)
    mended = edits.mend_text(report, 0, 10, "Karaciğerde")
    assert (mended.phrases[1].spans, links(mended)) == (((12, 16),), [("location", "Karaciğerde", "kist")])
    assert (heads(mended), mended.sentences[0].tokens[1].picked) == ([[2, 0]], DOCTOR)
    assert (0, 16) in Confirmed(mended, "relations")


@pytest.mark.parametrize(
    ("marked", "text", "expected"),
    [
        ("[1 bbrek|A]te [2 kist|F+]", "böbrekte kist", ["böbrek", "kist"]),
        ("[1 alakta|A] [2 kis|F+]", "Dalakta kist", ["Dalakta", "kist"]),
        ("[1 Dalakta|A] [2 kist|F+]", "Dalakta basit kist var", ["Dalakta", "kist"]),
        ("[1 Dalakta|A][2 kist|F+]", "Dalakta kist", ["Dalakta", "kist"]),
        ("[1 Dalakta|A] [2 basit|Q] [3 kist|F+]", "Dalakta kist", ["Dalakta", "kist"]),
        ("[1 Dalakta|A] [2 ki st|F+]", "Dalakta kist", ["Dalakta", "kist"]),
        ("[1 Dalkta|A] [2 basit|Q] [3 kst|F+]", "Dalakta basit kist", ["Dalakta", "basit", "kist"]),
    ],
)
def test_kinds_of_mend(marked, text, expected):
    mended = edits.retext(tagged(marked), text)
    assert (words(mended), tokens(mended)) == (expected, [text.split()])


def test_rejections_and_identifiers_follow_a_mend():
    report = edits.reject(suggested("Ali Ak: [1 kist|F+]"), ["p1"])
    report = edits.mend_text(edits.set_identifiers(report, [Identifier(0, 6, "name")]), 0, 3, "Alican")
    assert (report.identifiers[0].end, report.rejected[0].parts) == (9, (("", 11, 15),))


def test_a_cycle_cannot_be_made():
    report = chained(plain("Dalakta kist yok"))
    for head in (1, 3):
        with pytest.raises(RadbenchError, match="cycle"):
            edits.set_head(report, 0, 2, head, "dep")
    assert heads(edits.set_head(report, 0, 0, None)) == [[None, 3, 0]]


def test_tokens_and_sentences_split_and_join_with_no_tag_lost():
    report = chained(tagged("[1 3x2,5cm|M] [2 kist|F+]", "meas 1>2"))
    split = edits.split_token(report, 5)
    assert (tokens(split), heads(split)) == ([["3x2,5", "cm", "kist"]], [[3, None, 0]])
    assert edits.join_tokens(split, 0, 0) == report
    cut = edits.split_sentence(report, span(report, "kist")[0])
    assert (tokens(cut), links(cut)) == ([["3x2,5cm"], ["kist"]], links(report))
    assert tokens(edits.join_sentences(cut, 0)) == tokens(report)


def test_joining_with_an_unconfirmed_sentence_is_not_gold():
    report = edits.join_sentences(edits.confirm(plain("Kist var. Taş yok."), (0, 9)), 0)
    assert report.reviewed == ()


number = st.integers(0, 45)
small = st.integers(0, 4)
name = st.integers(1, 6).map("p{}".format)
EDITS = st.one_of(
    st.builds(
        lambda a, n, new: lambda r: edits.mend_text(r, a, a + n, new), number, small, st.text("aı .\n,3📌", max_size=5)
    ),
    st.builds(
        lambda a, n, b: lambda r: edits.add_phrase(r, [(a, a + n), (b, b + 2)], "finding"), number, small, number
    ),
    st.builds(lambda a, n: lambda r: edits.add_phrase(r, [(a, a + n)], "anatomy"), number, small),
    st.builds(lambda p, a, n: lambda r: edits.resize(r, p, [(a, a + n)]), name, number, small),
    st.builds(lambda p, q: lambda r: edits.add_relation(r, "cause", {"cause": p, "effect": q}), name, name),
    st.builds(lambda p: lambda r: edits.delete(r, [p]), name),
    st.builds(
        lambda a, b: lambda r: edits.confirm(r, (r.sentences[a % len(r.sentences)].start, len(r.text))), small, small
    ),
    st.builds(lambda s, t, h: lambda r: edits.set_head(r, s % 2, t, h, "dep"), small, small, small),
    st.builds(lambda a: lambda r: edits.split_token(r, a), number),
    st.builds(lambda a: lambda r: edits.split_sentence(r, a), number),
    st.builds(lambda s, t: lambda r: edits.join_tokens(r, s % 2, t), small, small),
    st.builds(lambda s: lambda r: edits.join_sentences(r, s % 2), small),
)
START = "[1 Dalakta|A] [2 3x2 cm|M] [3 kist|F+] var. [4 Solda|A] [5 taş|F-] yok, iyi.", "loc 1>3; meas 2>3; loc 4>5"


@settings(derandomize=True, deadline=None, max_examples=250)
@given(st.lists(EDITS, max_size=10))
def test_any_edits_leave_a_sound_report(steps):
    report = chained(suggested(*START))
    for step in steps:
        with suppress(RadbenchError):
            report = step(report)
        # Reading it back checks offsets, ids, roles and cycles, and that no suggestion lies in a confirmed stretch.
        assert report_from_json(report_to_json(report)) == report
        every = [token for sentence in report.sentences for token in sentence.tokens]
        assert all(first.start < first.end <= second.start for first, second in pairwise(every))
        assert "".join("".join(report.text[t.start : t.end] for t in every).split()) == "".join(report.text.split())
