"""Brings the other Turkish treebanks towards the conventions of BOUN, which the shipped pack follows.

Where a convention cannot be converted with certainty, the label or the head is left unknown, and teaches nothing.
"""

from radbench.language.treebank import GoldSentence, GoldWord
from radbench.text.folding import lower

_LIGHT_VERBS = ("et", "ol", "kıl", "eyle")
_SUBTYPES = ("nmod:poss", "compound:lvc", "advmod:emph")
_CLITICS = {"de": "advmod:emph", "da": "advmod:emph", "değil": "cop", "mi": "discourse", "mı": "discourse"}


def main_types(sentence: GoldSentence, kept: tuple[str, ...] = _SUBTYPES) -> GoldSentence:
    """Without the subtypes of relations that are too rare to learn."""
    words = (
        word._replace(deprel=word.deprel.partition(":")[0]) if word.deprel and word.deprel not in kept else word
        for word in sentence.words
    )
    return sentence._replace(words=tuple(words))


def towards_boun(sentence: GoldSentence) -> GoldSentence:
    words = [GoldWord(""), *main_types(sentence).words]
    heads = [word.heads[0] if word.heads else 0 for word in words]
    labels = [word.deprel for word in words]
    places = range(1, len(words))

    def turn(first: int, label: str, take_dependents: bool) -> None:
        """Make `first` the head of the later word that it hangs on."""
        second = heads[first]
        heads[first], labels[first] = heads[second], labels[second]
        for other in places:
            if heads[other] == second and (take_dependents or other < first):
                heads[other] = first
        heads[second], labels[second] = first, label

    for place in reversed(places):
        word, head = words[place], words[heads[place]]
        owned = "Person[psor]" in (head.feats or {})
        case = (word.feats or {}).get("Case", "Nom")
        if labels[place] == "compound" and heads[place] > place:
            if head.lemma in _LIGHT_VERBS:
                turn(place, "compound:lvc", take_dependents=True)
            elif word.upos == head.upos == "NUM":
                turn(place, "flat", take_dependents=True)
            elif word.lemma == head.lemma:
                turn(place, "compound", take_dependents=True)
            else:
                nominal = word.upos in ("NOUN", "PROPN") and head.upos == "NOUN"
                labels[place] = "nmod:poss" if nominal and owned and case in ("Nom", "Gen") else None
        elif labels[place] == "parataxis" and heads[place] > place:
            if head.lemma in ("de", "söyle", "sor"):
                labels[place] = "ccomp"
            else:
                turn(place, "conj", take_dependents=False)
        elif labels[place] == "nmod" and (case == "Gen" or (owned and case == "Nom")):
            labels[place] = "nmod:poss"
        elif labels[place] in ("aux", "case", "mark", "advmod") and word.lemma in _CLITICS:
            labels[place] = _CLITICS[word.lemma]
    for place in places:
        # The first of several conjuncts heads them all.
        if labels[place] == "conj" == labels[heads[place]]:
            heads[place] = heads[heads[place]]
    converted = [word._replace(heads=(heads[at],), deprel=labels[at]) for at, word in enumerate(words)]
    for place in places:
        if lower(words[place].form) == "olarak":
            converted[place - 1 : place + 1] = (word._replace(heads=()) for word in converted[place - 1 : place + 1])
        elif labels[place] == "punct":
            converted[place] = converted[place]._replace(heads=_punctuation_heads(place, words, heads, labels))
    return sentence._replace(words=tuple(converted[1:]))


def _punctuation_heads(
    place: int, words: list[GoldWord], heads: list[int], labels: list[str | None]
) -> tuple[int, ...]:
    def above(word: int) -> list[int]:
        path = []
        while word and word not in path:
            path.append(word)
            word = heads[word]
        return path

    if place == len(words) - 1:
        # BOUN hangs the full stop on the last clause's predicate, or the light verb's noun.
        return tuple(word for word in above(place - 1) if labels[word] in ("conj", "root"))[:1]
    if words[place].form not in (",", ";") or place == 1:
        return ()
    before = above(place - 1)
    own = [word for word in above(place + 1) if word not in before and word != place]
    if own and labels[own[-1]] == "conj":
        return (own[-1],)
    return tuple(word for word in before if word > place)[:1]
