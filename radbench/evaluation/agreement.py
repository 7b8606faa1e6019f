"""How far two annotations of the same reports agree, where both have confirmed the same layer."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from radbench.document import Layer, Report, Span, phrase_key, relation_key
from radbench.document.review import Confirmed
from radbench.errors import RadbenchError
from radbench.evaluation.scores import ratio


@dataclass
class Agreement:
    """For each layer and each label or type, how many tags are `both`'s, only the `first`'s or only the `second`'s."""

    counts: dict[str, dict[str, Counter[str]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(Counter))
    )
    assertions: Counter[tuple[str, str]] = field(default_factory=Counter)
    reports: int = 0
    unpaired: int = 0

    def add(self, first: Report, second: Report) -> None:
        if first.text != second.text:
            raise RadbenchError(f"report {first.id}: the two texts differ, so their tags cannot be compared")
        self.reports += 1
        for layer in ("phrases", "relations", "morphology", "dependencies"):
            confirmed = Confirmed(first, layer), Confirmed(second, layer)
            one, other = (
                {
                    (kind, key)
                    for kind, key, spans in _tags(report, layer)
                    if all(s in c for s in spans for c in confirmed)
                }
                for report in (first, second)
            )
            for kind, key in one | other:
                holder = "second" if (kind, key) not in one else "both" if (kind, key) in other else "first"
                self.counts[layer][kind][holder] += 1
            if layer == "phrases":
                theirs = {phrase_key(phrase): phrase.assertion for phrase in second.phrases or ()}
                for phrase in first.phrases or ():
                    if (
                        (phrase.label, phrase_key(phrase)) in one
                        and phrase.assertion
                        and theirs.get(phrase_key(phrase))
                    ):
                        self.assertions[phrase.assertion, str(theirs[phrase_key(phrase)])] += 1

    def f1(self, layer: str, kind: str | None = None) -> float | None:
        """None where the two have confirmed nothing of the kind in common."""
        chosen = (counts for name, counts in self.counts[layer].items() if kind in (None, name))
        counts = sum(chosen, Counter[str]())
        return ratio(2 * counts["both"], counts["both"] + counts.total()) if counts else None

    def assertion_kappa(self) -> float | None:
        """Cohen's kappa over the findings that both have tagged."""
        total = self.assertions.total()
        if not total:
            return None
        firsts, seconds = Counter[str](), Counter[str]()
        for (one, other), count in self.assertions.items():
            firsts[one] += count
            seconds[other] += count
        observed = sum(count for (one, other), count in self.assertions.items() if one == other) / total
        chance = sum(firsts[value] * seconds[value] for value in firsts) / total**2
        return round((observed - chance) / (1 - chance), 4) if chance < 1 else 1.0

    def to_json(self) -> dict[str, Any]:
        by_layer = {
            layer: {kind: {"f1": self.f1(layer, kind), **counts} for kind, counts in sorted(kinds.items())}
            for layer, kinds in self.counts.items()
            if kinds
        }
        return {
            "phrase_f1": self.f1("phrases"),
            "relation_f1": self.f1("relations"),
            "assertion_kappa": self.assertion_kappa(),
            "morphology_f1": self.f1("morphology"),
            "dependency_f1": self.f1("dependencies"),
            "reports": self.reports,
            "unpaired": self.unpaired,
            "by_layer": by_layer,
        }


def agreement(first: Iterable[Report], second: Iterable[Report]) -> Agreement:
    """Pairs the reports by id."""
    result, waiting = Agreement(), {report.id: report for report in second}
    for report in first:
        if report.id in waiting:
            result.add(report, waiting.pop(report.id))
        else:
            result.unpaired += 1
    result.unpaired += len(waiting)
    if not result.reports:
        raise RadbenchError("the two inputs have no report id in common")
    return result


def _tags(report: Report, layer: Layer) -> Iterator[tuple[str, Hashable, list[Span]]]:
    """Each tag's label or type, what must be equal for two to agree, and the spans that must be confirmed."""
    phrases = report.phrases_by_id()
    if layer == "phrases":
        yield from ((p.label, phrase_key(p), [(p.start, p.end)]) for p in phrases.values())
    elif layer == "relations":
        keys = (relation_key(relation, phrases) for relation in report.relations or ())
        yield from ((key.kind, key, [part[1:] for part in key.parts]) for key in keys)
    for sentence in report.sentences or ():
        for token in sentence.tokens:
            span = token.start, token.end
            if layer == "morphology" and (token.upos or token.lemma):
                yield token.upos or "", (span, token.lemma, frozenset((token.feats or {}).items())), [span]
            elif layer == "dependencies" and token.head is not None:
                yield token.deprel or "", (span, token.head and sentence.tokens[token.head - 1].start + 1), [span]
