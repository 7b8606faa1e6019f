"""Rebuilds a shipped language pack from the Universal Dependencies treebanks and the project's corpus.

    python packaging/build_packs.py tr TREEBANKS

TREEBANKS holds the folders Turkish-BOUN, Turkish-FrameNet, Turkish-GB, Turkish-Kenet, Turkish-PUD, Turkish-Penn and
English-EWT. What tests/benchmarks/language.py measures on is never trained on: BOUN's test file, one in six of its
other sentences, all of EWT but its train file, and one in eight of the corpus's trees.
"""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from corpus_trees import completed, partial_trees, trees
from harmonise import main_types, towards_boun

from radbench.language.pack import SHIPPED
from radbench.language.training import ParserSettings, save_rehearsal, train_pack
from radbench.language.treebank import GoldSentence, read_treebanks, set_aside

BOUN_ASIDE, CORPUS_ASIDE = 6, 8
SETTINGS = {"tr": ParserSettings(epochs=24), "en": ParserSettings(epochs=10)}
# How near each treebank is to BOUN's conventions and to the sentences of reports.
_OTHER_TURKISH = {"PUD": 0.9, "Kenet": 0.7, "Penn": 0.7, "GB": 0.5, "FrameNet": 0.4}


def turkish(treebanks: Path) -> list[GoldSentence]:
    paths = sorted(path for path in treebanks.glob("Turkish-BOUN/*.conllu") if "test" not in path.name)
    sentences = [main_types(sentence) for sentence in set_aside(list(read_treebanks(paths, 2)), BOUN_ASIDE)[0]]
    for style, (name, weight) in enumerate(_OTHER_TURKISH.items(), 1):
        sentences += map(
            towards_boun, read_treebanks(sorted(treebanks.glob(f"Turkish-{name}/*.conllu")), weight, style)
        )
    return sentences


def english(treebanks: Path) -> list[GoldSentence]:
    sentences = list(read_treebanks(treebanks.glob("English-EWT/*-train.conllu")))
    counts = Counter(word.deprel or "" for sentence in sentences for word in sentence.words)
    common = tuple(label for label, count in counts.items() if count >= 300)
    return [main_types(sentence, common) for sentence in sentences]


def training_sentences(lang: str, treebanks: Path) -> tuple[list[GoldSentence], list[GoldSentence]]:
    """All the sentences, and those of them that are the corpus's whole trees."""
    general = {"tr": turkish, "en": english}[lang](treebanks)
    if not general:
        sys.exit(f"{treebanks}: holds no treebank for {lang}")
    labels = tuple({word.deprel or "" for sentence in general for word in sentence.words})
    checked = completed(set_aside(trees(lang), CORPUS_ASIDE)[0], general)
    own = [main_types(sentence, labels)._replace(weight=2) for sentence in checked]
    return [*general, *own, *(sentence._replace(weight=0.6) for sentence in partial_trees(lang))], own


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("lang", choices=SETTINGS)
    options.add_argument("treebanks", type=Path)
    given = options.parse_args()

    def show(fraction: float, step: str) -> None:
        print(f"\r{fraction:4.0%} {step:30}", end="", file=sys.stderr)

    sentences, own = training_sentences(given.lang, given.treebanks)
    # The shipped pack stays usable until the new one is whole.
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(SHIPPED / given.lang, Path(scratch) / given.lang))
        train_pack(given.lang, sentences, folder, SETTINGS[given.lang], show)
        # Only the project's own sentences are shipped, never a treebank's.
        save_rehearsal(own, folder)
        sources = shutil.ignore_patterns("*.txt", "*.tsv", "grammar.json", "spellings.json")
        shutil.copytree(folder, SHIPPED / given.lang, ignore=sources, dirs_exist_ok=True)
    show(1, "Done\n")


if __name__ == "__main__":
    main()
