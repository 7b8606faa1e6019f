"""The language of a report: as it states it, or guessed."""

from radbench.text.conventions import conventions
from radbench.text.folding import fold


def language_code(stated: str) -> str:
    """`tr` for `TR`, `tr-TR` and `tr_TR`. The code of a language that does not ship stays as it is."""
    code = stated.lower().replace("_", "-").partition("-")[0]
    return code if code in conventions().markers else stated


def detect_language(text: str) -> str:
    """The shipped language whose letters, small words and endings are most frequent. Turkish wins a tie."""
    opening = text[:600]
    folded = " ".join(map(fold, opening.split()))
    votes = {lang: len(markers.findall(folded)) for lang, markers in conventions().markers.items()}
    votes["tr"] += sum(map(opening.count, "çğıöşüÇĞİÖŞÜ"))
    return max(votes, key=votes.__getitem__)
