from radbench.extraction.extractor import Extractor
from radbench.gui.desk.precedents import precedents
from radbench.project.project import Project
from tests.document.edits.samples import tagged


def test_a_tag_is_no_example_for_itself(tmp_path):
    with Project(tmp_path / "a.radbench", create=True) as project:
        project.add([tagged("Dalakta [1 zzkist|F+] var, midede de [2 zzkist|F+] var.")])
        report = project.report(project.listing()[0].id)
        found = precedents(Extractor(), project.path, report, "finding", {"": report.phrases[0]})
    assert [each.excerpt for each in found] == ["… zzkist var, midede de [zzkist] var."]
