"""What one pick and 50 corrected trees teach the Turkish pack, and what it forgets."""

import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from radbench.document import Origin
from radbench.language.pack import analysed, load_pack
from radbench.language.scoring import as_report, score_pack
from tests.benchmarks.language import modifier_links, modifiers, read_reports, set_aside_boun, set_aside_trees
from tests.language.sentences import with_tokens

CORRECTED = 50


def head_last(sentence):
    """The tree as a project that follows the thesis would draw it: the last conjunct heads a coordination."""
    words = list(sentence.words)
    for first in range(1, len(words) + 1):
        chain = [first, *(at for at, w in enumerate(sentence.words, 1) if w.deprel == "conj" and w.heads == (first,))]
        outer = words[first - 1]
        for earlier, later in pairwise(chain):
            words[earlier - 1] = words[earlier - 1]._replace(heads=(later,), deprel="conj")
            words[later - 1] = words[later - 1]._replace(heads=outer.heads, deprel=outer.deprel)
    return sentence._replace(words=tuple(words))


def corrected_trees(sentences, general):
    pack, start = load_pack("tr"), time.process_time()
    adapted = pack.adapted(as_report(sentence, "tr", annotated=True) for sentence in sentences[::2][:CORRECTED])
    seconds = round(time.process_time() - start, 1)
    figures = {"cpu_s": seconds}
    for name, unseen in (("las", sentences[1::2]), ("boun_las", general)):
        figures[name] = [score_pack(chosen, unseen)["las"] for chosen in (pack, adapted)]
    return figures


def corrected_modifiers(reports):
    """Real sentences, whose trees are the parser's own with each wrongly attached qualifier and position mended."""
    pack, taught = load_pack("tr"), []
    bare = (replace(report, phrases=None, relations=None, lang="tr") for report in reports[:CORRECTED])
    for gold, parsed in zip(reports, analysed(bare), strict=False):
        tokens, phrases, changes = parsed.sentences[0].tokens, gold.phrases_by_id(), {}
        last = {name: sum(token.start < phrase.end for token in tokens) for name, phrase in phrases.items()}
        wrong = {phrase.id for phrase, attached, _ in modifier_links(gold, parsed) if not attached}
        for relation in reversed(gold.relations):
            word, head = relation.args.get("modifier"), relation.args.get("head")
            if word in wrong and last[word] < last[head]:
                changes[last[word] - 1] = {"head": last[head], "deprel": "amod"}
        taught.append(with_tokens(parsed, changes))
    packs = (pack, pack.adapted(taught))
    return [modifiers(reports[CORRECTED:], chosen)["qualifiers_and_positions"]["parser"] for chosen in packs]


def single_picks(sentences, most=25):
    """Each wrong case is picked right once, then met in another sentence before the same word."""
    pack, mended, accuracy = load_pack("tr"), [], []
    for sentence in sentences:
        forms = [word.form for word in sentence.words]
        for at, word in enumerate(sentence.words[:-1]):
            case, ranked = word.feats.get("Case"), pack.ranked(forms, at)
            right = next((candidate for candidate in ranked if case and candidate.feats.get("Case") == case), None)
            if right and right != ranked[0] and len(mended) < most:
                pick = {at: {"analysis": right.text, "picked": Origin()}}
                adapted = pack.adapted([replace(with_tokens(as_report(sentence, "tr"), pick), reviewed=())])
                mended.append(adapted.ranked(["Yine", "bu", word.form, forms[at + 1], "."], 2)[0].text == right.text)
                accuracy.append(case_accuracy(adapted, sentences))
    return {"picks": len(mended), "mended": sum(mended), "case": [case_accuracy(pack, sentences), min(accuracy)]}


def case_accuracy(pack, sentences):
    chosen = pack.context.best([[pack.context.word(word.form) for word in s.words] for s in sentences])
    pairs = (
        pair for s, analyses in zip(sentences, chosen, strict=True) for pair in zip(s.words, analyses, strict=True)
    )
    right = [word.feats["Case"] == analysis.feats.get("Case") for word, analysis in pairs if "Case" in word.feats]
    return round(100 * sum(right) / len(right), 1)


def run(shared: Path) -> dict:
    """Pairs of figures are before and after."""
    boun, trees = set_aside_boun(shared), set_aside_trees("tr")
    return {
        "one_pick": single_picks(boun),
        "corpus_conventions": corrected_trees(trees, boun),
        "thesis_conventions": corrected_trees([head_last(sentence) for sentence in trees], boun),
        "radtr_modifiers": corrected_modifiers(read_reports(shared / "data/relations/turkish.jsonl")),
    }
