from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Report, edits
from radbench.document.edits.suggestions import with_suggestions
from radbench.errors import RadbenchError
from radbench.project import choosing
from radbench.project.listing import ReportFilter
from radbench.project.prefill import IDENTICAL, prefilled
from radbench.project.project import Project
from tests.document.edits.samples import links, plain, suggested, tagged, words
from tests.document.edits.test_text_and_tokens import EDITS, START

KIDNEY = "[1 Sol|P] [2 böbrekte|A] [3 kist|F+] var.", "pos 1>2; loc 2>3"


def ids(project, **wanted):
    return [row.id for row in project.listing(ReportFilter(**wanted))]


def test_an_edit_is_saved_at_once_and_says_what_it_did(project):
    heard = []
    project.add([Report("a", "Dalakta kist.")])
    project.listeners.append(heard.append)
    change = project.edit("a", "Tag", lambda r: edits.add_phrase(r, [(8, 12)], "finding", by=project.origin()))
    assert (heard, change.reports, project.undo_label) == ([change], ("a",), "Tag")
    with Project(project.path, read_only=True) as reader:
        assert reader.report("a") == project.report("a")
        assert reader.report("a").phrases[0].origin.author == "first"
    assert not project.edit("a", "Nothing", lambda report: report)
    assert project.undo_label == "Tag"


def test_undo_brings_back_a_phrase_and_its_relations_from_another_report(project):
    project.add([tagged(*KIDNEY), plain("Normal.", "b")])
    before = project.report("a")
    project.edit("a", "Delete", lambda report: edits.delete(report, ["p2"]))
    project.edit("b", "Confirm", edits.confirm)
    assert (project.undo().reports, project.undo().reports, bool(project.undo())) == (("b",), ("a",), False)
    assert project.store.read("a") == before
    assert (project.redo().label, links(project.report("a"))) == ("Delete", [])


def test_a_refresh_is_no_undo_step_and_is_not_undone(project):
    project.add([suggested("[1 Kist|F+] var. [2 Taş|F+] yok.")])
    project.edit("a", "Accept", lambda report: edits.accept(report, ["p1"]))
    project.save_suggestions(
        [with_suggestions(project.report("a"), suggested("Kist var. [1 Taş|F-] yok.", model="m2"))]
    )
    assert project.undo().label == "Accept"
    assert [(p.suggested, p.assertion, p.origin.model) for p in project.report("a").phrases] == [
        (True, "present", "m1"),
        (True, "absent", "m2"),
    ]
    assert project.undo_label is None


def test_the_text_before_a_mend_is_recoverable_after_closing(tmp_path):
    with Project(tmp_path / "a.radbench", create=True) as project:
        project.add([tagged("Kracigerde [1 kist|F+]")])
        project.edit("a", "Mend", lambda report: edits.mend_text(report, 0, 10, "Karaciğerde"))
    with Project(tmp_path / "a.radbench") as project:
        assert (ids(project, text="karaciger"), ids(project, text="kraci")) == (["a"], [])
        ((_, text),) = project.earlier_texts("a")
        project.edit("a", "Restore", lambda report: edits.retext(report, text))
        assert project.report("a").phrases[0].spans == ((11, 15),)


def test_settings_are_undone_and_what_is_remembered_is_not(project):
    project.set_setting("synonyms", [("kırık", "fraktür")], "Add synonym")
    project.remember("place", 3)
    assert project.undo().settings == ("synonyms",)
    assert (project.setting("synonyms", []), project.setting("place")) == ([], 3)
    project.redo()
    assert project.setting("synonyms") == [["kırık", "fraktür"]]


def test_listing_filters(project):
    project.add(
        [
            Report("a", "TORAKS BT\nBULGULAR: PLEVRAL SIVI, T2-FLAIR.", meta={}),
            replace(edits.confirm(tagged(*KIDNEY, id="b")), meta={"modality": "US"}),
            tagged("[1 Sıvı|F-] yok.", id="c"),
        ]
    )
    assert project.counts() == {"new": 1, "started": 1, "done": 1, "disputed": 0}
    assert project.kinds() == ["TORAKS BT", "US"]
    assert (ids(project, status="done"), ids(project, kind="US"), ids(project, tag="location")) == (["b"],) * 3
    assert (ids(project, text="sıvı"), ids(project, text="sivi", status="new")) == (["a", "c"], ["a"])
    assert (ids(project, text='t2-flair"'), ids(project, text="böbrek OR x"), ids(project, text="*(")) == (
        ["a"],
        [],
        ["a", "b", "c"],
    )
    assert [report.id for report in project.reports(ReportFilter(text="SIVI"))] == ["a", "c"]


