import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Report, Sentence, Token
from radbench.errors import RadbenchError, RadbenchWarning
from radbench.mining.terms import CONTEXTS, RANKINGS
from radbench.mining.terms.counting import abbreviates
from radbench.mining.terms.grammar import read_grammar
from radbench.mining.terms.ranking import ranked_terms


def terms(*texts, lang="en", **options):
    return {t.term: t for t in ranked_terms([Report(f"r{n}", t, lang) for n, t in enumerate(texts)], **options)}


def polish(*words):
    """A sentence of (form, lemma, part of speech, case, gender), all singular."""
    tokens, start = [], 0
    for form, lemma, upos, case, gender in words:
        tokens.append(Token(start, start + len(form), lemma, upos, {"Case": case, "Gender": gender, "Number": "Sing"}))
        start += len(form) + 1
    text = " ".join(word[0] for word in words)
    return Report("r", text, "pl", sentences=(Sentence(0, len(text), tuple(tokens)),))


def test_nested_phrases_are_counted_with_those_that_stand_alone():
    found = terms("There is a loculated pleural effusion.", "The pleural effusions are gone.", "No pleural effusion.")
    effusion = found["pleural effusion"]
    assert (effusion.frequency, effusion.nested, effusion.reports) == (3, 1, 3)
    assert next(iter(found)) == "pleural effusion"


def test_turkish_suffixes_and_capitals_make_one_term_and_a_case_ends_a_phrase():
    texts = ["Safra kesesinde taş izlendi.", "SAFRA KESESİ normaldir.", "Bugün safra kesesi doludur."]
    found = terms(*texts, lang="tr")
    [gallbladder] = [term for term in found.values() if term.base == "safra kese"]
    assert (gallbladder.term.lower().replace("i̇", "i"), gallbladder.frequency) == ("safra kesesi", 3)
    assert not [term for term in found.values() if "kese taş" in term.base]


def test_polish_adjectives_must_agree_and_genitives_attach():
    cyst, kidney = ("torbiel", "torbiel", "NOUN", "Nom", "Fem"), ("nerki", "nerka", "NOUN", "Gen", "Fem")
    agreeing = ranked_terms([polish(cyst, kidney, ("lewej", "lewy", "ADJ", "Gen", "Fem"))])
    assert {t.base for t in agreeing} == {"torbiel", "nerka", "nerka lewy", "torbiel nerka", "torbiel nerka lewy"}
    clashing = ranked_terms([polish(cyst, kidney, ("lewy", "lewy", "ADJ", "Nom", "Masc"))])
    assert {t.base for t in clashing} == {"torbiel", "nerka", "torbiel nerka"}


def test_polish_text_is_tagged_without_a_pack():
    assert "duży pęcherz" in {t.lower() for t in terms("To jest duży pęcherz.", lang="pl")}


def test_a_language_without_a_pack_is_named():
    with pytest.warns(RadbenchWarning, match="no pack tags the language 'xx'"):
        assert terms("Lorem ipsum.", lang="xx") == {}


def test_words_of_the_field_outrank_more_frequent_plain_ones():
    texts = ["The control group was small."] * 5 + ["He has cholecystitis."]
    assert next(iter(terms(*texts))) == "cholecystitis"
    assert next(iter(terms(*texts, ranking="c-value"))) == "control group"


def test_contrast_sinks_what_a_general_corpus_has_too():
    texts = ["The phone book is here."] * 5 + ["The bile duct is here."] * 3
    general = [Report("g", "The phone book is here.", "en")] * 4
    assert next(iter(terms(*texts, ranking="contrast", general=general))) == "bile duct"
    with pytest.raises(RadbenchError, match="no text in the reports' language"):
        terms(*texts, general=[Report("g", "Hava güzel.", "tr")])


@pytest.mark.parametrize(
    ("short", "phrase", "expected"),
    [("CBD", "common bile duct", True), ("CBD", "bile duct", False), ("PE", "patient with acute lung embolism", False)],
)
def test_abbreviations(short, phrase, expected):
    assert abbreviates(short, phrase) == expected


def test_names_of_people_are_no_terms_unless_kept():
    text = "Patient name: Zorbek Quillfeather\nThere is a cyst."
    assert not [term for term in terms(text) if "Quillfeather" in term]
    assert [term for term in terms(text, keep_identifiers=True) if "Quillfeather" in term]


def test_a_grammar_of_ones_own_and_its_faults(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text("""rules = ['TERM -> NOUN "of" DET? NOUN']""")
    assert list(terms("There is a fracture of the rib.", grammar=read_grammar(path))) == ["fracture of the rib"]
    faults = {"rules = ['TERM -> NP']": "uses NP", "rules = ['X']": "not of the form", "a = 1": "rules", "[": "own"}
    for written, message in faults.items():
        path.write_text(written)
        with pytest.raises(RadbenchError, match=message):
            read_grammar(path)


WORDS = ["sol", "böbrekte", "kist", "renal", "cyst", "(", ")", "BT", ".", "\n", "📌", "5", "-", "İ", "'", "type", "ve"]


@pytest.mark.filterwarnings("ignore:no pack tags")
@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join),
    st.sampled_from(["tr", "en", "pl", "xx"]),
    st.sampled_from(RANKINGS),
    st.sampled_from(CONTEXTS),
)
def test_any_text_gives_terms_that_are_in_it_best_first(text, lang, ranking, contexts):
    found = ranked_terms([Report("r", text, lang)], None, ranking, contexts, examples=1)
    assert [term.score for term in found] == sorted((term.score for term in found), reverse=True)
    for term in found:
        assert term.term in " ".join(text.split())
        assert " ".join(text[slice(*term.sightings[0].span)].split()) == term.sightings[0].words
