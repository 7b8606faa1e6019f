"""Time and peak memory of whole commands at one and at ten times the input, and `--jobs` on two cores."""

import filecmp
import tempfile
from pathlib import Path
from random import Random

from radbench.document import Report
from radbench.document.segmentation import segmented
from tests.benchmarks.processes import RADBENCH, best_of, cost, read_lines, write_lines

SIZE = 10_000
QUERY = "sol böbrekte kist"


def archive(shared, size):
    """Reports of real sentences in new combinations, Turkish and English in turn, as long as real ones."""
    random, sentences = Random(size), {}
    for lang, name in (("tr", "radtr"), ("en", "openi")):
        rows = read_lines(shared / "data/reports" / f"{name}.jsonl")
        reports = [segmented(Report(row["id"], row["text"], lang)) for row in rows]
        found = [report.text[each.start : each.end] for report in reports for each in report.sentences]
        sentences[lang] = found, len(found) // len(rows)
    for number in range(size):
        lang = ("tr", "en")[number % 2]
        yield {"id": f"r{number}", "lang": lang, "text": "\n".join(random.sample(*sentences[lang]))}


def commands(folder):
    reports, extracted, project = folder / "reports.jsonl", folder / "extracted.jsonl", folder / "archive.radbench"
    return {
        "extract": ["extract", reports, "-o", extracted],
        "extract_csv": ["extract", reports, "--to", "csv", "-o", folder / "findings.csv"],
        "import": ["import", project, extracted],
        "export": ["export", project, "-o", folder / "exported.jsonl"],
        "export_csv": ["export", project, "--to", "csv", "-o", folder / "exported.csv"],
        "first_search": ["search", project, QUERY],  # builds the index
        "search": ["search", project, QUERY],
    }


def at_size(shared, size):
    with tempfile.TemporaryDirectory() as folder:
        write_lines(Path(folder, "reports.jsonl"), archive(shared, size))
        return {name: cost(*RADBENCH, *command) for name, command in commands(Path(folder)).items()}


def on_two_cores(shared, size, to, rounds=2):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        extract = [*RADBENCH, "extract", write_lines(folder / "reports.jsonl", archive(shared, size)), "--to", to]
        one, two = best_of(rounds, {n: [*extract, "--jobs", n, "-o", folder / n] for n in "12"}).values()
        assert filecmp.cmp(folder / "1", folder / "2", shallow=False)
    return {"one": one._asdict(), "two": two._asdict(), "speed_up": round(one.seconds / two.seconds, 2)}


def growth(shared, size):
    small, large = at_size(shared, size), at_size(shared, 10 * size)
    return {
        name: {
            "small": small[name]._asdict(),
            "large": large[name]._asdict(),
            "ratio": round(large[name].cpu_seconds / small[name].cpu_seconds, 1),
        }
        for name in small
    }


def run(shared: Path) -> dict:
    jobs = {f"jobs_{to}": on_two_cores(shared, SIZE, to) for to in ("jsonl", "csv")}
    return {"reports": [SIZE, 10 * SIZE], **growth(shared, SIZE), **jobs}
