import io
import json
import unicodedata
import zipfile
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench import api
from radbench.document import Phrase, Relation, Report, Review, phrase_key, relation_key
from radbench.document.markup import corpus, from_markup
from radbench.document.serial import report_from_json, report_to_json
from radbench.errors import RadbenchError, RadbenchWarning
from radbench.extraction import METHODS
from radbench.extraction.extractor import Extractor
from radbench.extraction.findings import findings

TEXT = "Sağ tiroid lobunda 9 mm çapında solid nodül izlendi. Dalakta kist saptanmadı."


def extracted(report, model=None):
    [result] = (model or Extractor.builtin()).extract([report])
    return result


def links(report):
    phrases = report.phrases_by_id()
    return {(r.type, *(phrases[name].words(report.text) for name in r.args.values())) for r in report.relations}


@pytest.fixture(scope="module")
def few():
    return list(islice(corpus("tr"), 30))


@pytest.fixture(scope="module")
def small_model(few):
    return Extractor(from_scratch=True).fit(few)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_works_untrained(method):
    report = extracted(Report("r", TEXT), Extractor.builtin(method))
    assert ("location", "Dalakta", "kist") in links(report)
    assert all(tag.suggested for tag in report.phrases + report.relations)
    assert all(0 < relation.score <= 1 and relation.evidence for relation in report.relations)
    assert (report.text, report.lang, report.reviewed) == (TEXT, "tr", ())
    assert findings(report)[-1].assertion == "absent"
    assert Extractor.builtin(method).explain(report, report.relations[-1])


def test_english_with_coordination():
    report = extracted(Report("r", "No cyst or stone in the left kidney."))
    assert {("location", "kidney", "cyst"), ("location", "kidney", "stone")} <= links(report)


@pytest.mark.parametrize(
    "typed",
    [
        str.upper,
        lambda text: text.translate(str.maketrans("çğıöşü", "cgiosu")),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" mm ", " mm\r\n"),
    ],
)
def test_the_way_of_typing_changes_no_finding(typed):
    def rows(text):
        return [(f.assertion, f.side, f.size_mm, len(f.phrases)) for f in findings(extracted(Report("r", text)))]

    assert rows(typed(TEXT)) == rows(TEXT) == [("present", "right", (9,), 6), ("absent", None, (), 2)]


def test_given_layers_stay_and_count_as_confirmed():
    given = (Phrase("a", 0, 5, "anatomy"), Phrase("b", 8, 12, "finding"))
    report = extracted(Report("r", "Dalakta kist ve taş yok.", phrases=given))
    assert [(p.id, p.end, p.assertion) for p in report.phrases] == [("a", 5, None), ("b", 12, "absent")]
    assert links(report) == {("location", "Dalak", "kist")}
    assert report.reviewed == (Review(0, 24, ("phrases",)),)
    assert extracted(Report("r", TEXT, phrases=(), relations=())).phrases == ()


def test_phrases_without_labels_are_linked_and_stay_unlabelled():
    report = extracted(Report("r", "Dalakta kist var.", phrases=(Phrase("a", 0, 7), Phrase("b", 8, 12))))
    assert links(report) == {("location", "Dalakta", "kist")}
    assert [phrase.label for phrase in report.phrases] == ["", ""]


def test_titles_and_headings_are_not_tagged():
    report = extracted(Report("r", "BEYİN BT\nBULGULAR: Kanama yok."))
    assert [phrase.words(report.text) for phrase in report.phrases] == ["Kanama"]


def test_suggestions_respect_her_tags_and_rejections():
    first = extracted(Report("r", TEXT))
    own = Phrase("own", TEXT.index("solid"), TEXT.index(" izlendi"), "finding", "present")
    rejected = (phrase_key(first.phrases[0]), relation_key(first.relations[-1], first.phrases_by_id()))
    again = Extractor.builtin().suggest(replace(first, phrases=(*first.phrases, own), rejected=rejected))
    assert own in again.phrases
    assert not [p for p in again.phrases if p != own and p.start < own.end and own.start < p.end]
    keys = {*map(phrase_key, again.phrases), *(relation_key(r, again.phrases_by_id()) for r in again.relations)}
    assert keys.isdisjoint(rejected)


def test_a_projects_tags_go_on_top_of_the_built_in_model():
    def tagged(site, device):
        report = from_markup(f"[1 {site}|A] [2 {device}|F+] izlendi.", "loc 1>2", "tr", f"{site}-{device}")
        return replace(report, phrases=(report.phrases[0], replace(report.phrases[1], label="device", assertion=None)))

    reports = [
        tagged(site, device) for site in ("Midede", "Trakeada", "Mesanede") for device in ("sonda", "tüp", "stent")
    ]
    model = Extractor().fit(reports, learners=("phrases", "relations"))
    report = extracted(Report("r", "Koledokta stent izlendi."), model)
    assert [phrase.label for phrase in report.phrases] == ["anatomy", "device"]
    assert links(report) == {("location", "Koledokta", "stent")}
    assert links(extracted(Report("r", TEXT), model)) == links(extracted(Report("r", TEXT)))


