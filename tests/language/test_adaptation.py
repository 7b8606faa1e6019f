from dataclasses import replace

import numpy as np
import pytest

from radbench.document import Origin, Report, Review
from radbench.errors import RadbenchError
from radbench.language.arrays import write_arrays
from radbench.language.pack import analysed, load_pack
from tests.language.sentences import tokens_of, with_tokens


def suggested(text, lang="tr"):
    return next(analysed([Report("r", text, lang, reviewed=())]))


def test_an_added_root_wins_and_inflects():
    general = load_pack("tr")
    pack = general.adapted([], ["Zonulada", "flaplar ADJ"])
    assert general.candidates("zonulada")[0].lemma != "zonulada"
    assert [pack.candidates(word)[0].text for word in ("zonulada", "zonuladanın", "flaplar")] == [
        "zonulada+Noun",
        "zonulada+Noun+Gen",
        "flaplar+Adj",
    ]
    assert load_pack("en").adapted([], ["pars"]).candidates("pars")[0].lemma == "pars"


@pytest.mark.parametrize("root", ["", "iki kelime", "a/b", "x" * 100])
def test_a_bad_root_is_refused(root):
    with pytest.raises(RadbenchError, match="one word"):
        load_pack("tr").adapted([], [root])


def test_one_pick_mends_that_word_in_like_contexts_only():
    pick = {"analysis": "kanal+Noun+Acc", "lemma": None, "feats": None, "picked": Origin()}
    learned = load_pack("tr").adapted([with_tokens(suggested("Spinal kanalı dardır."), {1: pick})])
    pack = load_pack("tr").with_adaptation(learned.adaptation())
    assert tokens_of("Servikal kanalı dardır.", parse=False)[1].analysis == "kanal+Noun+P3"
    assert tokens_of("Servikal kanalı dardır.", pack=pack, parse=False)[1].analysis == "kanal+Noun+Acc"
    assert tokens_of("Safra kanalı içinde taş var.", pack=pack, parse=False)[1].analysis == "kanal+Noun+P3"
    assert tokens_of("Mesane duvarı kalındır.", pack=pack, parse=False)[1].analysis == "duvar+Noun+P3"


def test_suggestions_and_agreement_teach_nothing():
    report = suggested("Dalakta basit kist izlendi.")
    changed = with_tokens(report, {0: {"head": 3}})
    assert load_pack("tr").adapted([changed, replace(report, reviewed=None)]).adaptation() == {}


def test_corrected_trees_change_their_kind_of_sentence_and_no_other():
    organs = ["Dalakta", "Karaciğerde", "Mesanede", "Pankreasta", "Midede", "Böbrekte", "Overde", "Uterusta"]
    corrected = []
    for organ, finding in zip(organs, ["kist", "taş", "kitle", "nodül", "polip", "apse", "ödem", "skar"], strict=True):
        report = with_tokens(suggested(f"{organ} {finding} izlendi."), {0: {"head": 2, "deprel": "yer"}})
        corrected.append(replace(report, reviewed=(Review(0, len(report.text), ("dependencies",)),)))
    pack = load_pack("tr").with_adaptation(load_pack("tr").adapted(corrected * 3).adaptation())
    before, after = (tokens_of("Tiroidde hematom izlendi.", pack=chosen)[0] for chosen in (None, pack))
    assert (after.head, after.deprel) == (2, "yer") != (before.head, before.deprel)
    other = "Her iki böbreğin boyutları ve konturları doğaldır."
    assert [token.head for token in tokens_of(other, pack=pack)] == [token.head for token in tokens_of(other)]


@pytest.mark.parametrize("name", ["ranker.npz", "picks.npz", "parser.npz"])
@pytest.mark.parametrize("data", [b"not arrays", write_arrays({"weights": np.zeros(3), "keys": np.zeros(3)})], ids=len)
def test_a_damaged_adaptation_is_refused(name, data):
    with pytest.raises(RadbenchError, match="weights"):
        tokens_of("Kist yok.", pack=load_pack("tr").with_adaptation({name: data}))
