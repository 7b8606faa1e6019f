import json

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QLabel, QLineEdit, QListWidget, QTableWidget

from radbench.document import Phrase, Relation, Report
from radbench.document.masking import masked
from radbench.formats.losses import FEATURES
from radbench.gui.transfer import import_paths
from tests.gui.driving import wait_until
from tests.gui.test_translations import table

TEXT = "Hasta Adı: Nurten Akbaş\nSolda kist. Bilgi verilen: Zerya.\nDr. Okan Tüfekçi"
TAGS = Phrase("p1", 24, 29, "anatomy"), Phrase("p2", 30, 34, "finding", "present")
REPORT = Report("r1", TEXT, phrases=TAGS, relations=(Relation("r1", "location", {"where": "p1", "what": "p2"}),))
TABLE = "Hasta Adı;Tarih;Birinci;İkinci\nNurten Akbaş;2024-01-05;Solda <b>kist</b> var.;Sağda taş var.\n"


def ok(dialog):
    return dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok)


def preview(app, tmp_path):
    (tmp_path / "liste.csv").write_bytes(TABLE.encode("cp1254"))
    import_paths(app.session, [tmp_path / "liste.csv"])
    wait_until(lambda: app.window.findChild(QComboBox, "column"))
    return app.window.findChild(QComboBox, "column").window()


def test_an_unclear_table_waits_for_its_column_to_be_chosen(open_window, tmp_path):
    app = open_window()
    dialog = preview(app, tmp_path)
    assert not ok(dialog).isEnabled()
    assert dialog.findChild(QTableWidget).item(0, 2).text() == "Solda <b>kist</b> var."
    assert any("not stored: Hasta Adı." in label.text() for label in dialog.findChildren(QLabel))
    app.press("End")
    app.click(ok(dialog))
    wait_until(lambda: app.report.text)
    assert app.report.text == "Sağda taş var."
    assert set(app.report.meta) == {"Tarih", "Birinci", "patient"}


def test_the_export_says_its_losses_and_its_masking_before_it_writes(open_window, tmp_path):
    app = open_window(REPORT)
    app.press("Ctrl+E")
    dialog = app.dialog()
    formats, losses = dialog.findChild(QComboBox, "format"), dialog.findChild(QLabel, "losses")
    formats.setCurrentIndex(formats.findData("iobes"))
    wait_until(ok(dialog).isEnabled)
    assert "relations: 1" in losses.text()
    assert dialog.findChild(QLabel, "masking").text().startswith("2 identifiers will be masked.")
    formats.setCurrentIndex(formats.findData("jsonl"))
    assert "holds everything" in losses.text()
    for box in dialog.findChildren(QCheckBox):
        box.setChecked(True)
    app.click(ok(dialog))
    app.pick_file(tmp_path / "dataset")
    wait_until((tmp_path / "dataset" / "README.md").exists)
    written = json.loads((tmp_path / "dataset" / "train.jsonl").read_text(encoding="utf-8"))
    assert written["text"].startswith("Hasta Adı: XXXXXX XXXXX\nSolda kist.")


def test_identifiers_are_corrected_by_keyboard_and_the_correction_can_be_undone(open_window):
    app = open_window(REPORT)
    app.press("K")
    dialog = app.dialog()
    listed = dialog.findChild(QListWidget)
    assert listed.count() == 2
    app.press("Down", "Space")
    assert listed.item(1).checkState() == Qt.CheckState.Unchecked
    dialog.findChild(QLineEdit).setFocus()
    app.type("zerya")
    app.press("Return")
    assert masked(app.report).text.endswith("XXXXXX XXXXX\nSolda kist. Bilgi verilen: XXXXX.\nDr. Okan Tüfekçi")
    app.project.undo()
    assert app.report.identifiers is None


def test_selected_words_are_masked_and_unmasked_with_one_key(open_window):
    app = open_window(REPORT)
    app.drag_over("Zerya")
    app.press("Shift+K")
    assert "Zerya" not in masked(app.report).text
    app.press("Shift+K")
    assert "Zerya" in masked(app.report).text


def test_every_loss_has_a_turkish_name():
    assert [name for name in FEATURES.values() if name not in table("tr")] == []
