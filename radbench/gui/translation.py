"""The interface language. ui/translations/LANG/*.json map the English wording to that language's."""

import json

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


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """The singular or the plural wording, whose field {count} is filled in."""
    return tr(one if count == 1 else many, count=f"{count:,}".replace(",", tr(",")), **values)


def later(english: str) -> str:
    """Marks wording in a constant, which goes through `tr` when it is shown."""
    return english


def term(name: str) -> str:
    """A label, relation type, role, assertion, side or section kind in words. The user's own names stay."""
    return _wording.get(f"term:{name}") or name.replace("_", " ")
