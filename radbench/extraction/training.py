"""Learns one language from the confirmed parts of its reports."""

import random
import warnings
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache

from radbench.document import Relation, Report
from radbench.document.markup import corpus
from radbench.document.review import confirmed_only, tags_by_sentence
from radbench.document.segmentation import segmented
from radbench.errors import RadbenchWarning
from radbench.extraction.chunker import SvmChunker
from radbench.extraction.knowledge import Knowledge, builtin_knowledge, files_of
from radbench.extraction.model_file import Files
from radbench.extraction.passages import Passage, passages
from radbench.extraction.phrases import PhraseTagger
from radbench.extraction.relations import RelationScorer
from radbench.language.pack import analysed, load_pack
from radbench.progress import Progress, part
from radbench.rules.settings import RuleSettings

_REHEARSED = 400  # sentences of the built-in corpus that are mixed in, so that it is not forgotten


class Training:
    def __init__(self, lang: str, reports: Sequence[Report], seed: int, from_scratch: bool) -> None:
        self._lang, self._reports, self._seed = lang, reports, seed
        self._with_phrases = list(confirmed_only(reports, "phrases"))
        self._with_relations = list(confirmed_only(reports, "relations"))
        builtin = None if from_scratch else builtin_knowledge(lang)
        self._base = builtin if builtin and self._shares_scheme(builtin) else None
        self._pack = load_pack(lang)

    def _shares_scheme(self, builtin: Knowledge) -> bool:
        """The built-in knowledge would only mislead a model whose labels are mostly others."""
        known = {"", *builtin.tagger.labels}
        shared = [phrase.label in known for report in self._with_phrases for phrase in report.phrases or ()]
        return 2 * sum(shared) >= len(shared)

    def run(
        self, learners: Sequence[str], settings: RuleSettings, roots: Sequence[str], progress: Progress
    ) -> Knowledge:
        """`learners` names the parts to train, of `phrases`, `relations`, `rules` and `svm`."""
        self._pack = self._pack.adapted(self._reports, roots, part(progress, 0, 0.1))
        files = files_of(self._pack, "pack")
        if set(learners) != {"phrases"}:
            self._warn_of_unusable_relations()
        for number, name in enumerate(learners):
            step = part(progress, 0.1 + 0.9 * number / len(learners), 0.1 + 0.9 * (number + 1) / len(learners))
            if name == "phrases":
                files |= self._phrases(settings, step)
            elif name == "relations":
                files |= self._relations(step)
            else:
                files |= self._rules(name, settings, step)
        return Knowledge(self._lang, files, self._base)

    def _phrases(self, settings: RuleSettings, progress: Progress) -> Files:
        examples = self._labelled(self._with_phrases)
        if not examples or not (self._base or any(example.mentions for example in examples)):
            return {}
        # Radiology reports are often typed in capitals; other text, such as names of genes, means something by them.
        is_cased = not any(mention.label == "finding" for example in examples for mention in example.mentions)
        if settings.phrase_learner == "chunker":
            # It cannot go on from the built-in weights, so it learns from the whole corpus that they came from.
            known = list(passages(map(segmented, _corpus(self._lang)))) if self._base else []
            return files_of(SvmChunker(is_cased, self._seed).fit(examples, self._pack, progress, known), "phrases")
        tagger = deepcopy(self._base.tagger) if self._base else PhraseTagger(is_cased, self._seed)
        rehearsal = list(passages(self._rehearsal()))
        return files_of(tagger.fit(examples, self._pack, progress, rehearsal), "phrases")

    def _relations(self, progress: Progress) -> Files:
        examples = self._labelled(self._with_relations)
        if not any(len(example.mentions) > 1 for example in examples):
            return {}
        scorer = deepcopy(self._base.scorer) if self._base else RelationScorer(self._seed)
        rehearsal = list(passages(self._rehearsal()))
        return files_of(scorer.fit(examples, self._pack, progress, rehearsal), "relations")

    def _rules(self, name: str, settings: RuleSettings, progress: Progress) -> Files:
        from radbench.rules.covering import CoveringLearner
        from radbench.rules.svm import StructureSvm

        if not self._with_relations:
            return {}
        kind = CoveringLearner if name == "rules" else StructureSvm
        own, rehearsal = (
            list(analysed(reports, parse=settings.needs_parse, packs={self._lang: self._pack}))
            for reports in (self._with_relations, self._rehearsal())
        )
        # The corpus was never read for a type that the user has added, so it is no evidence against one.
        types = {relation.type for report in own for relation in report.relations or ()}
        added = types - self._base.scorer.shapes.keys() if self._base else set()
        learner = kind(settings, self._seed).fit(_only(types - added, own) + rehearsal, progress)
        if added:
            learner.extend(kind(settings, self._seed).fit(_only(added, own)))  # type: ignore[arg-type]
        return files_of(learner, name)

    def _labelled(self, reports: Sequence[Report]) -> list[Passage]:
        """The passages, where phrases that were tagged without a label get the built-in tagger's."""
        examples = list(passages(reports))
        if not self._base or all(mention.label for example in examples for mention in example.mentions):
            return examples
        guesses = self._base.tagger.predict(examples, self._pack)
        return [e._replace(mentions=found[: len(e.mentions)]) for e, found in zip(examples, guesses, strict=True)]

    def _rehearsal(self) -> list[Report]:
        if not self._base:
            return []
        sentences = _corpus(self._lang)
        chosen = random.Random(self._seed).sample(sentences, min(_REHEARSED, len(sentences)))
        return [segmented(replace(report, lang=self._lang)) for report in chosen]

    def _warn_of_unusable_relations(self) -> None:
        given = sum(len(report.relations or ()) for report in self._with_relations)
        usable = sum(len(link.args) > 1 for passage in passages(self._with_relations) for link in passage.links)
        if usable < given:
            problem = "cross sentences or have a single role, and were not learned from"
            warnings.warn(f"{given - usable} of {given} relations {problem}", RadbenchWarning, stacklevel=2)


def _only(types: set[str], reports: list[Report]) -> list[Report]:
    """The reports with the relations of these types. Those that cross sentences were warned of already."""

    def kept(report: Report) -> tuple[Relation, ...]:
        usable = {relation.id for _, _, relations in tags_by_sentence(report) for relation in relations}
        return tuple(each for each in report.relations or () if each.type in types and each.id in usable)

    return [replace(report, relations=kept(report)) for report in reports]


@cache
def _corpus(lang: str) -> list[Report]:
    return list(corpus(lang))
