"""The dependency paths that join two nouns of a sentence through content words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from radbench.document import Token
from radbench.text.folding import lower

MOST_INNER_WORDS = 2
_ENTITIES = ("NOUN", "PROPN", "PRON")
_CONTENT = (*_ENTITIES, "VERB", "ADJ", "ADV", "AUX")
# Relations that say the same get one name. The others, such as a noun's adjectives, lie inside an entity.
_RELATIONS = {
    "nsubj": "subj",
    "csubj": "subj",
    "obj": "obj",
    "iobj": "obj",
    "obl": "mod",
    "nmod": "mod",
    "xcomp": "comp",
    "advcl": "comp",
    "acl": "attr",
    "amod": "attr",
}
_VOICED = {"nsubj:pass": "obj", "obl:agent": "subj"}  # a passive has the path of its active
_UNMARKED_CASES = (None, "Nom", "Acc", "Gen")
_MOST_ARCS = 12  # of one word; a long list adds nothing new

_Chain = tuple[tuple[str, int], ...]  # downwards: each arc's name and its dependent


class Link(NamedTuple):
    """One place where a path occurs. Numbers are those of the sentence's tokens, from 0."""

    path: str  # such as `X <subj result mod:in> Y`
    x: int
    y: int
    words: tuple[int, ...]  # the content words between the two, the highest first
    markers: tuple[int, ...]  # the prepositions of the arcs


def lemma_name(lemma: str, feats: Mapping[str, str], lang: str) -> str:
    """A causative is another verb than its root: `azaltmak` reduces, and `azalmak` only shrinks."""
    return lower(lemma, lang).replace(" ", "_") + "+Cau" * ("Cau" in feats.get("Voice", ""))


