"""Builds what term ranking learns from treebanks: the counts of general language, and the small Polish tagger.

Usage: python packaging/build_term_counts.py TREEBANKS
"""

import sys
from pathlib import Path

from radbench.language.scoring import as_report
from radbench.language.training import train_morphology
from radbench.language.treebank import read_treebanks
from radbench.mining.terms.counting import counted
from radbench.mining.terms.general import General
from radbench.mining.terms.grammar import FOLDER

# All under CC BY-SA.
TREEBANKS = {"en": "English-EWT", "tr": "Turkish-*", "pl": "Polish-PUD"}


def main(treebanks: Path, languages: list[str]) -> None:
    for lang in languages or TREEBANKS:
        sentences = list(read_treebanks(sorted(treebanks.glob(f"{TREEBANKS[lang]}/*.conllu"))))
        if lang == "pl":
            (FOLDER / lang).mkdir(exist_ok=True)
            train_morphology(lang, sentences, FOLDER / lang)
        # Tagged by the pack, not by the treebank, so that the keys are those that reports get.
        counts = counted((as_report(sentence, lang) for sentence in sentences), keep_identifiers=True)
        General.of(counts[lang]).save(FOLDER / f"{lang}.general.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