def test_any_scheme_with_three_roles():
    def dose(drug, amount, route):
        text = f"Gave {drug} {amount} by {route} today."
        words = {"drug": drug, "amount": amount, "route": route}
        phrases = tuple(Phrase(role, text.index(w), text.index(w) + len(w), role.upper()) for role, w in words.items())
        return Report(text, text, "en", phrases=phrases, relations=(Relation("r1", "dose", {r: r for r in words}),))

    drugs, routes = ("iodine", "barium", "saline", "heparin"), ("mouth", "vein", "tube")
    model = Extractor().fit([dose(d, f"{n + 2} ml", r) for n, d in enumerate(drugs) for r in routes])
    assert links(extracted(Report("r", "Gave insulin 9 ml by vein today.", "en"), model)) == {
        ("dose", "insulin", "9 ml", "vein")
    }


def test_one_seed_gives_one_model_which_holds_no_sentence(few, small_model):
    data = small_model.to_bytes()
    assert Extractor(from_scratch=True).fit(few).to_bytes() == data
    loaded = Extractor.from_bytes(data)
    assert extracted(Report("r", TEXT), loaded) == extracted(Report("r", TEXT), small_model)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert not [r for r in few if r.text.encode() in content or json.dumps(r.text).encode() in content]


def test_a_damaged_or_newer_model_is_refused_by_name(tmp_path, small_model):
    data, path = small_model.to_bytes(), tmp_path / "mine.model"
    middle = len(data) // 2
    for damaged in (b"", data[:middle], data[:middle] + b"damage" + data[middle + 6 :]):
        path.write_bytes(damaged)
        with pytest.raises(RadbenchError, match=r"mine\.model.*damaged"):
            Extractor.load(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("model.json", '{"format": 2}')
    with pytest.raises(RadbenchError, match=r"mine\.model.*newer version"):
        Extractor.load(path)


def test_nothing_confirmed_is_a_clear_message():
    for reports in ([], [Report("r", TEXT)], [extracted(Report("r", TEXT))]):
        with pytest.raises(RadbenchError, match="nothing to learn from"):
            Extractor().fit(reports)


@pytest.mark.parametrize("method", ["auto", "rules", "svm"])
def test_one_example_contradictions_and_crossing_relations_give_a_model(method):
    one = from_markup("[1 Dalakta|A] [2 kist|F+] var.", "loc 1>2", "tr")
    crossing = from_markup("[1 Dalak|A] normal. [2 Kist|F+] var.", "loc 1>2", "tr")
    assert extracted(Report("r", one.text), Extractor(method, from_scratch=True).fit([one])).phrases
    with pytest.warns(RadbenchWarning, match="1 of 2 relations cross sentences") as warned:
        model = Extractor(method, from_scratch=True).fit([one, replace(one, relations=()), crossing])
    assert len(warned) == 1
    assert extracted(Report("r", one.text), model).relations is not None


def test_a_model_that_learned_no_relations_serves_every_method():
    model = Extractor().fit([replace(from_markup("[1 Dalak|A] normal.", lang="tr"), relations=None)], learners=())
    assert ("location", "Dalakta", "kist") in links(extracted(Report("r", TEXT), model.with_method("rules")))


def test_a_model_of_a_language_that_cannot_be_detected_takes_reports_to_be_in_it():
    model = Extractor().fit([from_markup("[1 Zyste|F+] in der [2 Milz|A].", "loc 2>1", "de")])
    report = extracted(Report("r", "Zyste in der Milz."), model)
    assert (report.lang, links(report)) == ("de", {("location", "Milz", "Zyste")})


def test_training_never_overwrites_its_input(tmp_path):
    path = tmp_path / "tagged.jsonl"
    path.write_text(line := json.dumps(report_to_json(from_markup("[1 Kist|F+] var.", lang="tr"))))
    with pytest.raises(RadbenchError, match="never overwritten"):
        api.train(path, path, from_scratch=True)
    assert path.read_text() == line


@pytest.mark.parametrize("lang", ["TR", "tr-TR", "tr_TR"])
def test_a_language_may_be_stated_with_its_region(lang):
    assert links(extracted(report_from_json({"id": "r", "text": TEXT, "lang": lang}))) == links(
        extracted(Report("r", TEXT))
    )


def test_a_run_of_2000_words_without_a_full_stop():
    assert len(extracted(Report("r", "sol böbrekte kist ve " * 500)).phrases) >= 1000


WORDS = st.sampled_from([*TEXT.split(), "(", ")", "?", ",", "\n", "SONUÇ:", "no", "or", "/", "📌", "\u0308", "yok"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.one_of(st.text(max_size=40), st.lists(WORDS, max_size=30).map(" ".join)), st.sampled_from(["tr", "en"]))
def test_any_text_gives_a_valid_report(text, lang):
    report = extracted(Report("r", text, lang))
    assert report_from_json(report_to_json(report)) == report
    assert all(row.text in text for row in findings(report))


@pytest.mark.parametrize("method", ["auto", "rules"])
def test_a_relation_type_added_to_the_default_scheme_is_learned(method):
    def tagged(site, finding):
        report = from_markup(f"[1 {site}|A] [2 {finding}|F+] izlendi.", "loc 1>2", "tr", site)
        added = Relation("r2", "harbours", {"host": "p1", "guest": "p2"})
        return replace(report, relations=(*report.relations, added))

    reports = [tagged("Midede", "ülser"), tagged("Kolonda", "polip"), tagged("Overde", "kitle")]
    model = Extractor(method)
    model.fit(reports, learners=model.deciding_learners[1:])
    assert ("harbours", "Dalakta", "kist") in {
        (kind, *sorted(words)) for kind, *words in links(extracted(Report("r", "Dalakta kist izlendi."), model))
    }
