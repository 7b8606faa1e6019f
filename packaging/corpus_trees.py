"""What the corpus teaches a parser: its trees, and the arcs that the relations of its other sentences imply."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from radbench.document import Report
from radbench.document.markup import corpus
from radbench.document.segmentation import segmented
from radbench.language.treebank import GoldSentence, GoldWord, read_treebanks
from radbench.paths import RESOURCES

# The role of the phrase that hangs on the relation's `head`.
_DEPENDENT = {"modifier": "modifier", "locative_modifier": "modifier", "possession": "owner"}
_JOINERS = {",", "/", "-", "ve", "veya", "ya", "yada", "ile", "and", "or", "to", "but"}


def trees(lang: str) -> list[GoldSentence]:
    return list(read_treebanks(sorted((RESOURCES / "corpus" / lang).glob("*.conllu"))))


def completed(sentences: Iterable[GoldSentence], general: Iterable[GoldSentence]) -> Iterator[GoldSentence]:
    """The corpus gives only the main features: add those that the treebanks most often give beside them."""
    seen: dict[tuple[str, str | None], Counter[frozenset[tuple[str, str]]]] = defaultdict(Counter)
    for word in (word for sentence in general if not sentence.style for word in sentence.words):
        for form in (word.form.lower(), "9" if word.form[0].isdigit() else ""):
            seen[form, word.upos][frozenset((word.feats or {}).items())] += 1

    def complete(word: GoldWord) -> GoldWord:
        given = (word.feats or {}).items()
        forms = (word.form.lower(), "9" if word.form[0].isdigit() else "")
        fuller = (feats for form in forms for feats, _ in seen[form, word.upos].most_common() if feats >= set(given))
        return word._replace(feats=dict(sorted(next(fuller, given))))

    return (sentence._replace(words=tuple(map(complete, sentence.words))) for sentence in sentences)


def partial_trees(lang: str) -> Iterator[GoldSentence]:
    """The sentences that have no tree, with a choice of heads for the words where the relations leave few."""
    have_trees = {"".join(word.form for word in sentence.words) for sentence in trees(lang)}
    for report in corpus(lang):
        if "".join(report.text.split()) not in have_trees:
            yield implied_arcs(segmented(report))


def implied_arcs(report: Report) -> GoldSentence:
    tokens = [token for sentence in report.sentences or () for token in sentence.tokens]
    forms = ["", *(report.text[token.start : token.end] for token in tokens)]
    phrases = report.phrases_by_id()
    inside = {
        name: [place for place, token in enumerate(tokens, 1) if token.start < phrase.end and phrase.start < token.end]
        for name, phrase in phrases.items()
    }
    targets: dict[str, list[str]] = {}
    for relation in report.relations or ():
        if role := _DEPENDENT.get(relation.type):
            targets.setdefault(relation.args[role], []).append(relation.args["head"])
    heads: dict[int, list[int]] = {}
    for name, places in inside.items():
        if not all(forms[place].isalpha() and forms[place].lower() not in _JOINERS for place in places[1:]):
            continue
        # A phrase's last word heads it. A modifier that several conjuncts share hangs on the first of them.
        heads |= {place: [later for later in places if later > place] for place in places[:-1]}
        first = min((inside[target] for target in targets.get(name, ())), default=None)
        if first and first[0] > places[-1] and phrases[name].label != "finding":
            heads[places[-1]] = list(first)
            if forms[places[0] - 1].lower() in _JOINERS:
                # It may be a later conjunct, as `sol` is in `sağ ve sol böbrek`.
                fellows = (other for other in targets if set(targets[other]) & set(targets[name]))
                heads[places[-1]] += (inside[other][-1] for other in fellows if inside[other][-1] < places[0])
    return GoldSentence(tuple(GoldWord(form, heads=tuple(heads.get(at, ()))) for at, form in enumerate(forms) if at))
