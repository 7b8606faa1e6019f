from dataclasses import replace

import pytest

from radbench.document import Label, Role, default_scheme, edits
from radbench.errors import RadbenchError
from radbench.project.renaming import Renaming
from radbench.project.schemes import Impact, change_scheme, impact, model_names
from tests.document.edits.samples import links, suggested, tagged, words

SIZED = "[1 Dalakta|A] [2 5 mm|M] [3 çaplı|D] [4 kist|F+]", "loc 1>4; meas 2,3>4"


def with_labels(scheme, **names):
    labels = (replace(x, name=new) for x in scheme.labels if (new := names.get(x.name, x.name)))
    return replace(scheme, labels=tuple(labels))


def test_deleting_a_label_says_what_goes_and_can_be_undone(project):
    project.add([tagged(*SIZED), tagged("[1 Taş|F+]", id="b"), suggested(*SIZED, id="c")])
    before, scheme = project.report("a"), with_labels(project.scheme, anatomy=None)
    assert impact(project, scheme) == Impact(reports=1, deleted_phrases=1, deleted_relations=1)
    change_scheme(project, scheme)
    assert (words(project.report("a")), words(project.report("c"))) == (["5 mm", "çaplı", "kist"], [])
    project.undo()
    assert (project.report("a"), project.scheme) == (before, default_scheme())


def test_renaming_reaches_tags_roles_and_rejections(project):
    project.add([tagged(*SIZED), edits.reject(suggested("[1 Taş|F+]", id="b"), ["p1"])])
    scheme = with_labels(project.scheme, finding="bulgu")
    size = replace(scheme.relation_type("measurement"), name="ölçüm", roles=(Role("değer"), Role("head")))
    scheme = replace(scheme, relation_types=(scheme.relation_types[0], size))
    renaming = Renaming({"finding": "bulgu"}, {"measurement": "ölçüm"}, {"measurement": {"amount": "değer"}})
    assert impact(project, scheme, renaming) == Impact(reports=1, changed_phrases=1, changed_relations=1)
    change_scheme(project, scheme, renaming)
    report = project.report("a")
    assert (links(report)[1], report.relations[1].args) == (("ölçüm", "5 mm", "kist"), {"değer": "p2", "head": "p4"})
    assert project.report("b").rejected[0].kind == "bulgu"
    known = model_names(project).apply(report)
    assert (known.phrases[3].label, known.relations[1].type, *known.relations[1].args) == (
        "finding",
        "measurement",
        "amount",
        "head",
    )


def test_a_new_label_may_take_a_name_that_another_has_left(project):
    scheme = with_labels(project.scheme, finding="bulgu")
    change_scheme(
        project, replace(scheme, labels=(*scheme.labels, Label("finding", "#000000"))), Renaming({"finding": "bulgu"})
    )
    change_scheme(project, with_labels(project.scheme, bulgu="lezyon"), Renaming({"bulgu": "lezyon"}))
    assert model_names(project).labels == {"lezyon": "finding", "finding": "finding (own)"}


@pytest.mark.parametrize(
    "label", [Label("finding", "#000000"), Label(" ", "#000000"), Label("x", "red"), Label("x", "#000000", "1")]
)
def test_a_faulty_scheme_is_refused(project, label):
    with pytest.raises(RadbenchError):
        change_scheme(project, replace(project.scheme, labels=(*project.scheme.labels, label)))
