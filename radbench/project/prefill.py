"""A sentence that is identical to a confirmed one gets that one's tags as its suggestions."""

from dataclasses import replace

from radbench.document import Origin, Phrase, Relation, Report, Span
from radbench.document.edits.common import inside, overlap, placed
from radbench.document.edits.suggestions import with_suggestions
from radbench.project.project import Project
from radbench.project.summary import open_spans, sentence_digest

# Stands in the place of a model's version in the origin of such a suggestion.
IDENTICAL = "identical sentence"


def twins(project: Project, report: Report) -> dict[Span, tuple[str, int]]:
    """For each open sentence that has a confirmed twin, the report and the start of the one last worked on."""
    query = """SELECT id, start FROM confirmed_sentences JOIN reports ON number = report
               WHERE digest = ? ORDER BY revision DESC LIMIT 1"""
    found = (
        (span, project.file.rows(query, sentence_digest(report.text[slice(*span)]))) for span in open_spans(report)
    )
    return {span: rows[0] for span, rows in found if rows}


def prefilled(project: Project, report: Report) -> Report:
    found = twins(project, report)
    own = [phrase for phrase in report.phrases or () if not phrase.suggested]
    phrases: list[Phrase] = []
    relations: list[Relation] = []
    origin = Origin(model=IDENTICAL)
    for (start, end), (name, source_start) in found.items():
        source, shift, names = project.stored(name), start - source_start, {}
        for phrase in source.phrases or ():
            if not inside(phrase, (source_start, end - shift)):
                continue
            copy = placed(phrase, [(left + shift, right + shift) for left, right in phrase.spans])
            if any(overlap((p.start, p.end), (copy.start, copy.end)) for p in own) and all(
                p.spans != copy.spans for p in own
            ):
                continue
            cue = phrase.cue and (phrase.cue[0] + shift, phrase.cue[1] + shift)
            cue = cue if cue and start <= cue[0] and cue[1] <= end else None
            names[phrase.id] = f"{start}:{phrase.id}"
            # A note is about one patient, and is not copied.
            phrases.append(
                replace(copy, id=names[phrase.id], cue=cue, note="", suggested=True, score=1.0, origin=origin)
            )
        for relation in source.relations or ():
            if not relation.suggested and all(name in names for name in relation.args.values()):
                args = {role: names[name] for role, name in relation.args.items()}
                relations.append(
                    replace(
                        relation, args=args, note="", suggested=True, score=1.0, evidence=(IDENTICAL,), origin=origin
                    )
                )
    proposed = replace(report, phrases=tuple(phrases), relations=tuple(relations))
    return with_suggestions(report, proposed, only=found) if found else report
