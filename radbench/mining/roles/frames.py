"""The shipped verb frames: for each class of verbs, the role that each slot fills. See resources/roles/en.toml."""

import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any

from radbench.mining.roles.tree import Proposition, Tree
from radbench.paths import RESOURCES
from radbench.text.folding import fold

_SLOTS = {"nsubj": "subject", "csubj": "subject", "obj": "object", "ccomp": "object", "iobj": "Dat"}
_SLOTS |= {"xcomp": "complement", "advmod": "adverb", "aux": "auxiliary"}


class Frames:
    def __init__(self, data: Mapping[str, Any]) -> None:
        def members(written: str) -> list[str]:
            return [" ".join(fold(member).split()) for member in written.split(",")]

        def slots(roles: Mapping[str, str]) -> dict[str, str]:
            return {fold(slot): role for role, written in roles.items() for slot in members(written)}

        verbs = data.get("verbs", {})
        self._noun_classes: dict[str, str] = {
            m: name for name, written in data.get("words", {}).items() for m in members(written)
        }
        self._verb_classes: dict[str, str] = {
            m: name for name, about in verbs.items() for m in members(about["members"])
        }
        self._frames = {name: slots(about["roles"]) for name, about in verbs.items()}
        self._usual = slots(data.get("roles", {}))
        self.roles = sorted(
            {role for slots in (self._usual, *self._frames.values()) for role in slots.values()} - {"none"}
        )

    def verb_class(self, tree: Tree, word: int) -> str:
        if tree.tags[word] == "NOUN":  # `within normal limits` is not the verb `limit`
            return ""
        return self._verb_classes.get(tree.verb(word)) or self._verb_classes.get(tree.lemmas[word], "")

    def word_class(self, tree: Tree, word: int) -> str:
        return self._noun_classes.get(tree.words[word]) or self._noun_classes.get(tree.lemmas[word], "")

    def role(self, tree: Tree, predicate: int, word: int) -> str:
        """The role that the frames give a word; empty for none. The more specific entry wins."""
        slot, frame = fold(slot_of(tree, predicate, word)), self._frames.get(self.verb_class(tree, predicate), {})
        kind = self.word_class(tree, word)
        keys = [f"{slot} {kind}", slot] if slot in ("subject", "object") else [f"{slot} {kind}", f"* {kind}", slot]
        entries = (table.get(key) for key in keys for table in (frame, self._usual))
        role = next(filter(None, entries), "") if slot else ""
        return "" if role == "none" else role

    def propositions(self, tree: Tree) -> list[Proposition]:
        return [
            Proposition(word, {c: role for c in tree.candidates(word) if (role := self.role(tree, word, c))})
            for word in range(len(tree.words))
            if tree.states_something(word)
        ]


def slot_of(tree: Tree, predicate: int, word: int) -> str:
    """`subject`, `object` (also of a passive), an adposition or case, and so on; empty if the word fills no slot."""
    subject = "object" if tree.is_passive(predicate) else "subject"
    if tree.heads[word] == predicate:
        deprel = tree.deprel(word)
        if deprel in ("obl", "advcl") or (deprel == "nmod" and tree.tags[predicate] in ("VERB", "ADJ")):
            return tree.marker(word) or ("" if deprel == "advcl" else "bare")
        slot = _SLOTS.get(deprel, "")
        if slot == "subject":
            return "" if tree.feature(word, "PronType") == "Rel" else subject
        return slot
    return subject if word == _understood_subject(tree, predicate) else ""


def _understood_subject(tree: Tree, predicate: int) -> int | None:
    """Its own subject, else the noun that it describes or the subject of the clause that it is joined to."""
    for word in tree.ancestors(predicate):
        if subjects := [s for s in tree.under(word, "nsubj") if tree.feature(s, "PronType") != "Rel"]:
            return subjects[0]
        if tree.deprel(word) in ("acl", "amod"):
            return tree.heads[word]
        if tree.deprel(word) not in ("conj", "xcomp", "advcl"):
            break
    return None


@cache
def shipped_frames(lang: str) -> Frames:
    path = {path.stem: path for path in (RESOURCES / "roles").glob("*.toml")}.get(lang)
    # Subjects and objects are alike in every language.
    plain = {"roles": {"theme": "subject, object"}}
    return Frames(tomllib.loads(path.read_text(encoding="utf-8")) if path else plain)
