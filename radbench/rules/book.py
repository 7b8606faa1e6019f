"""The rule book: one HTML page that needs no other file, with every rule drawn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from html import escape

from radbench.document.masking import masked
from radbench.graphs.svg import to_svg
from radbench.paths import RESOURCES
from radbench.rules.drawing import Pen, draw_rule
from radbench.rules.inquiry import Inquiry, Sighting
from radbench.rules.learned import LearnedRule

# Nothing in the page can run or fetch anything, whatever a label holds.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_EXAMPLES = 3


def examples(lang: str, rules: Sequence[LearnedRule], inquiry: Inquiry) -> dict[tuple[str, str], list[Sighting]]:
    """A few sentences for each rule, tagged ones first, with their identifiers masked."""
    reports, quoted = {report.id: report for report in inquiry.index.reports}, {}
    for learned in rules:
        groups = inquiry.matches(learned.rule)
        distinct = {s.text: s for name in ("right", "unreviewed") for s in groups[name].sightings}
        quoted[lang, learned.text] = [
            replace(s, text=masked(reports[s.report]).text[s.start : s.start + len(s.text)])
            for s in list(distinct.values())[:_EXAMPLES]
        ]
    return quoted


def rule_book(
    rules: Mapping[str, Sequence[LearnedRule]],
    pen: Pen,
    examples: Mapping[tuple[str, str], Sequence[Sighting]] | None = None,
    say: Callable[[str], str] = str,
    lang: str = "en",
) -> str:
    """`rules` go by language, and `examples` by language and rule text. `say` translates the page's own words."""
    title = escape(say("Rule book"))
    contents, sections = list[str](), list[str]()
    for language, learned in rules.items():
        for kind in dict.fromkeys(rule.rule.type for rule in learned):
            alike = sorted((rule for rule in learned if rule.rule.type == kind), key=lambda rule: -rule.covered)
            heading, anchor = escape(f"{pen.wording.name(kind)} ({language})"), f"part{len(contents) + 1}"
            contents.append(f'<a href="#{anchor}">{heading} · {len(alike)}</a>')
            sections.append(f'<h2 id="{anchor}">{heading}</h2>')
            sections += [_entry(rule, pen, (examples or {}).get((language, rule.text), ()), say) for rule in alike]
    style = (RESOURCES / "rules" / "book.css").read_text(encoding="utf-8")
    body = "\n".join(sections) or f"<p>{escape(say('This model has no rules.'))}</p>"
    return (
        f'<!DOCTYPE html>\n<html lang="{escape(lang)}">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f'<meta name="viewport" content="width=device-width">\n<title>{title}</title>\n<style>\n{style}</style>\n'
        f"</head>\n<body>\n<h1>{title}</h1>\n<nav>{' '.join(contents)}</nav>\n{body}\n</body>\n</html>\n"
    )


def _entry(learned: LearnedRule, pen: Pen, examples: Sequence[Sighting], say: Callable[[str], str]) -> str:
    figures = {"Covered": learned.covered, "Errors": learned.errors, "Only this rule": learned.unique}
    facts = [f"{escape(say(name))} <b>{count}</b>" for name, count in figures.items()]
    facts += [f"{escape(say('Precision'))} <b>{learned.precision:.0%}</b>"]
    states = {"Pinned": learned.pinned, "Disabled": learned.disabled}
    facts += [f"<b>{escape(say(state))}</b>" for state, holds in states.items() if holds]
    items = "".join(f"<li>{_marked(sighting)}</li>" for sighting in examples)
    return (
        f"<article>\n<figure>{to_svg(draw_rule(learned.rule, pen).figure)}</figure>\n<div>\n"
        f"<p>{escape(pen.wording.sentence(learned.rule))}</p>\n<code>{escape(learned.text)}</code>\n"
        f'<p class="facts">{" · ".join(facts)}</p>\n{items and f"<ul>{items}</ul>"}</div>\n</article>'
    )


def _marked(sighting: Sighting) -> str:
    pieces, at = [], sighting.start
    for start, end in sorted(part[1:] for part in sighting.key.parts):
        if start >= at:
            pieces += [escape(sighting.written(at, start)), f"<mark>{escape(sighting.written(start, end))}</mark>"]
            at = end
    return "".join(pieces) + escape(sighting.text[at - sighting.start :])
