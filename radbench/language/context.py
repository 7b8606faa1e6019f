"""The parts of a pack that look at a whole sentence: the disambiguator and the parser."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from radbench.document import Sentence, Token
from radbench.language.analysis import Analysis
from radbench.language.arrays import read_arrays
from radbench.language.ranker import SIZE, Ranker, Word, agreement, hashed, picks_of
from radbench.language.trees import Arc, around, chain, landing_group
from radbench.text.folding import lower

if TYPE_CHECKING:
    from radbench.language.parser import Parser

RANKER, PIPELINE, REHEARSAL = "ranker.npz", "pipeline", "rehearsal.json"  # in a pack's folder
PICKS, PARSER = "picks.npz", "parser.npz"  # in an adaptation
_CHUNK_WORDS = 4000  # scored at once, which bounds the memory


class ContextModels:
    def __init__(
        self,
        lang: str,
        candidates: Callable[[str], tuple[Analysis, ...]],
        folder: Path | None = None,
        adaptation: Mapping[str, bytes] | None = None,
    ) -> None:
        self._lang, self._folder, self._adaptation = lang, folder, adaptation or {}
        self.word = lru_cache(maxsize=1 << 16)(lambda word: Word.of(word, lower(word, lang), candidates(word)))
        self.ranker = Ranker()
        for source in (folder and folder / RANKER, self._adaptation.get(RANKER)):
            if isinstance(source, bytes) or (source and source.exists()):
                self.ranker.weights += read_arrays(source, {"weights": (SIZE,)})["weights"]
        self._picked_words: set[int] = set()
        self._picks: dict[int, int] = {}
        if PICKS in self._adaptation:
            picks = read_arrays(self._adaptation[PICKS], {"words": (-1,), "picks": (-1, 2)})
            self._picked_words, self._picks = set(picks["words"].tolist()), dict(picks["picks"].tolist())

    @property
    def has_general_parser(self) -> bool:
        return bool(self._folder and (self._folder / PIPELINE).is_dir())

    def new_parser(self) -> "Parser":
        """A copy of the general parser, or an untrained one where there is none."""
        from radbench.language.parser import Parser

        if self._folder and self.has_general_parser:
            return Parser.load(self._folder / PIPELINE)
        return Parser.untrained(self._lang)

    @cached_property
    def parser(self) -> "Parser | None":
        if PARSER not in self._adaptation:
            return self.new_parser() if self.has_general_parser else None
        parser = self.new_parser()
        parser.component.from_bytes(self._adaptation[PARSER])
        return parser

    def rankings(self, words: Sequence[str]) -> list[tuple[Analysis, ...]]:
        """The candidates of each word of a sentence, best first."""
        sentence = [self.word(word) for word in words]
        return [
            tuple(word.candidates[rank] for rank in sorted(range(len(scores)), key=scores.__getitem__, reverse=True))
            for word, scores in zip(sentence, self._scores([sentence]), strict=True)
        ]

    def _scores(self, sentences: Sequence[Sequence[Word]]) -> list[list[float]]:
        pieces = [s[start : start + _CHUNK_WORDS] for s in sentences for start in range(0, len(s), _CHUNK_WORDS)]
        scores: list[list[float]] = []
        waiting: list[Sequence[Word]] = []
        size = 0
        for piece in pieces:
            waiting.append(piece)
            size += len(piece)
            if size >= _CHUNK_WORDS:
                scores += self.ranker.scores(waiting)
                waiting, size = [], 0
        scores += self.ranker.scores(waiting)
        places = ((sentence, index) for sentence in sentences for index in range(len(sentence)))
        for row, (sentence, index) in zip(scores, places, strict=True) if self._picks else ():
            if hashed(sentence[index].form) in self._picked_words:
                picked = next((self._picks[key] for key in picks_of(sentence, index) if key in self._picks), None)
                for rank, candidate in enumerate(sentence[index].candidates):
                    row[rank] += 1000 * (hashed(candidate.text) == picked)
        return scores

    def best(self, encoded: Sequence[Sequence[Word]]) -> list[list[Analysis]]:
        """The best analysis of every word."""
        scores = iter(self._scores(encoded))
        return [[_best(word, next(scores)) for word in sentence] for sentence in encoded]

    def fitting(self, sentences: Sequence[tuple[list[str], Sentence]]) -> list[list[Analysis]]:
        """The best analysis of every word among those that agree most with what its token already says."""
        encoded = [[self.word(word) for word in words] for words, _ in sentences]
        scores = iter(self._scores(encoded))
        return [
            [_best(word, next(scores), token) for word, token in zip(words, sentence.tokens, strict=True)]
            for words, (_, sentence) in zip(encoded, sentences, strict=True)
        ]

    def filled(self, sentences: Sequence[tuple[list[str], Sentence]], parse: bool) -> Iterator[Sentence]:
        chosen = self.fitting(sentences)
        heads = [[token.head for token in sentence.tokens] for _, sentence in sentences]
        unparsed = [
            number
            for number, (_, sentence) in enumerate(sentences)
            if parse and any(token.head is None or token.deprel is None for token in sentence.tokens)
        ]
        if unparsed and self.parser:
            guessed = self.parser.parse([(sentences[n][0], chosen[n], heads[n]) for n in unparsed])
        else:
            guessed = [chain(chosen[number]) for number in unparsed]
        trees = {number: around(heads[number], arcs) for number, arcs in zip(unparsed, guessed, strict=True)}
        for number, (_, sentence) in enumerate(sentences):
            arcs: Sequence[Arc | None] = trees.get(number) or [None] * len(sentence.tokens)
            words = zip(sentence.tokens, chosen[number], arcs, strict=True)
            yield replace(sentence, tokens=tuple(_filled(*word, chosen[number]) for word in words))


def _best(word: Word, scores: list[float], token: Token | None = None) -> Analysis:
    if token and (token.analysis or token.lemma or token.upos or token.feats):
        feats = None if token.feats is None else dict(token.feats)
        scores = [
            score
            + 1e5 * (candidate.text == token.analysis)
            + 2000 * agreement(candidate, token.lemma, token.upos, feats)
            for score, candidate in zip(scores, word.candidates, strict=True)
        ]
    return word.candidates[scores.index(max(scores))]


def _filled(token: Token, analysis: Analysis, arc: Arc | None, sentence: Sequence[Analysis]) -> Token:
    head, deprel, group = token.head, token.deprel, token.head_group
    if arc and (head is None or deprel is None):
        head, deprel = arc[0], deprel or arc[1]
        if head and group is None and sentence[head - 1].inflection.suffixes:
            group = landing_group(deprel, sentence[head - 1])
    return Token(
        token.start,
        token.end,
        analysis.lemma if token.lemma is None else token.lemma,
        token.upos or analysis.upos,
        analysis.feats if token.feats is None else token.feats,
        token.analysis or analysis.text,
        head,
        deprel,
        group,
        token.picked,
        token.linked,
        token.form,
        token.extra,
    )
