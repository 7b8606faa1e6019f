"""The one trainable extractor: phrases, assertions and relations, by any of the four methods."""

import hashlib
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from radbench.document import LAYERS, Origin, Relation, Report, Span, relation_key
from radbench.document.masking import masked
from radbench.document.review import has_layer, reviews
from radbench.document.segmentation import language_of, segmented
from radbench.errors import RadbenchError, RadbenchWarning
from radbench.extraction import METHODS
from radbench.extraction.assertion import verdicts, with_verdict
from radbench.extraction.drafting import Draft, Line
from radbench.extraction.knowledge import Knowledge, builtin_knowledge
from radbench.extraction.model_file import inside, packed, refusing_damage, under, unpacked
from radbench.extraction.passages import Link, Passage
from radbench.files import replacing
from radbench.language.pack import LanguagePack, analysed, load_pack
from radbench.progress import Progress, part, silent
from radbench.rules.settings import RuleSettings

if TYPE_CHECKING:
    from radbench.rules.covering import CoveringLearner
    from radbench.rules.svm import StructureSvm
    from radbench.rules.templates import TemplateSet

T = TypeVar("T")

BATCH_CHARACTERS = 500_000  # a sentence that recurs within a batch is worked out once
_WORDS_AT_ONCE = 8_000  # keeps the networks' arrays in the processor's cache
_RELATION_FILES = {"auto": "relations/settings.json", "rules": "rules.json", "svm": "svm.json"}  # by method


