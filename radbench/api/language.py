"""Analysing words, and training packs for other languages."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from radbench.errors import RadbenchError
from radbench.language.pack import LANGUAGE_CODE, SHIPPED, Analysis, load_pack, pack_in, user_packs
from radbench.language.treebank import GoldSentence, read_treebanks
from radbench.progress import Progress, silent
from radbench.text.detect import detect_language
from radbench.text.tokens import token_spans

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_FEWEST_SENTENCES = 10


def analyse(text: str, lang: str | None = None) -> list[tuple[str, tuple[Analysis, ...]]]:
    """Each word of a phrase or sentence with its candidate analyses, best first."""
    pack = load_pack(lang or detect_language(text))
    words = [text[start:end] for start, end in token_spans(text, 0, len(text))]
    ranked = pack.context.rankings(words) if len(words) > 1 else map(pack.candidates, words)
    return list(zip(words, ranked, strict=True))


def pack(lang: str, treebanks: Paths, test: Paths = (), epochs: int = 0, progress: Progress = silent) -> dict[str, Any]:
    """Train a pack from CoNLL-U files and install it for this user, in place of an earlier one for that language.

    Returns its folder and size, and its scores on `test` if given. With 0 epochs their number suits the treebank.
    """
    from radbench.language.scoring import score_pack
    from radbench.language.training import ParserSettings, save_rehearsal, train_pack

    if not LANGUAGE_CODE.fullmatch(lang):
        raise RadbenchError(f"{lang!r} is no language code: use letters, digits and hyphens, such as pl or pt-BR")
    if (SHIPPED / lang).is_dir():
        raise RadbenchError(f"{lang} has a built-in pack, which `radbench train` adapts; choose another code")
    sentences, unseen = _sentences(treebanks), _sentences(test)
    if sum(any(word.upos for word in sentence.words) for sentence in sentences) < _FEWEST_SENTENCES:
        raise RadbenchError(f"a pack needs at least {_FEWEST_SENTENCES} sentences with parts of speech")
    words = sum(len(sentence.words) for sentence in sentences)
    settings = ParserSettings.suiting(words, epochs)
    folder = user_packs() / lang
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        # The earlier pack stays until the new one is whole.
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            new = Path(scratch) / "new"
            new.mkdir()
            train_pack(lang, sentences, new, settings, progress)
            save_rehearsal(sentences, new)
            if folder.exists():
                folder.rename(Path(scratch) / "old")
            new.rename(folder)
    except OSError as error:
        raise RadbenchError(f"{folder}: {error.strerror}") from None
    load_pack.cache_clear()
    scores = score_pack(pack_in(folder, lang), unseen) if unseen else {}
    return {"lang": lang, "folder": str(folder), "sentences": len(sentences), "words": words, "scores": scores}


def _sentences(given: Paths) -> Sequence[GoldSentence]:
    paths = [Path(given)] if isinstance(given, str | os.PathLike) else [Path(path) for path in given]
    sentences: list[GoldSentence] = []
    for path in paths:
        found = list(read_treebanks(sorted(path.rglob("*.conllu")) if path.is_dir() else [path]))
        if not found:
            raise RadbenchError(f"{path}: holds no CoNLL-U sentence")
        sentences += found
    return sentences
