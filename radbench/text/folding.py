"""Case and accent folding that knows the Turkish dotted and dotless i."""

import re
import unicodedata
from functools import lru_cache

# Accents go, and so do the invisible characters that word processors leave inside words.
_BARE: dict[int, str | None] = dict.fromkeys([*range(0x300, 0x370), 0xAD, *range(0x200B, 0x200E), 0xFEFF])
_BARE |= {ord("ı"): "i", ord("ł"): "l", ord("’"): "'", ord("‘"): "'", ord("–"): "-", ord("‑"): "-", ord("×"): "x"}
_WORD = re.compile(r"[^\W_]+")


def lower(text: str, lang: str | None = "tr") -> str:
    """Lower case of the same length: `str.lower` makes two characters of `İ`, and `kirik` of `KIRIK`."""
    if lang == "tr":
        text = text.replace("I\u0307", "i\u0307").replace("I", "ı")
    return text.replace("İ", "i").lower()


@lru_cache(maxsize=1 << 17)
def fold(text: str) -> str:
    """A key that is the same for `SIVI`, `sıvı` and `sivi`, composed or not. Its length may differ."""
    return unicodedata.normalize("NFD", text.lower()).translate(_BARE)


def folded_words(text: str) -> list[str]:
    """The folded runs of letters and digits, as a word index holds them."""
    return [word for piece in text.split() for word in _WORD.findall(fold(piece))]
