from dataclasses import replace

import pytest

from radbench.document import Report, default_scheme
from radbench.document.segmentation import segmented
from radbench.language.pack import analysed
from radbench.rules.notation import NotationError
from radbench.rules.settings import RuleSettings
from radbench.rules.template_file import parse_templates
from radbench.rules.templates import TemplateSet, builtin_templates
from tests.rules.sentences import KIDNEY, keys, worded


def extracted(text, templates=None, lang="tr", analyse=True):
    report = segmented(Report("r", text, lang))
    report = next(analysed([report], parse=False)) if analyse else report
    return TemplateSet(RuleSettings(templates=((lang, templates),) if templates else ())).predict(report)


@pytest.mark.parametrize("analyse", [True, False])
def test_a_sentence_shaped_like_that_of_table_4_6(analyse):
    assert worded(extracted("Pnömotoraks, kolon duvarında ülser ve ödem.", analyse=analyse)) == {
        ("conjunction", "Pnömotoraks", "kolon duvarında"),
        ("location", "kolon duvarında", "ülser"),
        ("conjunction", "ülser", "ödem"),
        ("location", "kolon duvarında", "ödem"),
        ("location", "Pnömotoraks", "ülser"),
        ("location", "Pnömotoraks", "ödem"),
    }


def test_qualifiers_chain_to_their_head():
    report = extracted("Sağ böbrekte yaklaşık 9 mm çapında basit kist izlendi.")
    assert worded(report) == {
        ("locative_modifier", "Sağ", "böbrekte"),
        ("location", "böbrekte", "kist"),
        ("measurement", "9 mm", "çapında", "kist"),
        ("modifier", "basit", "kist"),
    }
    assert [phrase.label for phrase in sorted(report.phrases, key=lambda phrase: phrase.start)] == [
        *("position", "anatomy", "amount", "dimension", "qualifier", "finding")
    ]


def test_english():
    assert worded(extracted("There is a small nodule in the left upper lobe.", lang="en")) == {
        ("modifier", "small", "nodule"),
        ("location", "lobe", "nodule"),
        ("locative_modifier", "left", "lobe"),
        ("locative_modifier", "upper", "lobe"),
    }


@pytest.mark.parametrize(
    ("template", "text", "expected"),
    [
        ('"hipo"-<a> ...<b>', "dev hipodens lenf nodu", ("hipodens", "lenf nodu")),
        ("böbrek-<a> ...<b>", "böbreğin konturu", ("böbreğin", "konturu")),
        ("[numb]<a> adet<a> ...<b>", "3 adet taş", ("3 adet", "taş")),
        ("...<a> var<b> $", "taş var ama kist var.", ("taş var ama kist", "var")),
        ("...<a> ile ...<b> arasında", "mide ile dalak hilusu arasında", ("mide", "dalak hilusu")),
        ("...<a> İLE ...<b>", "KIRIK ile ÇIKIK", ("KIRIK", "ÇIKIK")),
    ],
)
def test_each_kind_of_template_word(template, text, expected):
    assert worded(extracted(text, f"@x\n{template}")) == {("x", *expected)}


def test_a_string_suffix_gives_way_to_an_analysis():
    templates = '@x\n...<a> -Loc ...<b>\n...<a> -"de" ...<b>'
    assert not extracted("mide ülseri", templates).relations
    assert extracted("mide ülseri", templates, analyse=False).relations


def test_leftovers_stay_unless_the_file_drops_them():
    templates = "@at\n...<a> -Loc ...<b>\n@q\nbasit<q> ...<h>\n@graph\nchain q from q to h"
    kept, dropped = (worded(extracted("dalakta basit kist", templates + end)) for end in ("", "\ndrop leftovers"))
    assert kept - dropped == {("at", "dalakta", "basit")} and ("at", "dalakta", "kist") in dropped


def test_given_phrases_are_used():
    predicted = TemplateSet().predict(replace(KIDNEY, relations=None))
    assert predicted.phrases == KIDNEY.phrases and keys(predicted) == keys(KIDNEY)


def test_a_language_without_templates_gets_no_relations():
    assert TemplateSet().predict(replace(KIDNEY, lang="../pl")).relations == ()


@pytest.mark.parametrize("lang", ["tr", "en"])
def test_the_built_in_templates_use_the_default_scheme(lang):
    for template in parse_templates(builtin_templates(lang)).templates:
        if kind := default_scheme().relation_type(template.meaning):
            assert {slot.role for slot in template.slots} - {""} <= {role.name for role in kind.roles}


@pytest.mark.parametrize(
    "text",
    ["^...<a> ve", "@x\n...<a> ^ve<b", '@x\n...<a> ^-"de', "@x\n^-Loc ...<a>", "@x\n^... ve ...", "@graph\n^spread x"],
)
def test_an_error_points_at_its_place(text):
    with pytest.raises(NotationError) as caught:
        parse_templates(text.replace("^", ""))
    assert caught.value.position == text.index("^")
