"""Edits of the token layers. Sentences and tokens are given by their index from 0; heads count from 1."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from operator import attrgetter

from radbench.document.edits.common import NOBODY, editable, trimmed
from radbench.document.edits.reviewing import TAG_LAYERS, unconfirm
from radbench.document.report import LAYERS, Origin, Report, Sentence, Token
from radbench.document.review import Confirmed
from radbench.errors import RadbenchError

TOKEN_LAYERS = tuple(layer for layer in LAYERS if layer not in TAG_LAYERS)
# All of a token but its offsets, in the order of its fields.
token_annotation = attrgetter(*(field.name for field in fields(Token)[2:]))


def pick(
    report: Report,
    sentence: int,
    token: int,
    analysis: str,
    lemma: str,
    upos: str,
    feats: Mapping[str, str],
    *,
    by: Origin = NOBODY,
) -> Report:
    """Choose one of a word's analyses."""
    tokens = list(_sentence(report, sentence, token).tokens)
    tokens[token] = replace(tokens[token], analysis=analysis, lemma=lemma, upos=upos, feats=dict(feats), picked=by)
    return _with_tokens(report, sentence, tokens)


def set_head(
    report: Report,
    sentence: int,
    token: int,
    head: int | None,
    deprel: str | None = None,
    head_group: int | None = None,
    *,
    by: Origin = NOBODY,
) -> Report:
    """Draw the token's arc: to a token counted from 1, to the root with 0, or to nothing with None."""
    tokens = list(_sentence(report, sentence, token).tokens)
    if head is not None and not 0 <= head <= len(tokens):
        raise RadbenchError("an arc must stay inside its sentence")
    if head and token + 1 in _ancestry(tokens, head):
        raise RadbenchError("this arc would make a cycle")
    if head is None:
        tokens[token] = unlinked(tokens[token])
    else:
        tokens[token] = replace(tokens[token], head=head, deprel=deprel, head_group=head_group, linked=by)
    return _with_tokens(report, sentence, tokens)


def split_token(report: Report, offset: int) -> Report:
    """Cut the token at a place in the text. Its first half keeps the arcs; both halves are analysed anew."""
    for number, sentence in enumerate(report.sentences or ()):
        for index, token in enumerate(sentence.tokens):
            if token.start < offset < token.end:
                halves = [trimmed(report.text, span) for span in ((token.start, offset), (offset, token.end))]
                new = [Token(*half) for half in halves if half[0] < half[1]]
                return _reopened(
                    _with_tokens(report, number, spliced(sentence.tokens, index, index + 1, new)), sentence
                )
    raise RadbenchError("there is no token to split here: put the cursor inside a word")


def join_tokens(report: Report, sentence: int, token: int) -> Report:
    """Make one token of this one and the next."""
    old = _sentence(report, sentence, token)
    if token + 1 == len(old.tokens):
        raise RadbenchError("this is the last token of its sentence: join the sentences first")
    joined = Token(old.tokens[token].start, old.tokens[token + 1].end)
    return _reopened(_with_tokens(report, sentence, spliced(old.tokens, token, token + 2, [joined])), old)


def split_sentence(report: Report, offset: int) -> Report:
    """Start a new sentence at a place in the text. Phrases and relations stay; arcs across the cut go."""
    sentences = report.sentences or ()
    number = next((n for n, sentence in enumerate(sentences) if sentence.start < offset < sentence.end), None)
    if number is None:
        raise RadbenchError("there is no sentence to split here: put the cursor inside one")
    if any(token.start < offset < token.end for token in sentences[number].tokens):
        report = split_token(report, offset)
    old = _sentence(report, number)
    cut = sum(token.start < offset for token in old.tokens)
    if cut in (0, len(old.tokens)):
        raise RadbenchError("each half of the sentence needs a word")
    first, second = spliced(old.tokens, cut, len(old.tokens), []), spliced(old.tokens, 0, cut, [])
    halves = Sentence(old.start, first[-1].end, first, old.extra), Sentence(second[0].start, old.end, second)
    report = replace(editable(report), sentences=(*sentences[:number], *halves, *sentences[number + 1 :]))
    return unconfirm(report, (old.start, old.end), ["dependencies"])


def join_sentences(report: Report, sentence: int) -> Report:
    """Make one sentence of this one and the next. It stays confirmed only if both were."""
    sentences = report.sentences or ()
    if not 0 <= sentence < len(sentences) - 1:
        raise RadbenchError("there is no next sentence to join")
    first, second = sentences[sentence : sentence + 2]
    shift = len(first.tokens)
    moved = (replace(token, head=token.head + shift) if token.head else token for token in second.tokens)
    joined = Sentence(first.start, second.end, (*first.tokens, *moved), first.extra)
    report = replace(editable(report), sentences=(*sentences[:sentence], joined, *sentences[sentence + 2 :]))
    span = (joined.start, joined.end)
    return unconfirm(report, span, [x for x in LAYERS if x == "dependencies" or span not in Confirmed(report, x)])


def unlinked(token: Token) -> Token:
    return replace(token, head=None, deprel=None, head_group=None, linked=None)


def analysed_as(token: Token, other: Token) -> Token:
    return replace(
        token, lemma=other.lemma, upos=other.upos, feats=other.feats, analysis=other.analysis, picked=other.picked
    )


def linked_as(token: Token, other: Token) -> Token:
    return replace(token, head=other.head, deprel=other.deprel, head_group=other.head_group, linked=other.linked)


def spliced(tokens: Sequence[Token], start: int, stop: int, new: Sequence[Token]) -> tuple[Token, ...]:
    """Put `new` in the place of `tokens[start:stop]`. The first new token inherits their arcs, in and out."""
    shift = len(new) - (stop - start)
    replaced = range(start + 1, stop + 1)

    def follow(token: Token) -> Token:
        if not token.head or token.head <= start:
            return token
        if token.head > stop:
            return replace(token, head=token.head + shift) if shift else token
        return replace(token, head=start + 1, head_group=None) if new else unlinked(token)

    new = list(new)
    if new and replaced:
        # An arc that leads back into the replaced tokens would become a cycle.
        outward = [tokens[p - 1] for p in replaced if not any(above in replaced for above in _ancestry(tokens, p)[1:])]
        top = max(outward, key=lambda token: token.head is not None)
        new[0] = follow(replace(new[0], head=top.head, deprel=top.deprel, head_group=top.head_group, linked=top.linked))
    return (*map(follow, tokens[:start]), *new, *map(follow, tokens[stop:]))


def _ancestry(tokens: Sequence[Token], position: int) -> list[int]:
    """The position and all those above it, counted from 1."""
    path = [position]
    while head := tokens[path[-1] - 1].head:
        path.append(head)
    return path


def _sentence(report: Report, sentence: int, token: int | None = None) -> Sentence:
    sentences = report.sentences or ()
    if not 0 <= sentence < len(sentences) or (token is not None and not 0 <= token < len(sentences[sentence].tokens)):
        raise RadbenchError("the report has no such word")
    return sentences[sentence]


def _with_tokens(report: Report, number: int, tokens: Sequence[Token]) -> Report:
    sentences = list(report.sentences or ())
    sentences[number] = replace(sentences[number], tokens=tuple(tokens))
    return replace(editable(report), sentences=tuple(sentences))


def _reopened(report: Report, sentence: Sentence) -> Report:
    return unconfirm(report, (sentence.start, sentence.end), TOKEN_LAYERS)
