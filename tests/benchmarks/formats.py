"""Reports a second, by CPU time, read and exported in each format; and whether the public example files load."""

import time
import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from radbench import api
from radbench.errors import RadbenchError
from radbench.formats.reading import read_reports
from radbench.formats.writing import FORMATS


def pace(count, work):
    start = time.process_time()
    work()
    return round(count / (time.process_time() - start))


def loads(path):
    try:
        return bool(list(read_reports([path])))
    except RadbenchError:
        return False


def run(shared: Path) -> dict:
    warnings.simplefilter("ignore")
    examples = [path for path in (shared / "formats").rglob("*") if path.is_file() and path.suffix != ".md"]
    figures = {"example_files": len(examples), "example_files_loaded": sum(map(loads, examples))}
    plain = list(read_reports([shared / "data" / "reports" / "radtr.jsonl"]))[:400]
    tagged = list(api.extract(plain))
    with TemporaryDirectory() as name:
        folder, count = Path(name), len(plain)
        for to, kind in FORMATS.items():
            out = folder / f"{to}{kind.suffix}"
            figures[f"export_{to}"] = pace(count, lambda out=out, to=to: api.export(tagged, out, to))
            if kind.module not in ("findings_table", "graphml"):
                figures[f"read_{to}"] = pace(count, lambda out=out: list(read_reports([out])))
        figures["export_jsonl_unmasked"] = pace(
            count, lambda: api.export(tagged, folder / "kept", keep_identifiers=True)
        )
        many = [replace(report, id=f"{report.id}-{copy}") for copy in range(10) for report in plain]
        api.export(many, folder / "plain.jsonl", keep_identifiers=True)
        (folder / "texts").mkdir()
        for report in plain:
            (folder / "texts" / f"{report.id}.txt").write_bytes(report.text.encode("cp1254", "replace"))
        rows = "".join(
            '{};{};"{}"\n'.format(n + 50_000, "Nurten Akbaş", r.text.replace('"', '""')) for n, r in enumerate(many)
        )
        (folder / "table.csv").write_text(f"Hasta No;Adı Soyadı;Rapor\n{rows}", encoding="utf-8")
        for source, size in {"plain.jsonl": len(many), "texts": count, "table.csv": len(many)}.items():
            path = folder / source
            figures[f"read_{path.stem}"] = pace(size, lambda path=path: list(read_reports([path])))
            figures[f"import_{path.stem}"] = pace(size, lambda path=path: api.import_(f"{path}.radbench", path))
    return figures
