"""Groups the sides, organs and parts of a run of terms into places: `sağ böbrekte ve sol overde` is two."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from radbench.project.search.synonyms import ANATOMY, SIDES
from radbench.project.search.vocabulary import Term, Vocabulary

PLACING = frozenset({*ANATOMY, *SIDES, "positions", "near"})
JOINING = frozenset({"and", "or", "clause ends"})
_PLACE_CASES = ("Loc", "Abl")


@dataclass(slots=True)
class Place:
    """Sets of concepts. `near` holds the anatomy that something lies beside, and not in."""

    sides: set[str] = field(default_factory=set)
    sites: set[str] = field(default_factory=set)
    parts: set[str] = field(default_factory=set)
    positions: set[str] = field(default_factory=set)
    near: set[str] = field(default_factory=set)
    is_beside: bool = False
    is_closed: bool = False  # by a locative suffix
    is_conjunct: bool = False
    last_kind: str = ""
    end: int = 0

    def add(self, term: Term, vocabulary: Vocabulary) -> None:
        self.end, self.last_kind = term.end, term.kind
        self.is_closed = term.case in _PLACE_CASES
        if term.kind == "near":
            self.is_beside = True
            self.near |= self.sites
            self.sites = set()
        else:
            self.include(term, vocabulary)

    def include(self, term: Term, vocabulary: Vocabulary) -> None:
        (self.sides if term.kind in SIDES else getattr(self, term.kind)).add(term.concept)
        self.near |= vocabulary.beside.get(term.concept, set())

    @property
    def names_anatomy(self) -> bool:
        return bool(self.sites or self.parts or self.near)

    @property
    def concepts(self) -> set[str]:
        return self.sides | self.sites | self.parts | self.positions

    def names(self, vocabulary: Vocabulary) -> tuple[str, str]:
        """Its side and its anatomy, in the first terms of the synonym list."""
        regions = {region for site in self.sites for region in vocabulary.sites_implied([site]) - {site}}
        anatomy = self.sites - regions or (set() if self.near else self.parts)
        return " ".join(vocabulary.named(sorted(self.sides))), " ".join(vocabulary.named(sorted(anatomy)))

    def take_organ(self, other: "Place") -> None:
        """Beside a finding in an organ, something may be in that organ or around it."""
        self.sites |= other.sites
        self.near |= other.near | (other.sites if self.is_beside else set())

    def can_be_in(self, other: "Place", vocabulary: Vocabulary) -> bool:
        """Whether its parts are those of the other's organ: a lung has no pole."""
        organs = vocabulary.implied(frozenset(other.sites))
        limited = self.parts & vocabulary.usual_organs.keys()
        return all(not organs.isdisjoint(vocabulary.possible_organs[part]) for part in limited)

    def takes(self, term: Term, is_joined: bool) -> bool:
        """`Sağ ve sol böbrek` and `üst ve alt lob` are one place each; a second side after an organ starts another."""
        if not self.names_anatomy:
            return not (self.is_closed and (self.is_beside or is_joined))
        if self.is_closed or (self.sides and term.kind in SIDES):
            return False
        return not is_joined or self.last_kind == term.kind == "positions"


def places(terms: Iterable[Term], vocabulary: Vocabulary) -> list[Place]:
    """The places in order, each with what it takes over from its neighbours."""
    found: list[Place] = []
    is_joined = False
    for term in terms:
        if term.kind in JOINING:
            is_joined = True
        elif term.kind in PLACING:
            if not found or not found[-1].takes(term, is_joined):
                found.append(Place(is_conjunct=is_joined))
            found[-1].add(term, vocabulary)
            is_joined = False
        elif found and not is_joined and term.case in _PLACE_CASES and found[-1].last_kind != "positions":
            found[-1].is_closed = True  # `perikardiyal alanda`
    for place, later in zip(found[-2::-1], found[:0:-1], strict=True):
        if later.is_conjunct and not place.is_closed and not place.parts:  # `frontal ve maksiller sinüste`
            place.parts |= later.parts - vocabulary.usual_organs.keys()
        if later.is_conjunct and not place.is_closed and later.is_beside and later.near:  # `dalak ve mide çevresinde`
            place.is_beside, place.near, place.sites = True, place.near | place.sites, set()
    for earlier, place in pairwise(found):
        _inherit(place, earlier, vocabulary)
    return found


def _inherit(place: Place, earlier: Place, vocabulary: Vocabulary) -> None:
    is_nested = not place.is_conjunct and not (place.sides and earlier.sides and place.sides != earlier.sides)
    if not place.sides and (
        is_nested or not place.sites or not earlier.is_closed or related(place, earlier, vocabulary)
    ):
        place.sides = set(earlier.sides)
    if not place.sites and not place.near:
        if is_nested or place.can_be_in(earlier, vocabulary):
            place.take_organ(earlier)
    elif is_nested and (place.near or covers(earlier, place, vocabulary)):
        place.sites |= earlier.sites
    if is_nested or (not place.is_conjunct and place.sites == earlier.sites):
        place.parts |= earlier.parts
    if is_nested:
        place.positions |= earlier.positions


def _organs(place: Place, vocabulary: Vocabulary) -> frozenset[str]:
    usual = (organ for part in place.parts for organ in vocabulary.usual_organs.get(part, ()))
    return vocabulary.implied(frozenset(place.sites | place.near or usual))


def related(one: Place, other: Place, vocabulary: Vocabulary) -> bool:
    """Whether two places lie in one organ or region."""
    return not _organs(one, vocabulary).isdisjoint(_organs(other, vocabulary))


def covers(outer: Place, inner: Place, vocabulary: Vocabulary) -> bool:
    """Whether the inner place can lie in the outer one. Two organs of one system, such as kidney and ureter, cannot."""
    organs = _organs(inner, vocabulary)
    return not related(outer, inner, vocabulary) or not outer.sites.isdisjoint(organs) or not inner.is_closed
