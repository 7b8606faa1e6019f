"""Builds a dictionary: each term with the label that the classifier, or a person's own tags, give it."""

from collections.abc import Callable, Iterable, Sequence

from radbench.document import Report, default_scheme
from radbench.document.markup import corpus
from radbench.document.review import confirmed_only
from radbench.document.segmentation import language_of, segmented
from radbench.extraction.passages import passages
from radbench.language.pack import load_pack
from radbench.mining.entities import Entry
from radbench.mining.entities.classifier import TermClassifier, Verdict, is_learnable
from radbench.mining.entities.usage import NO_LABEL, key_of, taught_terms, usages, words_of
from radbench.progress import Progress, part, silent


def labelled(
    terms: Sequence[tuple[str, str]],
    reports: Sequence[Report] | Callable[[], Iterable[Report]],
    tagged: Sequence[Report] = (),
    progress: Progress = silent,
    from_scratch: bool = False,
) -> list[Entry]:
    """An entry for each term and its language, in order. `reports` show how the terms are used.

    The classifier learns from the confirmed phrases of `tagged`, and from the built-in corpus unless those are mostly
    of another scheme.
    """
    languages = sorted({lang for _, lang in terms})
    entries = {}
    for number, lang in enumerate(languages):
        step = part(progress, number / len(languages), (number + 1) / len(languages))
        wanted, used = [term for term, own in terms if own == lang], reports() if callable(reports) else reports
        entries[lang] = iter(dictionary(wanted, used, lang, tagged, step, from_scratch))
    return [next(entries[lang]) for _, lang in terms]


def dictionary(
    terms: Sequence[str],
    reports: Iterable[Report],
    lang: str,
    tagged: Iterable[Report] = (),
    progress: Progress = silent,
    from_scratch: bool = False,
) -> list[Entry]:
    """`labelled` for the terms of one language."""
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
    labels = [label for _, label in taught.values()]
    can_learn = from_scratch or is_learnable(labels)
    classifier = TermClassifier(pack).fit(examples, labels, part(progress, 0.1, 0.7)) if can_learn else None
    progress(0.7, "Sorting terms")
    wanted = usages([words_of(term) or ("",) for term in terms], (r for r in reports if language_of(r) == lang), pack)
    entries = []
    verdicts = classifier.predict(wanted) if classifier else [Verdict(NO_LABEL, 0, NO_LABEL, NO_LABEL)] * len(terms)
    for term, usage, verdict in zip(terms, wanted, verdicts, strict=True):
        given = confirmed[usage.key][1] if usage.key in confirmed else NO_LABEL
        label, confidence = (given, 1.0) if given else (verdict.label, round(verdict.confidence, 3))
        entries.append(Entry(term, lang, label, confidence, usage.frequency, verdict.svm, verdict.tree, bool(given)))
    return entries
