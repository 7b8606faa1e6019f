import json
import sqlite3
import zlib
from contextlib import closing

import pytest

from radbench import api
from radbench.archive.journal import journal_path
from radbench.document import Report
from radbench.errors import RadbenchError, SkippedFile
from radbench.extraction import extractor
from tests.archive.archives import NAME, write_archive


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(extractor, "BATCH_CHARACTERS", 2000)


@pytest.fixture
def archive(tmp_path):
    return write_archive(tmp_path / "archive.jsonl", 30)


def interrupt(archive, **options):
    def progress(fraction, step):
        if fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        api.extract(archive, progress=progress, **options)


def files_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_two_cores_give_the_same_reports_in_the_same_order(archive):
    alone = list(api.extract(archive))
    assert [report.id for report in alone] == [f"r{number}" for number in range(30)]
    assert list(api.extract(archive, jobs=2)) == alone


def test_progress_counts_up_to_the_whole(archive, tmp_path):
    steps = []
    api.extract(archive, out=tmp_path / "out", progress=lambda *step: steps.append(step))
    assert len(steps) > 3
    assert steps == sorted(steps)
    assert steps[-1] == (1, "30 of 30 reports")


@pytest.mark.parametrize("to", ["jsonl", "csv"])
def test_an_interrupted_job_goes_on_to_the_same_output(archive, tmp_path, to):
    whole, out = tmp_path / "whole", tmp_path / "out"
    expected = api.extract(archive, out=whole, to=to)
    out.write_text("earlier")
    interrupt(archive, out=out, to=to)
    assert out.read_text() == "earlier"
    result = api.extract(archive, out=out, to=to)
    assert 15 < result.resumed < result.reports == 30
    assert result.masked == expected.masked
    assert out.read_bytes() == whole.read_bytes()
    assert files_in(tmp_path) == ["archive.jsonl", "out", "whole"]


def test_the_journal_of_a_masked_output_holds_no_identifier(archive, tmp_path):
    out = tmp_path / "out.csv"
    interrupt(archive, out=out, to="csv", keep_identifiers=True)
    interrupt(archive, out=out, to="csv")
    with closing(sqlite3.connect(journal_path(out))) as journal:
        kept = b"".join(zlib.decompress(lines) for [lines] in journal.execute("select lines from batches")).decode()
    assert kept.count("Hasta adı") > 15
    assert not any(word in kept for word in NAME.split())


def test_what_has_changed_since_the_interruption_is_done_anew(archive, tmp_path):
    out = tmp_path / "out"
    interrupt(archive, out=out)
    archive.write_text(archive.read_text().replace('"r0"', '"first"'))
    assert api.extract(archive, out=out).resumed
    assert json.loads(out.read_text(encoding="utf-8").split("\n")[0])["id"] == "first"
    interrupt(archive, out=out)
    assert not api.extract(archive, method="templates", out=out).resumed


def test_a_damaged_journal_is_ignored(archive, tmp_path):
    journal_path(tmp_path / "out").write_bytes(b"damaged" * 999)
    assert api.extract(archive, out=tmp_path / "out").reports == 30
    assert files_in(tmp_path) == ["archive.jsonl", "out"]


def test_an_error_leaves_nothing_behind(archive, tmp_path):
    with pytest.raises(RadbenchError, match="no such file"):
        api.extract([archive, Report("one", "Kist."), tmp_path / "missing.txt"], out=tmp_path / "out")
    assert files_in(tmp_path) == ["archive.jsonl"]


def test_a_failed_second_run_does_not_cost_the_work_of_the_first(archive, tmp_path):
    interrupt(archive, out=tmp_path / "out")
    with pytest.raises(RadbenchError, match="no such file"):
        api.extract(tmp_path / "mistyped.jsonl", out=tmp_path / "out")
    assert api.extract(archive, out=tmp_path / "out").resumed


def test_a_second_run_is_kept_off_the_same_output(archive, tmp_path):
    def progress(fraction, step):
        with pytest.raises(RadbenchError, match="another radbench"):
            api.extract(archive, out=tmp_path / "out")

    assert api.extract(archive, out=tmp_path / "out", progress=progress).reports == 30


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize("bad", ['{"text": "Ayşe', '{"text": 5}', "null"])
def test_a_bad_line_is_named_and_skipped(tmp_path, bad, place):
    lines = ['{"text": "Kist yok."}'] * 3
    lines.insert(place, bad)
    (path := tmp_path / "in.jsonl").write_text("\n".join(lines), encoding="utf-8")
    with pytest.warns(SkippedFile, match=rf"in\.jsonl: line {place + 1}: ") as caught:
        assert len(list(api.extract(path))) == 3
    assert ["Ayşe" in str(warning.message) for warning in caught] == [False]


def test_a_file_of_bad_lines_is_one_error(tmp_path):
    (path := tmp_path / "in.jsonl").write_text('{"text": 5}\n' * 500)
    with pytest.raises(RadbenchError, match="line 1: "):
        list(api.extract(path))


class Fragile(extractor.Extractor):
    def extract(self, reports, syntax=False):
        if any("Ayşe" in report.text for report in reports):
            raise KeyError("Ayşe")
        return super().extract(reports, syntax)


def test_a_report_on_which_extraction_fails_is_named_and_skipped():
    reports = [Report(name, text) for name, text in zip("abc", ["Kist yok.", "Ayşe", "Kist var."], strict=True)]
    with pytest.warns(SkippedFile, match=r"report 2 \(id 'b'\) is skipped: .*KeyError in test_running.py") as caught:
        assert [report.id for report in api.extract(reports, Fragile())] == ["a", "c"]
    assert "Ayşe" not in str(caught[0].message)
    with pytest.raises(RadbenchError, match="KeyError"):
        list(api.extract(reports[1], Fragile()))
