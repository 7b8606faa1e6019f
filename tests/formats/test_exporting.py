import csv
import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from radbench import api
from radbench.document import Code, Phrase, Relation, Report, Sentence, Token, edits
from radbench.errors import RadbenchError, RadbenchWarning
from radbench.formats.writing import FORMATS
from radbench.project.project import Project
from tests.formats import files
from tests.formats.files import TEXT, read, saved

NAMED = "Hasta Adı: Nurten Akbaş TC: 20481734650\nAkbaş'ın solunda 1,5 cm kist var."
LEAKY = Report(
    "Akbaş_Nurten",
    NAMED,
    "tr",
    {"patient": "77120", "modality": "BT", "doktor": "Okan Tüfekçi", "more": [{"remark": "akbaş, 0532 417 20 96"}]},
    sentences=(
        Sentence(0, 39),
        Sentence(
            40,
            73,
            (
                Token(40, 48, "akbaş", "PROPN", analysis="akbaş+Noun+Gen", extra={"misc": "Translit=Akbas"}),
                Token(49, 73),
            ),
            {"comments": ["# text = Akbaş'ın solunda 1,5 cm kist var.", "# note = Nurten"]},
        ),
    ),
    phrases=(
        Phrase("p1", 40, 56, "anatomy", codes=(Code("own", "1", "Akbaş solu"),), attributes={"who": "Nurten"}),
        Phrase("p2", 64, 68, "finding", "present", note="Dr. Okan Tüfekçi'ye sor: okan@ornek.example"),
    ),
    relations=(Relation("r1", "location", {"where": "p1", "what": "p2"}, evidence=("root=akbas",)),),
    note="20481734650",
)
SECRETS = ("akbaş", "akbas", "nurten", "20481734650", "77120", "tüfekçi", "okan", "417 20")


def everything_in(path):
    if path.is_dir():
        return "".join(f"{child.name} {everything_in(child)}" for child in path.iterdir())
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return "".join(archive.read(name).decode() for name in archive.namelist())
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("to", FORMATS)
def test_no_identifier_is_in_any_part_of_any_export(tmp_path, to):
    result = api.export(LEAKY, tmp_path / "out", to, card=True)
    written = everything_in(tmp_path / "out").lower()
    assert "kist" in written and result.masked >= 3
    assert [secret for secret in SECRETS if secret in written] == []


def test_masking_keeps_the_length_and_keeping_identifiers_loses_nothing(tmp_path):
    api.export(LEAKY, tmp_path / "masked")
    (masked,) = read(tmp_path / "masked")
    assert masked.text == "Hasta Adı: XXXXXX XXXXX TC: XXXXXXXXXXX\nXXXXX'ın solunda 1,5 cm kist var."
    assert masked.meta["modality"] == "BT"
    assert api.export(LEAKY, tmp_path / "kept", keep_identifiers=True).masked is None
    assert read(tmp_path / "kept") == [LEAKY]


def test_a_name_typed_after_the_review_is_masked_and_a_dismissed_one_is_not(tmp_path):
    reviewed = Report("r", "Dr. Okan Tüfekçi. Kist.", identifiers=())
    api.export(edits.mend_text(reviewed, 23, 23, " Dr. Zerya Akbaş"), tmp_path / "out")
    assert read(tmp_path / "out")[0].text == "Dr. Okan Tüfekçi. Kist. Dr. XXXXX XXXXX"


def test_a_model_file_holds_no_identifier(tmp_path):
    report = replace(LEAKY, sentences=None)
    api.train([replace(report, id=str(number)) for number in range(4)], tmp_path / "model", from_scratch=True)
    with zipfile.ZipFile(tmp_path / "model") as archive:
        stored = b"".join(archive.read(name) for name in archive.namelist()).lower()
    assert b"kist" in stored and b"akba" not in stored and b"nurten" not in stored


@pytest.mark.parametrize("to", ["jsonl", "brat", "xmi"])
def test_a_masked_copy_that_comes_back_with_new_tags_is_the_same_report(tmp_path, to):
    path = tmp_path / "p.radbench"
    api.import_(path, saved(tmp_path, "Nurten Akbaş.txt", NAMED))
    api.export(path, tmp_path / "sent", to)
    (sent,) = read(tmp_path / "sent")
    assert "Akbaş" not in sent.id + sent.text
    api.export(replace(sent, phrases=LEAKY.phrases[1:]), tmp_path / "returned", to)
    imported, _ = api.import_(path, tmp_path / "returned")
    with Project(path) as project:
        (report,) = project.reports()
    assert (imported.merged, report.text, report.phrases[0].words(NAMED)) == (("Nurten Akbaş",), NAMED, "kist")


