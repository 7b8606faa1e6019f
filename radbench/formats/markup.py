"""XML and HTML: reading it safely, turning it into plain text, and escaping text that goes into it."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.sax.saxutils import quoteattr

from radbench.errors import RadbenchError
from radbench.formats import limits

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BLOCKS = re.compile(r"p|div|br|li|tr|h[1-6]|pre|table|[uo]l|d[td]|paragraph|item|list|caption|section")


def quoted(value: object) -> str:
    """An attribute's value. XML has no way to write a control character, so it becomes a space."""
    return quoteattr(_ILLEGAL.sub(" ", str(value)))


def parse_xml(text: str) -> Element:
    if "<!ENTITY" in text:
        raise RadbenchError("XML that defines its own entities is not read")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise RadbenchError(f"line {error.position[0]}: this is not well-formed XML") from None
    level, depth = [root], 0
    while level:
        limits.check_depth(depth := depth + 1)
        level = [child for element in level for child in element]
    return root


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


class _PlainText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._open = {"pre": 0, "script": 0, "style": 0, "title": 0, "tr": 0}

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._mark(tag.rpartition(":")[2], 1)

    def handle_endtag(self, tag: str) -> None:
        self._mark(tag.rpartition(":")[2], -1)

    def _mark(self, tag: str, step: int) -> None:
        if tag in self._open:
            self._open[tag] = max(self._open[tag] + step, 0)
        if _BLOCKS.fullmatch(tag):
            self.pieces.append("\n")
        elif tag in ("td", "th") and step < 0:
            self.pieces.append("\t")

    def handle_data(self, data: str) -> None:
        if not any(self._open[tag] for tag in ("script", "style", "title")):
            self.pieces.append(data if self._open["pre"] else re.sub(r"[ \t\r\n]+", " ", data))


def html_text(html: str) -> str:
    """A line for each paragraph, item and row, with tabs between the cells. CDA's narrative is read alike."""
    parser = _PlainText()
    parser.feed(html)
    parser.close()
    lines = (re.sub(r" ?\t ?", "\t", line).strip() for line in "".join(parser.pieces).splitlines())
    return "\n".join(filter(None, lines))
