"""The interface language. ui/translations/LANG/*.json map the English wording to that language's."""

import json
import re
from functools import cache

from radbench.paths import UI

LANGUAGES = {"en": "English", "tr": "Türkçe"}

_language = "en"
_wording: dict[str, str] = {}


def set_language(lang: str) -> None:
    global _language
    _language = lang
    _wording.clear()
    for path in sorted((UI / "translations" / lang).glob("*.json")):
        _wording.update(json.loads(path.read_text(encoding="utf-8")))


def language() -> str:
    return _language


def tr(english: str, /, **values: object) -> str:
    """The wording in the interface language, with its {fields} filled in."""
    wording = _wording.get(english, english)
    return wording.format(**values) if values else wording


def tr_message(message: str) -> str:
    """A message from below the window, such as `FILE: line 3: cause`, with each part that is known translated."""
    return "\n".join(map(_translated_line, message.split("\n")))


def _translated_line(line: str) -> str:
    done: list[str] = []
    while line:
        place, _, cause = line.partition(": ")
        if (whole := _known(line)) is not None or not cause:
            return ": ".join([*done, whole or line])
        done.append(_known(place) or place)
        line = cause
    return line


def _known(text: str) -> str | None:
    found = ((pattern.fullmatch(text), wording) for pattern, wording in _message_patterns(_language))
    return _wording.get(text) or next((wording.format(**match.groupdict()) for match, wording in found if match), None)


@cache
def _message_patterns(lang: str) -> list[tuple[re.Pattern[str], str]]:
    """The messages of messages.json, whose {fields} match whatever was filled in."""
    path = UI / "translations" / lang / "messages.json"
    messages: dict[str, str] = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return [
        (re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^:]{1,200}?)", re.escape(english))), wording)
        for english, wording in messages.items()
        if "{" in english
    ]


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """The singular or the plural wording, whose field {count} is filled in."""
    return tr(one if count == 1 else many, count=f"{count:,}".replace(",", tr(",")), **values)


def later(english: str) -> str:
    """Marks wording in a constant, which goes through `tr` when it is shown."""
    return english


def term(name: str) -> str:
    """A label, relation type, role, assertion, side or section kind in words. The user's own names stay."""
    return _wording.get(f"term:{name}") or name.replace("_", " ")
