"""Writes UIMA CAS XMI for INCEpTION: a layer of phrases and one of relations. Offsets count UTF-16 units."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from radbench.document import Phrase, Relation, Report, Scheme, Span
from radbench.document.segmentation import language_of, outline
from radbench.formats.markup import quoted
from radbench.formats.offsets import to_utf16
from radbench.formats.outputs import Context, folder_output
from radbench.formats.standoff import Manifest
from radbench.graphs.concepts import ordered_roles

_SEGMENTS = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type"
_PHRASE, _TEXT = "webanno.custom.RadbenchPhrase", "uima.cas.String"
_SHARED = {"label": _TEXT, "note": _TEXT, "details": _TEXT, "suggested": "uima.cas.Boolean"}
_TYPES = {
    f"{_SEGMENTS}.Sentence": {},
    f"{_SEGMENTS}.Token": {},
    _PHRASE: _SHARED | {"assertion": _TEXT},
    "webanno.custom.RadbenchRelation": {"Dependent": _PHRASE, "Governor": _PHRASE}
    | _SHARED
    | dict.fromkeys(("fromRole", "toRole", "group"), _TEXT),
}
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_OPENING = (
    '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"'
    f' xmlns:tcas="http:///uima/tcas.ecore" xmlns:segments="http:///{_SEGMENTS.replace(".", "/")}.ecore"'
    ' xmlns:custom="http:///webanno/custom.ecore" xmi:version="2.0">\n<cas:NULL xmi:id="0"/>\n'
)
Annotation = tuple[str, Span, dict[str, Any]]


def write(reports: Iterable[Report], out: Path, context: Context) -> None:
    manifest = Manifest()
    with folder_output(out) as folder:
        for report in reports:
            (folder / f"{manifest.file_name(report)}.xmi").write_bytes(_cas(report, context.scheme).encode())
        (folder / "TypeSystem.xml").write_bytes(_type_system().encode())
        manifest.save(folder)


def _cas(report: Report, scheme: Scheme) -> str:
    offset, lines = to_utf16(report.text), []
    for number, (name, (start, end), features) in enumerate(_annotations(report, scheme), 2):
        said = "".join(f" {key}={quoted(value)}" for key, value in features.items() if value)
        lines.append(f'<{name} xmi:id="{number}" sofa="1" begin="{offset(start)}" end="{offset(end)}"{said}/>\n')
    sofa = f'<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text" sofaString={quoted(report.text)}/>'
    view = f'<cas:View sofa="1" members="{" ".join(map(str, range(2, len(lines) + 2)))}"/>'
    return f"{_DECLARATION}{_OPENING}{''.join(lines)}{sofa}\n{view}\n</xmi:XMI>\n"


def _annotations(report: Report, scheme: Scheme) -> Iterator[Annotation]:
    """Phrases come first, so that their ids are known to the relations."""
    phrases = report.phrases_by_id()
    numbers = {name: number for number, name in enumerate(phrases, 2)}
    for phrase in phrases.values():
        fragments = [(start - phrase.start, end - phrase.start) for start, end in phrase.fragments]
        features = _features(phrase, codes=list(map(asdict, phrase.codes)), fragments=fragments)
        features |= {"label": phrase.label, "assertion": phrase.assertion}
        yield "custom:RadbenchPhrase", (phrase.start, phrase.end), features
    for position, relation in enumerate(report.relations or (), 1):
        *others, last = ordered_roles(relation, scheme)
        target = phrases[relation.args[last]]
        for role in others or [last]:
            features = _features(relation) | {"label": relation.type, "fromRole": role, "toRole": last}
            features |= {"Governor": numbers[relation.args[role]], "Dependent": numbers[target.id]}
            yield (
                "custom:RadbenchRelation",
                (target.start, target.end),
                features | {"group": position * (len(others) > 1)},
            )
    yield "tcas:DocumentAnnotation", (0, len(report.text)), {"language": language_of(report)}
    for tokens in filter(None, outline(report)[1]):
        yield "segments:Sentence", (tokens[0][0], tokens[-1][1]), {}
        yield from (("segments:Token", span, {}) for span in dict.fromkeys(tokens))


def _features(tag: Phrase | Relation, **details: Any) -> dict[str, Any]:
    details = {name: value for name, value in (details | {"attributes": dict(tag.attributes or {})}).items() if value}
    return {"note": tag.note, "suggested": "true" * tag.suggested, "details": details and json.dumps(details)}


def _type_system() -> str:
    lines = ['<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types>']
    for name, features in _TYPES.items():
        lines.append(f"<typeDescription><name>{name}</name><description/>")
        lines.append("<supertypeName>uima.tcas.Annotation</supertypeName><features>")
        lines += (
            f"<featureDescription><name>{key}</name><description/><rangeTypeName>{kind}</rangeTypeName></featureDescription>"
            for key, kind in features.items()
        )
        lines.append("</features></typeDescription>")
    return _DECLARATION + "\n".join([*lines, "</types></typeSystemDescription>\n"])
