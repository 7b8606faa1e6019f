"""What any installation must be able to do, far from the checkout. Each step needs another of the libraries."""

import json
import os
import shutil
import subprocess
from itertools import islice
from pathlib import Path

from radbench.document.markup import corpus
from radbench.formats.json_files import json_line
from radbench.formats.writing import FORMATS
from radbench.paths import RESOURCES

ROOT = Path(__file__).resolve().parents[2]
FINDING = "There is no pleural effusion."


def plain_environment(environment=os.environ):
    """Without anything that could lead a program to this Python or to the checkout."""
    kept = {name: value for name, value in environment.items() if not name.startswith(("PYTHON", "VIRTUAL_ENV"))}
    return kept | {"PATH": "/usr/bin:/bin"}


def hospital_files(folder):
    """One file for each library that reads."""
    import docx
    import pydicom
    import xlsxwriter

    folder.mkdir()
    document = docx.Document()
    document.add_paragraph(FINDING)
    document.save(folder / "a.docx")
    (folder / "b.rtf").write_text(rf"{{\rtf1\ansi {FINDING}}}")
    with xlsxwriter.Workbook(folder / "c.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["report", FINDING])
    page = f"BT /F1 12 Tf 20 100 Td ({FINDING}) Tj ET"
    font = "/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    (folder / "d.pdf").write_text(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]{font}/Contents 4 0 R>>endobj\n"
        f"4 0 obj<</Length {len(page)}>>stream\n{page}\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"
    )
    scan, item = pydicom.Dataset(), pydicom.Dataset()
    item.ValueType, item.TextValue = "TEXT", FINDING
    scan.SOPClassUID, scan.SOPInstanceUID = pydicom.uid.BasicTextSRStorage, "1.2.3"
    scan.Modality, scan.ValueType, scan.ContentSequence = "SR", "CONTAINER", [item]
    scan.save_as(folder / "e.dcm", implicit_vr=True, enforce_file_format=True)


def do_the_errands(program, folder):
    def radbench(line):
        command = [program, *line.split()]
        done = subprocess.run(command, cwd=folder, env=plain_environment(), capture_output=True, timeout=600)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def rows(line):
        return [json.loads(row) for row in radbench(line).splitlines()]

    shutil.copytree(RESOURCES / "samples", folder / "samples")
    (folder / "one.txt").write_text("Sol böbrekte kist izlenmedi.", encoding="utf-8")
    (folder / "tagged.jsonl").write_text("".join(map(json_line, islice(corpus("tr"), 30))), encoding="utf-8")

    assert radbench("--version").startswith("radbench 0")
    [report] = rows("extract one.txt --syntax")
    assert [phrase["assertion"] for phrase in report["phrases"] if phrase["label"] == "finding"] == ["absent"]
    assert [token["head"] for token in report["sentences"][0]["tokens"]].count(0) == 1
    for method in ("auto", "svm"):
        radbench(f"train tagged.jsonl -o {method}.model --method {method} --from-scratch")
        assert any(row["relations"] for row in rows(f"extract samples --model {method}.model"))
    assert rows("rules auto.model --json")
    radbench("import work.radbench samples")
    assert rows("search work.radbench böbrek --json")
    assert rows("terms samples --json")
    assert rows("causal samples --json")
    for to in FORMATS:
        radbench(f"extract samples --to {to} -o found-{to}")
    hospital_files(folder / "hospital")
    readable = [f"found-{to}" for to in ("brat", "conllu", "xmi")]
    assert all(len(rows(f"export {name}")) == len(list((folder / "samples").iterdir())) for name in readable)
    assert [FINDING in row["text"] for row in rows("export hospital")] == [True] * 5

    # Enough for two batches, and so for worker processes.
    line = json.dumps({"lang": "en", "text": f"{FINDING} " * 100}) + "\n"
    (folder / "many.jsonl").write_text(line * 200)
    assert len(rows("extract many.jsonl --jobs 2")) == 200
