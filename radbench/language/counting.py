"""Makes a lexicon by counting the words of treebanks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log
from typing import TypeVar

from radbench.language.analyser import LONGEST_ENDING, shape_of
from radbench.language.analysis import read_feats, write_feats
from radbench.language.letters import letter_costs
from radbench.language.lexicon import LONGEST_WORD, Lexicon, Root
from radbench.language.suffixes import SuffixTable
from radbench.language.treebank import GoldSentence, GoldWord
from radbench.text.folding import lower

_RARE = 10  # new words end like rare ones, not like common ones
_CLOSED = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "SCONJ"})
_INFLECTING = frozenset({"NOUN", "PRON", "PROPN", "VERB"})
_BARE = frozenset({"ADJ", "ADP", "ADV", "INTJ", "NUM"})
_NO_WORD = re.compile(r"\w@|@\w|://|\w\.\w{2,}|\d{3}|\w_")
_Key = TypeVar("_Key")
_Reading = tuple[str, str, str]  # lemma, part of speech, features


def _add(counts: Counter[_Key], key: _Key, weight: float) -> None:
    counts[key] += weight  # type: ignore[assignment]  # a Counter takes fractions, though its stub does not


def word_lexicon(lang: str, sentences: Iterable[GoldSentence], listed: Sequence[Root] = ()) -> Lexicon:
    """For a language without a suffix table: its words, and what their last letters tell."""
    words: dict[str, Counter[_Reading]] = defaultdict(Counter)
    roots: Counter[tuple[str, str]] = Counter()
    seen: dict[tuple[str, _Reading], None] = {}
    for word, sentence in _tagged(sentences):
        lemma = word.lemma or lower(word.form, lang)
        reading = lemma, word.upos or "X", write_feats(word.feats or {})
        _add(words[lower(word.form, lang)], reading, sentence.weight)
        seen[word.form, reading] = None
        if lemma.isalpha():
            _add(roots, (lemma, reading[1]), sentence.weight)
    tags: dict[tuple[str, str], int] = {}
    endings: dict[str, Counter[tuple[int, int, str]]] = defaultdict(Counter)
    for form, (lemma, upos, feats) in seen:
        small = lower(form, lang)
        if words[small].total() <= _RARE and "Typo" not in feats:
            kept = sum(small[:size] == lower(lemma, lang)[:size] for size in range(1, len(small) + 1))
            rule = tags.setdefault((upos, feats), len(tags)), len(small) - kept, lower(lemma, lang)[kept:]
            for size in range(rule[1], min(LONGEST_ENDING, len(small) - 1) + 1):
                endings[shape_of(form) + small[len(small) - size :]][rule] += 1
    guesses = {
        key: "\t".join(
            f"{tag} {log((rules.total() + 1) / count):.1f} {cut} {added}"
            for (tag, cut, added), count in rules.most_common(8)
            if count * 100 > rules.total()
        )
        for key, rules in endings.items()
        if rules.total() >= 3
    }
    # Addresses, codes and long numbers are guessed as well by their shape, and do not belong in a pack.
    packed = _packed({form: readings for form, readings in words.items() if not _NO_WORD.search(form)}, tags)
    lexicon = Lexicon(tags=list(tags), words=packed, endings={key: rules for key, rules in guesses.items() if rules})
    return lexicon.with_roots([*(Root(*root, count) for root, count in sorted(roots.items())), *listed], {})


def root_lexicon(lang: str, sentences: Sequence[GoldSentence], listed: Sequence[Root], table: SuffixTable) -> Lexicon:
    """For a language with a suffix table: its roots, and whole words only where they are irregular."""
    counts: Counter[tuple[str, str]] = Counter()
    own: set[tuple[str, str]] = set()  # roots that the pack's own conventions vouch for
    marks: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    pronouns = {pronoun["lemma"] for pronoun in table.grammar["pronouns"]}
    for word, sentence in _tagged(sentences):
        form, lemma, upos = lower(word.form, lang), lower(word.lemma or word.form, lang), word.upos or "X"
        if not lemma.isalpha() or len(lemma) < 2 or form[0] != lemma[0] or (upos == "PRON" and lemma in pronouns):
            continue
        # Treebanks give an inflected word the part of speech of its last group, which is not its root's.
        if (form == lemma and upos in _BARE) or (upos in _INFLECTING and _fits(form, lemma, upos, table)):
            _add(counts, (lemma, upos), sentence.weight * (0.4 if sentence.style and upos in _BARE else 1))
            if not sentence.style:
                own.add((lemma, upos))
            if form != lemma and (irregular := _irregular_stem(form, lemma, upos, table)):
                marks[lemma, upos == "VERB"][irregular] += 1
    written = {(root.lemma, root.pos): root.written for root in listed}
    for root in listed:
        _add(counts, (root.lemma, root.pos), root.weight)
    stems = {(root.written.partition("/")[2], root.pos) for root in listed}
    words = _function_words(lang, sentences, table)
    roots = []
    for (lemma, pos), count in sorted(counts.items()):
        # A word that suffixes explain keeps its inflectional groups only if it is no root of its own.
        explaining = table.grammar["plainly_derived"] + table.grammar["inflections"] * ((lemma, pos) not in own)
        repeated = (lemma in words or (lemma, pos) in stems) and (lemma, pos) not in own
        if (lemma, pos) in written or not (repeated or _is_suffixed(lemma, pos, explaining, counts, table)):
            mark = [*(mark for mark, _ in marks[lemma, pos == "VERB"].most_common(1)), ""][0]
            roots.append(Root(written.get((lemma, pos), lemma + mark), pos, max(round(count, 1), 0.1)))
    tags: dict[tuple[str, str], int] = {}
    packed = _packed(words, tags)
    # New roots are mostly like the listed ones.
    kinds = {
        (root.lemma, root.pos): 4 if (root.lemma, root.pos) in written else 1
        for root in roots
        if root.pos in table.grammar["guessed"] and len(root.lemma) > 3
    }
    letters = letter_costs((lemma, weight) for (lemma, _), weight in kinds.items())
    return Lexicon(tags=list(tags), words=packed, finals=_finals(kinds), letters=letters).with_roots(roots, table.plain)


def _function_words(lang: str, sentences: Iterable[GoldSentence], table: SuffixTable) -> dict[str, Counter[_Reading]]:
    words: dict[str, Counter[_Reading]] = defaultdict(Counter)
    for pronoun in table.grammar["pronouns"]:
        for case, form in zip(table.grammar["cases"], pronoun["forms"].split(), strict=True):
            words[form][pronoun["lemma"], "PRON", f"Case={case}|{pronoun['feats']}"] += 200
    for word, sentence in _tagged(sentences):
        form, lemma, upos = lower(word.form, lang), lower(word.lemma or word.form, lang), word.upos or "X"
        feats = (word.feats or {}) | read_feats(table.grammar["root_feats"].get(lemma, ""))
        # Some treebanks write the copula and -ki as words of their own, which no table of suffixes can cut.
        split_off = upos in ("AUX", "PART") and lemma in table.grammar["clitics"]
        if (split_off and not sentence.style) or (upos in _CLOSED and form == lemma and form.isalpha()):
            _add(words[form], (lemma, upos, write_feats(feats)), sentence.weight * (0.2 if sentence.style else 1))
    return {form: _merged(readings) for form, readings in words.items()}


def _is_suffixed(lemma: str, pos: str, tags: list[str], counts: Counter[tuple[str, str]], table: SuffixTable) -> bool:
    """Whether a treebank's lemma, such as `hızla` or `duvarlı`, is a commoner root with suffixes from `tags`."""
    for cut in range(2, len(lemma)):
        for kind in ("VERB",) if pos == "VERB" else ("NOUN", "PRON"):
            if counts[lemma[:cut], kind] > counts[lemma, pos] * (1 if pos in _BARE or cut < len(lemma) - 1 else 5):
                for _, inflection in table.readings(lemma[cut:], kind, table.sound(lemma[:cut])):
                    if all(suffix.tag in tags for suffix in inflection.suffixes):
                        return pos != "PROPN"
    return False


