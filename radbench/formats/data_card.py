"""The page that goes with a dataset: what is in it, how it was tagged, and how well the taggers agreed."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from radbench.document import Report, Scheme
from radbench.document.segmentation import language_of
from radbench.formats.losses import is_finished

Agreements = Mapping[tuple[str, str], Mapping[str, Any]]  # two annotators -> their figures


class DataCard:
    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._counts, self._languages = Counter[str](), Counter[str]()
        self._labels, self._types, self._sources = Counter[str](), Counter[str](), Counter[str]()
        self._patients: set[str] = set()

    def add(self, report: Report) -> None:
        self._counts.update(reports=1, words=len(report.text.split()), finished=is_finished(report))
        self._languages[language_of(report)] += 1
        self._patients.update([str(report.meta["patient"])] if report.meta.get("patient") else [])
        self._labels.update(phrase.label for phrase in report.phrases or ())
        self._types.update(relation.type for relation in report.relations or ())
        for tag in (tag for tags in (report.phrases, report.relations) for tag in tags or ()):
            from_model = tag.score is not None or bool(tag.origin and tag.origin.model)
            self._sources["open" if tag.suggested else "accepted" if from_model else "own"] += 1
        self._scheme = self._scheme.covering([report]) if report.phrases else self._scheme

    def markdown(self, parts: Mapping[str, int], agreements: Agreements, notes: Sequence[str]) -> str:
        counts, tags = self._counts, self._sources.total()
        sizes = [("Reports", counts["reports"]), ("Fully reviewed reports", counts["finished"])]
        sizes += [("Known patients", len(self._patients)), ("Words", counts["words"])]
        sizes += [("Phrases", self._labels.total()), ("Relations", self._types.total())]
        sizes += ((f"Reports in {lang}", count) for lang, count in self._languages.most_common())
        sources = {
            "own": "Tagged directly, or imported as confirmed",
            "accepted": "Suggested by a model and accepted",
            "open": "Suggested by a model and not reviewed",
        }
        kinds = ((k.name, ", ".join(r.name for r in k.roles), self._types[k.name]) for k in self._scheme.relation_types)
        shares = ((text, n := self._sources[key], f"{n / (tags or 1):.1%}") for key, text in sources.items())
        names = ("reports", "phrase_f1", "relation_f1", "assertion_kappa")
        pairs = [(" and ".join(pair), *map(figures.get, names)) for pair, figures in agreements.items()]
        sections = {
            "Contents": _table(("", "Count"), sizes),
            "Splits": parts
            and _table(("Part", "Reports"), parts.items())
            + "\n\nA patient's reports, and reports with the same text, are all in one part.",
            "Scheme": _table(("Label", "Phrases"), ((x.name, self._labels[x.name]) for x in self._scheme.labels))
            + "\n\n"
            + _table(("Relation type", "Roles", "Relations"), kinds),
            "Where the tags came from": _table(("", "Tags", "Share"), shares),
            "Agreement": _table(("Annotators", "Reports", "Phrase F1", "Relation F1", "Assertion kappa"), pairs)
            if pairs
            else "Not measured: that takes a project in which two annotators' copies were merged.",
            "Privacy and losses": "\n\n".join(map(_plain, notes)),
        }
        return "# Data card\n" + "".join(f"\n## {title}\n\n{body}\n" for title, body in sections.items() if body)


def _plain(value: object) -> str:
    return re.sub(r"[\\`*<>\[\]|&]", r"\\\g<0>", " ".join(("-" if value is None else str(value)).split()))


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(map(_plain, line)) + " |" for line in lines)
