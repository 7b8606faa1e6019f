"""A sentence's candidate analyses. This runs in the learner's process, which has the language packs loaded."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from radbench.extraction.extractor import Extractor


class Reading(NamedTuple):
    text: str
    gloss: str
    lemma: str
    upos: str
    feats: dict[str, str]
    groups: tuple[str, ...]  # the letters of each inflectional group


def sentence_readings(extractor: "Extractor", lang: str, words: list[str], ui_lang: str) -> list[list[Reading]]:
    """For each word, its readings, best first."""
    pack = extractor.pack(lang)
    return [
        [
            Reading(
                each.text, each.gloss(ui_lang), each.lemma, each.upos, each.feats, tuple(g.surface for g in each.groups)
            )
            for each in pack.ranked(words, index)
        ]
        for index in range(len(words))
    ]
