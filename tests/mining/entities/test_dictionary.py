from dataclasses import replace
from itertools import islice

import pytest

from radbench.document import Report
from radbench.document.markup import corpus, from_markup
from radbench.document.segmentation import segmented
from radbench.errors import RadbenchError
from radbench.extraction.passages import passages
from radbench.language.pack import load_pack
from radbench.mining.entities.classifier import TermClassifier
from radbench.mining.entities.dictionary import labelled
from radbench.mining.entities.usage import taught_terms, usages

ORGANS = ["dalak", "böbrek", "mesane", "pankreas", "mide", "kolon"]
ILLS = ["gastrit", "nefrit", "sistit", "kolit", "hepatit", "pankreatit"]
TAGGED = [from_markup(f"[1 {a}|A] içinde [2 {f}|F+] var.", lang="tr") for a, f in zip(ORGANS, ILLS, strict=True)]


def test_usage_counts_all_suffixed_forms_with_their_cases():
    reports = [Report("a", "Safra kesesinde taş var. SAFRA KESESİ dolu.", "tr"), Report("b", "Safra yok.", "tr")]
    bladder, absent = usages([("safra", "kesesi"), ("dalak",)], reports, load_pack("tr"))
    assert (bladder.frequency, bladder.markers, bladder.cohesion) == (2, {"Loc": 1, "Nom": 1}, 1)
    assert (absent.frequency, absent.tfidf) == (0, 0)
    assert 0 < bladder.tfidf < 1


def test_tags_teach_terms_with_their_adjectives_and_untagged_nouns_teach_none():
    report = segmented(from_markup("The patient has a [1 pleural|Q] [2 effusion|F+].", "mod 1>2", "en"))
    assert taught_terms(passages([report]), load_pack("en"), unlabelled=1) == {
        **{("pleural",): "qualifier", ("effusion",): "finding", ("pleural", "effusion"): "finding"},
        ("patient",): "",
    }


def test_both_classifiers_sort_terms_that_they_have_not_seen():
    pack, reports = load_pack("en"), [segmented(report) for report in islice(corpus("en"), 0, 1500, 2)]
    taught = taught_terms(passages(reports), pack)
    terms, labels = usages(list(taught), reports, pack), list(taught.values())
    classifier = TermClassifier(pack).fit(terms[::2], labels[::2])
    verdicts = classifier.predict(terms[1::2])
    for name in ("label", "svm", "tree"):
        assert sum(getattr(v, name) == label for v, label in zip(verdicts, labels[1::2], strict=True)) > 0.65 * len(
            verdicts
        )
    assert all(0 < rate < 0.4 for rate in classifier.error_rates.values())


def test_substrings_carry_over_and_her_own_tag_is_final():
    terms = [("kolesistit", "tr"), ("dalakta", "tr"), ("", "tr")]
    new, own, empty = labelled(terms, TAGGED, TAGGED, from_scratch=True)
    assert (new.label, new.tagged) == ("finding", False)
    assert (own.label, own.confidence, own.tagged, own.frequency, empty.frequency) == ("anatomy", 1, True, 1, 0)


def test_another_scheme_is_learned_without_the_corpus():
    other = [replace(r, phrases=tuple(replace(p, label=p.label[:3]) for p in r.phrases)) for r in TAGGED]
    assert [entry.label for entry in labelled([("kolesistit", "tr")], [], other)] == ["fin"]


def test_with_nothing_to_learn_from():
    assert [(entry.label, entry.is_sure) for entry in labelled([("nerka", "pl")], [])] == [("", False)]
    with pytest.raises(RadbenchError, match="at least 8 confirmed terms"):
        labelled([("dalak", "tr")], [], [replace(report, reviewed=()) for report in TAGGED], from_scratch=True)


@pytest.mark.slow
def test_the_corpus_alone_sorts_terms_of_both_languages():
    terms = [("sol böbrek üst polü", "tr"), ("loculated effusion", "en"), ("hasta", "tr"), ("hipodens", "tr")]
    assert [entry.label for entry in labelled(terms, [])] == ["anatomy", "finding", "", "qualifier"]