class Extractor:
    """Untrained, it is the built-in model. `fit` adds what a project's confirmed tags teach."""

    def __init__(
        self, method: str = "auto", seed: int = 0, from_scratch: bool = False, settings: RuleSettings | None = None
    ) -> None:
        if method not in METHODS:
            raise RadbenchError(f"there is no method {method!r}; choose one of {', '.join(METHODS)}")
        self.method, self.seed, self.from_scratch = method, seed, from_scratch
        self.settings = settings or RuleSettings()
        self.version = f"builtin-{method}"
        self.asserted_labels = frozenset({"finding"})
        self.languages: dict[str, Knowledge] = {}

    @classmethod
    def builtin(cls, method: str = "auto") -> Self:
        return cls(method)

    def fit(
        self,
        reports: Iterable[Report],
        progress: Progress = silent,
        roots: Mapping[str, Sequence[str]] | None = None,
        learners: Sequence[str] | None = None,
    ) -> Self:
        """Learn from whatever is confirmed, and from the `roots` added for each language.

        `learners` trains other parts than the method needs: any of `phrases`, `relations`, `rules` and `svm`.
        """
        from radbench.extraction.training import Training

        by_language: dict[str, list[Report]] = {lang: [] for lang, added in (roots or {}).items() if added}
        for report in reports:
            if any(has_layer(report, layer) for layer in LAYERS) and (reviews(report) or report.sentences):
                # Model files are passed around, and hold words of the reports that they learned from.
                by_language.setdefault(language_of(report), []).append(segmented(masked(report)))
        tagged = [report for found in by_language.values() for report in found]
        tokens = (token for report in tagged for sentence in report.sentences or () for token in sentence.tokens)
        is_taught = any(map(reviews, tagged)) or any(token.picked or token.linked for token in tokens)
        if not roots and self.method != "templates" and not is_taught:
            raise RadbenchError("there is nothing to learn from: no report has confirmed annotations")
        self.asserted_labels |= {p.label for report in tagged for p in report.phrases or () if p.assertion}
        if learners is None:
            # The default method learns rules too, as evidence that a person can read.
            learners = self.deciding_learners + (("rules",) if self.method == "auto" else ())
        self.languages = {}
        for number, (lang, found) in enumerate(sorted(by_language.items())):
            step = part(progress, number / len(by_language), (number + 1) / len(by_language))
            training = Training(lang, found, self.seed, self.from_scratch)
            self.languages[lang] = training.run(learners, self.settings, (roots or {}).get(lang, ()), step)
        self.version = _version_of(self.to_bytes())
        return self

    @property
    def deciding_learners(self) -> tuple[str, ...]:
        """The parts that the method's predictions depend on."""
        if self.method == "auto":
            return "phrases", "relations"
        if self.method == "templates":
            return ()
        return ("phrases", self.method) if self._tags_phrases else (self.method,)

    @property
    def _tags_phrases(self) -> bool:
        """Templates, and rules whose nodes are words, find their own phrases."""
        return self.method == "auto" or (self.method != "templates" and self.settings.nodes == "phrases")

    def with_method(self, method: str) -> "Extractor":
        """The same model, used by another method. If it learned relations, it must have done so by that method."""
        learned = {
            name for name, file in _RELATION_FILES.items() if any(file in k.files for k in self.languages.values())
        }
        if learned and method in _RELATION_FILES.keys() - learned - {self.method}:
            raise RadbenchError(f"this model was trained for the method {self.method}; train it with --method {method}")
        other = Extractor(method, self.seed, self.from_scratch, self.settings)
        if self.languages:
            other.version, other.asserted_labels, other.languages = self.version, self.asserted_labels, self.languages
        return other

    def knowledge(self, lang: str) -> Knowledge:
        builtin = None if self.from_scratch or lang in self.languages else builtin_knowledge(lang)
        return self.languages.get(lang) or builtin or Knowledge(lang, {})

    def pack(self, lang: str) -> LanguagePack:
        return self.languages[lang].pack if lang in self.languages else load_pack(lang)

    def rules(self, lang: str) -> "CoveringLearner":
        learned, settings = self.knowledge(lang).rules, self.settings
        if (learned.settings.pinned, learned.settings.disabled) == (settings.pinned, settings.disabled):
            return learned
        return learned.with_choices(settings, lang)

    def extract(self, reports: Iterable[Report], syntax: bool = False) -> Iterator[Report]:
        """The reports in order, each with the layers that it lacked, as suggestions."""
        for batch in batches(reports):
            filled = self._filled(batch, renew=False)
            yield from self._analysed(filled, parse=True) if syntax else filled

    def suggest(self, report: Report) -> Report:
        return self.suggest_many([report])[0]

    def suggest_many(self, reports: Iterable[Report]) -> list[Report]:
        """New suggestions for all that is not confirmed, around a person's own tags and without those she rejected."""
        return [report for batch in batches(reports) for report in self._filled(batch, renew=True)]

    def _analysed(self, reports: Iterable[Report], parse: bool) -> Iterator[Report]:
        return analysed(reports, parse=parse, packs={lang: known.pack for lang, known in self.languages.items()})

    def _draft(self, report: Report, renew: bool) -> Draft:
        # A model that knows only one language is better evidence of a report's than a guess from a few words.
        unaided = [lang for lang, known in self.languages.items() if not known.base]
        lang = report.lang or (unaided[0] if len(unaided) == len(self.languages) == 1 else language_of(report))
        return Draft(report if report.lang else replace(report, lang=lang), Origin(model=self.version), renew)

    def _filled(self, reports: list[Report], renew: bool) -> list[Report]:
        drafts = [self._draft(report, renew) for report in reports]
        by_language: dict[str, list[Draft]] = defaultdict(list)
        for draft in drafts:
            by_language[str(draft.report.lang)].append(draft)
        for lang, alike in by_language.items():
            knowledge = self.knowledge(lang)
            if not knowledge.files and not knowledge.base and self.method != "templates":
                message = f"this model knows no phrases or relations in the language {lang!r}"
                warnings.warn(message, RadbenchWarning, stacklevel=2)
            self._add_phrases(alike, knowledge)
            if self.method == "auto":
                self._add_scored_relations(alike, knowledge)
            else:
                self._add_ruled_relations(alike, knowledge)
        return [draft.result() for draft in drafts]

    def _add_phrases(self, drafts: list[Draft], knowledge: Knowledge) -> None:
        def is_tagged(line: Line) -> bool:
            return self._tags_phrases and (line.wants_phrases or not all(phrase.label for phrase in line.phrases))

        wanting = (line.passage for draft in drafts for line in draft.lines if is_tagged(line))
        found = _once_each(lambda passages: knowledge.tagger.predict(passages, knowledge.pack), wanting)
        judged = {}
        for draft in drafts:
            for line in draft.lines:
                mentions = found[line.passage] if is_tagged(line) else line.passage.mentions
                if mentions:
                    passage = Passage(line.passage.words, mentions)
                    if passage not in judged:
                        judged[passage] = verdicts(passage, self.asserted_labels, knowledge.pack)
                    draft.add_mentions(line, mentions, judged[passage])

    def _add_scored_relations(self, drafts: list[Draft], knowledge: Knowledge) -> None:
        lines = [(d, line) for d in drafts for line in d.lines if line.wants_relations and len(line.phrases) > 1]
        wanting = (line.passage for _, line in lines)
        found = _once_each(lambda passages: knowledge.scorer.predict(passages, knowledge.pack), wanting)
        for draft, line in lines:
            draft.add_links(line, found[line.passage])

    def _add_ruled_relations(self, drafts: list[Draft], knowledge: Knowledge) -> None:
        wanting, learner = [draft for draft in drafts if draft.wants_relations], self._learner(knowledge)
        reports = self._analysed((draft.result() for draft in wanting), learner.needs_parse)
        for draft, predicted in zip(wanting, learner.predict_many(reports), strict=True):
            draft.adopt(predicted)
            for line in draft.lines if not self._tags_phrases else ():
                found = verdicts(line.passage, self.asserted_labels, knowledge.pack)
                line.phrases = [with_verdict(p, found.get(n), line.tokens) for n, p in enumerate(line.phrases)]

    def _learner(self, knowledge: Knowledge) -> "CoveringLearner | StructureSvm | TemplateSet":
        from radbench.rules.templates import TemplateSet

        if self.method == "templates":
            return TemplateSet(self.settings)
        return knowledge.svm if self.method == "svm" else self.rules(knowledge.lang)

    def explain(self, report: Report, relation: Relation) -> list[tuple[str, float]]:
        """The features that decided a relation with their weights, or the rules that find it with their precision."""
        draft = self._draft(report, renew=False)
        knowledge = self.knowledge(str(draft.report.lang))
        if self.method == "auto":
            for line in draft.lines:
                places = {phrase.id: place for place, phrase in enumerate(line.phrases)}
                if places.keys() >= set(relation.args.values()):
                    link = Link(relation.type, tuple((role, places[name]) for role, name in relation.args.items()))
                    return knowledge.scorer.explain(line.passage, link, knowledge.pack)
            return []
        [report] = self._analysed([report], self._learner(knowledge).needs_parse)
        if self.method == "svm":
            return knowledge.svm.explain(report, relation)
        predicted = self._learner(knowledge).predict(report)
        key, phrases = relation_key(relation, report.phrases_by_id()), predicted.phrases_by_id()
        found = (r for r in predicted.relations or () if relation_key(r, phrases) == key)
        return [(rule, match.score or 0.0) for match in found for rule in match.evidence]

    def disagreement(self, report: Report) -> dict[Span, float]:
        """For each sentence, on how many tags the linear models and the networks are expected to differ."""
        draft = self._draft(report, renew=False)
        knowledge, passages = self.knowledge(str(draft.report.lang)), [line.passage for line in draft.lines]
        of_phrases = knowledge.tagger.disagreement(passages, knowledge.pack)
        of_relations = knowledge.scorer.disagreement(passages, knowledge.pack)
        return {line.span: one + other for line, one, other in zip(draft.lines, of_phrases, of_relations, strict=True)}

    def to_bytes(self) -> bytes:
        manifest = {
            "method": self.method,
            "seed": self.seed,
            "from_scratch": self.from_scratch,
            "settings": self.settings.to_json(),
            "asserted_labels": sorted(self.asserted_labels),
            "languages": {lang: {"builds_on_builtin": bool(known.base)} for lang, known in self.languages.items()},
        }
        files = {
            name: data for lang, known in self.languages.items() for name, data in under(lang, known.files).items()
        }
        return packed(manifest, files)

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "the model") -> Self:
        with refusing_damage(name):
            manifest, files = unpacked(data, name)
            settings = RuleSettings.from_json(manifest["settings"])
            model = cls(manifest["method"], manifest["seed"], manifest["from_scratch"], settings)
            model.asserted_labels, model.version = frozenset(manifest["asserted_labels"]), _version_of(data)
            for lang, about in manifest["languages"].items():
                base = builtin_knowledge(lang) if about["builds_on_builtin"] else None
                model.languages[lang] = knowledge = Knowledge(lang, inside(lang, files), base)
                knowledge.check()
        return model

    def save(self, path: Path | str) -> None:
        with replacing(Path(path)) as draft:
            draft.write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: Path | str) -> Self:
        try:
            return cls.from_bytes(Path(path).read_bytes(), str(path))
        except OSError as error:
            raise RadbenchError(f"{path}: {error.strerror}") from None


def batches(reports: Iterable[Report]) -> Iterator[list[Report]]:
    batch: list[Report] = []
    size = 0
    for report in reports:
        batch.append(report)
        size += len(report.text) + 50
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _once_each(work: Callable[[list[Passage]], Sequence[T]], passages: Iterable[Passage]) -> dict[Passage, T]:
    """The result for each distinct passage, worked out in groups of like length."""
    results: dict[Passage, T] = {}
    group: list[Passage] = []
    distinct = sorted(dict.fromkeys(passages), key=lambda passage: len(passage.words))
    for passage in distinct:
        group.append(passage)
        if len(group) * len(passage.words) >= _WORDS_AT_ONCE or passage is distinct[-1]:
            results.update(zip(group, work(group), strict=True))
            group = []
    return results


def _version_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
