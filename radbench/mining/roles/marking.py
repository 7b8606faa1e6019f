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
from radbench.mining.roles.labeller import Example, Guess, Question, RoleLabeller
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
        self._learned: dict[str, LanguageRoles] = {}
        for report in analysed(filter(has_roles, tagged), packs=packs):
            self._lessons.setdefault(str(report.lang), []).extend(s for s in tagged_propositions(report) if s[1])

    def language(self, lang: str) -> "LanguageRoles":
        if lang not in self._learned:
            self._learned[lang] = LanguageRoles(lang, self._lessons.get(lang, []), self._from_scratch, self._progress)
        return self._learned[lang]

    def mark(self, reports: Iterable[Report], with_others: bool = False) -> Iterator[tuple[Report, list[Predicate]]]:
        """Each report, parsed, with its predicates. One whose roles a person has tagged keeps them.

        `with_others` adds, without a role, the other words that could be arguments.
        """
        parsed = analysed(reports, packs=self._packs)
        while batch := list(islice(parsed, _BATCH)):
            found: list[list[Predicate]] = [[] for _ in batch]
            for number, tree, word, roles, tagged in self._propositions(batch):
                others = {other: Guess("", 0) for other in tree.candidates(word)} if with_others else {}
                found[number].append(_predicate(batch[number], tree, word, others | roles, tagged))
            yield from zip(batch, (sorted(each, key=lambda p: p.span) for each in found), strict=True)

    def _propositions(self, reports: list[Report]) -> Iterator[tuple[int, Tree, int, dict[int, Guess], bool]]:
        """The place of the report, the predicate in its tree, its roles, and whether they are a person's."""
        asked: dict[str, list[tuple[int, Tree, int]]] = {}
        for number, report in enumerate(reports):
            for tree, given in tagged_propositions(report):
                for word, roles in given:
                    yield number, tree, word, {argument: Guess(role, 1) for argument, role in roles.items()}, True
                words = set(self.language(str(report.lang)).predicates(tree)) - {word for word, _ in given}
                asked.setdefault(str(report.lang), []).extend((number, tree, word) for word in words)
        for lang, questions in asked.items():
            answers = self.language(lang).roles([(tree, word) for _, tree, word in questions])
            yield from ((*question, roles, False) for question, roles in zip(questions, answers, strict=True) if roles)


class LanguageRoles:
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
        self._labeller = (
            RoleLabeller(self._frames).fit(examples, progress, bool(builtin)) if examples or from_scratch else None
        )
        self._seen = Counter(key for tree, _ in lessons for key in zip(tree.lemmas, tree.tags, strict=True))
        self._tagged = Counter((e.tree.lemmas[word], e.tree.tags[word]) for e in own for word in e.proposition[:1])

    def predicates(self, tree: Tree) -> Iterator[int]:
        for word, key in enumerate(zip(tree.lemmas, tree.tags, strict=True)):
            is_usual = key[1] == "VERB" if self._stands_alone else tree.states_something(word)
            if is_usual or 2 * self._tagged[key] > self._seen[key]:
                yield word

    def roles_of(self, questions: Sequence[Question]) -> list[dict[int, Guess]]:
        """The roles of arguments that are given."""
        if self._labeller:
            return self._labeller.roles(questions)
        return [{w: Guess(self._frames.role(tree, p, w), 1) for w in words} for tree, p, words in questions]

    def roles(self, predicates: Sequence[tuple[Tree, int]]) -> list[dict[int, Guess]]:
        everything = (dict.fromkeys(tree.candidates(word), 1.0) for tree, word in predicates)
        found = self._labeller.arguments(predicates) if self._labeller else list(everything)
        named = self.roles_of([(*pair, list(words)) for pair, words in zip(predicates, found, strict=True)])
        return [
            {word: Guess(role, chance * chances[word]) for word, (role, chance) in guesses.items() if role}
            for chances, guesses in zip(found, named, strict=True)
        ]


@cache
def _framed_corpus(lang: str) -> list[Example]:
    """The trees of the project's own corpus, with the roles that the shipped frames give them."""
    paths = [path for path in sorted((RESOURCES / "corpus").glob("*/*.conllu")) if path.parent.name == lang]
    reports = read_reports(paths) if paths else ()
    trees = [Tree(sentence, report.text) for report in reports for sentence in report.sentences or ()]
    return [Example(tree, proposition) for tree in trees for proposition in shipped_frames(lang).propositions(tree)]


def _predicate(report: Report, tree: Tree, word: int, roles: Mapping[int, Guess], tagged: bool) -> Predicate:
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
