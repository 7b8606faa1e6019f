"""The time of an answer over 100,000 reports: those of RadTr, indexed once and then repeated under new ids."""

import statistics
import tempfile
import time
from pathlib import Path

from radbench import api
from radbench.project import jobs
from radbench.project.project import Project
from radbench.project.schema import ROW_BITS
from radbench.project.search.answers import Answer
from radbench.project.search.index import update_index
from radbench.project.search.judging import read_judgements
from radbench.project.search.query import Options
from radbench.project.search.searcher import Searcher

HERE = Path(__file__).parent
REPORTS = 100_000
COPIES = (
    """INSERT INTO reports (number, id, revision, status, kind, preview, has_work)
       SELECT number + ?1, id || '-' || ?1, revision, status, kind, preview, has_work
       FROM reports WHERE number <= ?2""",
    "INSERT INTO parts SELECT report + ?1, name, json FROM parts WHERE report <= ?2",
    "INSERT INTO indexed SELECT report + ?1, revision, model, words, meta FROM indexed WHERE report <= ?2",
    *(
        f"""INSERT INTO {table} (rowid, {columns}) SELECT rowid + (?1 << {ROW_BITS}), {columns} FROM {table}
            WHERE rowid < (?2 + 1) << {ROW_BITS}"""
        for table, columns in (("statements", "terms, size, details"), ("sentence_terms", "terms, details"))
    ),
)


def build(path, shared):
    """Returns how many reports a second were extracted and indexed."""
    api.import_(path, shared / "data" / "reports" / "radtr.jsonl")
    start = time.process_time()
    count = update_index(path)
    speed = count / (time.process_time() - start)
    with Project(path) as project:
        for done in range(count, REPORTS, count):
            with project.file.transaction(durable=False):
                for copy in COPIES:
                    project.file.run(copy, done, min(count, REPORTS - done))
    return speed


def measure(path, progress=None):
    """Processor time, from the query's text to all ids in order, in a process that has answered one query before."""
    queries = [each.query for file in sorted(HERE.glob("search_*.jsonl")) for each in read_judgements(file)]
    modes = {
        "meaning": Options(),
        "meaning_with_size": Options(size="> 10 mm"),
        "relations": Options(mode="relations"),
        "words": Options(mode="words", scope="sentence", threshold=1),
        "tfidf": Options(mode="tfidf"),
    }
    with Searcher(path) as searcher:
        figures = {"reports": len(searcher.project), "megabytes": round(path.stat().st_size / 1e6)}
        for name, options in (*modes.items(), ("meaning_with_first_page", Options())):
            searcher.search("dalakta kist", options)
            times = []
            for query in queries:
                start = time.process_time()
                searcher.update()
                results = searcher.search(query, options)
                if name not in modes:
                    Answer(searcher, results).shown(0, 40)
                times.append(1000 * (time.process_time() - start))
            figures[name] = {"median_ms": round(statistics.median(times), 1), "slowest_ms": round(max(times), 1)}
    return figures


def run(shared: Path) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "archive.radbench"
        speed = build(path, shared)
        # In a worker, as the window searches: collecting the garbage of the build would be counted here.
        return jobs.start(measure, path).wait() | {"indexed_per_second": round(speed)}
