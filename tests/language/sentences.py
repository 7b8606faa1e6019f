from dataclasses import replace

from radbench.document import Report
from radbench.language.pack import analysed


def tokens_of(text, lang="tr", pack=None, parse=True):
    [report] = analysed([Report("r", text, lang)], parse=parse, packs={lang: pack})
    return report.sentences[0].tokens


def with_tokens(report, changes):
    """The report, with fields of its first sentence's tokens changed."""
    sentence = report.sentences[0]
    tokens = tuple(replace(token, **changes.get(at, {})) for at, token in enumerate(sentence.tokens))
    return replace(report, sentences=(replace(sentence, tokens=tokens),))


def is_tree(heads):
    above = dict(enumerate(heads, 1))
    rooted = {0}
    while reached := {word for word, head in above.items() if head in rooted} - rooted:
        rooted |= reached
    return list(heads).count(0) == 1 and len(rooted) == len(heads) + 1


def assert_tree(heads):
    assert is_tree(heads), heads
