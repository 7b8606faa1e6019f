"""Tagged and parsed sentences for the tests, which must not depend on what a parser makes of them."""

from dataclasses import replace
from functools import cache
from random import Random

from radbench.document import Sentence, Token, relation_key
from radbench.document.markup import from_markup


def parsed(marked, links, analyses, lang="tr", id="parsed"):
    """`analyses` has `root+Tags/head/label` for each word. Words are separated by spaces."""
    report, tokens, start = from_markup(marked, links, lang, id), [], 0
    for word, written in zip(report.text.split(" "), analyses.split(), strict=True):
        analysis, head, deprel = written.split("/")
        lemma = analysis.split("+")[0]
        tokens.append(Token(start, start + len(word), lemma, analysis=analysis, head=int(head), deprel=deprel))
        start += len(word) + 1
    return replace(report, sentences=(Sentence(0, len(report.text), tuple(tokens)),))


def keys(report):
    return {relation_key(relation, report.phrases_by_id()) for relation in report.relations}


def worded(report):
    phrases = report.phrases_by_id()
    return {(r.type, *(phrases[name].words(report.text) for name in r.args.values())) for r in report.relations}


KIDNEY = parsed(
    "[1 Sol|P] [2 böbrekte|A] [3 basit|Q] [4 kist|F+] izlendi",
    "pos 1>2; loc 2>4; mod 3>4",
    "sol+Adj/2/amod böbrek+Noun+Loc/5/obl basit+Adj/4/amod kist+Noun/5/nsubj izle+Verb/0/root",
)


@cache
def invented(count, seed=0, noise=0.0):
    """Sentences of one or two clauses with a known grammar. `noise` is the share of relations left untagged."""
    random = Random(seed)
    return tuple(_sentence(random, noise, f"s{seed}-{number}") for number in range(count))


def _sentence(random, noise, name):
    words, links = [], []  # each word: marked text, analysis, the word that it depends on, label

    def add(text, analysis, deprel, mark=""):
        words.append([f"[{len(words) + 1} {text}|{mark}]" if mark else text, analysis, 0, deprel])
        return len(words)

    def attach(dependent, head, link=""):
        words[dependent - 1][2] = head
        if link and random.random() >= noise:
            links.append(f"{link} {dependent}>{head}")

    verbs = []
    for last in [False] * random.randrange(2) + [True]:
        side = random.choice(["sol", "sağ", ""])
        position = side and add(side, f"{side}+Adj", "amod", "P")
        root, written = random.choice([("böbrek", "böbrekte"), ("lob", "lobda"), ("over", "overde")])
        normal = random.random() < 0.25
        organ = add(root, f"{root}+Noun", "nsubj", "A") if normal else add(written, f"{root}+Noun+Loc", "obl", "A")
        if position:
            attach(position, organ, "pos")
        dependents = [organ]
        if not normal:
            adjectives = random.sample(["basit", "solid", "kalsifik"], random.randrange(3))
            qualifiers = [add(adjective, f"{adjective}+Adj", "amod", "Q") for adjective in adjectives]
            noun = random.choice(["kist", "nodül", "kitle"])
            finding = add(noun, f"{noun}+Noun", "nsubj", "F+")
            for qualifier in qualifiers:
                attach(qualifier, finding, "mod")
            if random.random() >= noise:
                links.append(f"loc {organ}>{finding}")
            dependents.append(finding)
        verb = add("izlendi" if last else "izlenmiş", "izle+Verb", "root" if last else "advcl")
        for dependent in dependents + verbs:
            attach(dependent, verb)
        verbs.append(verb)
    analyses = " ".join(f"{analysis}/{head}/{deprel}" for _, analysis, head, deprel in words)
    return parsed(" ".join(word[0] for word in words), "; ".join(links) or "-", analyses, id=name)
