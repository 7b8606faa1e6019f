"""Folds a report's relations into one row for each finding."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from radbench.document import Finding, Phrase, Relation, Report, SectionKind
from radbench.document.finding import Side
from radbench.document.segmentation import language_of, outline
from radbench.extraction.cues import load_cues
from radbench.extraction.repeats import without_repeats
from radbench.extraction.sizes import millimetres
from radbench.text.conventions import conventions
from radbench.text.folding import fold

_CONTEXT = 50  # characters on each side of an amount, in which to look for what it measures


def findings(report: Report, known: Iterable[Finding] = (), merged: bool = True) -> list[Finding]:
    """The rows in the order of the text. A finding that the conclusion repeats has one row, if `merged`.

    `known` are earlier rows of sentences that have not changed since, which need not be worked out again.
    """
    phrases = [phrase for phrase in report.phrases or () if phrase.assertion or phrase.label == "finding"]
    if not phrases:
        return []
    folder = _Folder(report)
    kept = {row.phrase: row for row in known if not row.repeats}
    rows = [kept.get(p.id) or folder.row(p) for p in sorted(phrases, key=lambda phrase: (phrase.start, phrase.end))]
    return without_repeats(rows, folder.lang) if merged else rows


class _Folder:
    def __init__(self, report: Report) -> None:
        self._text, self._phrases = report.text, report.phrases_by_id()
        self.lang = language_of(report)
        if report.sentences and report.sections is not None:
            self._sections, self._sentences = report.sections, [(s.start, s.end) for s in report.sentences]
        else:
            self._sections, sentences = outline(report)
            self._sentences = [(tokens[0][0], tokens[-1][1]) for tokens in sentences if tokens]
        # Relations by the phrase that they describe, and by the one that describes.
        self._into: dict[tuple[str, str], list[tuple[Relation, Phrase]]] = defaultdict(list)
        self._from: dict[tuple[str, str], list[tuple[Relation, Phrase]]] = defaultdict(list)
        for relation in report.relations or ():
            source, target = (relation.args.get(role) for role in _ENDS.get(relation.type, ("", "")))
            if source and target:
                self._into[relation.type, target].append((relation, self._phrases[source]))
                self._from[relation.type, source].append((relation, self._phrases[target]))

    def row(self, phrase: Phrase) -> Finding:
        # `Konsolidasyon ile uyumlu görünüm`: the diagnosis lies where its evidence lies, and is as large.
        evidence = self._into["suggests", phrase.id]
        bearers = [phrase, *(other for _, other in evidence)]
        places = next(filter(None, map(self._places, bearers)), [])
        used = [relation for relation, _ in (*evidence, *places)]
        chains = [self._chain(place, used) for _, place in places]
        sized = [*bearers, *(place for relation, place in places if relation.type == "modifier")]
        measured = next(filter(None, (self._into["measurement", bearer.id] for bearer in sized)), [])
        positions = next(filter(None, (self._into["locative_modifier", bearer.id] for bearer in bearers)), [])
        qualifiers = self._into["modifier", phrase.id]
        used += [relation for relation, _ in (*measured, *positions, *qualifiers)]
        organs = [self._chain(other, used) for _, other in qualifiers if other.label == "anatomy"]
        placing = [phrase, *(part for chain in (*chains, *organs) for part in chain), *(p for _, p in positions)]
        section: SectionKind = next((s.kind for s in self._sections if s.start <= phrase.start < s.end), "findings")
        attributes, assertion = phrase.attributes or {}, phrase.assertion or "present"
        return Finding(
            phrase=phrase.id,
            text=phrase.words(self._text),
            assertion=assertion,
            section=section,
            sentence=self._sentences[max(bisect_right(self._sentences, (phrase.start, len(self._text))) - 1, 0)],
            cue=self._text[slice(*phrase.cue)] if phrase.cue else "",
            sites=tuple(map(self._site, (*chains, *organs))),
            side=self._side(placing),
            size_mm=self._size([amount for _, amount in measured]),
            qualifiers=tuple(
                other.words(self._text)
                for _, other in sorted((*positions, *qualifiers), key=lambda pair: pair[1].start)
                if other.label != "anatomy" and not (other.label == "position" and self._side([other]))
            ),
            history=attributes.get("history") == "yes" or (section == "clinical" and assertion == "present"),
            change=attributes.get("change", ""),
            phrases=tuple(dict.fromkeys([phrase.id, *(name for relation in used for name in relation.args.values())])),
            relations=tuple(dict.fromkeys(relation.id for relation in used)),
            suggested=phrase.suggested or any(relation.suggested for relation in used),
        )

    def _places(self, phrase: Phrase) -> list[tuple[Relation, Phrase]]:
        """Where a finding is: its locations, its owner (`femurun kırığı`), or its subject (`dalak büyüktür`)."""
        others = (*self._into["possession", phrase.id], *self._from["modifier", phrase.id])
        places = [*self._into["location", phrase.id], *(pair for pair in others if pair[1].label == "anatomy")]
        return sorted(places, key=lambda pair: pair[1].start)

    def _chain(self, place: Phrase, used: list[Relation]) -> list[Phrase]:
        """A site with its organ, owner, sides and adjectives, in the order of the text."""
        chain = {place.id: place}
        waiting = [place]
        while waiting:
            part = waiting.pop()
            for kind in ("modifier", "locative_modifier", "possession"):
                for relation, other in self._into[kind, part.id]:
                    if other.id not in chain and other.label != "finding":
                        chain[other.id] = other
                        waiting.append(other)
                        used.append(relation)
        return sorted(chain.values(), key=lambda part: part.start)

    def _site(self, chain: list[Phrase]) -> str:
        """The chain in words, with the small ones between its parts: `base of the appendix`."""
        words = [chain[0].words(self._text)]
        for before, part in pairwise(chain):
            gap = self._text[before.end : part.start].split()
            words += gap if len(gap) <= 2 and all(fold(word) in conventions().connectives for word in gap) else []
            words.append(part.words(self._text))
        return " ".join(words)

    def _size(self, amounts: list[Phrase]) -> tuple[float, ...]:
        """The largest amount. One from an earlier examination counts only for want of another, a distance never."""
        text, cues, sizes = self._text, load_cues(self.lang), []
        for amount in amounts:
            before, after = (
                text[max(amount.start - _CONTEXT, 0) : amount.start],
                text[amount.end : amount.end + _CONTEXT],
            )
            context = " ".join(map(fold, f"{before}<{amount.words(text)}>{after}".split()))
            if (size := millimetres(amount.words(text))) and not (cues and cues.distance.search(context)):
                sizes.append((not (cues and cues.earlier_size.search(context)), sum(size), size))
        return max(sizes)[-1] if sizes else ()

    def _side(self, phrases: list[Phrase]) -> Side | None:
        cues = load_cues(self.lang)
        words = fold(" ; ".join(" ".join(phrase.words(self._text).split()) for phrase in phrases))
        named = {side for side, pattern in cues.sides.items() if pattern.search(words)} if cues else set()
        if "bilateral" in named or len(named) > 1:
            return "bilateral"
        return "left" if "left" in named else "right" if named else None


# The role that describes and the role that is described, in the default scheme.
_ENDS = {
    "location": ("where", "what"),
    "modifier": ("modifier", "head"),
    "locative_modifier": ("modifier", "head"),
    "measurement": ("amount", "head"),
    "possession": ("owner", "head"),
    "suggests": ("evidence", "diagnosis"),
}
