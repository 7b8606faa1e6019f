"""Builds a dictionary: each term with the label that the classifier, or a person's own tags, give it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from radbench.document import Report, default_scheme
from radbench.document.markup import corpus
from radbench.document.review import confirmed_only
from radbench.document.segmentation import language_of, segmented
from radbench.extraction.passages import passages
from radbench.language.pack import load_pack
from radbench.mining.entities.classifier import TermClassifier
from radbench.mining.entities.usage import NO_LABEL, key_of, taught_terms, usages, words_of
from radbench.progress import Progress, part, silent

SURE = 0.8  # the paper's threshold for entering the dictionary


class Entry(NamedTuple):
    term: str
    lang: str
    label: str  # empty for a term that has none of the scheme's labels
    confidence: float
    frequency: int
    svm: str  # the label that each of the two classifiers gives alone
    tree: str
    tagged: bool  # whether the label is that of confirmed tags of this very term

    @property
    def is_sure(self) -> bool:
        return bool(self.label) and self.confidence >= SURE


def dictionary(
    terms: Sequence[str],
    reports: Iterable[Report],
    lang: str,
    tagged: Iterable[Report] = (),
    progress: Progress = silent,
    from_scratch: bool = False,
) -> list[Entry]:
    """An entry for each term, in order. `reports` show how the terms are used.

    The classifier learns from the confirmed phrases of `tagged`, and from the built-in corpus unless those are mostly
    of another scheme.
    """
    if not terms:
        return []
    pack = load_pack(lang)
    own = list(confirmed_only((segmented(r) for r in tagged if r.phrases and language_of(r) == lang), "phrases"))
    own_terms = taught_terms(passages(own), pack)
    shared = [bool(default_scheme().label(label)) for label in own_terms.values() if label]
    builtin = [] if from_scratch or 2 * sum(shared) < len(shared) else [segmented(report) for report in corpus(lang)]
    taught = {key_of(words, pack): (words, label) for words, label in taught_terms(passages(builtin), pack).items()}
    confirmed = {key_of(words, pack): (words, label) for words, label in own_terms.items()}
    # That she left a word untagged somewhere is weaker evidence than a tag in the corpus.
    taught |= {key: pair for key, pair in confirmed.items() if pair[1] or key not in taught}
    examples = usages([words for words, _ in taught.values()], [*own, *builtin], pack)
    classifier = TermClassifier(pack).fit(examples, [label for _, label in taught.values()], part(progress, 0.1, 0.7))
    progress(0.7, "Sorting terms")
    wanted = usages([words_of(term) or ("",) for term in terms], (r for r in reports if language_of(r) == lang), pack)
    entries = []
    for term, usage, verdict in zip(terms, wanted, classifier.predict(wanted), strict=True):
        given = confirmed[usage.key][1] if usage.key in confirmed else NO_LABEL
        label, confidence = (given, 1.0) if given else (verdict.label, round(verdict.confidence, 3))
        entries.append(Entry(term, lang, label, confidence, usage.frequency, verdict.svm, verdict.tree, bool(given)))
    return entries
