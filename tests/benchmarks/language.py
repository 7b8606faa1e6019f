"""The shipped packs on text that they never learned from: treebanks, the corpus's set-aside trees, and reports."""

import json
import re
from pathlib import Path

from radbench.document import Report
from radbench.document.serial import report_from_json
from radbench.language.pack import analysed, load_pack
from radbench.language.scoring import score_pack
from radbench.language.treebank import read_treebanks, set_aside
from radbench.paths import RESOURCES
from radbench.text.folding import lower

# The shares that packaging/build_packs.py leaves out.
BOUN_ASIDE, CORPUS_ASIDE = 6, 8
# Negated verbs are found by their spelling alone, so the analyser has no say in what it is asked.
NEGATED = re.compile(
    r"\w{2,}(m[ae](d[ıi](ğ\w+)?|m[ıi]ş\w*|m[ae]k\w*|y[ae]n\w*|y[ıi]p|y[ae]c[ae]k\w*|y[ae]bil\w+|z|m[ae]s[ıi]\w*)"
    r"|m[ıiuü]yor\w*)|yok(tur)?|değil(dir|di)?"
)


def read_reports(path):
    return [report_from_json(json.loads(line)) for line in path.read_text(encoding="utf-8").splitlines()]


def set_aside_boun(shared):
    return set_aside(list(read_treebanks([shared / "data/treebanks/Turkish-BOUN/tr_boun-ud-dev.conllu"])), BOUN_ASIDE)[
        1
    ]


def set_aside_trees(lang):
    return set_aside(list(read_treebanks(sorted((RESOURCES / "corpus" / lang).glob("*.conllu")))), CORPUS_ASIDE)[1]


def modifier_links(gold, parsed):
    """For each qualifier and position: whether the parser, and whether "next word", puts it under what it modifies."""
    tokens, heads = [], []
    for sentence in parsed.sentences:
        heads += [token.head and len(tokens) + token.head for token in sentence.tokens]
        tokens += sentence.tokens
    phrases = gold.phrases_by_id()
    inside = {
        name: {place for place, token in enumerate(tokens, 1) if token.start < phrase.end and phrase.start < token.end}
        for name, phrase in phrases.items()
    }
    modified = {}
    for relation in gold.relations:
        if relation.type in ("modifier", "locative_modifier"):
            modified.setdefault(relation.args["modifier"], set()).update(inside[relation.args["head"]])
    for name, places in modified.items():
        yield phrases[name], any(heads[word - 1] in places for word in inside[name]), max(inside[name]) + 1 in places


def modifiers(reports, pack):
    bare = (Report(report.id, report.text, pack.lang) for report in reports)
    pairs = zip(reports, analysed(bare, packs={pack.lang: pack}), strict=True)
    links = [link for gold, parsed in pairs for link in modifier_links(gold, parsed)]
    adjectives = [link for link in links if link[0].label in ("qualifier", "position")]
    return {
        name: {
            "count": len(chosen),
            "parser": round(100 * sum(link[1] for link in chosen) / len(chosen), 1),
            "next_word": round(100 * sum(link[2] for link in chosen) / len(chosen), 1),
        }
        for name, chosen in (("qualifiers_and_positions", adjectives), ("all", links))
    }


def negation(reports):
    words = [
        (lower(report.text[token.start : token.end]), token)
        for report in analysed((Report(report.id, report.text, "tr") for report in reports), parse=False)
        for sentence in report.sentences
        for token in sentence.tokens
    ]
    negated = [token.feats.get("Polarity") == "Neg" for word, token in words if NEGATED.fullmatch(word)]
    return {
        "words": len(words),
        "analysed": round(100 * sum(bool(token.analysis and token.lemma) for _, token in words) / len(words), 2),
        "negated_verbs": len(negated),
        "marked_negative": round(100 * sum(negated) / len(negated), 2),
    }


def run(shared: Path) -> dict:
    data, turkish, english = shared / "data", load_pack("tr"), load_pack("en")
    ewt = list(read_treebanks([data / "treebanks/English-EWT/en_ewt-ud-dev.conllu"]))
    return {
        "boun": score_pack(turkish, set_aside_boun(shared)),
        "ewt": score_pack(english, ewt),
        "corpus_tr": score_pack(turkish, set_aside_trees("tr")),
        "corpus_en": score_pack(english, set_aside_trees("en")),
        "modifiers_tr": modifiers(read_reports(data / "relations/turkish.jsonl"), turkish),
        "modifiers_en": modifiers(read_reports(data / "relations/english.jsonl"), english),
        "radtr": negation(read_reports(data / "reports/radtr.jsonl")),
    }