def _tagged(sentences: Iterable[GoldSentence]) -> Iterable[tuple[GoldWord, GoldSentence]]:
    for sentence in sentences:
        for word in sentence.words:
            if word.upos and len(word.form) <= LONGEST_WORD:
                yield word, sentence


def _merged(readings: Counter[_Reading]) -> Counter[_Reading]:
    """Treebanks differ in the small features of function words: keep the commonest set."""
    kept: dict[tuple[str, str], _Reading] = {}
    merged: Counter[_Reading] = Counter()
    for reading, count in readings.most_common():
        merged[kept.setdefault(reading[:2], reading)] += count
    return merged


def _packed(words: Mapping[str, Counter[_Reading]], tags: dict[tuple[str, str], int]) -> dict[str, str]:
    return {
        form: "\t".join(
            f"{tags.setdefault((upos, feats), len(tags))} {count:.3g} {'' if lemma == form else lemma}"
            for (lemma, upos, feats), count in readings.most_common()
            if count * 500 > readings.total()
        )
        for form, readings in words.items()
    }


def _fits(form: str, lemma: str, upos: str, table: SuffixTable) -> bool:
    """Whether the lemma can be a root of this kind: `değer` is no verb, though treebanks give it for `değerlendi`."""
    if upos != "VERB" and not form.startswith(lemma):
        return True
    ending = form[len(lemma) :].lstrip("'’")
    if not form.startswith(lemma):
        return form.startswith(lemma[:-1])
    if upos == "VERB":
        verbal = table.readings(ending, "VERB", table.sound(lemma))
        nominal = table.readings(ending, "NOUN", table.sound(lemma))
        return bool(verbal) and (not nominal or verbal[0][0] <= nominal[0][0] + (2 if ending else 9))
    return "'" in form or any(
        table.readings(ending, upos, (vowel, table.sound(lemma)[1])) for vowel in table.vowel_classes
    )


