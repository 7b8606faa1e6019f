"""Trains a language pack from annotated sentences."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from radbench.language.analyser import WordAnalyser
from radbench.language.analysis import Analysis
from radbench.language.arrays import write_arrays
from radbench.language.context import PIPELINE, RANKER, REHEARSAL, ContextModels
from radbench.language.counting import root_lexicon, word_lexicon
from radbench.language.lexicon import read_roots
from radbench.language.pack import analyser_in
from radbench.language.ranker import Ranker, ranker_lessons
from radbench.language.suffixes import SuffixTable
from radbench.language.treebank import LONGEST_LESSON, GoldSentence
from radbench.progress import Progress, part, silent

_FOLDS = 4
_REHEARSED = 600


@dataclass(frozen=True)
class ParserSettings:
    epochs: int = 30
    width: int = 160
    depth: int = 2
    rate: float = 0.003

    @classmethod
    def suiting(cls, words: int, epochs: int = 0) -> "ParserSettings":
        """A small treebank needs more passes and a smaller network."""
        return cls(epochs or min(40, max(10, 600_000 // words)), width=100 if words < 50_000 else 160)


def train_morphology(
    lang: str, sentences: Sequence[GoldSentence], folder: Path, progress: Progress = silent
) -> list[list[Analysis]]:
    """Write the lexicon and the disambiguator, and return how each sentence is analysed by a pack that never saw it.

    Both the disambiguator and the parser must learn to cope with unknown words and with wrong choices, which a pack
    does not meet in its own training text. So each part of the text is analysed by what the other parts teach.
    """
    folds = [sentences[fold::_FOLDS] for fold in range(_FOLDS)]
    encoded, lessons = [], []
    for number, fold in enumerate(folds):
        progress(0.4 * number / _FOLDS, "Learning the words")
        others = [sentence for other in folds if other is not fold for sentence in other]
        models = ContextModels(lang, _analyser(lang, others, folder).candidates)
        encoded.append([[models.word(word.form) for word in sentence.words] for sentence in fold])
        lessons.append(ranker_lessons(encoded[-1], fold))
    chosen: list[list[Analysis]] = [[] for _ in sentences]
    for number, words in enumerate(encoded):
        progress(0.4 + 0.4 * number / _FOLDS, "Training the disambiguator")
        models.ranker = Ranker().trained([x for other in lessons if other is not lessons[number] for x in other], 2)
        chosen[number::_FOLDS] = models.best(words)
    progress(0.8, "Training the disambiguator")
    weights = Ranker().trained([lesson for fold in lessons for lesson in fold]).weights
    # Rounding away the faintest weights changes next to nothing and makes the file a third of the size.
    (folder / RANKER).write_bytes(write_arrays({"weights": (np.round(weights * 128) / 128).astype(np.float16)}))
    _analyser(lang, sentences, folder).lexicon.save(folder / "lexicon.json")
    return chosen


def _analyser(lang: str, sentences: Sequence[GoldSentence], folder: Path) -> WordAnalyser:
    listed = [root for path in sorted(folder.glob("*.txt")) for root in read_roots(path)]
    if (folder / "suffixes.tsv").exists():
        return analyser_in(folder, lang, root_lexicon(lang, sentences, listed, SuffixTable(folder)))
    return analyser_in(folder, lang, word_lexicon(lang, sentences, listed))


def train_parser(
    lang: str,
    sentences: Sequence[GoldSentence],
    analyses: Sequence[Sequence[Analysis]],
    folder: Path,
    settings: ParserSettings,
    progress: Progress = silent,
) -> None:
    from radbench.language.component import Lesson
    from radbench.language.parser import Parser

    parser, chance = Parser.untrained(lang, settings.width, settings.depth), random.Random(0)
    lessons = [
        Lesson(parser.doc([word.form for word in sentence.words], chosen), sentence)
        for sentence, chosen in zip(sentences, analyses, strict=True)
        if len(chosen) <= LONGEST_LESSON and any(word.heads for word in sentence.words)
    ]
    # A sentence's weight is how often it comes up in an epoch, on average.
    epochs = [
        [lesson for lesson in lessons for _ in range(int(lesson.gold.weight + chance.random()))]
        for _ in range(settings.epochs)
    ]
    parser.component.learn(epochs, settings.rate, progress)
    parser.save(folder / PIPELINE)


def save_rehearsal(sentences: Sequence[GoldSentence], folder: Path) -> None:
    """A sample of whole trees, to be mixed with a project's corrections so that the parser forgets nothing."""
    whole = [s for s in sentences if len(s.words) <= LONGEST_LESSON and all(len(word.heads) == 1 for word in s.words)]
    sample = random.Random(0).sample(whole, min(_REHEARSED, len(whole)))
    rows = [[(word.form, word.heads[0], word.deprel) for word in sentence.words] for sentence in sample]
    (folder / REHEARSAL).write_text(json.dumps(rows, ensure_ascii=False), encoding="utf-8")


def train_pack(
    lang: str, sentences: Sequence[GoldSentence], folder: Path, settings: ParserSettings, progress: Progress = silent
) -> None:
    """Fill `folder`. A suffix table, lists of roots and spellings that are already there are used."""
    analyses = train_morphology(lang, sentences, folder, part(progress, 0, 0.15))
    if any(word.heads for sentence in sentences for word in sentence.words):
        train_parser(lang, sentences, analyses, folder, settings, part(progress, 0.15, 1))
