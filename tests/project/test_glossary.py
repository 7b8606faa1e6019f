from dataclasses import replace

import pytest

from radbench.document import Code, Report, edits
from radbench.errors import RadbenchError
from radbench.mining.terms import ACCEPTED_TERM
from radbench.mining.terms.glossary import Entry
from radbench.project import glossary
from radbench.project.project import Project
from radbench.project.renaming import Renaming
from radbench.project.schemes import change_scheme
from radbench.project.tasks import Suggester

CODE = Code("own", "K7", "kontur")
SIGN = Entry("sol kontur işareti", "tr", "finding", (CODE,))


@pytest.fixture
def project(tmp_path):
    texts = "Karaciğerde sol kontur işaretine rastlanmadı.", "Safra kesesi normaldir.", "Böbrekte taş izlendi."
    with Project(tmp_path / "p.radbench", create=True) as project:
        project.add(Report(f"r{number}", text, "tr") for number, text in enumerate(texts))
        yield project


def suggested(project, name="r0"):
    report = Suggester(project).suggested(project.report(name))
    return report, {phrase.words(report.text): phrase for phrase in report.phrases}


def test_an_accepted_term_is_suggested_with_its_code_assertion_and_relations(project):
    assert "sol kontur işaretine" not in suggested(project)[1]
    glossary.accept(project, [SIGN])
    report, phrases = suggested(project)
    sign = phrases["sol kontur işaretine"]
    assert (sign.label, sign.suggested, sign.assertion, sign.codes) == ("finding", True, "absent", (CODE,))
    assert sign.origin.model == ACCEPTED_TERM
    assert set(phrases) == {"Karaciğerde", "sol kontur işaretine"}
    assert [(r.type, r.suggested) for r in report.relations if sign.id in r.args.values()] == [("location", True)]
    project.undo()
    assert "sol kontur işaretine" not in suggested(project)[1]


def test_own_tags_and_rejections_prevail(project):
    glossary.accept(project, [SIGN])
    report, phrases = suggested(project)
    project.save_suggestions([report])
    project.edit("r0", "Reject", lambda r: edits.reject(r, [phrases["sol kontur işaretine"].id], []))
    assert "sol kontur işaretine" not in suggested(project)[1]
    project.undo()
    project.edit("r0", "Tag", lambda r: edits.add_phrase(r, [(16, 22)], "anatomy", None, by=project.origin()))
    phrases = suggested(project)[1]
    assert not phrases["kontur"].suggested
    assert "sol kontur işaretine" not in phrases


def test_a_term_neither_cuts_a_longer_name_nor_spans_a_case_suffix(project):
    glossary.accept(project, [Entry("safra", "tr", "finding"), Entry("böbrek taşı", "tr", "finding")])
    assert set(suggested(project, "r1")[1]) == {"Safra kesesi"}
    assert set(suggested(project, "r2")[1]) == {"Böbrekte", "taş"}


def test_a_term_without_a_label_gives_only_its_code(project):
    glossary.accept(project, [Entry("böbrek", "tr", "", (CODE,))])
    kidney = suggested(project, "r2")[1]["Böbrekte"]
    assert (kidney.label, kidney.codes) == ("anatomy", (CODE,))


def test_a_term_is_in_one_list_and_follows_a_renamed_label(project):
    glossary.dismiss(project, [Entry("SOL KONTUR İŞARETİNDE", "tr")])
    glossary.accept(project, [SIGN])
    assert glossary.entries(project, glossary.DISMISSED) == []
    labels = tuple(replace(x, name="bulgu") if x.name == "finding" else x for x in project.scheme.labels)
    kinds = tuple(
        replace(k, roles=tuple(replace(r, labels=()) for r in k.roles)) for k in project.scheme.relation_types
    )
    change_scheme(project, replace(project.scheme, labels=labels, relation_types=kinds), Renaming({"finding": "bulgu"}))
    assert suggested(project)[1]["sol kontur işaretine"].label == "bulgu"
    glossary.reconsider(project, [SIGN])
    assert glossary.entries(project) == []


@pytest.mark.parametrize("entry", [Entry(" ?", "tr"), Entry("kist", "tr", "nothing"), Entry("a " * 200, "tr")])
def test_a_bad_entry_is_refused(project, entry):
    with pytest.raises(RadbenchError):
        glossary.accept(project, [entry])
    assert glossary.entries(project) == []
