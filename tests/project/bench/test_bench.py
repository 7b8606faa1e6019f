import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from radbench import api
from radbench.cli import app
from radbench.document import Identifier, edits
from radbench.errors import RadbenchError
from radbench.formats.spreadsheets import write_csv
from radbench.project import tasks
from radbench.project.bench.choices import Choices, accept_sighting, blank_rule, rule_settings
from radbench.project.bench.questions import Bench
from radbench.project.bench.runs import Plan, Runs, behind, evaluate
from radbench.project.models import Models
from radbench.project.project import Project
from radbench.rules.notation import parse_rule
from radbench.rules.rule import Constraint
from radbench.rules.settings import THESIS
from tests.project.bench.projects import FORGOTTEN, REPORTS, model, with_model


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "bench.radbench", create=True) as project:
        project.add(REPORTS)
        with_model(project)
        yield project


def location_rule(bench):
    return max((rule for rule in bench.overview().rules if rule.rule.type == "location"), key=lambda r: r.covered)


def test_a_wrong_match_that_is_accepted_becomes_right(project):
    bench = Bench(project.path, "tr")
    rule = location_rule(bench)
    (wrong,) = bench.matches(rule.rule)["wrong"].sightings
    assert (wrong.report, rule.errors) == (FORGOTTEN.id, 1)
    accept_sighting(project, wrong, "Accept")
    assert (location_rule(bench).covered, location_rule(bench).errors) == (rule.covered + 1, 0)
    project.edit(FORGOTTEN.id, "Mend", lambda report: edits.retext(report, "Bir " + report.text))
    with pytest.raises(RadbenchError, match="text has changed"):
        accept_sighting(project, wrong, "Accept")


def test_an_edit_outlives_training_and_can_be_undone(project):
    bench = Bench(project.path, "tr")
    old = location_rule(bench)
    new = old.rule.toggled(Constraint(0, "root=kist", False))
    Choices(project, "tr").replace(old, new, "Edit")
    Models(project).add(*tasks.train(project.path))
    rules = {rule.rule: rule for rule in bench.overview().rules}
    assert rules[new].pinned and rules[old.rule].disabled and rules[old.rule].history == old.history
    assert not any(rule.pinned or rule.disabled for rule in Bench(project.path, "en").overview().rules)
    project.undo()
    assert not any(rule.pinned or rule.disabled for rule in bench.overview().rules)


def test_mistyped_templates_are_not_saved(project):
    with pytest.raises(RadbenchError, match="line 2, column 1"):
        Choices(project, "tr").set_templates("@x\n...<a", "Edit")
    assert rule_settings(project).templates == ()


def test_why_not_and_a_rule_from_the_missed_relation(project):
    bench = Bench(project.path, "tr")
    evidence = bench.evidence("reversed", "r1")
    assert evidence.rules and all(Constraint(1, "before") in sighting.failed for sighting in evidence.rules[:1])
    made = bench.rule_from("reversed", "r1")
    assert [sighting.report for sighting in bench.matches(made)["right"].sightings] == ["reversed"]
    assert bench.matches(blank_rule(project))["right"].total


def test_the_seed_is_found_again(project):
    bench = Bench(project.path, "tr")
    rule = location_rule(bench)
    seed = bench.seed(rule)
    assert seed.key == rule.history.seed and seed.standing == "right" and not seed.failed


def test_a_run_repeats_and_each_figure_has_its_relations(project):
    plan = Plan("Test 1", "rules", THESIS, folds=2, seed=3, given=("parses",))
    stored = Runs(project).add(*evaluate(project.path, plan))
    (run,) = Runs(project).all()
    again, _ = evaluate(project.path, run.plan)
    assert run.plan == plan and (again.fingerprint, again.figures) == (stored.fingerprint, stored.figures)
    for figure in ("right", "missed", "wrong_cwa", "wrong_cca", "wrong_cra"):
        total, shown = behind(project.path, run.number, figure, run.figures["scored_types"])
        assert total == len(shown) == run.figures[figure]
    assert run.trade_off[-1] == [run.figures["recall"], run.figures["precision_cwa"]]
    project.edit("reversed", "Delete", lambda report: edits.delete(report, relations=["r1"]))
    assert evaluate(project.path, Plan("templates", "templates"))[0].fingerprint != run.fingerprint
    Runs(project).remove(run.number)
    assert Runs(project).all() == []


def test_the_command_lists_rules_and_writes_a_book_without_sentences(tmp_path):
    path, runner = tmp_path / "own.model", CliRunner()
    path.write_bytes(model().data)
    rows = [json.loads(line) for line in runner.invoke(app, ["rules", str(path), "--json"]).stdout.splitlines()]
    assert rows and all(parse_rule(row["text"]).type == row["type"] and row["covered"] > 0 for row in rows)
    assert runner.invoke(app, ["rules", str(path), "-o", str(tmp_path / "book.html")]).exit_code == 0
    page = (tmp_path / "book.html").read_text(encoding="utf-8")
    assert page.count("<svg") == len(rows) and "izlendi" not in page and "<script" not in page
    assert isinstance(runner.invoke(app, ["rules", str(path), "-o", str(path)]).exception, RadbenchError)


def test_examples_in_a_book_are_masked(tmp_path):
    (tmp_path / "own.model").write_bytes(model().data)
    page = api.rule_book(tmp_path / "own.model", examples=replace(FORGOTTEN, identifiers=(Identifier(24, 31, "name"),)))
    assert "<mark>böbrekte</mark>" in page and "izlendi" not in page


def test_a_table_keeps_text_as_text(tmp_path):
    write_csv([["=1+1", "ğ,", -1]], tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_bytes() == '\ufeff\'=1+1,"ğ,",-1\r\n'.encode()
