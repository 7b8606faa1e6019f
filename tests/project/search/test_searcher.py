import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench import api
from radbench.errors import RadbenchError
from radbench.project.search.query import MODES, Options
from radbench.project.search.searcher import Searcher
from tests.project.search.reports import plain, tagged


def found(path, query, **options):
    return {hit.id for hit in api.search(path, query, **options)}


@pytest.mark.parametrize(
    "query",
    [
        "sol böbrekte kist",
        "SOL BÖBREKTE KİST",
        "sol bobrekte kist",
        "sol böbrek kisti",
        "sol renal kist",
        "kistler, sol böbrek",
        "sol böbrekte ksit izlendi",
        "sol böbreğinde kisti olan hastalar",
        '"sol" (böbrekte*) ^kist:',
    ],
)
def test_a_finding_is_found_only_where_it_is_asserted(shared_path, query):
    assert api.search(shared_path, query) == [("left", 1.0), ("both", 1.0), ("doubted", 0.7)]


@pytest.mark.parametrize(
    ("query", "options", "expected"),
    [
        ("sağ böbrekte kist", {}, "right both"),
        ("her iki böbrekte kist", {}, "both"),
        ("sol böbrekte kist yok", {}, "denied"),
        ("böbrekte kist izlenmedi", {}, "denied"),
        ("böbrekte şüpheli kist", {}, "doubted"),
        ("sol böbrekte kist", {"assertions": ("present",)}, "left both"),
        ("sol böbrekte kist", {"history": True}, "left both doubted asked"),
        ("sol böbrekte kist", {"sections": ("clinical",)}, "asked"),
        ("kist > 10 mm", {}, "left"),
        ("kist > 24 mm", {}, ""),
        ("kist ≥ 2,4 cm", {}, "left"),
        ("1 cm'den küçük kist", {}, "right"),
        ("kist", {"size": "5-10 mm"}, "right"),
        ("kist", {"meta": (("Modality", "us"),)}, "right"),
        ("kist", {"meta": (('no "such', "field"),)}, ""),
        ("nefrolitiazis", {}, "right"),
        ("böbrekte kist ve taş", {}, "right"),
        ("sağ böbrekte taş", {}, ""),
        ("böbrekte taş veya karaciğerde kist", {}, "right elsewhere"),
        ("sol böbrek çevresinde kist", {}, "beside"),
        ("sol pararenal kist", {}, "beside"),
        ("üst polde kist", {}, "left"),
        ("karaciğer", {}, "elsewhere"),
        ("böbrekte zımbırtı", {}, ""),
    ],
)
def test_queries_and_filters(shared_path, query, options, expected):
    assert found(shared_path, query, **options) == set(expected.split())


def test_the_modes_of_the_thesis(shared_path):
    query, everything = "sol böbrekte kist", {"left", "right", "denied", "doubted", "elsewhere", "beside", "asked"}
    assert found(shared_path, query, mode="words", threshold=0) == everything | {"both"}
    assert found(shared_path, query, mode="words", scope="sentence", threshold=1) == everything
    assert found(shared_path, query, mode="relations", threshold=1) == {"right", "denied", "asked"}
    assert "elsewhere" in found(shared_path, query, mode="relations", threshold=0)
    ranked = api.search(shared_path, "taş kist", mode="tfidf")
    assert ranked[0] == ("right", 1.0)
    assert len(ranked) == 8


def test_a_share_is_counted_in_the_report_or_in_one_sentence(tmp_path):
    api.import_(tmp_path / "p.radbench", plain(apart="Dalak doğaldır. Overde kist var."))
    assert found(tmp_path / "p.radbench", "dalak kist", mode="words", threshold=1) == {"apart"}
    assert found(tmp_path / "p.radbench", "dalak kist", mode="words", threshold=1, scope="sentence") == set()


def test_reports_that_nobody_tagged_are_searched_by_their_extracted_findings(tmp_path):
    path = tmp_path / "plain.radbench"
    turkish = plain(
        carried="Safra kesesi doğal boyuttadır. Lümeninde iki adet taş izlenmiştir.",
        clean="Safra kesesinde taş saptanmamıştır. Sol üreterde taş görüldü.",
        heart="Kalp boyutları artmıştır.",
        supposed="Klinik kırık şüphesi halinde MR önerilir.",
        largest="Her iki böbrekte, büyüğü sağda 45 mm çapında kistler izlendi.",
        artery="Sol renal arterde kalsifikasyon mevcuttur.",
    )
    english = plain("en", wet="Small left pleural effusion. No pneumothorax.", dry="No effusion is seen.")
    api.import_(path, turkish + english)
    assert found(path, "kolelitiazis") == {"carried"}
    assert found(path, "kardiyomegali") == {"heart"}
    assert found(path, "fraktür") == found(path, "böbrekte kalsifikasyon") == set()
    assert found(path, "sağ böbrekte kist > 3 cm") == found(path, "sol böbrekte kist") == {"largest"}
    assert found(path, "sol böbrekte kist > 3 cm") == set()
    assert found(path, "fluid in the left pleura") == found(path, "no pneumothorax") == {"wet"}
    assert found(path, "right pleural effusion") == set()


