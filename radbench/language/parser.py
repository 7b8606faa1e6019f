"""A pack's spaCy pipeline. Importing this takes a second or two, so it is done only when a parse is asked for."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self, cast

import spacy
from spacy.language import Language
from spacy.parts_of_speech import IDS  # type: ignore[import-not-found]
from spacy.tokens import Doc

from radbench.errors import RadbenchError
from radbench.language.analysis import Analysis
from radbench.language.component import GIVEN_HEADS, GraphParser, set_columns
from radbench.language.treebank import LONGEST_LESSON
from radbench.language.trees import Arc

_LONGEST_WORD = 80
# The pack does the tokenising, and the vocabulary would only be a list of the words seen.
_NOT_STORED = ["tokenizer", "vocab"]


class Parser:
    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self.component = cast(GraphParser, nlp.get_pipe("parser"))

    @classmethod
    def untrained(cls, lang: str, width: int = 100, depth: int = 2) -> Self:
        nlp = spacy.blank("xx", meta={"name": f"radbench_{lang}"})
        nlp.add_pipe("radbench_parser", name="parser", config={"width": width, "depth": depth})
        return cls(nlp)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls(spacy.load(folder, exclude=_NOT_STORED))
        except (OSError, ValueError):
            raise RadbenchError(f"{folder}: the parser is damaged; train the pack again") from None

    def save(self, folder: Path) -> None:
        self.nlp.to_disk(folder, exclude=_NOT_STORED)

    def doc(self, words: Sequence[str], analyses: Sequence[Analysis]) -> Doc:
        """One sentence, with what the analyser says of its words."""
        doc, add = Doc(self.nlp.vocab, words=[_storable(word) for word in words]), self.nlp.vocab.strings.add
        columns = [
            (
                add(_storable(analysis.stem + "".join(suffix.surface for suffix in analysis.inflection.suffixes))),
                add(_storable(analysis.lemma)),
                add(analysis.upos if analysis.upos in IDS else "X"),
                add(analysis.inflection.text),
            )
            for analysis in analyses
        ]
        set_columns(doc, ["NORM", "LEMMA", "POS", "TAG"], columns)
        return doc

    def parse(
        self, sentences: Sequence[tuple[Sequence[str], Sequence[Analysis], Sequence[int | None]]]
    ) -> list[list[Arc]]:
        """A tree for each sentence's words, analyses and given heads."""
        docs, places = [], []
        for number, (words, analyses, heads) in enumerate(sentences):
            for start, end in _pieces(analyses):
                doc = self.doc(words[start:end], analyses[start:end])
                inside = {0: 0} | {head: head - start for head in range(start + 1, end + 1)}
                doc.user_data[GIVEN_HEADS] = [head and inside.get(head) for head in heads[start:end]]
                docs.append(doc)
                places.append((number, start))
        trees: list[list[Arc]] = [[] for _ in sentences]
        roots: dict[int, int] = {}
        for (number, start), doc in zip(places, self.nlp.pipe(docs), strict=True):
            piece = [(0 if token.head.i == token.i else token.head.i + 1, token.dep_) for token in doc]
            joint = (roots[number], "parataxis") if start else (0, "root")
            roots.setdefault(number, [head for head, _ in piece].index(0) + 1)
            trees[number] += ((head + start, label) if head else joint for head, label in piece)
        return trees


def _storable(text: str) -> str:
    """spaCy takes no empty word and no lone surrogate."""
    return text[:_LONGEST_WORD].encode("utf-8", "replace").decode() or "_"


def _pieces(analyses: Sequence[Analysis]) -> Iterator[tuple[int, int]]:
    """The whole sentence, or stretches of it that end at punctuation or a verb where there is one."""
    start = 0
    while len(analyses) - start > LONGEST_LESSON:
        ends = range(start + LONGEST_LESSON // 2, start + LONGEST_LESSON // 6, -1)
        end = next((end for end in ends if analyses[end - 1].upos in ("PUNCT", "VERB")), ends[0])
        yield start, end
        start = end
    if analyses:
        yield start, len(analyses)
