"""Says which terms of a sentence belong to which finding.

The relations decide. Where no person has confirmed them they may have gaps, which the order of the words fills.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from radbench.document import Finding, Phrase
from radbench.extraction.sizes import millimetres
from radbench.project.search.places import PLACING
from radbench.project.search.vocabulary import Term


@dataclass(slots=True)
class Subject:
    """A finding, or a clause in which none was tagged, with the positions of its terms in the sentence."""

    finding: Finding | None
    own: set[int] = field(default_factory=set)  # under the finding's phrase
    others: set[int] = field(default_factory=set)
    sizes: list[tuple[int, float]] = field(default_factory=list)  # the offset and the largest dimension of each amount


def subjects(
    text: str, terms: list[Term], rows: list[Finding], phrases: dict[str, Phrase], guess: bool
) -> list[Subject]:
    found = [subject for subject in _tagged(text, terms, rows, phrases) if subject.own]
    claimed = {n for subject in found for n in subject.own | subject.others}
    heads = {n: subject for subject in found for n in subject.own}
    for clause in _clauses(terms):
        if not any(n in heads for n in clause):
            found += [Subject(None, others=loose)] if (loose := set(clause) - claimed) else []
        elif guess:
            _attach_loose_terms(terms, clause, heads, claimed)
            _share_places(terms, clause, heads)
    if guess:
        _join_compounds(terms, [subject for subject in found if subject.finding])
    return found


def _tagged(text: str, terms: list[Term], rows: list[Finding], phrases: dict[str, Phrase]) -> Iterator[Subject]:
    at = {offset: n for n, term in enumerate(terms) for offset in range(term.start, term.end)} if rows else {}
    anchors = {row.phrase for row in rows}

    def under(name: str) -> set[int]:
        return {at[offset] for start, end in phrases[name].spans for offset in range(start, end) if offset in at}

    for row in rows:
        # `Nodül (metastaz?)` is a metastatic nodule; but to deny a diagnosis is not to deny its evidence.
        left_out = anchors if row.assertion == "absent" else ()
        linked = {n for name in row.phrases[1:] for n in under(name) if name not in left_out}
        amounts = (phrases[name] for name in row.phrases if phrases[name].label == "amount")
        sizes = [(amount.start, max(mm)) for amount in amounts if (mm := millimetres(amount.words(text)))]
        yield Subject(row, under(row.phrase), linked, sizes)


def _clauses(terms: list[Term]) -> list[list[int]]:
    clauses: list[list[int]] = [[]]
    for n, term in enumerate(terms):
        clauses[-1].append(n)
        if term.kind == "clause ends":
            clauses.append([])
    return clauses


def _attach_loose_terms(terms: list[Term], clause: list[int], heads: dict[int, Subject], claimed: set[int]) -> None:
    """A term that no relation reaches goes to the next finding of its clause, or else to the last."""
    following = next(heads[n] for n in reversed(clause) if n in heads)
    for n in reversed(clause):
        following = heads.get(n, following)
        # What something reaches to (`plevraya uzanan`) is not where it is.
        if n not in claimed and not (terms[n].kind in PLACING and terms[n].case == "Dat"):
            following.others.add(n)


def _share_places(terms: list[Term], clause: list[int], heads: dict[int, Subject]) -> None:
    """`Üst lobda ve alt lobda X içeren Y`: a later finding that has one place of a list has them all."""
    in_clause = list({id(heads[n]): heads[n] for n in clause if n in heads}.values())
    for is_finding, run in groupby(clause, key=heads.__contains__):
        placing = {n for n in run if terms[n].kind in PLACING}
        if placing and not is_finding:
            later = [subject for subject in in_clause if min(subject.own) > max(placing)]
            shared = {n for subject in later for n in subject.others & placing}
            for subject in later:
                if not subject.others.isdisjoint(placing):
                    subject.others |= shared


def _join_compounds(terms: list[Term], found: list[Subject]) -> None:
    """`Aterom plak kalsifikasyonları`, tagged as two findings, is one."""
    for first, second in pairwise(found):
        last, following = max(first.own), min(second.own)
        is_next = following == last + 1 and terms[following].start == terms[last].end + 1 and not terms[last].case
        if is_next and first.finding and second.finding and first.finding.assertion == second.finding.assertion:
            first.others = second.others = first.own | first.others | second.own | second.others
