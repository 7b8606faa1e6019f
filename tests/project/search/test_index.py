from dataclasses import replace

import pytest

from radbench import api
from radbench.document import edits
from radbench.extraction.extractor import Extractor
from radbench.project.models import Models, Trained
from radbench.project.project import Project
from radbench.project.search.index import Index, set_synonyms, update_index
from tests.project.search.reports import plain, tagged


def found(path, query, **options):
    return {hit.id for hit in api.search(path, query, **options)}


def test_the_index_follows_edits_undo_imports_and_removals_while_the_project_is_open(path):
    with Project(path) as project:
        assert "left" in found(path, "böbrekte kist")
        project.edit("left", "Deny", lambda r: edits.set_assertion(r, "p6", "absent", by=project.origin()))
        assert "left" in found(path, "böbrekte kist", update=False)
        assert "left" not in found(path, "böbrekte kist")
        project.undo()
        project.add(plain(new="Sol böbrekte kist izlendi."))
        project.remove(["both"])
        assert found(path, "sol böbrekte kist") == {"left", "doubted", "new"}
        assert update_index(path) == 0


def test_searching_changes_no_report_and_leaves_one_tidy_file(tmp_path):
    path = tmp_path / "p.radbench"
    api.import_(path, reports := plain(one="Dalakta kist izlendi."))
    assert found(path, "dalak kisti") == {"one"}
    assert [each.name for each in tmp_path.iterdir() if each.is_file()] == [path.name]
    with Project(path, read_only=True) as project:
        assert [report.phrases for report in project.reports()] == [report.phrases for report in reports]


def test_an_update_of_the_built_in_model_renews_the_index_and_the_suggestions(tmp_path, monkeypatch):
    path = tmp_path / "p.radbench"
    old = tagged("old", "Dalakta [1 kist|F-] izlendi.", "-")
    api.import_(path, [replace(old, phrases=(replace(old.phrases[0], suggested=True),), reviewed=())])
    with Project(path) as project:
        Models(project).follow_release()
        with project.file.transaction():
            project.file.run("UPDATE reports SET model = ?", Models(project).current)
    assert found(path, "kist") == set()
    for module in ("radbench.project.models", "radbench.project.search.index"):
        monkeypatch.setattr(f"{module}.builtin_edition", lambda: "next")
    assert found(path, "kist") == {"old"}
    with Project(path) as project:
        Models(project).follow_release()
        assert project.file.value("SELECT model FROM reports") == ""


def test_a_removed_report_leaves_no_word_in_the_file(path):
    api.import_(path, [tagged("secret", "[1 Zxqvlyk|F+] var.", "-")])
    assert found(path, "zxqvlyk") == {"secret"}
    with Project(path) as project:
        project.remove(["secret"])
    assert b"xqvlyk" not in path.read_bytes()


@pytest.mark.parametrize("indexed", [False, True])
def test_a_read_only_file_is_indexed_in_memory(path, indexed):
    if indexed:
        update_index(path)
    api.import_(path, plain(new="Sol böbrekte kist izlendi."))
    path.chmod(0o444)
    before = path.read_bytes()
    assert found(path, "sol böbrekte kist") == {"left", "both", "doubted", "new"}
    assert path.read_bytes() == before


def test_a_new_model_reads_the_unconfirmed_reports_again(path):
    api.import_(path, plain(new="Sol böbrekte kist izlendi."))
    update_index(path)
    with Project(path) as project:
        model = Extractor("templates")
        Models(project).add(Trained("other", "templates", 0, model.to_bytes()), 0)
        assert not Index(project).is_current
        assert Index(project).waiting() == [project.store.number("new")]
    assert "new" in found(path, "böbrekte kist")


def test_synonyms_reindex_only_the_reports_that_they_touch(path):
    api.import_(path, [tagged("own", "[1 Dalakta|A] [2 zımbırtılar|F+] var.", "loc 1>2")])
    assert found(path, "dalakta kist") == set()
    with Project(path) as project:
        set_synonyms(project, {"tr": "zımbırtı = zmb"})
        assert update_index(path) == 1
        assert found(path, "dalakta ZMB") == {"own"}
        set_synonyms(project, {"tr": "kist = zımbırtı\n- renal"})
        assert found(path, "dalakta kist") == {"own"}
        assert found(path, "sol böbrekte kist") == {"left", "doubted"}
        project.undo()
        project.undo()
        assert found(path, "dalakta kist") == set()
        assert found(path, "sol böbrekte kist") == {"left", "both", "doubted"}


def test_work_that_was_stopped_is_kept(tmp_path):
    def stop(fraction, step):
        if fraction:
            raise KeyboardInterrupt

    path = tmp_path / "p.radbench"
    api.import_(path, [tagged(f"r{n}", f"{n} [1 kist|F+]", "-") for n in range(250)])
    with pytest.raises(KeyboardInterrupt):
        update_index(path, stop)
    assert update_index(path) == 50
    assert len(found(path, "kist")) == 250


def test_an_empty_project_and_an_unknown_language(tmp_path):
    Project(tmp_path / "p.radbench", create=True).close()
    assert found(tmp_path / "p.radbench", "kist") == set()
    api.import_(tmp_path / "p.radbench", [tagged("pl", "[1 Torbiel|F+] w [2 nerce|A].", "loc 2>1", "pl")])
    assert found(tmp_path / "p.radbench", "torbiel nerce") == {"pl"}


def test_what_a_person_rejected_or_confirmed_without_a_finding_is_not_found(tmp_path):
    path = tmp_path / "p.radbench"
    [report] = Extractor.builtin().extract(plain(rejected="Dalakta kist izlendi."))
    api.import_(path, [report, tagged("none", "[1 Dalakta|A] kist izlendi. Aksesuar [2 dalak|A] var.", "-")])
    assert found(path, "dalakta kist") == {"rejected"}
    assert found(path, "aksesuar dalak") == {"none"}
    with Project(path) as project:
        cyst = next(phrase.id for phrase in project.report("rejected").phrases if phrase.label == "finding")
        project.edit("rejected", "Reject", lambda r: edits.reject(r, [cyst], []))
    assert found(path, "dalakta kist") == set()


def test_tags_without_assertions_or_of_another_scheme_are_searched_too(tmp_path):
    def changed(name, text, **fields):
        report = tagged(name, text, "-")
        return replace(report, phrases=tuple(replace(p, assertion=None, **fields) for p in report.phrases))

    reports = [changed("bare", "[1 Kist|F+] saptanmadı."), changed("own", "[1 Kist|F+] izlendi.", label="lesion")]
    api.import_(tmp_path / "p.radbench", reports)
    assert found(tmp_path / "p.radbench", "kist") == {"own"}
    assert found(tmp_path / "p.radbench", "kist yok") == {"bare"}
