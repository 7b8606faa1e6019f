"""Guesses the language of a report that does not state it."""

from radbench.text.conventions import conventions
from radbench.text.folding import fold


def detect_language(text: str) -> str:
    """The shipped language whose letters, small words and endings are most frequent. Turkish wins a tie."""
    opening = text[:600]
    folded = " ".join(map(fold, opening.split()))
    votes = {lang: len(markers.findall(folded)) for lang, markers in conventions().markers.items()}
    votes["tr"] += sum(map(opening.count, "çğıöşüÇĞİÖŞÜ"))
    return max(votes, key=votes.__getitem__)
