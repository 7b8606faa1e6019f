"""A report as the JSON object of the JSON Lines format, and back. Nothing is lost either way."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from radbench.document.report import (
    ASSERTIONS,
    LAYERS,
    SECTION_KINDS,
    Code,
    Identifier,
    Origin,
    Phrase,
    Relation,
    Report,
    Review,
    Section,
    Sentence,
    Span,
    TagKey,
    Token,
)
from radbench.document.review import Confirmed
from radbench.errors import RadbenchError
from radbench.text.detect import language_code

Json = dict[str, Any]
T = TypeVar("T")

_TOKEN_FIELDS = {"lemma": str, "upos": str, "feats": dict, "analysis": str, "head": int, "deprel": str}
_TOKEN_FIELDS |= {"head_group": int, "form": str, "extra": dict}
_KIND_NAMES = {str: "text", int: "a whole number", dict: "an object", list: "a list", bool: "true or false"}


def report_to_json(report: Report) -> Json:
    data: Json = {"id": report.id}
    if report.lang:
        data["lang"] = report.lang
    data["text"] = report.text
    _put(data, meta=dict(report.meta), note=report.note)
    if report.reviewed is not None:
        data["reviewed"] = [{"start": r.start, "end": r.end, "layers": list(r.layers)} for r in report.reviewed]
    if report.sections is not None:
        data["sections"] = [{"start": s.start, "end": s.end, "kind": s.kind} for s in report.sections]
    if report.phrases is not None:
        data["phrases"] = [_phrase_to_json(phrase, report.reviewed is not None) for phrase in report.phrases]
    if report.relations is not None:
        data["relations"] = [_relation_to_json(relation, report.reviewed is not None) for relation in report.relations]
    if report.sentences is not None:
        data["sentences"] = [_sentence_to_json(sentence) for sentence in report.sentences]
    if report.rejected:
        data["rejected"] = [{"kind": key.kind, "parts": [list(part) for part in key.parts]} for key in report.rejected]
    if report.identifiers is not None:
        data["identifiers"] = [{"start": i.start, "end": i.end, "kind": i.kind} for i in report.identifiers]
    return data


def _put(data: Json, **fields: Any) -> Json:
    data.update((name, value) for name, value in fields.items() if value)
    return data


def _origin_to_json(origin: Origin) -> Json:
    return _put({}, author=origin.author, time=origin.time, model=origin.model)


def _add_tag_fields(data: Json, tag: Phrase | Relation, has_reviews: bool) -> Json:
    if tag.attributes:
        data["attributes"] = dict(tag.attributes)
    if tag.note:
        data["note"] = tag.note
    if tag.score is not None:
        data["score"] = tag.score
    if tag.origin:
        data["origin"] = _origin_to_json(tag.origin)
    # Outside the reviewed stretches a tag reads back as a suggestion unless it says otherwise.
    if has_reviews and not tag.suggested:
        data["accepted"] = True
    return data


def _phrase_to_json(phrase: Phrase, has_reviews: bool) -> Json:
    data: Json = {"id": phrase.id, "start": phrase.start, "end": phrase.end}
    if phrase.label:
        data["label"] = phrase.label
    if phrase.assertion:
        data["assertion"] = phrase.assertion
    if phrase.cue:
        data["cue"] = list(phrase.cue)
    if phrase.fragments:
        data["fragments"] = [list(fragment) for fragment in phrase.fragments]
    if phrase.codes:
        data["codes"] = [{"system": c.system, "code": c.code, "term": c.term} for c in phrase.codes]
    return _add_tag_fields(data, phrase, has_reviews)


def _relation_to_json(relation: Relation, has_reviews: bool) -> Json:
    data: Json = {"id": relation.id, "type": relation.type, "args": dict(relation.args)}
    if relation.evidence:
        data["evidence"] = list(relation.evidence)
    return _add_tag_fields(data, relation, has_reviews)


def _sentence_to_json(sentence: Sentence) -> Json:
    tokens = []
    for token in sentence.tokens:
        data: Json = {"start": token.start, "end": token.end}
        for name, kind in _TOKEN_FIELDS.items():
            if (value := getattr(token, name)) is not None:
                data[name] = dict(value) if kind is dict else value
        if token.picked:
            data["picked"] = _origin_to_json(token.picked)
        if token.linked:
            data["linked"] = _origin_to_json(token.linked)
        tokens.append(data)
    return _put({"start": sentence.start, "end": sentence.end, "tokens": tokens}, extra=dict(sentence.extra or {}))


def report_from_json(data: Any, default_id: str = "") -> Report:
    """Check and read one report. The error names the faulty field; the caller adds the file and the line."""
    if not isinstance(data, dict):
        raise RadbenchError("a report must be a JSON object")
    text = _need(data, "text", str)
    size = len(text)
    report = Report(
        id=default_id if data.get("id") in (None, "") else _name(data["id"]),
        text=text,
        lang=language_code(_get(data, "lang", str) or "") or None,
        meta=_get(data, "meta", dict) or {},
        sections=_each(data, "sections", lambda d: Section(*_span(d, size), _one_of(d.get("kind"), SECTION_KINDS))),
        sentences=_each(data, "sentences", lambda d: _sentence(d, size)),
        phrases=_each(data, "phrases", lambda d: _phrase(d, size)),
        relations=_each(data, "relations", _relation),
        reviewed=_each(data, "reviewed", lambda d: _review(d, size)),
        rejected=_each(data, "rejected", _tag_key) or (),
        identifiers=_each(data, "identifiers", lambda d: Identifier(*_span(d, size), _need(d, "kind", str))),
        note=_get(data, "note", str) or "",
    )
    if not report.phrases and not report.relations:
        return report
    report = replace(report, phrases=_named(report.phrases, "p"), relations=_named(report.relations, "r"))
    phrases = report.phrases_by_id()
    for number, relation in enumerate(report.relations or (), 1):
        if missing := [role for role, name in relation.args.items() if name not in phrases]:
            raise RadbenchError(f"relations, item {number}: the role {missing[0]!r} names no phrase of this report")
    return _settle_suggestions(report)


def _get(data: Mapping[str, Any], name: str, kind: type[T]) -> T | None:
    value = data.get(name)
    if value is not None and type(value) is not kind:
        raise RadbenchError(f"{name!r} must be {_KIND_NAMES[kind]}")
    return value


def _need(data: Mapping[str, Any], name: str, kind: type[T]) -> T:
    value = _get(data, name, kind)
    if value is None:
        raise RadbenchError(f"{name!r} is missing")
    return value


def _name(value: Any) -> str:
    if type(value) not in (str, int):
        raise RadbenchError("an id must be text or a whole number")
    return str(value)


def _one_of(value: Any, choices: tuple[T, ...]) -> T:
    if value not in choices:
        raise RadbenchError(f"expected one of {', '.join(map(str, choices))}")
    return choices[choices.index(value)]


def _each(data: Json, name: str, read: Callable[[Json], T]) -> tuple[T, ...] | None:
    items = _get(data, name, list)
    if items is None:
        return None
    values = []
    for number, item in enumerate(items, 1):
        try:
            if not isinstance(item, dict):
                raise RadbenchError("must be an object")
            values.append(read(item))
        except RadbenchError as error:
            raise RadbenchError(f"{name}, item {number}: {error}") from None
    return tuple(values)


def _pair(value: Any, size: int) -> Span:
    if not isinstance(value, list) or len(value) != 2 or type(value[0]) is not int or type(value[1]) is not int:
        raise RadbenchError("start and end must be whole numbers")
    start, end = value
    if not 0 <= start <= end <= size:
        raise RadbenchError(f"the offsets {start}-{end} do not lie in the text, which has {size} characters")
    return start, end


def _span(data: Json, size: int) -> Span:
    return _pair([data.get("start"), data.get("end")], size)


def _texts(data: Json, name: str) -> dict[str, str] | None:
    values = _get(data, name, dict)
    if values and not all(isinstance(value, str) for value in values.values()):
        raise RadbenchError(f"the values of {name!r} must be text")
    return values


def _origin(data: Json, name: str) -> Origin | None:
    origin = _texts(data, name)
    return None if origin is None else Origin(origin.get("author", ""), origin.get("time", ""), origin.get("model", ""))


def _review(data: Json, size: int) -> Review:
    return Review(*_span(data, size), tuple(_one_of(layer, LAYERS) for layer in _need(data, "layers", list)))


def _tag_key(data: Json) -> TagKey:
    parts = _need(data, "parts", list)
    if not all(isinstance(part, list) and list(map(type, part)) == [str, int, int] for part in parts):
        raise RadbenchError("each of 'parts' must be a role, a start and an end")
    return TagKey(_need(data, "kind", str), tuple(map(tuple, parts)))


def _token(data: Json, size: int) -> Token:
    fields: Json = {name: _get(data, name, kind) for name, kind in _TOKEN_FIELDS.items()}
    fields["feats"] = _texts(data, "feats")
    return Token(*_span(data, size), **fields, picked=_origin(data, "picked"), linked=_origin(data, "linked"))


def _sentence(data: Json, size: int) -> Sentence:
    tokens = _each(data, "tokens", lambda token: _token(token, size)) or ()
    heads = [token.head or 0 for token in tokens]
    if not all(0 <= head <= len(tokens) for head in heads):
        raise RadbenchError("a token's head is not a token of its sentence")
    rooted = {0}
    for position in range(1, len(tokens) + 1):
        path = set()
        while position not in rooted:
            if position in path:
                raise RadbenchError(f"the heads form a cycle through token {position}")
            path.add(position)
            position = heads[position - 1]
        rooted |= path
    return Sentence(*_span(data, size), tokens, _get(data, "extra", dict))


def _tag_fields(data: Json) -> Json:
    score = data.get("score")
    if score is not None and type(score) not in (int, float):
        raise RadbenchError("'score' must be a number")
    return {
        "id": _name(data.get("id", "")),
        "attributes": _texts(data, "attributes") or None,
        "note": _get(data, "note", str) or "",
        "suggested": not _get(data, "accepted", bool),
        "score": score,
        "origin": _origin(data, "origin"),
    }


def _code(data: Json) -> Code:
    return Code(_need(data, "system", str), _need(data, "code", str), _get(data, "term", str) or "")


def _phrase(data: Json, size: int) -> Phrase:
    start, end = _span(data, size)
    if start == end:
        raise RadbenchError("the phrase is empty")
    return Phrase(
        start=start,
        end=end,
        label=_get(data, "label", str) or "",
        assertion=_one_of(data["assertion"], ASSERTIONS) if data.get("assertion") else None,
        fragments=tuple(_pair(fragment, size) for fragment in _get(data, "fragments", list) or ()),
        cue=_pair(data["cue"], size) if data.get("cue") else None,
        codes=_each(data, "codes", _code) or (),
        **_tag_fields(data),
    )


def _relation(data: Json) -> Relation:
    args = {role: _name(name) for role, name in _need(data, "args", dict).items()}
    if not args:
        raise RadbenchError("'args' is empty")
    evidence = tuple(map(str, _get(data, "evidence", list) or ()))
    return Relation(type=_need(data, "type", str), args=args, evidence=evidence, **_tag_fields(data))


Tag = TypeVar("Tag", Phrase, Relation)


def _named(tags: tuple[Tag, ...] | None, prefix: str) -> tuple[Tag, ...] | None:
    """The tags, with ids for those that came without one."""
    if not tags:
        return tags
    given = [tag.id for tag in tags if tag.id]
    taken = set(given)
    if len(taken) < len(given):
        raise RadbenchError(f"two {type(tags[0]).__name__.lower()}s share one id")
    free = (name for number in range(1, 2 * len(tags) + 1) if (name := f"{prefix}{number}") not in taken)
    return tuple(tag if tag.id else replace(tag, id=next(free)) for tag in tags)


def _settle_suggestions(report: Report) -> Report:
    """Tags inside confirmed stretches are a person's, whether or not they say so."""
    if report.reviewed == ():
        return report
    in_phrases, in_relations = Confirmed(report, "phrases"), Confirmed(report, "relations")
    spans = {phrase.id: (phrase.start, phrase.end) for phrase in report.phrases or ()}
    phrases = report.phrases and tuple(
        replace(p, suggested=False) if p.suggested and spans[p.id] in in_phrases else p for p in report.phrases
    )
    relations = report.relations and tuple(
        replace(r, suggested=False) if r.suggested and all(spans[n] in in_relations for n in r.args.values()) else r
        for r in report.relations
    )
    return replace(report, phrases=phrases, relations=relations)
