"""The workspaces and the menu commands that live in modules of their own.

A target is `module:name`. It is imported when first used, so that the window opens at once, and is called with the
`Session`: a workspace's target returns its widget.
"""

from dataclasses import dataclass
from typing import Literal

from radbench.gui.translation import later

Menu = Literal["file", "edit", "review", "tag", "project", "help"]
# What must be there for a command to be enabled. With a phrase or relation, it is in that tag's pop-up menu too.
Need = Literal["nothing", "report", "words", "phrase", "finding", "relation", "tag"]


@dataclass(frozen=True, slots=True)
class Workspace:
    name: str
    title: str
    target: str


@dataclass(frozen=True, slots=True)
class Command:
    menu: Menu
    title: str
    target: str
    keys: str = ""
    needs: Need = "nothing"


# After the reports, which are always first.
WORKSPACES: tuple[Workspace, ...] = (
    Workspace("rules", later("Rules"), "radbench.gui.bench.rules:RulesWorkspace"),
    Workspace("evaluation", later("Evaluation"), "radbench.gui.bench.evaluation:EvaluationWorkspace"),
    Workspace("search", later("Search"), "radbench.gui.search.workspace:SearchWorkspace"),
    Workspace("mining", later("Mining"), "radbench.gui.mining.workspace:MiningWorkspace"),
)

COMMANDS = (
    Command("file", later("Import reports…"), "radbench.gui.transfer:import_reports", "Ctrl+I"),
    Command("file", later("Import a folder…"), "radbench.gui.transfer:import_folder"),
    Command("file", later("Paste a report"), "radbench.gui.transfer:paste_report", "Ctrl+Shift+V"),
    Command("file", later("Export the dataset…"), "radbench.gui.dialogs.export:export_dataset", "Ctrl+E"),
    Command("review", later("Identifiers…"), "radbench.gui.dialogs.identifiers:review_identifiers", "K", "report"),
    Command("review", later("Mask or unmask"), "radbench.gui.dialogs.identifiers:mask_selection", "Shift+K", "words"),
    Command("edit", later("Search by meaning"), "radbench.gui.search.workspace:focus_search", "Ctrl+Shift+F"),
    Command("tag", later("Concept code…"), "radbench.gui.dialogs.codes:pick_code", "C", needs="phrase"),
    Command("tag", later("Why, or why not?"), "radbench.gui.bench.evidence:show_evidence", "Shift+W", needs="relation"),
    Command("tag", later("Make a rule from this relation"), "radbench.gui.bench.evidence:make_rule", needs="relation"),
    Command("project", later("Edit the scheme…"), "radbench.gui.dialogs.scheme:edit_scheme"),
    Command("project", later("Vocabularies…"), "radbench.gui.dialogs.codes:manage_vocabularies"),
    Command("project", later("Blind subset…"), "radbench.gui.dialogs.team:choose_blind_subset"),
    Command("project", later("Merge colleagues' copies…"), "radbench.gui.dialogs.team:merge_copies"),
    Command("project", later("Agreement…"), "radbench.gui.dialogs.team:show_agreement"),
    Command("project", later("Settle differences…"), "radbench.gui.dialogs.settling:settle_differences"),
    Command("project", later("Backups…"), "radbench.gui.dialogs.recovery:show_backups"),
)
