"""The project store on a thousand reports and on 100,000, in a dense report, and a vocabulary of 300,000 terms."""

import gc
import json
import os
import random
import resource
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from radbench.document import Report, edits
from radbench.document.markup import corpus
from radbench.language.pack import analysed
from radbench.mining import codes
from radbench.project import choosing
from radbench.project.listing import ReportFilter
from radbench.project.project import Project

TERMS = 300_000


def milliseconds(action):
    start = time.perf_counter()
    action()
    return round(1000 * (time.perf_counter() - start), 2)


def p95(times):
    return round(statistics.quantiles(times, n=20)[-1], 2)


def archive(path, texts, size):
    def opening():
        with Project(path) as project:
            project.report(project.listing()[0].id)
            project.counts(), project.kinds()

    start = time.process_time()
    with Project(path, create=True) as project:
        project.add(Report(f"r{number}", texts[number % len(texts)]) for number in range(size))
    figures = {"import_cpu_s": round(time.process_time() - start, 2), "open_ms": milliseconds(opening)}
    with Project(path) as project:
        listing, start = project.listing(), time.process_time()
        assert sum(1 for _ in project.reports()) == size
        figures["stream_cpu_s"] = round(time.process_time() - start, 2)
        figures["scroll_p95_ms"] = p95([milliseconds(lambda n=n: listing[n * size // 50]) for n in range(50)])
        for text in ("k", "karaciğer", "sol böbrek kist"):
            figures[f"filter_{text}_ms"] = milliseconds(lambda text=text: project.listing(ReportFilter(text=text)))
        figures["next_useful_ms"] = milliseconds(lambda: choosing.next_useful(project, "r5"))
        times = [milliseconds(lambda n=n: project.edit(f"r{n}", "Confirm", edits.confirm)) for n in range(100)]
    return figures | {"open_and_confirm_p95_ms": p95(times), "file_mb": round(path.stat().st_size / 1e6)}


def dense_report():
    """6,000 analysed tokens, 1,000 phrases and 500 relations, of which the first half is confirmed."""
    text, phrases, relations = "", [], []
    for number, sentence in enumerate(corpus("tr")):
        if len(phrases) < 1000:
            phrases += (
                replace(p, id=f"{number}{p.id}", start=p.start + len(text), end=p.end + len(text))
                for p in sentence.phrases
            )
            for relation in sentence.relations[: 500 - len(relations)]:
                args = {role: f"{number}{name}" for role, name in relation.args.items()}
                relations.append(replace(relation, id=f"{number}{relation.id}", args=args))
        text += sentence.text + "\n"
        if len(text.split()) > 5400:
            break
    report = Report("dense", text, "tr", phrases=tuple(phrases), relations=tuple(relations), reviewed=())
    (report,) = analysed([report], parse=False)
    return edits.confirm(report, (0, report.sentences[len(report.sentences) // 2].end))


def dense(path):
    with Project(path, create=True) as project:
        project.add([dense_report()])
        sentences = project.report("dense").sentences
        kinds = {
            "tag": lambda r, s, n: edits.add_phrase(r, [(s.start, s.start + 2)], "finding"),
            "confirm": lambda r, s, n: edits.confirm(r, (s.start, s.end)),
            "pick": lambda r, s, n: edits.pick(r, n, 0, "x+Noun", "x", "NOUN", {}),
            "mend": lambda r, s, n: edits.mend_text(r, 0, 0, "a"),
        }
        figures = {"tokens": sum(len(sentence.tokens) for sentence in sentences)}
        for name, edit in kinds.items():
            steps = (
                lambda r, n=n, edit=edit: edit(r, sentences[n], n) for n in range(len(sentences) - 40, len(sentences))
            )
            times = [milliseconds(lambda e=e: project.edit("dense", "Edit", e)) for e in steps]
            figures |= {f"{name}_median_ms": round(statistics.median(times), 2), f"{name}_p95_ms": p95(times)}
        return figures


def vocabulary(folder, shared):
    """Terms made of the words of the RadLex body parts, so that each word is in thousands of them."""
    parts = json.loads((shared / "data/terms/radlex_body_parts.json").read_text(encoding="utf-8"))["bodyParts"]
    words, chance = [word for part in parts for word in part["description"].split() if word.isalpha()], random.Random(0)
    terms = [" ".join(chance.choices(words, k=chance.randint(2, 6))) for _ in range(TERMS)]
    (source := folder / "large.tsv").write_text(
        "".join(f"C{n}\t{term}\n" for n, term in enumerate(terms)), encoding="utf-8"
    )
    start = time.process_time()
    loaded = codes.load_vocabulary(source)
    figures = {"terms": loaded.terms, "load_cpu_s": round(time.process_time() - start, 2)}
    typed = [term[:length] for term in chance.sample(terms, 30) for length in range(1, len(term) + 1)]
    times = [milliseconds(lambda text=text: loaded.search(text)) for text in typed]
    return figures | {"keystroke_p95_ms": p95(times), "keystroke_max_ms": max(times)}


def run(shared: Path) -> dict:
    gc.set_threshold(100_000, 20, 20)  # as the program runs
    lines = (shared / "data/reports/radtr.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    with tempfile.TemporaryDirectory() as name:
        folder, os.environ["RADBENCH_HOME"] = Path(name), name
        figures = {str(size): archive(folder / f"{size}.radbench", texts, size) for size in (1000, 100_000)}
        figures["peak_mb"] = round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
        return figures | {"dense": dense(folder / "dense.radbench"), "vocabulary": vocabulary(folder, shared)}
