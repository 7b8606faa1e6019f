"""What the store keeps about a report besides the report, to list, filter and pre-fill without reading it."""

import re
from collections import Counter
from hashlib import blake2b
from typing import Literal, get_args

from radbench.document import Report, Span
from radbench.document.edits.tokens import TOKEN_LAYERS
from radbench.document.review import Confirmed, reviews
from radbench.document.segmentation import outline
from radbench.text import sections

Status = Literal["new", "started", "done", "disputed"]
STATUSES: tuple[Status, ...] = get_args(Status)

_PREVIEW_LENGTH = 80
_KIND_FIELDS = ("type", "modality")
_SPACE = re.compile(r"\s")


def sentence_spans(report: Report) -> list[Span]:
    if report.sentences:
        return [(sentence.start, sentence.end) for sentence in report.sentences]
    return [(tokens[0][0], tokens[-1][1]) for tokens in outline(report)[1]]


def confirmed_spans(report: Report) -> list[Span]:
    """The sentences whose phrases and relations are both confirmed."""
    if not reviews(report):
        return []
    phrases, relations = Confirmed(report, "phrases"), Confirmed(report, "relations")
    return [span for span in sentence_spans(report) if span in phrases and span in relations]


def is_heading(text: str, sentence: Span) -> bool:
    return text[sentence[1] - 1 : sentence[1]] == ":" or sections.is_heading(text[slice(*sentence)])


def open_spans(report: Report) -> list[Span]:
    """The sentences that are still to be reviewed. A heading needs no review."""
    phrases, relations = Confirmed(report, "phrases"), Confirmed(report, "relations")
    left = (span for span in sentence_spans(report) if span not in phrases or span not in relations)
    return [span for span in left if not is_heading(report.text, span)]


def has_work(report: Report) -> bool:
    """Whether a person has tagged, picked, rejected or confirmed anything."""
    return bool(
        reviews(report)
        or report.rejected
        or any(not phrase.suggested for phrase in report.phrases or ())
        or has_token_work(report)
    )


def has_token_work(report: Report) -> bool:
    reviewed = any(layer in TOKEN_LAYERS for review in reviews(report) for layer in review.layers)
    return reviewed or any(token.picked or token.linked for s in report.sentences or () for token in s.tokens)


def status_of(report: Report) -> Status:
    if not has_work(report):
        return "new"
    return "done" if reviews(report) and not open_spans(report) else "started"


def kind_of(report: Report) -> str:
    """The type of examination: what the metadata says, or else the report's title."""
    given = next((report.meta[field] for field in _KIND_FIELDS if report.meta.get(field)), None)
    titles = (
        report.text[part.start : part.end] for part in sections.report_parts(report.text[:400]) if part.kind == "title"
    )
    return preview(str(given or next(titles, "")))


def preview(text: str) -> str:
    return " ".join(text[: 4 * _PREVIEW_LENGTH].split())[:_PREVIEW_LENGTH]


def kinds_used(report: Report) -> dict[tuple[str, str], int]:
    """Each label and relation type that occurs, with the number of its tags that are a person's own."""
    own: Counter[tuple[str, str]] = Counter()
    for phrase in report.phrases or ():
        own["phrases", phrase.label] += not phrase.suggested
    for relation in report.relations or ():
        own["relations", relation.type] += not relation.suggested
    return own


def sentence_digest(sentence: str) -> int:
    """The same for sentences of the same letters at the same places, wherever their lines wrap."""
    digest = blake2b(_SPACE.sub(" ", sentence).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def teaches_otherwise(old: Report, new: Report) -> bool:
    """Whether a model would learn something else from the new version. If not, there is no need to retrain."""
    if reviews(old) != reviews(new) or (reviews(new) and old.text != new.text):
        return True
    if old.sentences != new.sentences and (reviews(new) or has_token_work(old) or has_token_work(new)):
        return True
    # An edit leaves the other tags the very same objects.
    confirmed = Confirmed(new, "phrases")
    for report, other in ((old, new), (new, old)):
        same = {id(tag) for tags in (other.phrases, other.relations) for tag in tags or ()}
        names = {name for r in report.relations or () if id(r) not in same for name in r.args.values()}
        if any((p.start, p.end) in confirmed for p in report.phrases or () if id(p) not in same or p.id in names):
            return True
    return False
