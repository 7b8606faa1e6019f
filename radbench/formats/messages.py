"""What HL7, DICOM and FHIR share in turning fields into a report."""

import re

from radbench.text.conventions import conventions
from radbench.text.folding import fold


def iso_date(stamp: str) -> str:
    match = re.match(r"(\d{4})-?(\d\d)-?(\d\d)", stamp)
    return "-".join(match.groups()) if match else ""


def headed(heading: str, text: str) -> str:
    """The text under the name of its field, if that names a section and the text does not start with it."""
    key = fold(heading).strip(" :")
    if not text.strip() or key not in conventions().headings or fold(text[:60]).lstrip().startswith(key):
        return text
    return f"{heading.strip(' :')}:\n{text}"
