"""What a pack learns from a project: added roots, picked analyses and corrected trees."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from radbench.document import Report, Sentence
from radbench.document.review import Confirmed
from radbench.language.analysis import Analysis
from radbench.language.arrays import write_arrays
from radbench.language.context import PARSER, PICKS, RANKER, REHEARSAL, ContextModels
from radbench.language.lexicon import ROOTS, added_root
from radbench.language.ranker import hashed, picks_of, ranker_lessons
from radbench.language.treebank import LONGEST_LESSON, GoldSentence, GoldWord
from radbench.language.trees import Arc
from radbench.progress import Progress, part

if TYPE_CHECKING:
    from radbench.language.component import Lesson
    from radbench.language.pack import LanguagePack

_EPOCHS = 12
_REPEATS = 2  # of each correction in an epoch
_RATE = 0.001
_MOST_WORDS = 150_000  # of corrected text over all epochs, which bounds the wait
_REHEARSED = 80  # general sentences in an epoch, at least


class _Taught(NamedTuple):
    """A sentence, and the places in it where a person settled the analysis or the arc."""

    words: list[str]
    sentence: Sentence
    analyses: list[int]
    arcs: list[int]


def learn(
    pack: "LanguagePack", reports: Iterable[Report], roots: Iterable[str], progress: Progress
) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    if written := sorted({f"{root.written} {root.pos}" for root in (added_root(text, pack.lang) for text in roots)}):
        files[ROOTS] = "\n".join(written).encode()
    taught = [lesson for report in reports if report.lang in (pack.lang, None) for lesson in _taught_in(report)]
    if picked := [lesson for lesson in taught if lesson.analyses]:
        progress(0.0, "Learning from picked analyses")
        files |= _learn_picks(pack.with_adaptation(files), picked)
    if linked := [lesson for lesson in taught if lesson.arcs and len(lesson.words) <= LONGEST_LESSON]:
        files |= _learn_trees(pack.with_adaptation(files), linked, part(progress, 0.1, 1))
    return files


def _taught_in(report: Report) -> Iterator[_Taught]:
    morphology, dependencies = Confirmed(report, "morphology"), Confirmed(report, "dependencies")
    for sentence in report.sentences or ():
        span, tokens = (sentence.start, sentence.end), list(enumerate(sentence.tokens))
        all_analyses, all_arcs = span in morphology, span in dependencies
        analyses = [
            at for at, t in tokens if (t.picked or all_analyses) and (t.analysis or t.lemma or t.upos or t.feats)
        ]
        arcs = [at for at, t in tokens if (t.linked or all_arcs) and t.head is not None]
        if analyses or arcs:
            yield _Taught(sentence.words(report.text), sentence, analyses, arcs)


def _rehearsal(pack: "LanguagePack") -> list[GoldSentence]:
    if not pack.folder or not (pack.folder / REHEARSAL).exists():
        return []
    rows = json.loads((pack.folder / REHEARSAL).read_text(encoding="utf-8"))
    return [
        GoldSentence(tuple(GoldWord(form, heads=(head,), deprel=label) for form, head, label in row)) for row in rows
    ]


def _chosen(models: ContextModels, sentences: Sequence[GoldSentence]) -> list[list[Analysis]]:
    return models.best([[models.word(word.form) for word in sentence.words] for sentence in sentences])


def _learn_picks(pack: "LanguagePack", taught: Sequence[_Taught]) -> Mapping[str, bytes]:
    """A pick is remembered with its context, so one is enough for that word. Other words gain from many picks."""
    models = pack.context
    encoded = [[models.word(word) for word in lesson.words] for lesson in taught]
    right, guessed = models.fitting([(lesson.words, lesson.sentence) for lesson in taught]), models.best(encoded)
    settled = [
        (words, at, wanted[at], guess[at])
        for lesson, words, wanted, guess in zip(taught, encoded, right, guessed, strict=True)
        for at in lesson.analyses
    ]
    mended = {words[at].form for words, at, wanted, guess in settled if wanted.text != guess.text}
    if not mended:
        return {}
    # Where picks disagree in one context, the commoner wins there, and narrower contexts tell them apart.
    votes: dict[int, list[int]] = {}
    for words, at, wanted, _ in settled:
        for context in picks_of(words, at) if words[at].form in mended else ():
            votes.setdefault(context, []).append(hashed(wanted.text))
    picks = [(context, max(dict.fromkeys(reversed(cast)), key=cast.count)) for context, cast in votes.items()]

    def annotated(forms: Sequence[str], analyses: Sequence[Analysis], places: Iterable[int]) -> GoldSentence:
        known = {at: (analyses[at].lemma, analyses[at].upos, analyses[at].feats) for at in places}
        return GoldSentence(tuple(GoldWord(form, *known.get(at, (None, None, None))) for at, form in enumerate(forms)))

    sentences = [annotated(lesson.words, wanted, lesson.analyses) for lesson, wanted in zip(taught, right, strict=True)]
    # The general sentences, as they are analysed now, hold the weights in place.
    general = _rehearsal(pack)[: 2 * _REHEARSED]
    for sentence, analyses in zip(general, _chosen(models, general), strict=True):
        sentences.append(annotated([word.form for word in sentence.words], analyses, range(len(analyses))))
    lessons = ranker_lessons([[models.word(word.form) for word in s.words] for s in sentences], sentences)
    change = models.ranker.trained(lessons, epochs=3, rate=0.01).weights - models.ranker.weights
    return {
        PICKS: write_arrays({"words": np.array(sorted(map(hashed, mended))), "picks": np.array(picks)}),
        RANKER: write_arrays({"weights": change.astype(np.float16)}),
    }


def _learn_trees(pack: "LanguagePack", taught: Sequence[_Taught], progress: Progress) -> Mapping[str, bytes]:
    """Each epoch mixes the corrections with general sentences: on corrections alone a parser forgets the rest."""
    from radbench.language.component import Lesson

    models, chance = pack.context, random.Random(0)
    parser = models.new_parser()
    analyses = models.fitting([(lesson.words, lesson.sentence) for lesson in taught])
    own = []
    for lesson, chosen in zip(taught, analyses, strict=True):
        words = [GoldWord(word) for word in lesson.words]
        for at in lesson.arcs:
            token = lesson.sentence.tokens[at]
            words[at] = words[at]._replace(heads=(token.head or 0,), deprel=token.deprel)
        own.append(Lesson(parser.doc(lesson.words, chosen), GoldSentence(tuple(words))))
    trained, sentences = models.has_general_parser, _rehearsal(pack)
    if trained:
        agreed, corrected = _verdicts(own, parser.component.predict([lesson.doc for lesson in own]))
        if not corrected:
            return {}
        # A relation that is mostly corrected shows a convention of the project's own, which must not be unlearned.
        disputed = {label for label, count in corrected.items() if count > max(2, agreed[label])}
        sentences = [s for s in sentences if not any(word.deprel in disputed for word in s.words)]
    general = [
        Lesson(parser.doc([word.form for word in sentence.words], chosen), sentence)
        for sentence, chosen in zip(sentences, _chosen(models, sentences), strict=True)
    ]
    size = _REPEATS * sum(len(lesson.doc) for lesson in own)
    count = max(1, min(_EPOCHS if trained else 4 * _EPOCHS, _MOST_WORDS // size))
    mixed = min(len(general), max(_REHEARSED, len(own)))
    epochs = [own * _REPEATS + chance.sample(general, mixed) for _ in range(count)]
    parser.component.learn(epochs, _RATE if trained else 3 * _RATE, progress)
    return {PARSER: parser.component.to_bytes()}


def _verdicts(lessons: Sequence["Lesson"], trees: Sequence[Sequence[Arc]]) -> tuple[Counter[str], Counter[str]]:
    """For each relation, how many of the parser's arcs the person left, and how many they changed."""
    agreed: Counter[str] = Counter()
    corrected: Counter[str] = Counter()
    for lesson, tree in zip(lessons, trees, strict=True):
        for word, (head, label) in zip(lesson.gold.words, tree, strict=True):
            if word.heads:
                same = word.heads[0] == head and word.deprel in (None, label)
                (agreed if same else corrected)[label] += 1
    return agreed, corrected
