"""Finds the concepts that a text names, whatever their suffix or spelling, and works out what they imply."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from radbench.language.pack import load_pack
from radbench.project.search.synonyms import MEANINGFUL, SEPARATE, SIDES, read_synonyms, shipped_lists
from radbench.text.folding import fold

Keys = tuple[str, ...]

# Hyphens and slashes part words, and what follows an apostrophe is a suffix.
_WORD = re.compile(r"((?:[^\W_]|[\u0300-\u036f\u00ad])+)(?:['’][^\W\d_]+)?|[,;:]")
_MARKS = {",": "and", ";": "clause ends", ":": "clause ends"}
_REMEMBERED = 1 << 16
_NEARLY_AS_LIKELY = 9.0  # in the analyser's cost


class Term(NamedTuple):
    """One mention. A word that is not listed is its own concept, of the kind `words` or `numbers`."""

    concept: str
    kind: str
    start: int
    end: int
    case: str = ""


class _Rule(NamedTuple):
    given: frozenset[str]
    unless: frozenset[str]
    implied: frozenset[str]


class Vocabulary:
    """The shipped list of one language, with a project's own lines after it."""

    def __init__(self, lang: str, own: str = "") -> None:
        self.lang, self._pack = lang, load_pack(lang)
        listed = read_synonyms(shipped_lists().get(lang, "")) + read_synonyms(own)
        self.lists = {kind: [t for k, terms in listed.groups if k == kind for t in terms] for kind in SEPARATE}
        groups = [(kind, terms) for kind, terms in listed.groups if kind not in SEPARATE]
        mentioned = [term for rule in listed.implications for term in (*rule.given, *rule.unless, *rule.implied)]
        groups += [("", [term]) for term in dict.fromkeys(mentioned)]
        written = {term: self._words_of(term) for _, terms in groups for term in terms}
        self._known = {self._pack.spelling_key(words[0]) for words in written.values() if len(words) == 1}
        for words in written.values():
            self._known.update([self._inflected(word) or self._pack.term_key(word) for word in words])
        keys = {term: self._keys_of(term) for term in written}

        self._concepts: dict[Keys, str] = {}
        self.kinds: dict[str, str] = {}
        self.names: dict[str, str] = {}  # each concept's first term, as it was written
        dropped = set(map(self._keys_of, listed.dropped))
        for kind, terms in groups:
            self._add_group(kind, [(term, keys[term]) for term in terms if keys[term] not in dropped])
        self._longest: dict[str, int] = {}
        for term_keys in self._concepts:
            self._longest[term_keys[0]] = max(len(term_keys), self._longest.get(term_keys[0], 0))

        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        self.usual_organs: dict[str, frozenset[str]] = {}  # of a part, where no organ is named
        self.possible_organs: dict[str, set[str]] = defaultdict(set)
        self.beside: dict[str, frozenset[str]] = {}  # the organ that a site such as `perihepatik` lies around
        for each in listed.implications:
            sets = ([keys[term] for term in terms] for terms in (each.given, each.unless, each.implied))
            rule = _Rule(*(frozenset(self._concepts.get(k, "_".join(k)) for k in named) for named in sets))
            self._add_rule(rule)
        self.read_word = lru_cache(maxsize=_REMEMBERED)(self._read_word)
        self.implied = lru_cache(maxsize=_REMEMBERED)(self._implied)

    @staticmethod
    def _words_of(term: str) -> list[str]:
        return [match[1] for match in _WORD.finditer(term) if match[1]]

    def _keys_of(self, term: str) -> Keys:
        return tuple(self._inflected(word) or self._pack.term_key(word) for word in self._words_of(term))

    def _add_group(self, kind: str, terms: list[tuple[str, Keys]]) -> None:
        """A term that is listed already brings its concept, and its kind, to the rest of its group."""
        if not terms:
            return
        earlier = list(dict.fromkeys(self._concepts[keys] for _, keys in terms if keys in self._concepts))
        concept = earlier[0] if earlier else "_".join(terms[0][1])
        if earlier[1:]:
            self._concepts = {keys: concept if old in earlier else old for keys, old in self._concepts.items()}
        self._concepts.update((keys, concept) for _, keys in terms)
        self.kinds.setdefault(concept, kind or "findings")
        self.names.setdefault(concept, terms[0][0])

    def _add_rule(self, rule: _Rule) -> None:
        first, *others = rule.given
        if not others and self.kinds.get(first) == "parts" and "sites" in map(self.kinds.get, rule.implied):
            self.usual_organs.setdefault(first, rule.implied)
            self.possible_organs[first] |= rule.implied
        elif not others and "near" in map(self.kinds.get, rule.implied):
            self.beside[first] = frozenset(concept for concept in rule.implied if self.kinds.get(concept) != "near")
        else:
            for concept in rule.given:
                self._rules[concept].append(rule)

    def terms(self, text: str, start: int = 0, end: int | None = None) -> list[Term]:
        """The mentions in a stretch of text, each as long as the list allows."""
        matches = list(_WORD.finditer(text, start, len(text) if end is None else end))
        words = [self.read_word(match[1]) if match[1] else (match[0], "", _MARKS[match[0]]) for match in matches]
        keys = tuple(word[0] for word in words)
        found, first = [], 0
        while first < len(keys):
            size = min(self._longest.get(keys[first], 1), len(keys) - first)
            # A locative ends a name: `böbrekte pelvis` is no `böbrek pelvisi`.
            while size > 1 and (keys[first : first + size] not in self._concepts or words[first][1] == "Loc"):
                size -= 1
            concept = self._concepts.get(keys[first : first + size])
            last = first + size - 1
            kind = self.kinds[concept] if concept else words[first][2]
            if size == 1 and words[first][2] == "denials":
                kind = "denials"
            found.append(
                Term(concept or keys[first], kind, matches[first].start(), matches[last].end(), words[last][1])
            )
            first += size
        return found

    def lemmas(self, text: str) -> list[str]:
        """The key of each word as the language pack has it, with no help from the list."""
        return [self._pack.term_key(word) or "_" for word in self._words_of(text)]

    def _read_word(self, word: str) -> tuple[str, str, str]:
        """The word's key, its case, and its kind if it is not listed."""
        if word.isdigit():
            return word, "", "numbers"
        best = self._pack.candidates(word)[0]
        own = self._pack.term_key(word)
        key = self._inflected(word)
        if not key:
            stem = self._stem(own)
            is_listed = stem in self._mendable.get(stem[:1], ())
            key = (None if best.known or is_listed else self._mended(word, own)) or stem
            # A stem may not become a word of the grammar: `açıklık` ends no clause, as `açık` does.
            key = own if key == stem and stem in self._known and not is_listed else key
        feats = best.inflection.feats
        is_bare = key == self._pack.spelling_key(word)
        case = "" if is_bare else feats.get("Case", "").removeprefix("Nom")
        is_denial = not is_bare and best.upos in ("VERB", "AUX") and feats.get("Polarity") == "Neg"
        return key or "_", case, "denials" if is_denial else "numbers" if word[0].isdigit() else "words"

    def _inflected(self, word: str) -> str | None:
        """The listed word that this one is, or is a form of: `taşı` is a stone here, not the verb `carry`."""
        if (whole := self._pack.spelling_key(word)) in self._known:
            return whole
        candidates = self._pack.candidates(word)
        best = candidates[0]
        # Against a known word, a reading with a short root or a derivation is an accident: `cam` is not `ca`.
        likely = (
            each
            for each in candidates
            if each.cost <= best.cost + _NEARLY_AS_LIKELY
            and (each is best or not best.known or (len(each.stem) > 2 and len(each.groups) == 1))
        )
        return next((key for each in likely if (key := self._pack.spelling_key(each.lemma)) in self._known), None)

    def _stem(self, key: str) -> str:
        """Without the ending that makes an adjective or a noun of it."""
        stems = (key.removesuffix(fold(ending)) for ending in self.lists["endings"])
        return next((stem for stem in stems if 3 < len(stem) < len(key)), key)

    def _mended(self, word: str, key: str) -> str | None:
        """The listed word of which an unknown one is a slip of the keys."""
        from rapidfuzz.distance import OSA

        lemmas = (self._pack.spelling_key(each.lemma) for each in self._pack.candidates(word)[:4])
        found = []
        for typed in dict.fromkeys([key, self._pack.spelling_key(word), *lemmas]):
            allowed = 2 if len(typed) > 9 else 1
            for listed in self._mendable.get(typed[:1], ()) if len(typed) > 3 and typed.isalpha() else ():
                distance = OSA.distance(typed, listed, score_cutoff=allowed)
                # Among short words, only swapped letters are more likely a slip than another word.
                if distance <= allowed and (max(len(typed), len(listed)) > 5 or sorted(typed) == sorted(listed)):
                    found.append((distance, -len(listed), listed))
        return min(found)[2] if found else None

    @cached_property
    def _mendable(self) -> dict[str, list[str]]:
        """The words of meaningful terms, by their first letter."""
        words = {
            key for keys, concept in self._concepts.items() if self.kinds[concept] in MEANINGFUL + SIDES for key in keys
        }
        by_letter = defaultdict(list)
        for word in words:
            by_letter[word[:1]].append(word)
        return by_letter

    def _implied(self, concepts: frozenset[str]) -> frozenset[str]:
        """These concepts with all that follows from them. Rules with exceptions wait until the others are done."""
        found = set(concepts)
        while True:
            due = [r for c in found for r in self._rules.get(c, ()) if r.given <= found and not r.implied <= found]
            due = [rule for rule in due if not rule.unless] or [rule for rule in due if found.isdisjoint(rule.unless)]
            if not due:
                return frozenset(found)
            found.update(*(rule.implied for rule in due))

    def sites_implied(self, concepts: Iterable[str]) -> set[str]:
        return {concept for concept in self.implied(frozenset(concepts)) if self.kinds.get(concept) == "sites"}

    def named(self, concepts: Iterable[str]) -> list[str]:
        return [self.names.get(concept, concept) for concept in concepts]

    def meanings(self) -> dict[str, tuple[str, str]]:
        """For each term its concept, and a text that changes whenever its sentences must be indexed anew."""
        meanings = {}
        for keys, concept in self._concepts.items():
            implied = self.implied(
                frozenset({concept, *self.possible_organs.get(concept, ()), *self.beside.get(concept, ())})
            )
            rules = sorted({repr([sorted(part) for part in rule]) for c in implied for rule in self._rules.get(c, ())})
            meanings[" ".join(keys)] = concept, f"{self.kinds[concept]} {sorted(implied)} {rules}"
        return meanings


@lru_cache(maxsize=8)
def vocabulary(lang: str, own: str = "") -> Vocabulary:
    return Vocabulary(lang, own)
