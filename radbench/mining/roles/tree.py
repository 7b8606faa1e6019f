"""A parsed sentence, as the role labeller asks about it. Words are counted from 0."""

from collections.abc import Iterator
from typing import NamedTuple

from radbench.document import Sentence, Span
from radbench.text.folding import fold

_REACH = 4  # arcs above a predicate in which its arguments are looked for
_MOST_CANDIDATES = 60
_NEVER_ARGUMENTS = {"punct", "cc", "case", "fixed", "flat", "goeswith"}
_OWN_CLAUSES = {"punct", "cc", "parataxis"}


class Proposition(NamedTuple):
    predicate: int
    roles: dict[int, str]  # by the head word of each argument


class Tree:
    def __init__(self, sentence: Sentence, text: str) -> None:
        self.tokens = tokens = sentence.tokens
        self.words = [fold(word) for word in sentence.words(text)]
        self.lemmas = [fold(token.lemma or word) for token, word in zip(tokens, self.words, strict=True)]
        self.tags = [token.upos or "X" for token in tokens]
        self.deprels = [token.deprel or "dep" for token in tokens]
        self.heads = [(token.head or 0) - 1 for token in tokens]
        self.children: list[list[int]] = [[] for _ in tokens]
        for word, head in enumerate(self.heads):
            if head >= 0:
                self.children[head].append(word)

    def feature(self, word: int, name: str) -> str:
        return (self.tokens[word].feats or {}).get(name, "")

    def under(self, word: int, *deprels: str) -> list[int]:
        """The dependents with one of these relations, or a subtype of one."""
        return [c for c in self.children[word] if self.deprels[c] in deprels or self.deprel(c) in deprels]

    def deprel(self, word: int) -> str:
        return self.deprels[word].partition(":")[0]

    def ancestors(self, word: int) -> list[int]:
        """The word, then its head and so on. A tree that is still being corrected may hold a cycle."""
        line = {word: None}
        while (word := self.heads[word]) >= 0 and word not in line:
            line[word] = None
        return list(line)

    def path(self, predicate: int, argument: int) -> str:
        up, down = self.ancestors(predicate), self.ancestors(argument)
        steps = [f"{self.deprels[word]}^" for word in up if word not in down]
        return " ".join(steps + [self.deprels[word] for word in reversed(down) if word not in up])

    def is_passive(self, word: int) -> bool:
        return bool(self.under(word, "nsubj:pass", "aux:pass")) or (
            self.feature(word, "Voice").endswith("Pass") and not self.under(word, "obj")
        )

    def marker(self, word: int) -> str:
        """The adposition or conjunction that introduces a word, else its case or its verbal form."""
        if markers := self.under(word, "case", "mark"):
            return self.words[markers[-1 if markers[-1] > word else 0]]
        case = self.feature(word, "Case")
        return case if case not in ("", "Nom") else self.feature(word, "VerbForm")

    def verb(self, word: int) -> str:
        """The lemma, with the other half of a compound verb such as `elde et` or `rule out`."""
        parts = self.under(word, "compound")[:1] if self.tags[word] == "VERB" else []
        return " ".join(self.lemmas[part] for part in sorted([word, *parts]))

    def states_something(self, word: int) -> bool:
        """Whether the word is a verb, or another word that has a subject of its own."""
        if self.tags[word] == "VERB":
            return bool(self.children[word]) or self.deprel(word) not in ("amod", "case", "mark", "compound", "fixed")
        return self.tags[word] != "PUNCT" and bool(self.under(word, "nsubj", "csubj", "cop"))

    def candidates(self, predicate: int) -> list[int]:
        """The words that could head an argument: the predicate's dependents, its ancestors, and theirs."""
        line = self.ancestors(predicate)[: _REACH + 1]
        near = [c for word in line for c in self.children[word] if self.deprel(c) not in _NEVER_ARGUMENTS]
        return sorted(list(dict.fromkeys(w for w in (*line, *near) if w != predicate))[:_MOST_CANDIDATES])

    def subtree(self, word: int, predicate: int) -> list[int]:
        """The words of an argument, in order: all that hangs on its head, but not the predicate's own clause."""
        left_out = set(self.ancestors(predicate)) - {word}
        is_clause = word in self.ancestors(predicate)
        found, waiting = {word}, [word]
        while waiting:
            for child in self._parts(waiting.pop(), word, is_clause):
                if child not in found and child not in left_out:
                    found.add(child)
                    waiting.append(child)
        return sorted(found)

    def _parts(self, word: int, top: int, is_clause: bool) -> Iterator[int]:
        # A noun above the predicate may have a clause of its own, which is no part of the argument.
        skipped = _OWN_CLAUSES | ({"nsubj", "cop", "conj", "advcl", "obl", "case", "aux"} if is_clause else set())
        return (child for child in self.children[word] if word != top or self.deprel(child) not in skipped)

    def span(self, word: int, predicate: int) -> Span:
        """An argument's stretch of text, on its own side of the predicate."""
        words = [w for w in self.subtree(word, predicate) if (w < predicate) == (word < predicate)]
        words = [w for w in words if w == word or self.tags[w] != "PUNCT" or self.words[w] in "()"]
        return self.tokens[words[0]].start, self.tokens[words[-1]].end
