import ast
import json
from string import Formatter

import pytest

from radbench.document import ASSERTIONS, SECTION_KINDS, default_scheme
from radbench.errors import RadbenchError
from radbench.gui import translation
from radbench.gui.translation import LANGUAGES, set_language, term, tr, tr_count, tr_message
from radbench.paths import UI
from radbench.project.importing import Imported
from radbench.project.jobs import DIED
from radbench.project.project import Project
from radbench.project.transfer import import_paths

GUI = UI.parent / "radbench" / "gui"
OTHERS = [lang for lang in LANGUAGES if lang != "en"]
WORDED_ARGUMENTS = {"tr": 1, "later": 1, "tr_count": 2}


def wordings():
    """Each string that the window's source hands to the translator, with its file."""
    for path in sorted(GUI.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                for argument in node.args[: WORDED_ARGUMENTS.get(node.func.id, 0)]:
                    assert not isinstance(argument, ast.JoinedStr), f"{path.name}: an f-string cannot be translated"
                    for option in (argument.body, argument.orelse) if isinstance(argument, ast.IfExp) else (argument,):
                        if isinstance(option, ast.Constant):
                            yield option.value, str(path.relative_to(GUI))


def table(lang):
    files = sorted((UI / "translations" / lang).glob("*.json"))
    return {english: own for path in files for english, own in json.loads(path.read_text(encoding="utf-8")).items()}


def fields(wording):
    return {name for _, name, _, _ in Formatter().parse(wording) if name}


@pytest.mark.parametrize("lang", OTHERS)
def test_no_string_lacks_a_translation(lang):
    known = table(lang)
    assert {english: path for english, path in wordings() if english not in known} == {}


@pytest.mark.parametrize("lang", OTHERS)
def test_translations_have_the_fields_of_their_originals(lang):
    assert [english for english, own in table(lang).items() if fields(english) != fields(own)] == []


@pytest.mark.parametrize("lang", OTHERS)
def test_the_default_scheme_is_translated(lang):
    scheme = default_scheme()
    roles = [role for kind in scheme.relation_types for role in kind.roles]
    names = [*(item.name for item in (*scheme.labels, *scheme.relation_types, *roles)), *ASSERTIONS, *SECTION_KINDS]
    assert [name for name in names if f"term:{name}" not in table(lang)] == []


def test_wording_follows_the_language_and_values_stay_as_they_are():
    set_language("tr")
    try:
        assert (term("finding"), term("my_label"), translation.language()) == ("bulgu", "my label", "tr")
        assert tr("Saved {file}", file="{x}") == "{x} kaydedildi"
        assert tr_count("{count} report, {done} done", "{count} reports, {done} done", 1200, done=1).startswith("1.200")
    finally:
        set_language("en")


@pytest.fixture
def turkish():
    set_language("tr")
    yield
    set_language("en")


def test_common_messages_are_translated_around_their_file_and_place(turkish, tmp_path):
    files = {"empty.txt": b"", "binary.txt": bytes(range(256)) * 4, "bad.jsonl": b'{"id": "a", "text": "b"}\n{'}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with Project(tmp_path / "a.radbench", create=True) as project:
        _, errors = import_paths(project, [tmp_path / name for name in ("missing.txt", *files)])
        with pytest.raises(RadbenchError) as in_use:
            Project(project.path)
    said = tr_message("\n\n".join([*errors, str(in_use.value), DIED])).replace(str(tmp_path), "")
    for part in (
        "missing.txt: böyle bir dosya yok\n\n",
        "empty.txt: dosya boş",
        "binary.txt: bu dosya UTF-8",
        "bad.jsonl: satır 2: bu JSON değil",
        "a.radbench: projeyi başka bir pencere",
        "Çalışmanız kayıtlı",
    ):
        assert part in said


def test_what_was_filled_into_a_message_stays_as_it_is(turkish):
    summary = Imported(added=2, renamed=(("{x}", "{x} (2)"),)).summary()
    assert tr_message(summary).splitlines()[1] == "'{x}' başka bir metinle kayıtlı; '{x} (2)' adıyla eklendi"
    assert tr_message("C:\\a: b: nobody's words: ") == "C:\\a: b: nobody's words: "
