import base64
import json
import unicodedata
from datetime import date

import pytest

from radbench.document.masking import masked
from radbench.document.serial import report_to_json
from radbench.errors import RadbenchError, RadbenchWarning
from tests.formats import files
from tests.formats.files import TEXT, hl7, read, saved

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1254"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_and_json_lines_are_read_in_every_encoding(tmp_path, encoding):
    text = TEXT.replace("\n", "\r\n")
    assert read(saved(tmp_path, "a.txt", text.encode(encoding)))[0].text == text
    lines = '{"text": "No cyst."}\r\n' * 15_000 + json.dumps({"text": text}, ensure_ascii=False)
    assert read(saved(tmp_path, "a.jsonl", lines.encode(encoding)))[-1].text == text


@pytest.mark.parametrize("text", ["bo\u0308brek bo\u0308brek\r\n📌 ", "böbrekte böbrekte\r\n📌 "])
def test_utf8_is_never_taken_for_another_encoding(tmp_path, text):
    assert read(saved(tmp_path, "a.jsonl", json.dumps({"text": text}, ensure_ascii=False)))[0].text == text


def test_zeros_that_pad_a_field_become_spaces(tmp_path):
    assert read(saved(tmp_path, "a.txt", "Kist.\0\0\nTaş.\0"))[0].text == "Kist.  \nTaş. "


def test_decomposed_letters_keep_their_offsets(tmp_path):
    (report,) = read(saved(tmp_path, "a.txt", unicodedata.normalize("NFD", "böbrekte kist")))
    assert report.text[10:14] == "kist"
    assert report.phrases is report.relations is report.sentences is None


RTF = (
    r"{\rtf1\ansi\ansicpg1254{\fonttbl{\f0\fcharset162 Arial;}}\f0 BULGULAR:\par "
    r"Sa\'f0 b\'f6brekte \u304?NCE septal\'fd kist izlendi.\par \'de\'fcpheli ta\'fe yok.}"
)
HTML = "<html><body><p>" + TEXT.replace("\n", "<br>").replace("ö", "&ouml;") + "</p><script>x</script></body></html>"


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.docx", None), ("a.rtf", RTF), ("a.doc", RTF.replace("1254", "1252").replace("162", "0")), ("a.html", HTML)],
)
def test_documents_give_the_same_text_as_a_text_file(tmp_path, name, content):
    assert read(saved(tmp_path, name, content or files.docx()))[0].text == TEXT


def test_a_pdf_is_read_and_a_scan_says_that_it_has_no_text(tmp_path):
    assert read(saved(tmp_path, "a.pdf", files.pdf("Liver normal.", "No cyst.")))[0].text == "Liver normal.\nNo cyst."
    with pytest.raises(RadbenchError, match=r"scan\.pdf: this PDF has no text"):
        read(saved(tmp_path, "scan.pdf", files.pdf()))


@pytest.mark.parametrize("delimiter", ";,\t")
@pytest.mark.parametrize(
    "above", ["", "Radyoloji Listesi\r\n\r\n", "Rapor dökümü;;;\r\nTarih:;05.01.2024;;\r\n;;;\r\n"]
)
def test_a_table_is_read_under_title_rows_and_around_empty_ones(tmp_path, delimiter, above):
    table = f'{above}HASTA NO;ADI SOYADI;Bölüm;Rapor Metni\r\n077120;Nurten Akbaş;Acil;"{TEXT}"\r\n;;;\r\n'
    table += '77120;Nurten Akbaş;Üroloji;"Dalak, pankreas ve safra kesesi normal."\r\n'
    first, second = read(saved(tmp_path, "liste.csv", table.replace(";", delimiter).encode("cp1254")))
    assert (first.id, first.text, second.text) == ("liste-1", TEXT, "Dalak, pankreas ve safra kesesi normal.")
    assert first.meta == {"Bölüm": "Acil", "patient": second.meta["patient"]}


def test_a_workbook_gives_ids_dates_and_sections_in_columns(tmp_path):
    rows = [
        ["Liste"],
        [],
        ["Rapor No", "Tarih", "Bulgular", "Sonuç"],
        [41, date(2024, 1, 5), "Solda kist var.", "Kist."],
    ]
    with pytest.warns(RadbenchWarning, match="Sheet1"):
        (report,) = read(saved(tmp_path, "a.xlsx", files.xlsx([["Bu liste dün alınmıştır."]], rows)))
    assert (report.id, report.text) == ("41", "Bulgular: Solda kist var.\nSonuç: Kist.")
    assert report.meta == {"Tarih": "2024-01-05"}


