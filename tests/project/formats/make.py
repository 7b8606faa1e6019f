"""Makes the fixture of the present format: `python -m tests.project.formats.make`. Those of released formats stay."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

from radbench.document import Code, Identifier, Label, Report, edits
from radbench.document.serial import report_to_json
from radbench.project import choosing, teamwork
from radbench.project.models import Models, Trained
from radbench.project.project import Project
from radbench.project.schema import FORMAT_VERSION
from radbench.project.schemes import change_scheme
from tests.document.edits.samples import plain, suggested
from tests.project.test_importing import CYST, NO_CYST, SPLEEN, TEXT, tag

HERE = Path(__file__).parent


def contents(project):
    """All that a user could miss, as JSON."""
    reports = list(project.reports())
    found = {
        "reports": [report_to_json(report) for report in reports],
        "rows": [[row.id, row.status, row.kind, row.blind] for row in project.listing()],
        "earlier_texts": [project.earlier_texts(report.id) for report in reports],
        "readings": [
            {name: report_to_json(r) for name, r in project.store.readings(report).items()} for report in reports
        ],
        "scheme": project.scheme.to_json(),
        "roots": project.setting("roots"),
        "models": [
            [model.version, Models(project).data(model.version).decode()] for model in Models(project).versions()
        ],
    }
    return json.loads(json.dumps(found))


def fill(project, folder):
    def edit(report):
        by = project.origin()
        report = edits.accept(edits.reject(report, relations=["r1"]), relations=["r2"], by=by)
        report = edits.add_phrase(report, [(8, 11), (19, 26)], "anatomy", by=by)
        report = edits.set_phrase_note(edits.set_codes(report, "p3", [Code("local", "7", "taş")], by=by), "p3", "küçük")
        report = edits.set_head(edits.pick(report, 0, 3, "sağ+Adj", "sağ", "ADJ", {}, by=by), 0, 3, 7, "amod", by=by)
        return edits.retext(
            edits.set_identifiers(report, [Identifier(0, 6, "name")]), report.text.replace("bbr", "böbr")
        )

    stones = suggested("Ali Ak: sağ ve [1 sol|P] [2 bbrekte|A] [3 taş|F+].", "pos 1>2; loc 2>3", id="b")
    project.add([plain(TEXT), stones, Report("c", "No effusion. 📌\r\n", meta={"modality": "CT"})])
    project.edit("b", "Edit", edit)
    tag(project, 0, CYST)
    with Project(folder / "copy.radbench", create=True, author="second") as copy:
        copy.add([plain(TEXT)])
        tag(copy, 0, SPLEEN, NO_CYST)
    teamwork.merge(project, copy.path)
    change_scheme(project, replace(project.scheme, labels=(*project.scheme.labels, Label("device", "#999999"))))
    project.set_setting("roots", {"tr": ["pyelonefrit"]}, "Add a root")
    choosing.set_blind(project, ["c"])
    Models(project).add(Trained("earlier", "auto", 1, b"the bytes of a model"), 0)
    Models(project).add(None, 0)


if __name__ == "__main__":
    path = HERE / f"{FORMAT_VERSION}.radbench"
    path.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as name, Project(path, create=True, author="first") as made:
        fill(made, Path(name))
        path.with_suffix(".json").write_text(json.dumps(contents(made), ensure_ascii=False) + "\n", encoding="utf-8")
