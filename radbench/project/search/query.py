"""Understands a query: its findings, their places, a denial, a size, and how several of them are joined."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from radbench.document import ASSERTIONS, SECTION_KINDS
from radbench.errors import RadbenchError
from radbench.extraction.sizes import millimetres
from radbench.project.search.places import JOINING, Place, places
from radbench.project.search.statements import DESCRIBING, NEAR
from radbench.project.search.synonyms import ANATOMY
from radbench.project.search.vocabulary import Term, Vocabulary
from radbench.text.folding import folded_words

MODES = ("meaning", "relations", "words", "tfidf")
SCOPES = ("report", "sentence")
LONGEST_QUERY = 500  # characters

_AMOUNT = r"\d+(?:[.,]\d+)?"
_SIZE = re.compile(
    rf"(?P<sign>[<>]=?|[≤≥=])?\s*(?<![\w.,])(?P<low>{_AMOUNT})(?:\s*[-–]\s*(?P<high>{_AMOUNT}))?"
    r"(?:\s*(?P<unit>[cm]m)(?:['’]\s?)?[^\W\d_]*)?(?!\w)",
    re.IGNORECASE,
)
_JUST = 0.0005  # sizes are kept to a thousandth of a millimetre


@dataclass(frozen=True, slots=True)
class Size:
    """Bounds, both included, on a finding's largest dimension in millimetres."""

    low: float = 0
    high: float = float("inf")
    written: str = ""


@dataclass(frozen=True, slots=True)
class Options:
    """The filters and the matching mode. With no assertion chosen, the query decides: by default all but `absent`."""

    assertions: tuple[str, ...] = ()
    size: str = ""  # such as `> 10 mm` or `1-2 cm`
    sections: tuple[str, ...] = ()
    meta: tuple[tuple[str, str], ...] = ()  # fields, each with the value that it must have
    history: bool = False  # also the clinical question, history and resolved findings
    mode: str = "meaning"
    scope: str = "report"  # for `relations` and `words`: where the share of the query is counted
    threshold: float = 0.5  # for `relations` and `words`; with 0, a single match is enough

    def __post_init__(self) -> None:
        choices: list[tuple[str, tuple[str, ...], tuple[str, ...]]] = [
            ("assertion", self.assertions, ASSERTIONS),
            ("section", self.sections, SECTION_KINDS),
            ("mode", (self.mode,), MODES),
            ("scope", (self.scope,), SCOPES),
        ]
        for name, chosen, known in choices:
            if wrong := [value for value in chosen if value not in known]:
                raise RadbenchError(f"there is no {name} {wrong[0]!r}; choose from {', '.join(known)}")
        if not 0 <= self.threshold <= 1:
            raise RadbenchError("the threshold is a share between 0 and 1")
        if self.mode != "meaning" and (self.assertions or self.size or self.sections):
            raise RadbenchError("only the search by meaning filters by assertion, size and section")


@dataclass(frozen=True, slots=True)
class Wanted:
    """One finding in one place: a single statement must have all these terms, and this side."""

    terms: frozenset[str]
    named: frozenset[str]  # the concepts of the query's own words
    side: str = ""
    assertions: tuple[str, ...] = ("present", "uncertain")
    size: Size | None = None
    is_any_finding: bool = False  # the query names only a place
    shown: dict[str, list[str]] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True)
class Query:
    """A report matches if it has everything that one of the alternatives wants."""

    lang: str
    alternatives: tuple[tuple[Wanted, ...], ...]
    known: int  # how many of its words the language knows

    def to_json(self) -> list[list[dict[str, Any]]]:
        """How the query was understood, in the first terms of the synonym list."""
        return [
            [
                wanted.shown
                | {"side": [wanted.side] * bool(wanted.side), "assertion": list(wanted.assertions)}
                | {"size": [wanted.size.written] if wanted.size else []}
                for wanted in alternative
            ]
            for alternative in self.alternatives
        ]


def check_query(text: str) -> None:
    if len(text) > LONGEST_QUERY:
        raise RadbenchError(f"the query is longer than {LONGEST_QUERY} characters")
    if not folded_words(text):
        raise RadbenchError("the query has no words: name a finding, and where it is")


def understood(text: str, vocabulary: Vocabulary, options: Options) -> Query:
    text, sizes = _without_sizes(text, vocabulary)
    terms = vocabulary.terms(text)
    filtered = read_size(options.size, vocabulary) if options.size else None
    clauses = _clauses(terms)
    if sizes and not clauses:
        clauses = [[]]
    # In `kist veya taş yok` and `no cyst or stone`, one denial serves all the alternatives.
    has_alternatives = any(clause[0].kind == "or" for clause in clauses[1:])
    alternatives: list[list[Wanted]] = [[]]
    for number, clause in enumerate(clauses):
        start = clause[0].start if number else 0
        end = clauses[number + 1][0].start if number + 1 < len(clauses) else len(text)
        size = filtered or next((size for offset, size in sizes if start <= offset < end), None)
        # `Böbrekte kist ve taş`, `cyst or stone in the kidney`: a conjunct without a place shares its neighbour's.
        has_organ = vocabulary.sites_implied(term.concept for term in clause)
        neighbours = [] if has_organ else [*reversed(clauses[:number]), *clauses[number + 1 :]]
        found = next(filter(None, (places(each, vocabulary) for each in (clause, *neighbours))), [Place()])
        assertions = options.assertions or _assertions(clause, terms if has_alternatives else clause)
        wanted = [each for place in found for each in _wanted(clause, place, text, vocabulary)]
        wanted = [
            replace(each, assertions=assertions, size=size)
            for each in wanted
            if not any(each.named < other.named and each.side in ("", other.side) for other in wanted)
        ]
        if number and clause[0].kind == "or":
            alternatives.append([])
        if any(term.kind == "or" for term in clause[1:]):  # `karaciğerde veya dalakta kist`
            before = alternatives.pop()
            alternatives += [[*before, each] for each in wanted]
        else:
            alternatives[-1] += wanted
    known = sum(len(folded_words(text[t.start : t.end])) for t in terms if t.concept in vocabulary.kinds)
    return Query(vocabulary.lang, tuple(tuple(each) for each in alternatives if each), known)


