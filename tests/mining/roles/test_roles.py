from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench import api
from radbench.document import Report, Sentence, Token
from radbench.document.markup import from_markup
from radbench.errors import RadbenchError
from radbench.mining.roles import ROLES
from radbench.mining.roles.frames import shipped_frames
from radbench.mining.roles.marking import Marker, with_suggested_roles
from radbench.mining.roles.propbank import read_propositions
from radbench.mining.roles.tags import with_roles
from radbench.mining.roles.tree import Tree


def parsed(written, lang="en"):
    """From words such as `seen/see/VERB/0/root/Voice=Pass`, so that no test depends on the parser."""
    tokens, text = [], ""
    for word, lemma, upos, head, deprel, *feats in (item.split("/") for item in written.split()):
        values = dict(feat.split("=") for feat in feats)
        tokens.append(Token(len(text), len(text) + len(word), lemma, upos, values, lemma, int(head), deprel))
        text += f"{word} "
    return Report("r", text, lang, sentences=(Sentence(0, len(text) - 1, tuple(tokens)),))


def roles(marker, report):
    [(_, predicates)] = marker.mark([report])
    return {each.text: {argument.text: argument.role for argument in each.arguments} for each in predicates}


def span(report, word):
    return report.text.index(word), report.text.index(word) + len(word)


def pressing(thing="mass"):
    return parsed(
        f"The/the/DET/2/det {thing}/{thing}/NOUN/3/nsubj compresses/compress/VERB/0/root "
        "the/the/DET/5/det ureter/ureter/NOUN/3/obj"
    )


@pytest.fixture(scope="module")
def builtin():
    return Marker()


def test_english_roles_out_of_the_box_follow_the_verb_and_its_voice(builtin):
    assert roles(builtin, pressing()) == {"compresses": {"The mass": "agent", "the ureter": "theme"}}
    passive = parsed(
        "Fluid/fluid/NOUN/4/nsubj:pass is/be/AUX/4/aux:pass not/not/PART/4/advmod seen/see/VERB/0/root "
        "in/in/ADP/6/case pelvis/pelvis/NOUN/4/obl ./x/PUNCT/4/punct"
    )
    assert roles(builtin, passive) == {"seen": {"Fluid": "theme", "not": "negation", "in pelvis": "place"}}


def test_turkish_roles_out_of_the_box_follow_the_cases_also_in_a_participle(builtin):
    report = parsed(
        "Dalakta/dalak/NOUN/5/obl/Case=Loc kapsüle/kapsül/NOUN/3/obl/Case=Dat uzanan/uzan/VERB/4/acl/VerbForm=Part "
        "yırtık/yırtık/NOUN/5/nsubj/Case=Nom izlendi/izle/VERB/0/root/Voice=Pass",
        "tr",
    )
    assert roles(builtin, report) == {
        "uzanan": {"kapsüle": "target", "yırtık": "theme"},
        "izlendi": {"Dalakta": "place", "kapsüle uzanan yırtık": "theme"},
    }


def test_a_language_without_a_corpus_gets_subjects_and_objects(builtin):
    assert roles(builtin, replace(pressing(), lang="xx")) == {
        "compresses": {"The mass": "theme", "the ureter": "theme"}
    }


@pytest.mark.parametrize("lang", ["tr", "en"])
def test_the_frames_name_only_known_roles(lang):
    assert set(shipped_frames(lang).roles) == set(ROLES)


def test_two_corrections_teach_the_labeller_and_suggestions_teach_nothing(builtin):
    lessons = [
        with_roles(r, span(r, "compresses"), {span(r, thing): "reason", span(r, "ureter"): "theme"})
        for thing in ("cyst", "stone")
        for r in [pressing(thing)]
    ]
    assert roles(Marker(lessons), pressing())["compresses"] == {"The mass": "reason", "the ureter": "theme"}
    [(_, [kept])] = builtin.mark(lessons[:1])
    assert (kept.tagged, [argument.role for argument in kept.arguments]) == (True, ["reason", "theme"])
    suggested = with_suggested_roles(*next(builtin.mark([pressing()])))
    assert {(r.type, r.suggested, *r.args) for r in suggested.relations} == {
        (role, True, "predicate", "argument") for role in ("agent", "theme")
    }
    with pytest.raises(RadbenchError, match="nothing to learn"):
        roles(Marker([suggested], from_scratch=True), pressing())


def test_roles_stand_on_the_phrases_that_are_there_and_can_be_changed():
    report = from_markup("Dün [1 safra kesesinde|A] [2 taş|F+] izlendi", "loc 1>2", "tr")
    verb, place = span(report, "izlendi"), span(report, "kesesinde")
    first = with_roles(report, verb, {span(report, "Dün"): "time", place: "source"})
    second = with_roles(first, verb, {place: "place"})
    assert [phrase.label for phrase in first.phrases] == ["anatomy", "finding", "predicate", "argument"]
    assert [phrase.label for phrase in second.phrases] == ["anatomy", "finding", "predicate"]
    assert [(r.type, r.args.get("argument")) for r in second.relations] == [("location", None), ("place", "p1")]


def propositions(path, count=6, last="ARG1"):
    rows = [
        "1\tNurses\tnurse\tNOUN\t_\t_\t2\tnsubj\t_\t_\t_\tARG0",
        "2\tlift\tlift\tVERB\t_\t_\t0\troot\t_\t_\tlift.01\tV",
    ]
    blocks = (
        "\n".join([f"# sent_id = {n}", "# lang = en", *rows, f"3\tbed{n}\tbed\tNOUN\t_\t_\t2\tobj\t_\t_\t_\t{last}"])
        for n in range(count)
    )
    path.write_text("\n\n".join(blocks) + "\n\n")
    return path


def test_universal_propositions_are_read_learned_and_scored(tmp_path):
    path = propositions(tmp_path / "up.conllu")
    report = next(read_propositions(path))
    words = {phrase.id: phrase.words(report.text) for phrase in report.phrases}
    assert [(r.type, *map(words.get, r.args.values())) for r in report.relations] == [
        *(("ARG0", "lift", "Nurses"), ("ARG1", "lift", "bed0"))
    ]
    figures = api.evaluate_roles(path, folds=3)
    assert (figures["given_arguments"]["right"], figures["found_arguments"]["f1"]) == (12, 1)
    other = propositions(tmp_path / "other.conllu", last="ARG2")
    assert api.evaluate_roles(other, learn=path)["given_arguments"]["f1"] == 0.5


def test_a_missing_column_and_too_many_folds_are_refused(tmp_path):
    with pytest.raises(RadbenchError, match=r"up.conllu, line 3: expected a column"):
        list(read_propositions(propositions(tmp_path / "up.conllu", last="")))
    with pytest.raises(RadbenchError, match="cannot make 9 folds"):
        api.evaluate_roles(propositions(tmp_path / "up.conllu"), folds=9)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 6), st.sampled_from(["nsubj", "acl", "conj", "obl"])), min_size=6, max_size=6))
def test_in_any_tree_even_with_cycles_an_argument_holds_its_head_and_not_its_predicate(arcs):
    report = parsed(" ".join(f"w/w/VERB/{head}/{deprel}" for head, deprel in arcs))
    tree = Tree(report.sentences[0], report.text)
    for predicate, found in shipped_frames("en").propositions(tree):
        for word in found:
            start, end = tree.span(word, predicate)
            assert start <= tree.tokens[word].start < end
            assert not start <= tree.tokens[predicate].start < end
