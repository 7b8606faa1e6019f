"""Every edit that a person can make, as a function from a report to a report.

`by` says who makes the edit and when. An edit that cannot be made raises RadbenchError.
"""

from radbench.document.edits.reviewing import (
    accept,
    accept_all,
    confirm,
    reject,
    reject_finding,
    reject_within,
    unconfirm,
)
from radbench.document.edits.tags import (
    add_phrase,
    add_relation,
    change_relation,
    delete,
    relabel,
    resize,
    set_assertion,
    set_attribute,
    set_codes,
    set_phrase_note,
    set_relation_note,
    set_report_note,
)
from radbench.document.edits.text import mend_text, retext, set_identifiers, set_sections
from radbench.document.edits.tokens import join_sentences, join_tokens, pick, set_head, split_sentence, split_token

__all__ = [
    "accept",
    "accept_all",
    "add_phrase",
    "add_relation",
    "change_relation",
    "confirm",
    "delete",
    "join_sentences",
    "join_tokens",
    "mend_text",
    "pick",
    "reject",
    "reject_finding",
    "reject_within",
    "relabel",
    "resize",
    "retext",
    "set_assertion",
    "set_attribute",
    "set_codes",
    "set_head",
    "set_identifiers",
    "set_phrase_note",
    "set_relation_note",
    "set_report_note",
    "set_sections",
    "split_sentence",
    "split_token",
    "unconfirm",
]
