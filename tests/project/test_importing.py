import shutil
from dataclasses import replace

import pytest

from radbench.document import Report, edits
from radbench.document.markup import from_markup
from radbench.document.masking import masked
from radbench.document.review import confirmed_only
from radbench.errors import RadbenchError
from radbench.project import teamwork
from radbench.project.project import Project
from radbench.project.renaming import Renaming
from radbench.project.schemes import change_scheme
from tests.document.edits.samples import links, plain, span, suggested, words

TEXT = "Dalakta kist var. Solda taş yok."


def test_reports_come_back_as_they_went_in(project):
    reports = [
        Report("a", "x\0\r\n📌", meta={"n": 1.5}),
        from_markup("[1 Kist|F+]", id="b"),
        suggested("[1 Taş|F+]", id="c"),
    ]
    project.add(reports)
    assert list(project.reports()) == reports


def test_a_file_is_imported_whole_or_not_at_all(project):
    def reading():
        yield Report("a", TEXT)
        raise RadbenchError("line 2: not JSON")

    with pytest.raises(RadbenchError):
        project.add(reading())
    with pytest.raises(RadbenchError, match="surrogate"):
        project.add([Report("a", TEXT), Report("b", "\ud83d")])
    assert (len(project), project.revision) == (0, 0)


def test_the_same_file_twice_adds_nothing_even_after_edits(project):
    reports = [from_markup("[1 Dalkta|A] [2 kist|F+]", "loc 1>2", id="a"), Report("a", TEXT)]
    assert project.add(reports).renamed == (("a", "a (2)"),)
    project.edit("a", "Edit", lambda report: edits.retext(edits.delete(report, ["p2"]), "Dalakta kist"))
    before = list(project.reports())
    assert (project.add(reports).unchanged, list(project.reports())) == (2, before)
    assert [report.text for report in before] == ["Dalakta kist", TEXT]


def test_new_tags_on_a_masked_copy_reach_the_original(project):
    project.add([from_markup("Ayşe Ak. Dalakta [1 kist|F+].", id="a")])
    imported = project.add([from_markup("XXXX XX. [1 Dalakta|A] [2 kist|F+].", "loc 1>2", id="a")])
    report = project.report("a")
    assert (imported.merged, imported.disputed, len(project), project.status("a")) == (("a",), (), 1, "done")
    assert (report.text[:7], links(report)) == ("Ayşe Ak", [("location", "Dalakta", "kist")])


def test_undo_cannot_take_away_imported_tags(project):
    project.add([Report("a", TEXT)])
    project.edit("a", "Tag", lambda report: edits.add_phrase(report, [(8, 12)], "finding"))
    project.add([from_markup("[1 Dalakta|A] [2 kist|F+] var. Solda taş yok.", id="a")])
    project.undo()
    assert words(project.report("a")) == ["kist", "Dalakta"]


def test_a_deleted_tag_does_not_slip_back_into_gold(project):
    report = from_markup("[1 Dalakta|A] [2 kist|F+].", id="a")
    project.add([report])
    project.edit("a", "Delete", lambda report: edits.delete(report, ["p2"]))
    assert project.add([replace(report, note="came back")]).disputed == ("a",)


def test_the_scheme_grows_to_cover_imported_tags(project):
    report = from_markup("[1 Aspirin|A]")
    project.add([replace(report, phrases=(replace(report.phrases[0], label="drug"),))])
    assert project.scheme.label("drug")


def tag(project, sentence, *phrases):
    """Tag (words, label, assertion) in the report `a`, link the first two, and confirm the sentence."""

    def edit(report):
        for text, label, assertion in phrases:
            report = edits.add_phrase(report, [span(report, text)], label, assertion, by=project.origin())
        if len(phrases) > 1:
            first, second = report.phrases[-2:]
            report = edits.add_relation(report, "location", {"where": first.id, "what": second.id}, by=project.origin())
        return edits.confirm(report, (report.sentences[sentence].start, report.sentences[sentence].end))

    project.edit("a", "Tag", edit)


SPLEEN, CYST, NO_CYST = ("Dalakta", "anatomy", None), ("kist", "finding", "present"), ("kist", "finding", "absent")
STONE = ("taş", "finding", "absent")


@pytest.fixture
def team(tmp_path):
    with Project(tmp_path / "first.radbench", create=True) as project:
        project.add([plain(TEXT)])
    for name in ("second", "third"):
        shutil.copy(project.path, tmp_path / f"{name}.radbench")
    projects = [Project(tmp_path / f"{name}.radbench", author=name) for name in ("first", "second", "third")]
    yield projects
    for project in projects:
        project.close()