def _clauses(terms: list[Term]) -> list[list[Term]]:
    """Cut at each conjunction that has a finding on both sides. A later clause starts with its conjunction."""
    clauses: list[list[Term]] = [[]]
    for number, term in enumerate(terms):
        around = clauses[-1], terms[number + 1 :]
        if term.kind in JOINING and all(any(other.kind == "findings" for other in side) for side in around):
            clauses.append([])
        clauses[-1].append(term)
    return [clause for clause in clauses if any(term.kind in (*DESCRIBING, *ANATOMY) for term in clause)]


def _assertions(clause: list[Term], reach: list[Term]) -> tuple[str, ...]:
    if any(term.kind == "denials" for term in reach):
        return ("absent",)
    return ("uncertain",) if any(term.kind == "doubts" for term in clause) else ("present", "uncertain")


def _wanted(clause: list[Term], place: Place, text: str, vocabulary: Vocabulary) -> list[Wanted]:
    described = [term for term in clause if term.kind in DESCRIBING]
    located = place.sites - vocabulary.beside.keys() | place.parts | place.positions
    # An implied site narrows the query only where the list has exceptions: fluid in the hemithorax is pleural.
    own = {term.concept for term in described} | located
    terms = frozenset(
        {*own, *vocabulary.sites_implied(own if located else ()), *(NEAR + concept for concept in place.near)}
    )

    def named(*kinds: str) -> list[str]:
        return vocabulary.named(dict.fromkeys(t.concept for t in clause if t.kind in kinds))

    shown = {
        "finding": named("findings"),
        "qualifier": named("qualities"),
        "word": [text[term.start : term.end] for term in described if term.kind == "words"],
        "site": vocabulary.named([*sorted(located & place.sites), *sorted(place.positions), *sorted(place.parts)]),
        "near": vocabulary.named(sorted(place.near)),
    }
    sides = {vocabulary.kinds[side] for side in place.sides}
    is_either = any(term.kind == "or" for term in clause[1:]) and "both" not in sides
    chosen = sorted(sides) if is_either or len(sides) == 1 else ["both"] * bool(sides)
    names = ["bilateral" if side == "both" else side for side in chosen] or [""]
    return [
        Wanted(terms, frozenset(own | place.near), side, is_any_finding=not described, shown=shown) for side in names
    ]


def read_meta(written: Iterable[str]) -> tuple[tuple[str, str], ...]:
    pairs = [each.partition("=") for each in written]
    if not all(sign and folded_words(name) for name, sign, _ in pairs):
        raise RadbenchError("a metadata filter is written like `modality=BT`")
    return tuple((name.strip(), value.strip()) for name, _, value in pairs)


def read_size(written: str, vocabulary: Vocabulary) -> Size:
    rest, sizes = _without_sizes(written, vocabulary)
    if len(sizes) != 1 or folded_words(rest):
        raise RadbenchError("a size is written like `> 10 mm`, `<= 3 cm` or `5-10 mm`")
    return sizes[0][1]


def _without_sizes(text: str, vocabulary: Vocabulary) -> tuple[str, list[tuple[int, Size]]]:
    """The text with blanks in the place of its sizes, and each size with its offset."""
    sizes = []
    for match in _SIZE.finditer(text):
        if not match["unit"] and not match["sign"]:
            continue
        start, end, sign = *match.span(), (match["sign"] or "").replace("≥", ">=").replace("≤", "<=")
        for kind, meaning in (("above", ">"), ("below", "<")):
            for words in vocabulary.lists[kind] if not sign else ():
                count = len(words.split())
                before = re.search(rf"(?:\w+\s+){{{count}}}$", text[: match.start("low")])
                after = re.match(rf"(?:\s+\w+){{{count}}}", text[end:])
                if after and " ".join(folded_words(after[0])).startswith(" ".join(folded_words(words))):
                    sign, end = meaning, end + after.end()
                elif before and folded_words(before[0]) == folded_words(words):
                    sign, start = meaning, before.start()
                if sign:
                    break
        low, high = (
            millimetres(f"{match[name] or match['low']} {match['unit'] or 'mm'}")[0] for name in ("low", "high")
        )
        bounds = {">": (low + _JUST, float("inf")), ">=": (low, float("inf")), "<": (0, low - _JUST), "<=": (0, low)}
        written = f"{sign} {low:g} mm".strip() if sign in bounds or low == high else f"{low:g}–{high:g} mm"
        sizes.append((match.start("low"), Size(*bounds.get(sign, (min(low, high), max(low, high))), written)))
        text = text[:start] + " " * (end - start) + text[end:]
    return text, sizes
