"""Patterns, and their dictionary as a file: one a line, so that deleting a line prunes it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from radbench.errors import RadbenchError
from radbench.files import replacing
from radbench.mining.causal.wording import Cue


@dataclass(frozen=True, slots=True)
class Pattern:
    path: str
    lang: str
    wording: str
    cue: Cue
    weight: float  # how sure it is that a match states a cause; negative if it speaks against one
    seed: str  # the seed that it is found in, or is most like
    similarity: float | None = None  # to that seed's pattern; None for the seed's own
    frequency: int = 0  # in the corpus


def write_patterns(patterns: Iterable[Pattern], path: Path) -> None:
    with replacing(path) as draft:
        rows = (json.dumps(asdict(pattern), ensure_ascii=False) + "\n" for pattern in patterns)
        draft.write_text("".join(rows), encoding="utf-8", errors="backslashreplace")


def read_patterns(path: Path) -> list[Pattern]:
    try:
        rows = path.read_bytes().splitlines()
    except OSError as error:
        raise RadbenchError(f"{path}: {error.strerror}") from None
    patterns = []
    for number, row in enumerate(rows, 1):
        try:
            patterns += [_pattern(row)] if row.strip() else []
        except (ValueError, TypeError, KeyError, RecursionError):
            raise RadbenchError(f"{path}, line {number}: not a pattern with a weight from -1 to 1") from None
    return patterns


def _pattern(row: bytes) -> Pattern:
    data = json.loads(row)
    pattern = Pattern(**{**data, "cue": tuple(data["cue"])})
    texts = (pattern.path, pattern.lang, pattern.wording, *pattern.cue)
    if not -1 <= pattern.weight <= 1 or not all(isinstance(text, str) for text in texts):
        raise ValueError
    return pattern
