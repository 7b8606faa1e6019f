"""Scores a pack on annotated sentences, given their words."""

from collections import defaultdict
from collections.abc import Sequence

from radbench.document import Report, Sentence, Token
from radbench.language.pack import LanguagePack, analysed
from radbench.language.suffix_analyser import SuffixAnalyser
from radbench.language.treebank import GoldSentence
from radbench.language.trees import landing_group
from radbench.text.folding import lower


def as_report(sentence: GoldSentence, lang: str, annotated: bool = False) -> Report:
    """The sentence's words with a space between them, bare or with all that is known of them."""
    tokens, start = [], 0
    for form, lemma, upos, feats, heads, deprel in sentence.words:
        known = Token(start, start + len(form), lemma, upos, feats, None, heads[0] if heads else None, deprel)
        tokens.append(known if annotated else Token(known.start, known.end))
        start = known.end + 1
    text = " ".join(word.form for word in sentence.words)
    return Report("sentence", text, lang, sections=(), sentences=(Sentence(0, len(text), tuple(tokens)),))


def score_pack(pack: LanguagePack, sentences: Sequence[GoldSentence]) -> dict[str, float]:
    """Percentages of words, punctuation included, with relations compared without their subtypes.

    `case` counts the words that have one. `covered` asks whether any candidate has the right lemma and case.
    The group scores also ask that the arc land on the right inflectional group. Treebanks do not mark that, so the
    right one is what `landing_group` gives for the annotated relation and analysis.
    """
    marks: dict[str, list[bool]] = defaultdict(list)
    reports = analysed((as_report(sentence, pack.lang) for sentence in sentences), packs={pack.lang: pack})
    for sentence, report in zip(sentences, reports, strict=True):
        [given], [guessed] = as_report(sentence, pack.lang, annotated=True).sentences or (), report.sentences or ()
        [right] = pack.context.fitting([([word.form for word in sentence.words], given)])
        for gold, token in zip(sentence.words, guessed.tokens, strict=True):
            case = (gold.feats or {}).get("Case")
            if gold.upos:
                marks["upos"].append(token.upos == gold.upos)
            if case:
                marks["case"].append((token.feats or {}).get("Case") == case)
            if gold.lemma:
                marks["lemma"].append(token.lemma == gold.lemma)
                marks["covered"].append(
                    any(
                        lower(candidate.lemma, pack.lang) == lower(gold.lemma, pack.lang)
                        and candidate.feats.get("Case", "Nom") == (case or candidate.feats.get("Case", "Nom"))
                        for candidate in pack.candidates(gold.form)
                    )
                )
            if gold.heads and gold.deprel:
                attached = token.head == gold.heads[0]
                labelled = attached and (token.deprel or "").partition(":")[0] == gold.deprel.partition(":")[0]
                landed = not gold.heads[0] or (token.head_group or 1) == landing_group(
                    gold.deprel, right[gold.heads[0] - 1]
                )
                scores = {"uas": attached, "las": labelled}
                scores |= {"group_uas": attached and landed, "group_las": labelled and landed}
                for name, score in scores.items():
                    marks[name].append(score)
    if not isinstance(pack.analyser, SuffixAnalyser):  # no other analyser finds groups
        marks = {name: values for name, values in marks.items() if not name.startswith("group")}
    return {name: round(100 * sum(values) / len(values), 1) for name, values in marks.items()}