def _irregular_stem(form: str, lemma: str, upos: str, table: SuffixTable) -> str:
    """How to mark a root that this form shows to soften, drop a vowel, double a consonant or break harmony."""
    vowels = table.vowels
    if upos == "VERB":
        stem = form[: len(lemma)]
        return "/" + stem if stem[:-1] == lemma[:-1] and table.grammar["softened"].get(stem[-1]) == lemma[-1] else ""
    if len(lemma) > 3 and lemma[-2] in vowels and lemma[-1] not in vowels and lemma[-3] not in vowels:
        stem = form[: len(lemma) - 1]
        softened = table.grammar["softened"].get(stem[-1:], "")
        if stem[:-1] == lemma[:-2] and lemma[-1] in (stem[-1], softened) and form[len(stem) :][:1] in vowels:
            return "/" + stem
    if form.startswith(lemma + lemma[-1]) and form[len(lemma) + 1 :][:1] in vowels and lemma[-1] not in "lt":
        return "/" + lemma + lemma[-1]
    fronted = table.grammar["fronted"]
    following = next((vowels[letter] for letter in form[len(lemma) :] if letter in vowels), "")
    return "!" if table.sound(lemma)[0] in fronted and following in fronted.values() else ""


def _finals(kinds: Mapping[tuple[str, str], int]) -> dict[str, dict[str, float]]:
    """What a new root's last letters say of its part of speech."""
    finals: dict[str, Counter[str]] = defaultdict(Counter)
    for (lemma, pos), weight in kinds.items():
        for size in (2, 3):
            finals[lemma[-size:]][pos] += weight
    return {
        letters: {pos: round(log((counts.total() + 1) / count), 1) for pos, count in counts.items()}
        for letters, counts in finals.items()
        if len(letters) == 2 or counts.total() >= 8
    }
