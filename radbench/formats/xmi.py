"""Reads UIMA CAS XMI as INCEpTION writes it. The names of types and features say enough: no type system is needed."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from radbench.document import Report
from radbench.errors import RadbenchError
from radbench.formats.markup import local_name, parse_xml
from radbench.formats.offsets import from_utf16
from radbench.formats.plain import decode
from radbench.formats.source import Source, expecting
from radbench.formats.standoff import restored

Json = dict[str, Any]
_ID = "{http://www.omg.org/XMI}id"
_CUSTOM = "{http:///webanno/custom.ecore}"
_OWN = (f"{_CUSTOM}RadbenchPhrase", f"{_CUSTOM}RadbenchRelation")
_STRUCTURE = (_ID, "sofa", "begin", "end", "Governor", "Dependent")


def read(source: Source) -> Iterator[Report]:
    root = parse_xml(decode(source.data()))
    sofas = [element for element in root if local_name(element) == "Sofa" and "sofaString" in element.attrib]
    if not sofas:
        raise RadbenchError("this is not a UIMA CAS with a text")
    sofa = next((each for each in sofas if each.get("sofaID") == "_InitialView"), sofas[0])
    with expecting("UIMA CAS XMI"):
        data = _Cas(root, sofa).report()
    yield restored(data, source)


class _Cas:
    def __init__(self, root: Element, sofa: Element) -> None:
        self._text, self._by_id = sofa.attrib["sofaString"], {element.get(_ID): element for element in root}
        self._offset = from_utf16(self._text)
        self._elements = [
            element for element in root if element.get("sofa") == sofa.get(_ID) and "end" in element.attrib
        ]

    def _span(self, element: Element) -> Json:
        return {"start": self._offset(int(element.get("begin", 0))), "end": self._offset(int(element.attrib["end"]))}

    def _named(self, name: str) -> list[Element]:
        found = (each for each in self._elements if local_name(each) == name and not each.tag.startswith(_CUSTOM))
        return sorted(found, key=lambda element: int(element.get("begin", 0)))

    def report(self) -> Json:
        custom = [element for element in self._elements if element.tag.startswith(_CUSTOM)]
        arcs = [element for element in custom if "Governor" in element.attrib]
        linked = {arc.get(end) for arc in arcs for end in ("Governor", "Dependent")}
        spans = [
            e
            for e in self._elements
            if e.get(_ID) in linked or "/ner/" in e.tag or (e.tag.startswith(_CUSTOM) and "Governor" not in e.attrib)
        ]
        phrases = [self._phrase(element) for element in spans if element.get("begin", "0") != element.get("end")]
        relations: dict[tuple[str, ...], Json] = {}
        for arc in arcs:
            relation: Json = self._tag(arc, "type") | {"args": {}}
            # The arcs of one relation of three or more roles share a group and their last phrase.
            key = (
                (arc.attrib["group"], arc.attrib["Dependent"])
                if arc.tag in _OWN and arc.get("group")
                else (arc.attrib[_ID],)
            )
            args, last = relations.setdefault(key, relation)["args"], arc.get("toRole") or "to"
            args.pop(last, None)
            args |= {arc.get("fromRole") or "from": f"p{arc.get('Governor')}", last: f"p{arc.get('Dependent')}"}
        language = next((each.get("language", "") for each in self._elements if "language" in each.attrib), "")
        data = {"text": self._text, "lang": language if len(language) == 2 else None, "sentences": self._sentences()}
        return data | {"phrases": phrases, "relations": list(relations.values())}

    def _tag(self, element: Element, field: str) -> Json:
        features = {name: value for name, value in element.attrib.items() if name not in _STRUCTURE and value}
        if element.tag in _OWN:
            details = json.loads(features.get("details", "{}"))
            kept = {name: details[name] for name in ("attributes", "codes") if name in details}
            said = {
                field: features.get("label", ""),
                "note": features.get("note"),
                "assertion": features.get("assertion"),
            }
            return said | kept | {"accepted": features.get("suggested") != "true"}
        name: str = next((name for name in ("value", "label") if name in features), "")
        name = name or next(
            (key for key, value in features.items() if value not in ("true", "false") and not value[0].isdigit()), ""
        )
        return {field: features.pop(name, local_name(element)), "attributes": features, "accepted": True}

    def _phrase(self, element: Element) -> Json:
        phrase = self._tag(element, "label") | self._span(element) | {"id": f"p{element.get(_ID)}"}
        if element.tag in _OWN:  # from the phrase's start, so that they stay true if the text before it is edited
            pieces = json.loads(element.get("details") or "{}").get("fragments", ())
            phrase["fragments"] = [[phrase["start"] + start, phrase["start"] + end] for start, end in pieces]
        return phrase

    def _sentences(self) -> list[Json] | None:
        tokens = self._named("Token")
        starts = [int(token.get("begin", 0)) for token in tokens]
        arcs = {
            e.get("Dependent"): e
            for e in self._elements
            if "DependencyType" in e.attrib and e.get("flavor") != "enhanced"
        }
        sentences = []
        for sentence in self._named("Sentence"):
            inside = tokens[
                bisect_left(starts, int(sentence.get("begin", 0))) : bisect_left(starts, int(sentence.attrib["end"]))
            ]
            numbers = {token.get(_ID): number for number, token in enumerate(inside, 1)}
            words = [self._token(token, arcs.get(token.get(_ID)), numbers) for token in inside]
            sentences.append(self._span(sentence) | {"tokens": words})
        return sentences or None

    def _token(self, token: Element, arc: Element | None, numbers: dict[str | None, int]) -> Json:
        def said(feature: str, name: str) -> str | None:
            target = self._by_id.get(token.get(feature, ""))
            return None if target is None else target.get(name)

        word = self._span(token) | {"lemma": said("lemma", "value"), "upos": said("pos", "coarseValue")}
        if feats := said("morph", "value"):
            word["feats"] = dict(item.partition("=")[::2] for item in feats.split("|"))
        if arc is not None and (head := arc.get("Governor")) in numbers:
            word |= {"head": 0 if head == token.get(_ID) else numbers[head], "deprel": arc.get("DependencyType")}
        return word
