"""Joins each finding that the conclusion repeats to its row in the findings above."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from radbench.document import Finding
from radbench.extraction.cues import load_cues
from radbench.language.pack import load_pack
from radbench.text.conventions import conventions
from radbench.text.folding import fold
from radbench.text.tokens import token_spans

_MOST_COMPARED = 50  # rows of one name; without a bound, an endless report would take the square of its length


def without_repeats(rows: list[Finding], lang: str) -> list[Finding]:
    if not any(row.section == "conclusion" for row in rows):
        return rows
    kept: list[Finding] = []
    described: dict[tuple[tuple[str, ...], str], list[int]] = defaultdict(list)  # by last word and assertion
    for row in rows:
        alike = described[_terms(row.text, lang)[-1:], row.assertion]
        if row.section == "conclusion" and (repeated := _repeated(row, {n: kept[n] for n in alike}, lang)):
            for place in repeated:
                kept[place] = _merged(kept[place], row)
            continue
        if row.section == "findings" and len(alike) < _MOST_COMPARED:
            alike.append(len(kept))
        kept.append(row)
    return kept


def _repeated(row: Finding, earlier: dict[int, Finding], lang: str) -> list[int]:
    """The place of the row that this one repeats, or of the left and the right one that it sums up as bilateral."""
    places = [place for place, other in earlier.items() if _agree(row, other, lang)]
    same_side = [place for place in places if not row.side or earlier[place].side in (None, row.side)]
    if same_side or row.side != "bilateral":
        return same_side[:1]
    first_by_side = {earlier[place].side: place for place in reversed(places)}
    return list(first_by_side.values()) if len(first_by_side) == 2 else []


def _agree(later: Finding, earlier: Finding, lang: str) -> bool:
    """Whether one of the two says no more than the other about size, kind and place."""

    def terms(*texts: str) -> set[str]:
        return {term for text in texts for term in _terms(text, lang)}

    if later.size_mm and earlier.size_mm and max(later.size_mm) != max(earlier.size_mm):
        return False
    # A compound may hold what the other row has as its site: `böbrek taşı` and `böbrekte taş`.
    if not all(
        terms(a.text) <= terms(b.text, *b.sites, *b.qualifiers) for a, b in ((later, earlier), (earlier, later))
    ):
        return False
    one, other = terms(*later.sites), terms(*earlier.sites)
    if one and other:
        return one <= other or other <= one
    one, other = (terms(*row.sites, *row.qualifiers) for row in (later, earlier))
    return not one or not other or bool(one & other) or terms(later.text) != terms(earlier.text)


@lru_cache(maxsize=1 << 14)
def _terms(text: str, lang: str) -> tuple[str, ...]:
    """A key for each word but sides and small words, the same for an organ and its adjective."""
    pack, cues = load_pack(lang), load_cues(lang)
    words = [fold(text[start:end]) for start, end in token_spans(text)]
    if cues:
        words = [cues.organs.get(w, w) for w in words if not any(side.fullmatch(w) for side in cues.sides.values())]
    return tuple(pack.term_key(word) for word in words if word not in conventions().connectives)


def _merged(row: Finding, repeat: Finding) -> Finding:
    return replace(
        row,
        sites=row.sites or repeat.sites,
        side=row.side or repeat.side,
        size_mm=row.size_mm or repeat.size_mm,
        change=row.change or repeat.change,
        phrases=row.phrases + repeat.phrases,
        relations=row.relations + repeat.relations,
        repeats=(*row.repeats, repeat.phrase),
        suggested=row.suggested or repeat.suggested,
    )