def test_listing_and_streaming_cross_pages(project):
    names = [f"r{number}" for number in range(300)]
    project.add(Report(name, "Normal.") for name in names)
    listing = project.listing()
    assert ids(project) == [report.id for report in project.reports()] == names
    assert (listing.index("r299"), listing.index("other"), listing[-1].id) == (299, None, "r299")


def test_a_removed_report_leaves_no_text_in_the_file(tmp_path):
    with Project(tmp_path / "a.radbench", create=True) as project:
        project.add([plain("Kist.", "a"), plain("zeytinburnu", "b")])
        project.edit("b", "Confirm", edits.confirm)
        project.remove(["b"])
        assert not project.undo()
    assert b"eytinburn" not in project.path.read_bytes()


def test_an_identical_sentence_comes_prefilled(project):
    source = edits.set_phrase_note(tagged(*KIDNEY), "p3", "about this patient")
    project.add([source, suggested("[1 Taş|F-] yok. Sol\nböbrekte [2 kist var|F+].", id="b")])
    assert prefilled(project, project.report("b")) == project.report("b")
    project.edit("a", "Confirm", edits.confirm)
    filled = prefilled(project, project.report("b"))
    assert (words(filled), links(filled)) == (["Taş", "Sol", "böbrekte", "kist"], links(source))
    assert {(p.suggested, p.origin.model, p.note) for p in filled.phrases[1:]} == {(True, IDENTICAL, "")}
    project.undo()
    assert prefilled(project, project.report("b")) == project.report("b")


def test_usefulness_weighs_reading_time_and_skips_boilerplate():
    def worth(text, known=()):
        report = plain(text)
        return choosing.usefulness(report, {(s.start, s.end): 1 for s in report.sentences}, known)

    assert worth("Dalakta kist.") > worth("Dalakta çok uzun anlatılan bir kist görülmüştür.") > 0
    assert worth("Dalakta kist.", known=[(0, 13)]) == worth("TEKNİK: Kesitler alındı.") == 0
    assert worth("Dalakta kist. Dalakta kist.") < worth("Dalakta kist.")


def test_the_next_report_goes_round_and_skips_finished_ones(project):
    project.add([plain("Kist.", "a"), edits.confirm(plain("Taş.", "b")), plain("Sıvı.", "c")])
    assert [choosing.next_useful(project, name) for name in (None, "a", "c")] == ["a", "c", "a"]


def test_a_blind_report_shows_no_suggestions(project):
    project.add(suggested(*KIDNEY, id=name) for name in "abcd")
    chosen = choosing.blind_sample(project, 2)
    choosing.set_blind(project, chosen)
    assert [name for name in "abcd" if not project.report(name).phrases] == sorted(chosen) == ids(project, blind=True)
    assert choosing.blind_sample(project, 2) == chosen
    project.edit(chosen[0], "Confirm", edits.confirm)
    choosing.set_blind(project, [])
    assert [len(project.report(name).phrases) for name in chosen] == [0, 3]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(EDITS, max_size=8))
def test_the_file_holds_what_is_shown_through_any_edits_undos_and_redos(tmp_path_factory, steps):
    with Project(tmp_path_factory.mktemp("edits") / "a.radbench", create=True) as project:
        project.add([suggested(START[0] + " Normal." * 20, START[1])])
        states = [project.report("a")]
        for step in steps:
            with suppress(RadbenchError):
                states += [project.report("a")] if project.edit("a", "Edit", step) else []
        for move, expected in [*((project.undo, s) for s in states[-2::-1]), *((project.redo, s) for s in states[1:])]:
            move()
            assert project.store.read("a") == project.report("a") == expected


def test_an_unknown_report_is_named(project):
    with pytest.raises(RadbenchError, match="no report 'x'"):
        project.report("x")
