import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Origin, Report
from radbench.document.segmentation import segmented
from radbench.language.pack import SHIPPED, analysed, load_pack
from tests.language.sentences import assert_tree, tokens_of, with_tokens


def test_turkish_sentence():
    tokens = tokens_of("Sol böbrek alt polünde kalın duvarlı kist izlenmedi.")
    assert [token.lemma for token in tokens] == ["sol", "böbrek", "alt", "pol", "kalın", "duvarlı", "kist", "izle", "."]
    assert [token.head for token in tokens] == [2, 4, 4, 8, 6, 7, 8, 0, 8]
    assert tokens[7].feats["Polarity"] == "Neg"
    assert tokens[4].head_group == 1  # it is the wall that is thick


def test_english_sentence():
    tokens = tokens_of("Small opacities were seen in the lower vertebrae.", "en")
    assert [token.lemma for token in tokens][:4] == ["small", "opacity", "be", "see"]
    assert tokens[7].lemma == "vertebra"
    assert [token.head for token in tokens] == [2, 4, 4, 0, 8, 8, 8, 4, 4]
    assert load_pack("en").term_key("Haemorrhages") == load_pack("en").term_key("hemorrhage")


def test_context_decides():
    pack = load_pack("tr")
    assert pack.ranked(["Mesanenin", "duvarı", "kalındır", "."], 1)[0].text == "duvar+Noun+P3"
    assert pack.ranked(["Lümende", "duvarı", "tutan", "kitle", "var", "."], 1)[0].text == "duvar+Noun+Acc"


def test_given_layers_stay():
    report = segmented(Report("r", "Mesane duvarı kalındır.", "tr"))
    changes = {0: {"lemma": "MESANE", "head": 3, "linked": Origin()}, 1: {"analysis": "duvar+Noun+Acc"}}
    [done] = analysed([with_tokens(report, changes)])
    first, second, *_ = tokens = done.sentences[0].tokens
    assert (first.lemma, first.head, first.linked, second.feats["Case"]) == ("MESANE", 3, Origin(), "Acc")
    assert_tree([token.head for token in tokens])
    assert list(analysed([done])) == [done]


def test_languages_mix_and_keep_their_order():
    texts = ["Dalakta kist yok.", "There is no cyst in the spleen.", "", "Solda sıvı izlendi."]
    reports = list(analysed(Report(str(number), text) for number, text in enumerate(texts)))
    assert [report.text for report in reports] == texts
    assert [reports[0].lang, reports[1].lang] == ["tr", "en"]
    assert [token.head for token in reports[3].sentences[0].tokens] == [token.head for token in tokens_of(texts[3])]


@pytest.mark.parametrize("lang", ["zz", "../tr", ""])
def test_a_language_without_a_pack_gets_a_plain_one(lang):
    report = replace(segmented(Report("r", "Bez zmian 5 .", "tr")), lang=lang or "x y")
    tokens = next(analysed([report])).sentences[0].tokens
    assert [(token.upos, token.head) for token in tokens] == [("X", 2), ("X", 3), ("NUM", 0), ("PUNCT", 3)]


def test_a_long_run_without_a_full_stop_is_one_tree():
    report = segmented(Report("r", "sağ böbrekte basit kist ve " * 400, "tr"))
    tokens = tuple(token for sentence in report.sentences for token in sentence.tokens)
    whole = replace(report, sentences=(replace(report.sentences[0], end=tokens[-1].end, tokens=tokens),))
    heads = [token.head for token in next(analysed([whole])).sentences[0].tokens]
    assert len(heads) == 2000
    assert_tree(heads)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(st.characters(exclude_categories=()), max_size=60), st.sampled_from(["tr", "en"]))
def test_any_text_gets_trees(text, lang):
    [report] = analysed([Report("r", text, lang)])
    for sentence in report.sentences:
        assert_tree([token.head for token in sentence.tokens])
        assert all(token.lemma and token.upos and token.deprel for token in sentence.tokens)


def test_words_need_no_heavy_library():
    code = "import sys; from radbench.language.pack import *; load_pack('tr').term_key('kistler'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "radbench.language.pack" in loaded
    assert not {"spacy", "numpy"} & set(loaded)


def test_a_pack_travels_to_a_worker_with_its_roots():
    pack = pickle.loads(pickle.dumps(load_pack("tr").adapted([], ["zonulada"])))
    assert pack.candidates("zonulada")[0].lemma == "zonulada"


@pytest.mark.parametrize("lang", ["tr", "en"])
def test_shipped_packs_are_small(lang):
    assert sum(path.stat().st_size for path in (SHIPPED / lang).rglob("*")) < 25_000_000
