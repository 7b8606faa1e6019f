"""General language, against which the words and phrases of a field stand out."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from radbench.mining.terms.counting import Counts, Key
from radbench.mining.terms.grammar import FOLDER
from radbench.mining.terms.measures import c_values


@dataclass(frozen=True)
class General:
    size: int = 0  # in words
    words: dict[str, int] = field(default_factory=dict)
    values: dict[str, float] = field(default_factory=dict)  # the C-value of each phrase that recurs

    @classmethod
    def of(cls, counts: Counts) -> "General":
        values = c_values(counts.candidates)
        recurring = (key for key, value in values.items() if value and counts.candidates[key].frequency > 1)
        return cls(
            counts.words.total(),
            {word: count for word, count in counts.words.items() if word.replace("-", "").isalpha()},
            {" ".join(key): round(values[key], 2) for key in recurring},
        )

    def value(self, key: Key, size: int) -> float:
        """The C-value that the phrase would have in a general text of that many words."""
        return self.values.get(" ".join(key), 0.0) * size / max(self.size, 1)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), ensure_ascii=False, sort_keys=True), encoding="utf-8")


@cache
def shipped_general(lang: str) -> General:
    found = [path for path in FOLDER.glob("*.general.json") if path.name == f"{lang}.general.json"]
    return General(**json.loads(found[0].read_text(encoding="utf-8"))) if found else General()
