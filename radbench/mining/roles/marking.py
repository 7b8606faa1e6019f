"""Marks the predicates of reports with their arguments, having learned from the roles that people tagged."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from radbench.document import Phrase, Relation, Report, Span
from radbench.document.edits.common import editable, free_ids, overlap
from radbench.formats.reading import read_reports
from radbench.language.pack import LanguagePack, analysed
from radbench.mining.roles import ARGUMENT, PREDICATE, ROLES
from radbench.mining.roles.frames import shipped_frames
from radbench.mining.roles.labeller import Example, RoleLabeller
from radbench.mining.roles.tags import has_roles, is_role, tagged_propositions
from radbench.mining.roles.tree import Proposition, Tree
from radbench.paths import RESOURCES
from radbench.progress import Progress, silent

_OWN_WEIGHT = 10  # of a person's example, against one that the shipped frames labelled
_BATCH = 100


class Argument(NamedTuple):
    role: str
    text: str
    span: Span
    head: Span
    score: float


class Predicate(NamedTuple):
    report: str
    sentence: Span
    span: Span
    text: str
    verb: str  # the lemma
    arguments: tuple[Argument, ...]
    tagged: bool  # whether a person gave these roles


class Marker:
    """Learns from the roles in `tagged`, and from the shipped frames unless those roles are mostly of another set."""

    def __init__(
        self,
        tagged: Iterable[Report] = (),
        from_scratch: bool = False,
        packs: Mapping[str, LanguagePack] | None = None,
        progress: Progress = silent,
    ) -> None:
        self._packs, self._from_scratch, self._progress = packs, from_scratch, progress
        self._lessons: dict[str, list[tuple[Tree, list[Proposition]]]] = {}
        self._learned: dict[str, _Language] = {}
        for report in analysed(filter(has_roles, tagged), packs=packs):
            self._lessons.setdefault(str(report.lang), []).extend(s for s in tagged_propositions(report) if s[1])

    def language(self, lang: str) -> "_Language":
        if lang not in self._learned:
            self._learned[lang] = _Language(lang, self._lessons.get(lang, []), self._from_scratch, self._progress)
        return self._learned[lang]

    def mark(self, reports: Iterable[Report]) -> Iterator[tuple[Report, list[Predicate]]]:
        """Each report, parsed, with its predicates. One whose roles a person has tagged keeps them."""
        parsed = analysed(reports, packs=self._packs)
        while batch := list(islice(parsed, _BATCH)):
            found: list[list[Predicate]] = [[] for _ in batch]
            for lang in dict.fromkeys(str(report.lang) for report in batch):
                known = self.language(lang)
                asked = []
                for number, report in ((n, report) for n, report in enumerate(batch) if report.lang == lang):
                    for tree, given in tagged_propositions(report):
                        for word, roles in given:
                            sure = {argument: (role, 1.0) for argument, role in roles.items()}
                            found[number].append(_predicate(report, tree, word, sure, tagged=True))
                        words = set(known.predicates(tree)) - {proposition.predicate for proposition in given}
                        asked += [(number, tree, word) for word in words]
                for (number, tree, word), guessed in zip(asked, known.roles([q[1:] for q in asked]), strict=True):
                    if guessed:
                        found[number].append(_predicate(batch[number], tree, word, guessed, tagged=False))
            yield from zip(batch, (sorted(each, key=lambda p: p.span) for each in found), strict=True)


class _Language:
    def __init__(
        self, lang: str, lessons: Sequence[tuple[Tree, list[Proposition]]], from_scratch: bool, progress: Progress
    ) -> None:
        self._frames = shipped_frames(lang)
        own = [Example(tree, proposition) for tree, given in lessons for proposition in given]
        shared = [role in ROLES for example in own for role in example.proposition.roles.values()]
        self._stands_alone = from_scratch or 2 * sum(shared) < len(shared)
        builtin = [] if self._stands_alone else _framed_corpus(lang)
        examples = [*builtin, *(e._replace(weight=_OWN_WEIGHT if builtin else 1) for e in own)]
        # A language without a corpus or tags has only its frames.
        self.labeller = RoleLabeller(self._frames).fit(examples, progress) if examples or from_scratch else None
        self._seen = Counter(key for tree, _ in lessons for key in zip(tree.lemmas, tree.tags, strict=True))
        self._tagged = Counter((e.tree.lemmas[word], e.tree.tags[word]) for e in own for word in e.proposition[:1])

    def predicates(self, tree: Tree) -> Iterator[int]:
        for word, key in enumerate(zip(tree.lemmas, tree.tags, strict=True)):
            is_usual = key[1] == "VERB" if self._stands_alone else tree.states_something(word)
            if is_usual or 2 * self._tagged[key] > self._seen[key]:
                yield word

    def roles(self, predicates: Sequence[tuple[Tree, int]]) -> list[dict[int, tuple[str, float]]]:
        if not self.labeller:
            return [
                {word: (role, 1.0) for word in tree.candidates(p) if (role := self._frames.role(tree, p, word))}
                for tree, p in predicates
            ]
        found = self.labeller.arguments(predicates)
        named = self.labeller.roles([(*pair, list(words)) for pair, words in zip(predicates, found, strict=True)])
        return [
            {word: (guess.role, guess.probability * chances[word]) for word, guess in guesses.items()}
            for chances, guesses in zip(found, named, strict=True)
        ]


@cache
def _framed_corpus(lang: str) -> list[Example]:
    """The trees of the project's own corpus, with the roles that the shipped frames give them."""
    paths = [path for path in sorted((RESOURCES / "corpus").glob("*/*.conllu")) if path.parent.name == lang]
    reports = read_reports(paths) if paths else ()
    trees = [Tree(sentence, report.text) for report in reports for sentence in report.sentences or ()]
    return [Example(tree, proposition) for tree in trees for proposition in shipped_frames(lang).propositions(tree)]


