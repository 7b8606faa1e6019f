import json
import random
import warnings

import pytest

from radbench import api
from radbench.errors import RadbenchError, SkippedFile
from radbench.formats import limits
from radbench.formats.reading import read_reports
from radbench.project.project import Project
from tests.formats import files
from tests.formats.files import TEXT, hl7, read, saved
from tests.formats.test_annotations import ANN, CONLLU, THESIS

SECRET = "gizlisoz"
BAD = {
    "empty.txt": ("", "empty"),
    "blank.txt": (" \r\n", "empty"),
    "binary.txt": (bytes(range(256)), "not text"),
    "cut.txt": ("Sağ böbrek ".encode() + b"\xc4", "cut short"),
    "long.txt": ("a" * (limits.REPORT_CHARACTERS + 1), "at most 2,000,000"),
    "syntax.jsonl": (f'{{"text": "a"}}\n\n{{"text": "{SECRET}', "line 3: this is not JSON"),
    "offsets.jsonl": (f'{{"text": "{SECRET}", "phrases": [{{"start": 0, "end": 99}}]}}', "line 1: phrases, item 1"),
    "half.jsonl": ('{"text": "\\ud83d"}', "line 1: .*surrogate"),
    "deep.jsonl": ('{"text": "a", "meta": {"a": ' + "[" * 200 + "]" * 200 + "}}", "nested more than 100"),
    "deeper.json": ("[" * 200_000, "nested more than 100"),
    "columns.conllu": (f"# text = a\n1\t{SECRET}\t_\n", "line 2: expected ten columns"),
    "cycle.conllu": ("1\ta\t_\t_\t_\t_\t2\tx\t_\t_\n2\tb\t_\t_\t_\t_\t1\tx\t_\t_\n", "line 1: .*cycle"),
    "quote.csv": (f'no;rapor\n1;"{SECRET} kist var\n', "row 2: a quotation mark"),
    "cells.csv": (f"no;rapor\n1;Solda kist var\n2;Sağda taş; {SECRET}\n", "row 3: more cells"),
    "fake.docx": (SECRET, "not a Word document"),
    "fake.xlsx": (SECRET, "not a workbook"),
    "fake.pdf": (f"%PDF-1.4 {SECRET}", "not a PDF"),
    "fake.dcm": (SECRET, "not a DICOM"),
    "fake.hl7": (SECRET, "MSH"),
    "lone.ann": (f"T1\tx 0 8\t{SECRET}", "lone.txt, is not beside"),
    "entity.xmi": ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_one_message_with_the_place_and_the_cause_and_no_report_text(tmp_path, name):
    content, message = BAD[name]
    with pytest.raises(RadbenchError, match=f"{name}: .*{message}") as raised:
        read(saved(tmp_path, name, content))
    assert SECRET not in str(raised.value)


def test_a_dicom_file_that_is_cut_short_is_refused(tmp_path):
    with pytest.raises(RadbenchError):
        read(saved(tmp_path, "a.dcm", files.dicom()[:-20]))


def test_in_a_folder_the_good_files_load_and_a_bad_one_gives_nothing(tmp_path):
    for name, content in {"10.txt": TEXT, "2.txt": TEXT, "3.jsonl": '{"text": "a"}\n{', ".DS_Store": b"\0"}.items():
        saved(tmp_path / "in", name, content)
    with pytest.warns(SkippedFile, match="3.jsonl: line 2") as caught:
        assert [report.id for report in read(tmp_path / "in")] == ["2", "10"]
    imported, errors = api.import_(tmp_path / "p.radbench", tmp_path / "in")
    assert (len(caught), imported.added, len(errors)) == (1, 2, 1)


def test_files_of_one_name_get_different_ids(tmp_path):
    for name in ("a/rapor.txt", "b/rapor.txt", "b/c/x.txt", "b/c/x.text"):
        saved(tmp_path, name, name)
    assert [report.id for report in read(tmp_path)] == ["a/rapor", "b/c/x.text", "b/c/x.txt", "b/rapor"]
    given = [tmp_path / "a" / "rapor.txt", tmp_path / "b" / "rapor.txt"]
    assert [report.id for report in read_reports(given)] == ["a/rapor", "b/rapor"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_is_imported_once_by_whichever_folder_it_is_reached(tmp_path, order):
    file = saved(tmp_path, "in/2024/rapor.txt", TEXT)
    for source in [tmp_path / "in", file.parent, file][::order]:
        api.import_(tmp_path / "p.radbench", source)
    with Project(tmp_path / "p.radbench") as project:
        assert len(project) == 1


def samples(folder):
    saved(folder, "a.txt", "sağ ve sol böbrek büyümüş neden")
    api.export(read(saved(folder, "a.ann", ANN)), folder / "xmi", "xmi")
    tagged = {"text": "Solda kist", "entities": [{"id": 1, "start_offset": 0, "end_offset": 5, "label": "A"}]}
    region = {"id": "a", "value": {"start": 0, "end": 5, "text": "Solda", "labels": ["A"]}}
    return {
        "a.ann": ANN,
        "a.conllu": CONLLU,
        "thesis.txt": THESIS,
        "a.xmi": (folder / "xmi" / "a.xmi").read_text(encoding="utf-8"),
        "a.hl7": hl7(r"FT|||Kist.\.br\Yok \X41\.", "NM|1^Çap||4|mm", "ED|1||^a^b^Base64^a2lzdA==", charset="UTF-8"),
        "a.csv": 'id;hasta;rapor\n1;Ali Er;"Solda kist var."\n2;Can Öz;Sağda taş yok.\n',
        "a.iobes": "-DOCSTART-\ta\tO\n\nsol\tB-A\nböbrek\tE-A\n.\tO\n",
        "a.jsonl": json.dumps(tagged | {"relations": [{"from_id": 1, "to_id": 1, "type": "t"}], "meta": {"a": 1}}),
        "studio.json": json.dumps([{"data": {"text": "Solda kist"}, "annotations": [{"result": [region]}]}]),
        "fhir.json": json.dumps(files.bundle(conclusion="Kist.", text={"div": "<div><p>a</p></div>"})),
    }


def test_damaged_files_are_read_and_exported_or_refused_with_a_message(tmp_path):
    chance, outcomes = random.Random(0), set()
    marks = [*"\t\n\r|^\\\"'<>:;,-=[]{}0 _#.", "9999", "null", "[]", "²", "\0", ""]
    for name, text in samples(tmp_path).items():
        for attempt in range(120):
            start = chance.randrange(len(text))
            damaged = text[:start] + chance.choice(marks) + text[start + chance.choice([0, 1, 1, 3, 20, 999]) :]
            with warnings.catch_warnings(action="ignore"):
                try:
                    to = ("jsonl", "conllu", "thesis", "iobes", "brat", "xmi")[attempt % 6]
                    api.export(saved(tmp_path, name, damaged), tmp_path / f"out-{to}", to)
                    outcomes.add((name, "read"))
                except RadbenchError:
                    outcomes.add((name, "refused"))
        saved(tmp_path, name, text)
    assert len(outcomes) == 20
