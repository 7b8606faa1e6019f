"""Small files of each format, made in memory."""

import io

from radbench.formats.reading import read_reports
from radbench.formats.source import ReadOptions

TEXT = "BULGULAR:\nSağ böbrekte İNCE septalı kist izlendi.\nŞüpheli taş yok."


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path, column=None):
    return list(read_reports([path], ReadOptions(column)))


def pdf(*lines):
    content = "BT /F1 11 Tf 14 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R"
        " /Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R /Size 6 >>\n%%EOF\n".encode()


def docx(text=TEXT):
    import docx

    document, packed = docx.Document(), io.BytesIO()
    first, *rest = text.split("\n")
    document.add_paragraph(first)
    for line in rest[:1]:
        document.add_table(1, 1).cell(0, 0).text = line
    for line in rest[1:]:
        document.add_paragraph(line)
    document.save(packed)
    return packed.getvalue()


def xlsx(*sheets):
    import xlsxwriter

    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"default_date_format": "dd.mm.yyyy", "in_memory": True}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
    return packed.getvalue()


def hl7(*observations, charset="", patient="77120^^^H||Akbaş^Nurten||19610704|F", end="\r"):
    segments = [f"MSH|^~\\&|RIS|H|HIS|H|20240105||ORU^R01|1|P|2.5||||||{charset}", f"PID|1||{patient}"]
    segments.append("OBR|1||A55021|71^Batın BT|||20240105")
    segments += (f"OBX|{number}|{each}||||||F" for number, each in enumerate(observations, 1))
    return end.join(segments) + end


def dicom(text=TEXT):
    from pydicom import Dataset
    from pydicom.dataset import FileMetaDataset
    from pydicom.uid import BasicTextSRStorage, ExplicitVRLittleEndian

    def item(meaning, **values):
        made, code = Dataset(), Dataset()
        code.CodeMeaning = meaning
        made.update({"ConceptNameCodeSequence": [code], "RelationshipType": "CONTAINS", **values})
        return made

    observer = item("Observer", ValueType="PNAME", PersonName="Tüfekçi^Okan", RelationshipType="HAS OBS CONTEXT")
    section = item(
        "Findings", ValueType="CONTAINER", ContentSequence=[item("Finding", ValueType="TEXT", TextValue=text)]
    )
    report = item("Batın BT", SpecificCharacterSet="ISO_IR 148", ContentSequence=[observer, section])
    report.update({"PatientName": "Akbaş^Nurten", "PatientID": "77120", "StudyDate": "20240105"})
    report.update({"SOPClassUID": BasicTextSRStorage, "SOPInstanceUID": "1.2.3.4"})
    report.file_meta = FileMetaDataset()
    report.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    packed = io.BytesIO()
    report.save_as(packed, enforce_file_format=True)
    return packed.getvalue()


def bundle(**report):
    patient = {"resourceType": "Patient", "id": "p", "identifier": [{"value": "77120"}]}
    patient["name"] = [{"family": "Akbaş", "given": ["Nurten"]}]
    report = {"resourceType": "DiagnosticReport", "id": "d1", "subject": {"reference": "Patient/p"}, **report}
    return {"resourceType": "Bundle", "entry": [{"resource": report}, {"resource": patient}]}
