import pytest

from radbench.document import Report
from radbench.errors import RadbenchError, RadbenchWarning
from radbench.mining.causal.dictionary import read_patterns, write_patterns
from radbench.mining.causal.finding import find_causes
from radbench.mining.causal.patterns import Corpus, mine_patterns
from radbench.mining.causal.seeds import Seed, base_pattern, read_seeds, shipped_seeds


def reports(*texts, lang="en"):
    return [Report(f"r{number}", text, lang) for number, text in enumerate(texts)]


def scores(*texts, lang="en", **options):
    found = {each.id: each.score for each in find_causes(reports(*texts, lang=lang), **options).sentences}
    return [found[f"r{number}"] for number in range(len(texts))]


@pytest.fixture(scope="module")
def english():
    return mine_patterns(Corpus(), "en")


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_the_shipped_seeds_give_patterns(lang):
    seeds = shipped_seeds(lang)
    assert sum(base_pattern(seed) is not None for seed in seeds) >= 0.95 * len(seeds) > 40


def test_stating_a_cause_outranks_asking_for_one_and_stating_a_link(english):
    stated, asked, linked = scores(
        "The new drug can reduce the swelling (p = 0.01).",
        "Trials are needed to determine whether the new drug can reduce the swelling.",
        "The new drug is associated with the swelling.",
        patterns=english,
    )
    assert stated > 0.5 > asked > linked == 0


def test_turkish_causes():
    *causal, plain = scores(
        "Ameliyata sekonder değişiklikler izlendi.",
        "Lümende darlığa neden olan plak izlenmiştir.",
        "Solunum artefaktları nedeniyle değerlendirme kısıtlıdır.",
        "Sağ böbrekte kist izlendi.",
        lang="tr",
    )
    assert min(causal) >= 0.3
    assert plain == 0


def test_a_match_names_its_pattern_and_nouns_and_can_be_pruned(english):
    given = reports("It rains. The clot can lead to a stroke.")
    best, other = find_causes(given, patterns=english).sentences
    assert (best.span, best.pattern.wording, other.pattern) == ((10, 40), "X lead to Y", None)
    assert [best.sentence[slice(*span)] for span in best.pattern.nouns] == ["clot", "stroke"]
    assert find_causes(given, patterns=english, pruned=[best.pattern.path]).sentences[0].score == 0


def test_a_verb_that_joins_the_nouns_of_the_seeds_is_learned_and_another_is_not():
    pairs = [(a, b) for a in ("toxin", "virus", "trauma", "drug") for b in ("fever", "edema", "rash")]
    texts = [f"The {a} can {verb} the {b}." for a, b in pairs for verb in ("cause", "induce", "trigger", "provoke")]
    people = [(a, b) for a in ("nurse", "doctor", "student", "clerk", "author") for b in ("note", "book", "chart")]
    texts += [
        f"The {a} can {verb} the {b}."
        for a, b in people
        for verb in ["read", "use", "write", "find", "keep", "sign", "send", "open"]
    ]
    asked = "The dust can provoke the cough.", "The dust can keep the cough."
    assert scores(*asked) == [0, 0]
    learned, other = scores(*asked, corpus=reports(*texts))
    assert learned > 0.3
    assert other == 0


@pytest.mark.parametrize("text", ["The [mass] can compress the [vein].", "The mass can compress the vein."])
def test_a_seed_of_ones_own_counts(text):
    assert scores("The node can compress the airway.", seeds=[Seed(text, "en")])[0] > 0.5


def test_what_cannot_help_is_said():
    with pytest.warns(RadbenchWarning, match="seed 1 gives no pattern"):
        scores("One sentence.", seeds=[Seed("Yes.", "en")])
    with pytest.warns(RadbenchWarning, match="no usable sentence in en"):
        scores("One sentence.", corpus=reports("Bir cümle daha var.", lang="tr"))
    with pytest.warns(RadbenchWarning, match="no seed or pattern in the language 'xx'"):
        assert scores("Lorem ipsum dolor.", lang="xx") == [0]
    assert find_causes(reports("", " \n")).sentences == []


def test_identifiers_are_masked(english):
    given = reports("Patient name: Zorbek Quillfeather\nThe fall can cause pain.")
    assert "Quillfeather" not in repr(find_causes(given, patterns=english))
    assert "Quillfeather" in repr(find_causes(given, patterns=english, keep_identifiers=True))


def test_files_of_patterns_and_seeds(english, tmp_path):
    path = tmp_path / "file"
    write_patterns(english, path)
    assert read_patterns(path) == english
    path.write_text("# mine\nThe [mass] compresses the [vein].\n\n- The [mass] abuts the [vein].\n")
    assert [(seed.lang, seed.causal) for seed in read_seeds(path)] == [("en", True), ("en", False)]
    with pytest.raises(RadbenchError, match="file, line 1: not a pattern"):
        read_patterns(path)
    path.write_text("\nThe [mass] compresses it.")
    with pytest.raises(RadbenchError, match="file, line 2: put brackets"):
        read_seeds(path)
