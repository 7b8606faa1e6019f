"""What the window's search worker does. It keeps the project open, and the last answer for its further pages."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from radbench.progress import Progress, silent
from radbench.project.search.answers import Answer, Shown, Summary
from radbench.project.search.index import project_vocabulary
from radbench.project.search.query import Options
from radbench.project.search.searcher import Searcher

PAGE = 40

_searcher = cache(Searcher)
_answers: dict[Path, Answer] = {}


@dataclass(frozen=True, slots=True)
class Found:
    count: int
    understood: list[list[dict[str, Any]]]
    terms: list[str]  # what the other modes looked for
    first: list[Shown]


def warm_up(path: Path, progress: Progress = silent) -> None:
    searcher = _searcher(path)
    for lang in searcher.index.languages:
        project_vocabulary(searcher.project, lang)


def update(path: Path, progress: Progress = silent) -> None:
    _searcher(path).update(progress)


def find(path: Path, text: str, options: Options, count: int, progress: Progress = silent) -> Found:
    results = _searcher(path).search(text, options)
    _answers[path] = answer = Answer(_searcher(path), results)
    return Found(len(results.hits), results.understood, results.looked_for, answer.shown(0, count))


def page(path: Path, first: int, progress: Progress = silent) -> list[Shown]:
    return _answers[path].shown(first, PAGE) if path in _answers else []


def summary(path: Path, progress: Progress = silent) -> Summary | None:
    return _answers[path].summary() if path in _answers else None
