"""Word, RTF, PDF, HTML and CDA documents, on their own or inside a message."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, tostring

from radbench.document import Report
from radbench.document.masking import Known
from radbench.errors import RadbenchError
from radbench.formats import limits
from radbench.formats.markup import html_text, local_name, parse_xml
from radbench.formats.patients import with_fields
from radbench.formats.plain import decode
from radbench.formats.source import Source, check_archive, expecting

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CDA = "{urn:hl7-org:v3}"
_KINDS = {".docx": (b"PK", "a Word document"), ".pdf": (b"%PDF-", "a PDF file")}


def read(source: Source) -> Iterator[Report]:
    data = source.data()
    signature, kind = _KINDS.get(source.path.suffix.lower(), (b"", ""))
    if signature not in data[:1024] and not data.startswith((b"{\\rtf", b"\xd0\xcf")):
        raise RadbenchError(f"this is damaged, or is not {kind}")
    if b"<ClinicalDocument" in data[:4096] or source.path.suffix.lower() == ".xml":
        root = parse_xml(decode(data))
        text = _cda_text(root)
        fields, others = _cda_people(root)
        report = with_fields(Report(source.name, text), fields, others=others)
    else:
        report = Report(source.name, document_text(data))
    if not report.text.strip():
        raise RadbenchError("the document has no text")
    yield report


def document_text(data: bytes) -> str:
    """The text of a document of any kind, told by its first bytes."""
    if b"%PDF-" in data[:1024]:
        return _pdf_text(data)
    if data.startswith(b"PK\3\4"):
        return _docx_text(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise RadbenchError("this is an old or password-protected Word file; save it as DOCX or RTF")
    return marked_up_text(decode(data))


def marked_up_text(text: str) -> str:
    """Hospital systems keep RTF and HTML in fields that are meant for plain text."""
    start = text[:4096].lstrip()
    if start.startswith("{\\rtf"):
        return _rtf_text(text)
    if start.startswith("<") and "<ClinicalDocument" in start:
        return _cda_text(parse_xml(text))
    if start.startswith("<") and re.search(r"<(html|body|div|p|br|span|b|table)[\s/>]", start, re.IGNORECASE):
        return html_text(text)
    return text


def _rtf_text(rtf: str) -> str:
    from striprtf.striprtf import rtf_to_text

    if rtf.count("{") - rtf.count("\\{") > rtf.count("}") - rtf.count("\\}") and not rtf.rstrip("\0 \r\n").endswith(
        "}"
    ):
        raise RadbenchError("this RTF is cut short")
    page = re.search(r"\\ansicpg(\d+)", rtf[:1024])
    # Turkish Windows writes Turkish letters under the Western code page too; the two differ in those letters only.
    encoding = f"cp{page[1]}" if page and page[1] != "1252" else "cp1254"
    rtf = re.sub(
        r"\\ansicpg1252|\\fcharset[01](?!\d)", lambda m: r"\ansicpg1254" if "cpg" in m[0] else r"\fcharset162", rtf
    )
    with expecting("RTF"):
        text: str = rtf_to_text(rtf, encoding=encoding, errors="replace")  # type: ignore[no-untyped-call]
    # RTF writes an emoji as two halves. Cells come separated by bars.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return (text.replace("|\n", "\n").replace("|", "\t") if "\\cell" in rtf else text).strip()


def _docx_text(data: bytes) -> str:
    import docx

    with expecting("a Word document"):
        check_archive(BytesIO(data))
        return "\n".join(_word_lines(docx.Document(BytesIO(data)).element.body)).strip()


def _word_lines(parent: Any) -> Iterator[str]:
    """Paragraphs and table rows in their order, also inside form fields and text boxes."""
    for element in parent:
        if element.tag == f"{_WORD}p":
            yield "".join(_word_pieces(element))
        elif element.tag == f"{_WORD}tr":
            yield "\t".join(filter(None, ("\n".join(_word_lines(cell)).strip() for cell in element)))
        else:
            yield from _word_lines(element)


def _word_pieces(parent: Any) -> Iterator[str]:
    for element in parent:
        name = str(element.tag).rpartition("}")[2]
        if name == "t":
            yield element.text or ""
        elif name in _WORD_MARKS:
            yield _WORD_MARKS[name]
        elif name == "txbxContent":
            yield "\n".join(_word_lines(element)) + "\n"
        elif name not in ("pPr", "del", "moveFrom", "Fallback"):  # settings, tracked deletions, a text box's copy
            yield from _word_pieces(element)


def _pdf_text(data: bytes) -> str:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = "password" in str(error).lower()
        raise RadbenchError(
            "this PDF needs a password" if is_locked else "this is damaged, or is not a PDF file"
        ) from None
    with document, expecting("a PDF file"):
        if len(document) > limits.PDF_PAGES:
            raise RadbenchError(f"a PDF may have at most {limits.PDF_PAGES} pages")
        pages = [page.get_textpage().get_text_bounded() for page in document]
    # PDFium marks a hyphen at the end of a line with one of these.
    text = re.sub("[\x02\ufffe]", "", "\n".join(pages)).replace("\r\n", "\n").strip()
    if not text:
        raise RadbenchError("this PDF has no text: it is probably a scan, which needs OCR first")
    return text


def _cda_text(root: Element) -> str:
    if local_name(root) != "ClinicalDocument":
        raise RadbenchError("of XML files, only CDA documents and UIMA CAS XMI are read")
    lines = [root.findtext(f"{_CDA}title", "").strip()]
    for section in root.iter(f"{_CDA}section"):
        title, narrative = section.findtext(f"{_CDA}title", "").strip(" :\n"), section.find(f"{_CDA}text")
        if narrative is not None and (text := html_text(tostring(narrative, encoding="unicode"))):
            lines += [f"{title}:" * bool(title), text.removeprefix(f"{title}\n")]
    if (body := root.find(f"{_CDA}component/{_CDA}nonXMLBody/{_CDA}text")) is not None and body.text:
        lines.append(embedded_text(body.text) if body.get("representation") == "B64" else body.text.strip())
    return "\n".join(filter(None, lines))


def _cda_people(root: Element) -> tuple[dict[str, str], list[Known]]:
    role = f"{_CDA}recordTarget/{_CDA}patientRole/{_CDA}"
    number, born = root.find(f"{role}id"), root.find(f"{role}patient/{_CDA}birthTime")
    fields = {
        "patient id": "" if number is None else number.get("extension", ""),
        "patient name": " ".join(
            w for name in root.iterfind(f"{role}patient/{_CDA}name") for w in name.itertext()
        ).strip(),
        "birth date": "" if born is None else born.get("value", ""),
    }
    return fields, [
        (" ".join(name.itertext()), "doctor") for name in root.iterfind(f".//{_CDA}assignedPerson/{_CDA}name")
    ]


def embedded_text(encoded: str) -> str:
    """The text of a document in Base64."""
    from base64 import b64decode

    try:
        data = b64decode(encoded + "==")
    except ValueError:
        raise RadbenchError("the embedded document is not valid Base64") from None
    return document_text(data)