def _predicate(
    report: Report, tree: Tree, word: int, roles: Mapping[int, tuple[str, float]], tagged: bool
) -> Predicate:
    def place(word: int) -> Span:
        return tree.tokens[word].start, tree.tokens[word].end

    arguments = tuple(
        Argument(role, report.text[slice(*span)], span, place(head), round(score, 3))
        for head, (role, score) in sorted(roles.items())
        for span in [tree.span(head, word)]
    )
    sentence, text = (tree.tokens[0].start, tree.tokens[-1].end), report.text[slice(*place(word))]
    return Predicate(report.id, sentence, place(word), text, tree.tokens[word].lemma or text, arguments, tagged)


def with_suggested_roles(report: Report, predicates: Iterable[Predicate]) -> Report:
    """The report with these roles as suggested relations, on the phrases that it has or on new ones of one word."""
    report = editable(report)
    phrases = list(report.phrases or ())
    relations = [relation for relation in report.relations or () if not (relation.suggested and is_role(relation.args))]
    phrase_ids, relation_ids = free_ids(phrases, "p"), free_ids(relations, "r")

    def phrase_at(word: Span, label: str) -> str:
        found = next((phrase for phrase in phrases if overlap((phrase.start, phrase.end), word)), None)
        if not found:
            phrases.append(found := Phrase(next(phrase_ids), *word, label, suggested=True))
        return found.id

    verbs = [(predicate, phrase_at(predicate.span, PREDICATE)) for predicate in predicates if not predicate.tagged]
    for predicate, verb in verbs:
        for argument in predicate.arguments:
            args = {PREDICATE: verb, ARGUMENT: phrase_at(argument.head, ARGUMENT)}
            if args[ARGUMENT] != verb:
                relations.append(
                    Relation(next(relation_ids), argument.role, args, suggested=True, score=argument.score)
                )
    return replace(report, phrases=tuple(phrases), relations=tuple(relations))