def test_the_loss_is_stated_before_anything_is_written(tmp_path):
    overlapping = replace(LEAKY, phrases=(*LEAKY.phrases, Phrase("p3", 57, 68, "x", suggested=True)), reviewed=())
    heard = []
    api.export(overlapping, tmp_path / "out", "iobes", tell=lambda text: heard.append((text, list(tmp_path.iterdir()))))
    ((notice, written),) = heard
    assert written == []
    assert all(loss in notice for loss in ("1 relations", "1 phrases that overlap", "1 unfinished"))


def test_the_findings_table_opens_in_turkish_excel_and_text_stays_text(tmp_path):
    from python_calamine import CalamineWorkbook

    phrases = Phrase("a", 5, 11, "amount"), Phrase("f", 12, 19, "finding", "present")
    size = Relation("r", "measurement", {"amount": "a", "head": "f"})
    report = Report(
        "=1+1", "=A1; 1,5 mm şişlik.", "tr", phrases=(phrases[0], replace(phrases[1], end=18)), relations=(size,)
    )
    api.export(report, tmp_path / "a.csv", "csv")
    api.export(report, tmp_path / "a.xlsx", "xlsx")
    written = (tmp_path / "a.csv").read_text(encoding="utf-8")
    (row,) = csv.DictReader(written.removeprefix("\ufeff").splitlines(), delimiter=";")
    assert (written[0], row["report"], row["finding"], row["largest_mm"]) == ("\ufeff", "'=1+1", "şişlik", "1,5")
    cells = dict(
        zip(
            *CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python(),
            strict=True,
        )
    )
    assert (cells["report"], cells["largest_mm"]) == ("=1+1", 1.5)


def test_splits_keep_a_patient_and_duplicate_texts_on_one_side(tmp_path):
    reports = [
        Report(
            f"r{n}",
            f"Kist {n // 2}.".upper() if n % 2 else f"kist  {n // 2}",
            meta={"patient": f"h{(n + 1) // 2}"} if n % 8 else {},
        )
        for n in range(640)
    ]
    result = api.export(reports, tmp_path / "out", split=(80, 10, 10), card=True)
    part_of = {int(r.id[1:]): part for part in result.parts for r in read(tmp_path / "out" / f"{part}.jsonl")}
    assert result.parts == {"train": 512, "dev": 64, "test": 64}
    assert all(part_of[n] == part_of[n - 1] for n in range(640) if n % 8)
    assert "| dev | 64 |" in (tmp_path / "out" / "README.md").read_text(encoding="utf-8")


def test_the_card_gives_agreement_and_the_share_of_suggestions(tmp_path):
    accepted = Phrase("p2", 6, 10, "finding", "present", score=0.9)
    for name, phrases in {"ada": (Phrase("p1", 0, 5, "anatomy"), accepted), "bora": (accepted,)}.items():
        api.import_(tmp_path / f"{name}.radbench", Report("r", "Solda kist.", phrases=phrases, relations=()))
    api.merge(tmp_path / "ada.radbench", [tmp_path / "bora.radbench"])
    api.export(tmp_path / "ada.radbench", tmp_path / "out", card=True)
    card = (tmp_path / "out" / "README.md").read_text(encoding="utf-8")
    assert "| Suggested by a model and accepted | 1 | 50.0% |" in card
    assert "| 1 | 0.6667 |" in card


def test_an_output_replaces_an_earlier_output_but_never_an_input(tmp_path):
    source = saved(tmp_path, "in/a.txt", TEXT)
    (tmp_path / "link").symlink_to(source)
    for inputs, out in [(source, source), (source.parent, source), (source.parent, tmp_path / "link")]:
        with pytest.raises(RadbenchError, match="never overwritten"):
            api.export(inputs, out)
    for inputs in (source, source.parent):
        with pytest.raises(RadbenchError):
            api.export(inputs, source.parent, "brat")
    api.export(source.parent, source.with_name("out.jsonl"))
    with pytest.warns(RadbenchWarning, match="earlier output"):
        assert api.export(source.parent, source.with_name("out.jsonl")).reports == 1
    assert source.read_text(encoding="utf-8") == TEXT