def test_work_on_different_sentences_adds_up(team):
    first, second, _ = team
    tag(first, 0, SPLEEN, CYST)
    tag(second, 1, STONE)
    second.edit("a", "Mend", lambda report: edits.mend_text(report, 13, 16, "vardır"))
    second.edit(
        "a", "Pick", lambda report: edits.pick(report, 0, 1, "kist+Noun", "kist", "NOUN", {}, by=second.origin())
    )
    second.add([plain("Normal.", "b")])
    imported = teamwork.merge(first, second.path)
    report = first.report("a")
    assert (imported.added, imported.disputed, first.status("a"), report.text) == (
        1,
        (),
        "done",
        second.report("a").text,
    )
    assert [(p.words(report.text), p.origin.author) for p in report.phrases] == [
        ("Dalakta", "first"),
        ("kist", "first"),
        ("taş", "second"),
    ]
    assert report.sentences[0].tokens[1].picked.author == "second"
    assert teamwork.merge(first, second.path).unchanged == 2


def test_an_untouched_copy_changes_nothing(team):
    first, second, _ = team
    tag(first, 0, SPLEEN, CYST)
    assert (teamwork.merge(first, second.path).unchanged, teamwork.annotators(first)) == (1, [])
    with pytest.raises(RadbenchError, match="itself"):
        teamwork.merge(first, first.path)


def test_differences_are_kept_apart_from_gold_until_settled(team):
    first, second, third = team
    tag(first, 0, CYST)
    tag(second, 0, SPLEEN, NO_CYST)
    tag(third, 0, SPLEEN, CYST)
    assert teamwork.merge(first, second.path).disputed == ("a",)
    teamwork.merge(first, third.path)
    assert (teamwork.disputed_reports(first), list(confirmed_only(first.reports(), "phrases"))) == (["a"], [])
    (difference,) = teamwork.differences(first, "a")
    assert [(claim.kind, claim.assertion, makers) for claim, makers in difference.claims.items()] == [
        ("anatomy", "", ("second", "third")),
        ("finding", "present", ("first", "third")),
        ("finding", "absent", ("second",)),
        ("location", "", ("second", "third")),
    ]
    teamwork.settle(first, difference, [claim for claim, makers in difference.claims.items() if "second" in makers])
    (gold,) = confirmed_only(first.reports(), "relations")
    assert ([p.assertion for p in gold.phrases], links(gold)) == ([None, "absent"], [("location", "Dalakta", "kist")])
    assert (first.status("a"), teamwork.differences(first, "a")) == ("started", [])
    ((ours, theirs),) = teamwork.paired_readings(first, "first", "second")
    assert (words(ours), words(theirs)) == (["kist"], ["Dalakta", "kist"])
    first.undo()
    assert teamwork.differences(first, "a") == [difference]


def test_a_later_merge_does_not_reopen_what_was_settled(team):
    first, second, _ = team
    tag(first, 0, CYST)
    tag(second, 0, SPLEEN, NO_CYST)
    teamwork.merge(first, second.path)
    (difference,) = teamwork.differences(first, "a")
    teamwork.settle(first, difference, [claim for claim, makers in difference.claims.items() if "first" in makers])
    tag(second, 1, STONE)
    assert teamwork.merge(first, second.path).disputed == ()
    assert (first.status("a"), words(first.report("a"))) == ("done", ["kist", "taş"])


def test_a_label_renamed_in_one_copy_is_still_the_same_label(team):
    first, second, _ = team
    tag(second, 0, CYST)
    labels = tuple(replace(x, name="bulgu") if x.name == "finding" else x for x in second.scheme.labels)
    change_scheme(second, replace(second.scheme, labels=labels), Renaming({"finding": "bulgu"}))
    teamwork.merge(first, second.path)
    assert (first.report("a").phrases[0].label, first.scheme.label("bulgu")) == ("finding", None)


def test_texts_that_differ_in_one_letter_are_two_reports(project):
    assert project.add([Report("a", "3,2 cm kist"), Report("a", "3X2 cm kist")]).renamed == (("a", "a (2)"),)


def test_a_reading_without_tags_is_still_its_doctors(team):
    first, second, third = team
    tag(second, 0)
    tag(third, 0, CYST)
    for copy in (second, third):
        teamwork.merge(first, copy.path)
    assert teamwork.annotators(first) == ["second", "third"]


def test_both_may_go_on_after_a_merge(team):
    first, second, _ = team
    for doctor in (first, second):
        tag(doctor, 0, CYST)
    teamwork.merge(first, second.path)
    tag(first, 1, STONE)
    tag(second, 1, ("Solda", "anatomy", None), STONE)
    teamwork.merge(first, second.path)
    (difference,) = teamwork.differences(first, "a")
    assert list(difference.claims.values()) == [("second",), ("first", "second"), ("second",)]


def test_a_colleagues_exported_tags_count_as_her_reading(team):
    first, second, _ = team
    tag(first, 0, CYST)
    tag(second, 0, SPLEEN, CYST)
    assert first.add(second.reports()).disputed == ("a",)
    assert teamwork.annotators(first) == ["first", "second"]


def test_a_masked_export_is_recognised(project):
    project.add([from_markup("Hasta adı: Ayşe Yılmaz\nDalakta [1 kist|F+].", id="a")])
    (copy,) = map(masked, project.reports())
    assert "Ayşe" not in copy.text
    assert project.add([edits.add_phrase(copy, [span(copy, "Dalakta")], "anatomy")]).merged == ("a",)
    assert (words(project.report("a")), "Ayşe" in project.report("a").text) == (["kist", "Dalakta"], True)
