"""Every sentence of the shipped corpus is well formed, and follows the default scheme."""

import conllu
import pytest

from radbench.document import default_scheme
from radbench.document.markup import corpus
from radbench.paths import RESOURCES
from radbench.text.folding import fold


@pytest.mark.parametrize(("lang", "least"), [("tr", 4000), ("en", 2000)])
def test_tagged_sentences(lang, least):
    reports, scheme = list(corpus(lang)), default_scheme()
    assert len({fold(report.text) for report in reports}) >= least
    for report in reports:
        text, phrases = report.text, report.phrases_by_id()
        assert not set(text) & set("[]|"), report.id
        assert len(phrases) == len(report.phrases), report.id
        for phrase in report.phrases:
            words = phrase.words(text)
            assert words == words.strip(" ,;:?"), report.id
            assert not text[phrase.end : phrase.end + 1].isalnum(), report.id
            assert not text[: phrase.start][-1:].isalnum(), report.id
            assert bool(phrase.assertion) == scheme.label(phrase.label).takes_assertion, report.id
        for relation in report.relations:
            assert len(set(relation.args.values())) == len(relation.args), report.id
            for role in scheme.relation_type(relation.type).roles:
                if role.name in relation.args or not role.optional:
                    assert phrases[relation.args[role.name]].label in (*role.labels, "dimension"), report.id


@pytest.mark.parametrize(("lang", "least"), [("tr", 1000), ("en", 500)])
def test_trees(lang, least):
    texts = {report.text for report in corpus(lang)}
    paths = (RESOURCES / "corpus" / lang).glob("*.conllu")
    trees = [tree for path in paths for tree in conllu.parse(path.read_text(encoding="utf-8"))]
    assert len(trees) >= least

    def size(node):
        return 1 + sum(map(size, node.children))

    for tree in trees:
        text = tree.metadata["text"]
        assert text in texts
        assert "".join(word["form"] for word in tree) == "".join(text.split())
        assert all(word["lemma"] and word["upos"] and word["deprel"] for word in tree), text
        assert [word["head"] for word in tree].count(0) == 1, text
        assert size(tree.to_tree()) == len(tree), text
