import json

import pytest
from typer.testing import CliRunner

from radbench import api
from radbench.cli import app
from radbench.errors import RadbenchError
from radbench.language.pack import load_pack, user_packs
from radbench.paths import RESOURCES
from tests.language.sentences import tokens_of

TREES = sorted((RESOURCES / "corpus" / "en").glob("*.conllu"))


@pytest.fixture(autouse=True)
def forget_packs():
    yield
    load_pack.cache_clear()


def test_a_trained_pack_is_found_by_its_code():
    assert tokens_of("No nodules.", "xx")[1].upos == "X"
    arguments = ["pack", "xx", *map(str, TREES[:-1]), "--test", str(TREES[-1]), "--epochs", "6", "--json"]
    scores = json.loads(CliRunner().invoke(app, arguments).stdout)["scores"]
    assert scores["lemma"] > 85
    assert scores["las"] > 55
    token = tokens_of("There are small nodules.", "xx")[3]
    assert (token.lemma, token.upos) == ("nodule", "NOUN")
    assert [path.name for path in user_packs().iterdir()] == ["xx"]


@pytest.mark.parametrize(
    ("lang", "content", "message"),
    [
        ("../x", b"", "no language code"),
        ("tr", b"", "built-in"),
        ("xx", b"", "no CoNLL-U sentence"),
        ("xx", b"Dalakta kist yok.\n", "not CoNLL-U"),
        ("xx", b"\xff\xfe\x00", "not CoNLL-U"),
        ("xx", b"1\ta\ta\tX\t_\t_\t7\tdep\t_\t_\n", "sentence 1, word 1"),
        ("xx", b"1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n", "at least 10"),
    ],
)
def test_bad_input_installs_nothing(tmp_path, lang, content, message):
    (tmp_path / "bank.conllu").write_bytes(content)
    with pytest.raises(RadbenchError, match=message):
        api.pack(lang, tmp_path / "bank.conllu")
    assert not user_packs().exists()


def test_analyse_lists_candidates_best_first():
    rows = [json.loads(line) for line in CliRunner().invoke(app, ["analyse", "polünde", "--json"]).stdout.splitlines()]
    assert (rows[0]["rank"], rows[0]["gloss"], rows[0]["feats"]["Case"]) == (1, "pol · its · in", "Loc")
