"""Words as the grammar and the counts see them. Only the pack's disambiguator is used, never its parser."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from radbench.document import Sentence
from radbench.language.pack import Analysis, LanguagePack, load_pack, pack_in
from radbench.mining.terms.grammar import FOLDER, Grammar, Shape
from radbench.text.folding import fold, lower

_LONGEST_WORD = 40
_DOUBT = 4.0  # readings that cost at most this much more than the chosen one may be the ones that agree


class Word(NamedTuple):
    key: str  # one for all forms and spellings
    lemma: str
    upos: str
    shape: Shape | None  # None if it can be no part of a term


def tagging_pack(lang: str) -> LanguagePack:
    """The language's pack, or for want of one the small tagger that comes with its grammar."""
    pack = load_pack(lang)
    spare = [folder for folder in FOLDER.iterdir() if folder.name == lang]
    return pack_in(spare[0], lang) if spare and not pack.folder else pack


class Tagger:
    def __init__(self, pack: LanguagePack, grammar: Grammar) -> None:
        self.pack, self.grammar = pack, grammar
        self._word = lru_cache(maxsize=1 << 17)(self._new_word)

    def tagged(self, sentences: Sequence[Sequence[str]]) -> list[list[Word]]:
        context = self.pack.context
        chosen = context.best([[context.word(word) for word in words] for words in sentences])
        return [list(map(self._word, *pair)) for pair in zip(sentences, chosen, strict=True)]

    def tagged_as_given(self, words: list[str], sentence: Sentence) -> list[Word]:
        """The lemmas and tags that a file gave or a person picked are kept."""
        found = []
        chosen = self.pack.context.fitting([(words, sentence)])[0]
        for form, token, analysis in zip(words, sentence.tokens, chosen, strict=True):
            if token.upos:
                found.append(self._made(form, token.lemma or analysis.lemma, token.upos, [dict(token.feats or {})]))
            else:
                found.append(self._word(form, analysis))
        return found

    def _new_word(self, form: str, chosen: Analysis) -> Word:
        rivals = self.pack.candidates(form) if self.grammar.agreeing else ()
        alike = [other for other in rivals if other.upos == chosen.upos and other.cost <= chosen.cost + _DOUBT]
        return self._made(form, chosen.lemma, chosen.upos, [analysis.feats for analysis in (chosen, *alike)])

    def _made(self, form: str, lemma: str, upos: str, readings: list[dict[str, str]]) -> Word:
        grammar, folded = self.grammar, fold(form)
        own_class = next((name for name, shape in grammar.classes if shape.fullmatch(f"{form}/{upos}")), None)
        # A lemma guessed for an acronym would make AS of AIDS, and a participle is no form of its verb here.
        if own_class or (not form.isalpha() and upos not in ("NOUN", "PROPN")):
            lemma = form.partition("'")[0].partition("’")[0] or form
            lemma = lemma.removesuffix("s") if lemma[:-1].isupper() and len(lemma) > 2 else lemma
        else:
            lemma = lower(lemma, self.pack.lang)
        lemma = grammar.abbreviations.get(folded.rstrip("."), lemma)
        literal = f'"{lower(form, self.pack.lang)}"'
        category = literal if literal in grammar.categories else own_class or upos
        is_ignored = category != literal and (folded in grammar.ignored or fold(lemma) in grammar.ignored)
        shape = None
        if category in grammar.categories and not is_ignored and len(form) <= _LONGEST_WORD:
            kept = (frozenset(pair for pair in feats.items() if pair[0] in grammar.features) for feats in readings)
            shape = Shape(category, frozenset(kept))
        return Word(self.pack.spelling_key(lemma), lemma, upos, shape)
