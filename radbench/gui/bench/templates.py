"""Editing the templates of a language, with a preview of what the edit gains and loses."""

from PySide6.QtWidgets import QWidget

from radbench.gui.bench.asking import Asker
from radbench.gui.bench.editing import CodeBox
from radbench.gui.bench.panes import across, down
from radbench.gui.bench.sightings import MatchList, SentenceView
from radbench.gui.session import Session
from radbench.gui.translation import later, tr
from radbench.gui.widgets import button, card, column, row
from radbench.project.bench.choices import Choices
from radbench.rules.inquiry import Group
from radbench.rules.notation import NotationError
from radbench.rules.template_file import parse_templates
from radbench.rules.templates import builtin_templates


class TemplatesPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._asker = session, Asker.of(session)
        self._lang = self._saved = ""
        self._unsaved: dict[str, str] = {}  # by language
        self.box = CodeBox(tr("Templates"))
        self.box.textChanged.connect(self._typed)
        self.sentence = SentenceView(session)
        self.matches = MatchList(self.sentence, tr("Edit a template to see what it gains and loses."))
        self.builtin = button(
            tr("Back to the built-in set"), lambda: self.box.setPlainText(builtin_templates(self._lang))
        )
        self.revert = button(tr("Discard"), lambda: self.box.setPlainText(self._saved))
        self.save = button(tr("Save the templates"), self._save, primary=True)
        buttons = row(self.builtin, None, self.revert, self.save)
        editor = card(column(self.box, self.box.verdict, buttons, margin=6))
        self.setLayout(
            column(across(editor, down(self.matches.widget, self.sentence.widget, sizes=(62, 38)), sizes=(1, 1)))
        )

    def refresh(self, lang: str) -> None:
        """An edit that is not saved yet stays."""
        self._lang, self._saved = lang, Choices(self._session.project, lang).templates
        self.box.set_text(self._unsaved.get(lang, self._saved))
        self._typed()

    def _typed(self) -> None:
        text = self._unsaved[self._lang] = self.box.text
        self._asker.forget("templates")
        self.builtin.setEnabled(text != builtin_templates(self._lang))
        self.revert.setEnabled(text != self._saved)
        self.save.setEnabled(False)
        if text == self._saved:
            del self._unsaved[self._lang]
            self.box.say(tr("These templates make the suggestions when the method is Templates."))
            self.matches.show({})
            return
        try:
            parse_templates(text)
        except NotationError as error:
            self.box.point_at(error)
            return
        self.save.setEnabled(not self._session.project.read_only)
        self.box.say(tr("Working…"))
        self._asker.ask("templates", self._previewed, self._lang, "template_preview", text)

    def _previewed(self, groups: dict[str, Group]) -> None:
        self.box.say_preview(groups)
        self.matches.show(groups)

    def _save(self) -> None:
        choices = Choices(self._session.project, self._lang)
        self._session.attempt(lambda: choices.set_templates(self.box.text, later("Edit the templates")))
        self.refresh(self._lang)
