"""Brings the spellings of one term together, for learning and search. The text itself stays as typed."""

import json
import re
from pathlib import Path

from radbench.text.folding import fold


class Spellings:
    def __init__(self, path: Path | None = None) -> None:
        table = json.loads(path.read_text(encoding="utf-8")) if path else {"patterns": [], "same": []}
        self._patterns = [(re.compile(pattern), replacement) for pattern, replacement in table["patterns"]]
        self._same = {self._regular(word): self._regular(words[0]) for words in table["same"] for word in words}

    def key(self, lemma: str) -> str:
        regular = self._regular(lemma)
        return self._same.get(regular, regular)

    def _regular(self, lemma: str) -> str:
        key = fold(lemma)
        # Short words and codes differ by single letters: mm is not m, and T22 is not T2.
        if len(key) > 3 and key.isalpha():
            for pattern, replacement in self._patterns:
                key = pattern.sub(replacement, key)
        return key
