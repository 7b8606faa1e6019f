"""The concept codes that a project has given to phrases and to accepted terms, offered again for later mentions."""

from radbench.document import Code
from radbench.mining.codes import CodeBook
from radbench.project.glossary import entries
from radbench.project.project import Project


def code_book(project: Project) -> CodeBook:
    query = (
        "SELECT lang, words, system, code, term, count(*) FROM coded GROUP BY 1, 2, 3, 4, 5 ORDER BY max(rowid) DESC"
    )
    given = [(lang, words, Code(*code), count) for lang, words, *code, count in project.file.rows(query)]
    # The code of an accepted term was chosen for the term as such, and outweighs those of single mentions.
    weight = 1 + sum(count for *_, count in given)
    return CodeBook([*given, *((e.lang, e.term, code, weight) for e in entries(project) for code in e.codes)])