def test_a_folder_replaces_its_earlier_export_and_leaves_other_files(tmp_path):
    api.export(Report("old", TEXT), tmp_path / "out", "brat")
    saved(tmp_path, "out/mine.md", "notes")
    api.export(Report("new", TEXT), tmp_path / "out", "brat")
    assert sorted(path.name for path in (tmp_path / "out").glob("[!.]*[!f]")) == ["mine.md", "new.ann", "new.txt"]
    with pytest.raises(RadbenchError, match="never overwritten"):
        api.export(tmp_path / "out" / "new.ann", tmp_path / "out", "brat")


@pytest.mark.parametrize("to", FORMATS)
def test_a_failed_export_leaves_the_earlier_one_whole(tmp_path, to):
    api.export(LEAKY, tmp_path / "to", to)
    before = everything_in(tmp_path / "to")
    with pytest.raises(RadbenchError):
        api.export(saved(tmp_path, "x/a.jsonl", '{"text": "a"}\n{'), tmp_path / "to", to)
    assert everything_in(tmp_path / "to") == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["to", "x"]


# Python tells an audit hook of every use of a socket, before it happens. Spawned workers get the hook too.
WATCH = """
import os, sys
def watch(event, arguments):
    # On being imported by spaCy, urllib3 binds a socket to the loopback address and closes it, to see if IPv6 works.
    is_harmless = event == "socket.bind" and arguments[1] == ("::1", 0)
    if event.startswith("socket.") and event not in ("socket.__new__", "socket.gethostname") and not is_harmless:
        with open(os.environ["SOCKET_LOG"], "a") as log:
            log.write(event + "\\n")
        raise OSError("no network")
sys.addaudithook(watch)
"""
JOB = """
import sys
from radbench import api
from radbench.formats.writing import FORMATS
api.import_("p.radbench", "in")
api.extract("p.radbench", out="found.jsonl", syntax=True)
api.train("tagged.jsonl", "model", from_scratch=True)
list(api.search("p.radbench", "kist"))
for to in FORMATS:
    api.export("found.jsonl", "out-" + to, to)
from PySide6.QtWidgets import QApplication
from radbench.gui.shell import Shell
from pathlib import Path
app, shell = QApplication([]), Shell()
shell.start(Path("p.radbench"))
for _ in range(20):
    app.processEvents()
shell.window.finish()
print(len(open("found.jsonl", encoding="utf-8").readlines()), flush=True)
sys.audit("socket.end_of_the_job")
"""


def test_the_product_opens_no_network_connection(tmp_path, monkeypatch):
    contents = {
        "a.docx": files.docx(),
        "b.pdf": files.pdf("Cyst."),
        "c.dcm": files.dicom(),
        "d.hl7": files.hl7("TX|||Kist."),
    }
    contents |= {"e.xlsx": files.xlsx([["rapor"], [TEXT]]), "f.json": json.dumps(files.bundle(conclusion=TEXT))}
    for name, content in contents.items():
        saved(tmp_path / "in", name, content)
    api.export(replace(LEAKY, sentences=None), tmp_path / "tagged.jsonl")
    saved(tmp_path, "hook/sitecustomize.py", WATCH)
    for name, value in {
        "PYTHONPATH": tmp_path / "hook",
        "SOCKET_LOG": tmp_path / "log",
        "QT_QPA_PLATFORM": "offscreen",
    }.items():
        monkeypatch.setenv(name, str(value))
    ended = subprocess.run([sys.executable, "-c", JOB], cwd=tmp_path, capture_output=True, text=True)
    assert ended.stdout.strip() == "6", ended.stderr
    # The job's last line shows that the hook was listening.
    assert (tmp_path / "log").read_text().split() == ["socket.end_of_the_job"]


def test_no_module_imports_a_network_library():
    """Qt's own connections would pass Python's hook by."""
    import re

    from radbench.paths import UI

    imports = re.compile(
        r"^\s*(?:from|import) (?:PySide6\.Qt(?:Network|Web)|urllib\.request|http|requests|socket)", re.M
    )
    assert [
        p.name for p in (UI.parent / "radbench").rglob("*.py") if imports.search(p.read_text(encoding="utf-8"))
    ] == []
