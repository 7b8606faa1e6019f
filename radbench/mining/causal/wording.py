"""A pattern's telling words, by which it is still found in a sentence whose tree is wrong or lacks one of its nouns."""

from collections.abc import Sequence

from radbench.language.pack import load_pack
from radbench.mining.causal.paths import Link, Tree, lemma_name
from radbench.mining.causal.seeds import listed_words

# The sign of the telling word, such as `result/VERB`, then those of the prepositions or cases that go with it.
Cue = tuple[str, ...]

_REACH = 3  # words between a telling word and what goes with it
_BEFORE_A_VERB = ("NOUN", "PROPN", "PRON", "ADV", "AUX")
_BEFORE_A_NOUN = ("DET", "ADP", "ADJ")


def wording(tree: Tree, link: Link) -> str:
    """The path as a person would say it: `X results in Y`."""
    places = {link.x, link.y, *tree.places(link)}
    names = {link.x: "X", link.y: "Y"}
    return " ".join(names.get(place) or tree.words[place] for place in sorted(places))


def cue_of(tree: Tree, link: Link, telling: Sequence[int] = ()) -> Cue:
    """Unless told which, the lowest word of the path tells most: `effect on` in `has an effect on`."""
    words = telling or (tree.parts(link.words[-1]) if link.words else ())
    if len(words) != 1:
        return tuple(tree.lemmas[word] for word in words)
    [word] = words
    if word in link.markers or tree.lemmas[word] in listed_words(tree.lang, "alone"):
        return (tree.lemmas[word],)
    ends = [end for end in (link.x, link.y) if tree.heads[end] == word]
    markers = (tree.lemmas[marker] for end in ends for marker in tree.markers(end) if marker in link.markers)
    return _sign(tree, word), *markers, *filter(None, map(tree.case, ends))


def _sign(tree: Tree, place: int) -> str:
    return "/".join(filter(None, (tree.lemmas[place], tree.tokens[place].upos, tree.case(place))))


def signs(tree: Tree, place: int) -> list[str]:
    """What a word may be the telling word of.

    Taggers take `improved` in `the drug improved control` for an adjective, and in `with improved control` for a verb.
    """
    token = tree.tokens[place]
    before = tree.tokens[place - 1].upos if place else None
    found = [tree.lemmas[place], _sign(tree, place)]
    if token.upos == "VERB":
        is_attribute = tree.relations[place] == "amod" and before not in _BEFORE_A_VERB
        return [] if is_attribute or before == "DET" else found
    after = tree.tokens[place + 1].upos if place + 1 < len(tree.tokens) else None
    if token.upos in ("ADJ", "NOUN") and before in _BEFORE_A_VERB and after in ("NOUN", "PROPN", "ADJ", "DET"):
        verbs = (each for each in load_pack(tree.lang).candidates(tree.words[place]) if each.upos == "VERB")
        # A bare form after a noun, as in `right lower lobe`, is seldom a verb.
        verbs = (verb for verb in verbs if before == "AUX" or verb.lemma != tree.words[place])
        found += (f"{lemma_name(verb.lemma, verb.feats, tree.lang)}/VERB" for verb in verbs)
    return list(dict.fromkeys(found))


def lacks_a_side(tree: Tree, place: int, cue: Cue) -> bool:
    """Whether a verb that needs two nouns has one: `the volumes are reduced` and `improving edema` name no cause."""
    if len(cue) > 1 or not cue[0].endswith("/VERB") or "+Cau" in cue[0]:
        return False
    is_mistagged = tree.tokens[place].upos != "VERB" or tree.relations[place] in ("amod", "compound")
    has_agent = any(tree.tokens[child].deprel == "obl:agent" for child in tree.below(place, "obl"))
    follows_a_noun = any(token.upos in ("NOUN", "PROPN", "PRON") for token in tree.tokens[:place])
    return not (follows_a_noun and (is_mistagged or has_agent or tree.below(place, "obj", "xcomp", "ccomp")))


def companions(tree: Tree, place: int, cue: Cue) -> list[int] | None:
    """Where the rest of a cue stands around its telling word, if all of it is there."""
    near = sorted(
        range(max(place - _REACH, 0), min(place + _REACH + 1, len(tree.tokens))), key=lambda n: abs(n - place)
    )
    found = [next((n for n in near[1:] if sign in (tree.lemmas[n], tree.case(n))), -1) for sign in cue[1:]]
    return None if -1 in found else found
