"""Trains the built-in extraction models on the project's corpus: `python packaging/build_models.py [LANG...]`.

Run it after the corpus, a language pack or the features change, since the models depend on all three.
"""

import argparse
from dataclasses import replace

from radbench.document.markup import corpus
from radbench.extraction.extractor import Extractor
from radbench.extraction.knowledge import MODELS
from radbench.extraction.model_file import inside, unpacked

PARTS = ("phrases", "relations", "rules", "svm")


def build(lang: str, parts: list[str]) -> None:
    path = MODELS / f"{lang}.model"
    model = Extractor(from_scratch=True).fit(corpus(lang), learners=parts)
    if set(parts) != set(PARTS) and path.exists():
        new = model.languages[lang]
        model.languages[lang] = replace(new, files=inside(lang, unpacked(path.read_bytes(), path.name)[1]) | new.files)
    model.save(path)
    print(f"{path.name}: {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=["tr", "en"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="retrain only these")
    arguments = parser.parse_args()
    for language in arguments.languages:
        build(language, list(arguments.parts))
