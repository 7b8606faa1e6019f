"""A language pack, and the stage that gives reports their analyses and trees."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from radbench.document import Report, Sentence, Token
from radbench.document.segmentation import segmented
from radbench.language.analyser import WordAnalyser
from radbench.language.analysis import Analysis, morpheme_tags
from radbench.language.lexicon import ROOTS, Lexicon, added_root
from radbench.language.spelling import Spellings
from radbench.language.suffix_analyser import SuffixAnalyser
from radbench.language.suffixes import SuffixTable
from radbench.paths import RESOURCES, home
from radbench.progress import Progress, silent

if TYPE_CHECKING:
    from radbench.language.context import ContextModels

__all__ = ["Analysis", "LanguagePack", "analysed", "load_pack", "morpheme_tags"]

SHIPPED = RESOURCES / "language"
LANGUAGE_CODE = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,31}")
_REMEMBERED = 1 << 17
_BATCH_WORDS = 3000


class LanguagePack:
    """All that is known of one language. It never changes: learning gives a new pack."""

    def __init__(
        self,
        lang: str,
        analyser: WordAnalyser,
        folder: Path | None = None,
        adaptation: Mapping[str, bytes] | None = None,
    ) -> None:
        self.lang, self.folder = lang, folder
        self._general, self._adaptation = analyser, dict(adaptation or {})
        self.analyser = analyser
        if ROOTS in self._adaptation:
            written = self._adaptation[ROOTS].decode("utf-8", "replace").splitlines()
            self.analyser = analyser.with_roots(added_root(line, lang) for line in written)
        spellings = folder and folder / "spellings.json"
        self._spellings = Spellings(spellings if spellings and spellings.exists() else None)
        self.candidates = lru_cache(maxsize=_REMEMBERED)(self.analyser.candidates)
        self.term_key = lru_cache(maxsize=_REMEMBERED)(self._term_key)

    def __reduce__(self) -> tuple[object, ...]:
        # A worker process loads the pack for itself.
        return _restored, (self.lang, self._adaptation)

    def _term_key(self, word: str) -> str:
        """One key for all suffixed forms and spellings of a term."""
        return self._spellings.key(self.candidates(word)[0].lemma)

    def spelling_key(self, lemma: str) -> str:
        """One key for all spellings of a word, with no suffix taken off."""
        return self._spellings.key(lemma)

    @cached_property
    def context(self) -> "ContextModels":
        """The disambiguator and the parser, which need numpy and so load only when they are asked for."""
        from radbench.language.context import ContextModels

        return ContextModels(self.lang, self.candidates, self.folder, self._adaptation)

    def ranked(self, words: Sequence[str], index: int) -> tuple[Analysis, ...]:
        """The candidates of `words[index]`, best first in its sentence."""
        return self.context.rankings(words)[index]

    def adapted(
        self, reports: Iterable[Report], roots: Iterable[str] = (), progress: Progress = silent
    ) -> "LanguagePack":
        """The general pack, having learned from the picks and corrected trees of these reports, and from new roots.

        A root is a noun such as `pyelonefrit`, or has its part of speech after a space: `distandü ADJ`.
        """
        from radbench.language.adaptation import learn

        return self.with_adaptation(learn(self, reports, roots, progress))

    def adaptation(self) -> dict[str, bytes]:
        """What `adapted` learned, as files to keep inside a model. Empty for the general pack."""
        return dict(self._adaptation)

    def with_adaptation(self, files: Mapping[str, bytes]) -> "LanguagePack":
        if files == self._adaptation:
            return self
        return LanguagePack(self.lang, self._general, self.folder, files)


def _restored(lang: str, adaptation: Mapping[str, bytes]) -> LanguagePack:
    return load_pack(lang).with_adaptation(adaptation)


def user_packs() -> Path:
    """Where the packs that a user has trained are kept."""
    return home() / "packs"


def analyser_in(folder: Path, lang: str, lexicon: Lexicon) -> WordAnalyser:
    if (folder / "suffixes.tsv").exists():
        return SuffixAnalyser(lang, lexicon, SuffixTable(folder))
    return WordAnalyser(lang, lexicon)


def pack_in(folder: Path, lang: str) -> LanguagePack:
    return LanguagePack(lang, analyser_in(folder, lang, Lexicon.load(folder / "lexicon.json")), folder)


@cache
def load_pack(lang: str) -> LanguagePack:
    """The shipped pack, else the user's, else a plain one that knows only words from numbers and punctuation."""
    if LANGUAGE_CODE.fullmatch(lang):
        folder = SHIPPED / lang if (SHIPPED / lang).is_dir() else user_packs() / lang
        if (folder / "lexicon.json").exists():
            return pack_in(folder, lang)
    return LanguagePack(lang, WordAnalyser(lang, Lexicon()))


def analysed(
    reports: Iterable[Report], *, parse: bool = True, packs: Mapping[str, LanguagePack] | None = None
) -> Iterator[Report]:
    """The reports in order, segmented, with the token layers that they lack. What is given or picked stays."""
    batch: list[Report] = []
    size = 0
    for report in map(segmented, reports):
        batch.append(report)
        size += 1 + sum(len(sentence.tokens) for sentence in report.sentences or ())
        if size >= _BATCH_WORDS:
            yield from _analysed_together(batch, parse, packs or {})
            batch, size = [], 0
    yield from _analysed_together(batch, parse, packs or {})


def _analysed_together(reports: list[Report], parse: bool, packs: Mapping[str, LanguagePack]) -> Iterator[Report]:
    def lacks(token: Token) -> bool:
        return None in (token.lemma, token.upos, token.feats, token.analysis) or (
            parse and (token.head is None or token.deprel is None)
        )

    waiting: dict[str, list[tuple[list[str], Sentence]]] = {}
    wanted = [[any(map(lacks, sentence.tokens)) for sentence in report.sentences or ()] for report in reports]
    for report, wants in zip(reports, wanted, strict=True):
        for sentence, want in zip(report.sentences or (), wants, strict=True):
            if want:
                waiting.setdefault(report.lang or "", []).append((sentence.words(report.text), sentence))
    done = {
        lang: (packs.get(lang) or load_pack(lang)).context.filled(sentences, parse)
        for lang, sentences in waiting.items()
    }
    for report, wants in zip(reports, wanted, strict=True):
        pairs = zip(report.sentences or (), wants, strict=True)
        sentences = tuple(next(done[report.lang or ""]) if want else sentence for sentence, want in pairs)
        yield replace(report, sentences=sentences) if any(wants) else report