def test_history_and_resolved_findings_are_left_out_unless_asked_for(tmp_path):
    def with_attribute(report, **attributes):
        return replace(report, phrases=tuple(replace(p, attributes=attributes) for p in report.phrases))

    old = with_attribute(tagged("old", "[1 Pnömoni|F+] öyküsü var.", "-"), history="yes")
    gone = with_attribute(tagged("gone", "[1 Pnömoni|F-] kaybolmuştur.", "-"), change="resolved")
    api.import_(tmp_path / "p.radbench", [old, gone])
    assert found(tmp_path / "p.radbench", "pnömoni") == set()
    assert found(tmp_path / "p.radbench", "pnömoni", history=True) == {"old", "gone"}


def test_a_result_shows_the_meaning_the_marks_and_what_goes_with_it(tmp_path):
    text = "📌 Sol böbrek alt polde kist izlendi. Ultrasonografi ile kontrol önerilir. Dalakta kalsifikasyon izlendi."
    api.import_(tmp_path / "p.radbench", plain(one=text))
    result = api.explain_search(tmp_path / "p.radbench", "sol renal kistler")
    [[wanted]] = result.understood
    assert (wanted["finding"], wanted["site"], wanted["side"]) == (["kist"], ["böbrek"], ["left"])
    [passage] = result.shown[0].passages
    assert [passage.text[slice(*mark)] for mark in passage.marks] == ["Sol", "böbrek", "polde", "kist"]
    assert result.summary.sites == [("sol böbrek", 1)]
    assert result.summary.findings == [("dalak: kalsifikasyon", 1)]
    assert result.summary.recommendations == [("Ultrasonografi ile kontrol önerilir.", 1)]


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("  ", {}, "no words"),
        ('"*" ()', {}, "no words"),
        ("sol ve", {}, "no finding and no place"),
        ("kist " * 200, {}, "longer than"),
        ("kist", {"size": "big"}, "a size is written"),
        ("kist", {"mode": "magic"}, "no mode"),
        ("kist", {"threshold": 2}, "between 0 and 1"),
        ("kist", {"mode": "words", "size": "> 1 mm"}, "only the search by meaning"),
    ],
)
def test_a_bad_query_gets_a_clear_message(shared_path, query, options, message):
    with pytest.raises(RadbenchError, match=message):
        api.search(shared_path, query, **options)


PIECES = ["sol", "her iki", "böbrekte", "kist", "ve", "veya", "yok", "çevresinde", ">", "5", "1,5-2 cm", "mm", "NEAR("]
PIECES += ['"', "*", ",", ";", "'", "_", "\0", "\u0301", "İ", "٣", "²", "\udc80", "📌", "büyük", "-", ":"]


@settings(derandomize=True, max_examples=250, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8), st.sampled_from(["", " "]), st.sampled_from(MODES))
def test_any_query_gets_an_answer_or_a_message(shared_path, pieces, gap, mode):
    with Searcher(shared_path) as searcher:
        searcher.update()
        try:
            hits = searcher.search(gap.join(pieces), Options(mode=mode)).hits
        except RadbenchError:
            return
    scores = [hit.score for hit in hits]
    assert scores == sorted(scores, reverse=True)
    assert all(0 < score <= 1 for score in scores)
    assert len({hit.id for hit in hits}) == len(hits)


def test_the_evaluation_counts_each_pair_of_a_query_and_a_report(shared_path, tmp_path):
    judged = [
        {"query": "sol böbrekte kist", "relevant": ["left", "beside"], "unjudged": ["doubted"]},
        {"query": "taş", "relevant": ["right"]},
    ]
    (tmp_path / "judged.jsonl").write_text("\n".join(map(json.dumps, judged)))
    *others, meaning = api.evaluate_search(shared_path, tmp_path / "judged.jsonl")
    assert (meaning["recall"], meaning["precision"], meaning["mean_f1"], meaning["map"]) == (2 / 3, 2 / 3, 0.75, 0.75)
    assert (others[0]["mode"], others[0]["recall"], others[0]["precision"]) == ("words", 1, 3 / 8)
    for line, message in (
        ('{"query": "kist"}', "line 1: expected"),
        ('{"query": "a", "relevant": ["x"]}', "no report"),
    ):
        (tmp_path / "judged.jsonl").write_text(line)
        with pytest.raises(RadbenchError, match=message):
            api.evaluate_search(shared_path, tmp_path / "judged.jsonl")
