"""Annotated sentences to learn from."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from radbench.errors import RadbenchError

LONGEST_LESSON = 150  # words; a parser neither learns from a longer sentence nor takes it in one piece


class GoldWord(NamedTuple):
    form: str
    lemma: str | None = None
    upos: str | None = None
    feats: dict[str, str] | None = None
    heads: tuple[int, ...] = ()  # the head is one of these; empty if nothing is known
    deprel: str | None = None


class GoldSentence(NamedTuple):
    words: tuple[GoldWord, ...]
    weight: float = 1.0  # how far its conventions are the pack's own
    style: int = 0  # sentences with other conventions get another number, which the parser sees while it learns


def read_treebanks(paths: Iterable[Path], weight: float = 1.0, style: int = 0) -> Iterator[GoldSentence]:
    """The sentences of CoNLL-U files, by their syntactic words."""
    import conllu
    from conllu.exceptions import ParseException

    for path in paths:
        number = 0
        try:
            with path.open(encoding="utf-8-sig") as lines:
                for number, sentence in enumerate(conllu.parse_incr(lines), 1):
                    rows = [row for row in sentence if isinstance(row["id"], int)]
                    words = tuple(_word(row) for row in rows)
                    for place, word in enumerate(words, 1):
                        if any(head == place or not 0 <= head <= len(words) for head in word.heads):
                            raise RadbenchError(f"{path}, sentence {number}, word {place}: the head is no other word")
                    if words:
                        yield GoldSentence(words, weight, style)
        except OSError as error:
            raise RadbenchError(f"{path}: {error.strerror}") from None
        except (ParseException, UnicodeDecodeError, KeyError):
            raise RadbenchError(f"{path}, near sentence {number + 1}: not CoNLL-U in UTF-8") from None


def _word(row: dict[str, object]) -> GoldWord:
    lemma, upos, deprel = (None if row[name] in ("_", None) else str(row[name]) for name in ("lemma", "upos", "deprel"))
    feats = {name: value for name, value in row["feats"].items() if value} if isinstance(row["feats"], dict) else {}
    heads = (row["head"],) if isinstance(row["head"], int) else ()
    return GoldWord(str(row["form"]), lemma, upos, feats if upos else None, heads, deprel)


def set_aside(sentences: Sequence[GoldSentence], one_in: int) -> tuple[list[GoldSentence], list[GoldSentence]]:
    """Those to learn from and those to measure on. A sentence's own words decide, so the split never shifts."""
    parts: tuple[list[GoldSentence], list[GoldSentence]] = [], []
    for sentence in sentences:
        parts[crc32(" ".join(word.form for word in sentence.words).encode()) % one_in == 0].append(sentence)
    return parts
