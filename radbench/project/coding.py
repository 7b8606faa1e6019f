"""The concept codes that a project has given, offered again for later mentions."""

from radbench.document import Code
from radbench.mining.codes import CodeBook
from radbench.project.project import Project


def code_book(project: Project) -> CodeBook:
    query = (
        "SELECT lang, words, system, code, term, count(*) FROM coded GROUP BY 1, 2, 3, 4, 5 ORDER BY max(rowid) DESC"
    )
    return CodeBook((lang, words, Code(*code), count) for lang, words, *code, count in project.file.rows(query))