class Tree:
    """A sentence's tree with function words folded into the arcs, and shared subjects and conjuncts spelled out."""

    def __init__(self, words: Sequence[str], tokens: Sequence[Token], lang: str) -> None:
        self.words, self.tokens, self.lang = words, tokens, lang
        self.lemmas = [lemma_name(token.lemma or "_", token.feats or {}, lang) for token in tokens]
        self.relations = [(token.deprel or "").partition(":")[0] for token in tokens]
        self.heads = [(token.head or 0) - 1 for token in tokens]
        self.children: dict[int, list[int]] = defaultdict(list)
        for place, head in enumerate(self.heads):
            self.children[head].append(place)

    def ancestors(self, place: int) -> Iterator[int]:
        """The word and those above it. The bound guards against a cycle in a tree from a file."""
        for _ in self.tokens:
            yield place
            if (place := self.heads[place]) < 0:
                return

    def below(self, place: int, *relations: str) -> list[int]:
        return [child for child in self.children.get(place, ()) if self.relations[child] in relations]

    def markers(self, place: int) -> list[int]:
        own = self.below(place, "case")
        return [word for marker in own for word in (marker, *self.below(marker, "fixed"))]

    def parts(self, place: int) -> list[int]:
        """A word with those that make one predicate with it: `neden olur`, `yol açar`, `bring about`."""
        is_verb = self.tokens[place].upos == "VERB"
        joined = (c for c in self.below(place, "compound") if is_verb or self.tokens[c].deprel == "compound:lvc")
        return sorted([place, *joined])

    def name(self, place: int) -> str:
        return "_".join(self.lemmas[part] for part in self.parts(place))

    def places(self, link: Link) -> list[int]:
        """All the words of a path but its two nouns, the lowest content word first."""
        inner = (part for word in reversed(link.words) for part in (word, *self.parts(word)))
        return list(dict.fromkeys((*inner, *link.markers)))

    def case(self, place: int) -> str | None:
        """The case that says what a preposition says in other languages."""
        case = (self.tokens[place].feats or {}).get("Case")
        return None if case in _UNMARKED_CASES else case

    def _is_entity(self, place: int) -> bool:
        """A noun, or a verb that stands for one: `smoking`, `daralmaya`."""
        token = self.tokens[place]
        is_nominal = token.upos in _ENTITIES or (token.feats or {}).get("VerbForm") == "Vnoun"
        return (is_nominal and len(self.parts(place)) == 1) or self.relations[place] == "csubj"

    def _arc(self, place: int) -> tuple[int, str, int] | None:
        """The head and the name of a word's arc, and the word that bears its marker. Conjuncts share one."""
        first = next((word for word in self.ancestors(place) if self.relations[word] != "conj"), place)
        token, head = self.tokens[first], self.heads[first]
        name = _VOICED.get(token.deprel or "") or _RELATIONS.get(self.relations[first])
        if (token.feats or {}).get("Case") == "Acc" and self.relations[first] in ("ccomp", "nsubj"):
            name = "obj"
        if head < 0 or not name or self.tokens[place].upos not in _CONTENT:
            return None
        bearer = place if self.markers(place) else first
        if name == "mod":
            marker = "_".join(self.lemmas[word] for word in self.markers(bearer))
            name = ":".join(filter(None, (name, self.case(place), marker)))
        return head, name, bearer

    def links(self) -> list[Link]:
        arcs: dict[int, list[tuple[str, int]]] = defaultdict(list)
        bearers: dict[int, int] = {}
        for place in range(len(self.tokens)):
            if arc := self._arc(place):
                head, name, bearers[place] = arc
                if name != "attr" or self.below(place, "obj", "obl", "nmod"):
                    arcs[head].append((name, place))
        self._share_subjects(arcs)
        found: list[Link] = []
        for top in list(arcs):
            chains = [list(self._chains(arc, arcs)) for arc in arcs[top][:_MOST_ARCS]]
            for ones, others in combinations(chains, 2):
                pairs = (sorted(pair, key=_side) for pair in product(ones, others))
                found += (self._link(top, left, right, bearers) for left, right in pairs if _meet(left, right))
            if self._is_entity(top):
                short = (chain for each in chains for chain in each if len(chain) > 1 or ":" in chain[0][0])
                found += (self._link(top, (), chain, bearers) for chain in short if chain[-1][1] != top)
        return found

    def _share_subjects(self, arcs: dict[int, list[tuple[str, int]]]) -> None:
        for place, relation in enumerate(self.relations):
            head = self.heads[place]
            if place not in arcs or head < 0 or self.tokens[place].upos not in ("VERB", "ADJ"):
                continue
            subjects = [word for name, word in arcs[place] if name == "subj"]
            if relation == "acl" and all(self.tokens[word].upos == "PRON" for word in subjects):
                arcs[place] = [("subj", head), *(arc for arc in arcs[place] if arc[0] != "subj")]
                arcs[head] = [arc for arc in arcs.get(head, ()) if arc[1] != place]
            elif not subjects and relation in ("conj", "xcomp", "advcl"):
                arcs[place] += [arc for arc in arcs.get(head, ()) if arc[0] == "subj"]

    def _chains(self, arc: tuple[str, int], arcs: dict[int, list[tuple[str, int]]]) -> Iterator[_Chain]:
        if self._is_entity(arc[1]):
            yield (arc,)
        if arc[0] != "subj":
            yield from ((arc, next_) for next_ in arcs.get(arc[1], ())[:_MOST_ARCS] if self._ends(next_))

    def _ends(self, arc: tuple[str, int]) -> bool:
        return arc[0] != "subj" and self._is_entity(arc[1])

    def _link(self, top: int, left: _Chain, right: _Chain, bearers: dict[int, int]) -> Link:
        x, y = left[-1][1] if left else top, right[-1][1]

        def shown(place: int) -> str:
            return "X" if place == x else "Y" if place == y else self.name(place)

        steps = [*(f"{shown(place)} <{name}" for name, place in reversed(left)), shown(top)]
        steps += (f"{name}> {shown(place)}" for name, place in right)
        marked = (bearers[place] for name, place in (*left, *right) if ":" in name)
        inner = (top,) * bool(left) + tuple(place for _, place in (*left[:-1], *right[:-1]))
        return Link(" ".join(steps), x, y, inner, tuple(word for place in marked for word in self.markers(place)))


def _side(chain: _Chain) -> tuple[bool, str]:
    """The subject's side is X. Other arcs go by name, so that word order makes no second path."""
    return chain[0][0] != "subj", chain[0][0]


def _meet(left: _Chain, right: _Chain) -> bool:
    """Whether two chains from one word make a path. Two conjuncts do not."""
    return left[0][0] != right[0][0] and left[-1][1] != right[-1][1] and len(left + right) <= MOST_INNER_WORDS + 1