def test_an_unclear_column_is_asked_for_and_not_guessed(tmp_path):
    path = saved(tmp_path, "a.csv", "bir;iki\nSolda kist var.;Sağda taş var.\n")
    with pytest.raises(RadbenchError, match="--column"):
        read(path)
    assert read(path, "İKİ")[0].text == read(path, "2")[0].text == "Sağda taş var."


def test_a_lone_column_is_not_cut_at_its_commas(tmp_path):
    path = saved(tmp_path, "a.csv", "rapor\nDalak, pankreas normal.\nSolda kist, sağda taş var.\n")
    assert [report.text for report in read(path)] == ["Dalak, pankreas normal.", "Solda kist, sağda taş var."]


@pytest.mark.parametrize("end", ["\r", "\n", "\r\n"])
def test_hl7_keeps_every_observation_and_both_lines_whole(tmp_path, end):
    message = hl7(r"FT|||Liver & spleen normal.\.br\No ascites.", r"TX|||3^4 \T\ \F\ \E\ \XC49F\~End.", end=end)
    (report,) = read(saved(tmp_path, "a.hl7", message))
    assert report.text == "Liver & spleen normal.\nNo ascites.\n3^4 & | \\ ğ\nEnd."


def test_hl7_messages_each_have_their_own_character_set(tmp_path):
    first = hl7("TX|||Sağda taş.", charset="8859/9").encode("iso8859-9")
    second = hl7("TX|&IMP||Sığ kist.", charset="UNICODE UTF-8").encode()
    third = hl7("TX|||Wątroba.", charset="8859/2", patient="5").replace("ı", "i").encode("iso8859-2")
    reports = read(
        saved(tmp_path, "batch", b"FHS|^~\\&\r\x0b" + b"\x1c\r\x0b".join([first, second, third]) + b"BTS|3\r")
    )
    assert [report.text for report in reports] == ["Sağda taş.", "Impression:\nSığ kist.", "Wątroba."]
    assert reports[0].meta["patient"] == reports[1].meta["patient"] != reports[2].meta["patient"]


CDA = (
    '<ClinicalDocument xmlns="urn:hl7-org:v3"><component><structuredBody><component><section><title>Findings</title>'
    "<text><paragraph>No cyst.</paragraph></text></section></component></structuredBody></component></ClinicalDocument>"
)


def test_hl7_embedded_documents_are_read(tmp_path):
    encoded = base64.b64encode(files.pdf("Small cyst.")).decode()
    halves = [f"ED|1||^Application^PDF^Base64^{half}" for half in (encoded[:100], encoded[100:])]
    path = saved(tmp_path, "a.hl7", hl7(*halves) + hl7(f"ED|1||^Text^XML^A^{CDA}"))
    assert [report.text for report in read(path)] == ["Small cyst.", "Findings:\nNo cyst."]


def test_fhir_takes_the_issued_report_and_its_conclusion(tmp_path):
    form = {"contentType": "text/plain", "data": base64.b64encode(TEXT.encode()).decode()}
    bundle = files.bundle(presentedForm=[form], conclusion="Basit kist.")
    (report,) = read(saved(tmp_path, "a.json", json.dumps(bundle, indent=2)))
    assert (report.id, report.text) == ("d1", f"{TEXT}\nConclusion:\nBasit kist.")


def test_no_format_stores_the_patient_and_all_give_one_pseudonym(tmp_path):
    text = "akbaş için kontrol, kayıt 77120. Kist yok."
    contents = {
        "a.hl7": hl7(f"TX|||{text}"),
        "a.dcm": files.dicom(text),
        "a.json": json.dumps(files.bundle(conclusion=text)),
        "a.csv": f"PatientID;PatientName;remark;report\n77120;Nurten Akbaş;Akbaş arandı;{text}\n",
        "a.jsonl": json.dumps({"text": text, "hasta_no": 77120, "hasta_adi": "Nurten Akbaş"}),
    }
    reports = [read(saved(tmp_path, name, content))[0] for name, content in contents.items()]
    assert len({report.meta["patient"] for report in reports}) == 1
    for report in reports:
        assert report.text.endswith(text)
        assert masked(report).text.endswith("XXXXX için kontrol, kayıt XXXXX. Kist yok.")
        stored = str(report_to_json(report) | {"text": ""})
        assert not any(word in stored for word in ("Akbaş", "Nurten", "77120", "1961", "Tüfekçi"))


def test_pseudonyms_depend_on_the_salt(tmp_path, monkeypatch):
    path = saved(tmp_path, "a.hl7", hl7("TX|||Kist."))
    here = read(path)[0].meta["patient"]
    monkeypatch.setenv("RADBENCH_HOME", str(tmp_path / "elsewhere"))
    assert read(path)[0].meta["patient"] != here
