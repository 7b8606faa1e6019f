"""The chosen rule: its drawing, its plain sentence and its text, any of which changes a draft of it."""

from PySide6.QtCore import QObject, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QPushButton

from radbench.graphs.shapes import Figure
from radbench.gui.bench.canvas import Canvas, wording
from radbench.gui.bench.editing import CodeBox
from radbench.gui.session import Session
from radbench.gui.translation import tr
from radbench.gui.widgets import button, card, column, plain_caption, plain_label, plain_tooltip, row
from radbench.rules.drawing import Pen, RuleDrawing, draw_rule
from radbench.rules.inquiry import Group
from radbench.rules.learned import LearnedRule
from radbench.rules.notation import NotationError, parse_rule, rule_text
from radbench.rules.rule import Constraint, Rule


class RuleEditor(QObject):
    drafted = Signal()
    save_wanted = Signal()
    discard_wanted = Signal()
    pin_wanted = Signal(bool)
    disable_wanted = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._writable = not session.project.read_only
        self.original: LearnedRule | None = None
        self.draft: Rule | None = None  # the last that was well formed
        self._is_mistyped = False
        self.drawing: RuleDrawing | None = None
        self.canvas = Canvas(session, tr("Rule"), tr("Choose a rule."))
        self.canvas.is_clickable = lambda point: self._constraint_at(point) is not None
        self.canvas.clicked.connect(lambda point: self.toggle(self._constraint_at(point)))
        self.sentence = plain_label(wrap=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.box = CodeBox(tr("The rule as text"))
        self.box.setFixedHeight(4 * self.box.fontMetrics().lineSpacing() + 12)
        self.box.textChanged.connect(self._typed)

        self.constraints = QPushButton(tr("Constraints…"))
        self._menu = QMenu(self.constraints)
        self.constraints.clicked.connect(self._offer_constraints)
        self.pin = button(tr("Pin"), lambda: self.pin_wanted.emit(self.pin.isChecked()))
        self.pin.setToolTip(plain_tooltip(tr("Keep this rule through every training.")))
        self.disable = button(tr("Disable"), lambda: self.disable_wanted.emit(self.disable.isChecked()))
        self.disable.setToolTip(plain_tooltip(tr("Stop using this rule, and do not learn it again.")))
        self.pin.setCheckable(True)
        self.disable.setCheckable(True)
        self.revert = button(tr("Discard"), self.discard_wanted.emit)
        self.save = button(tr("Save the rule"), self.save_wanted.emit, primary=True)
        buttons = row(self.constraints, None, self.pin, self.disable, self.revert, self.save)
        self.widget = card(self.canvas, column(self.sentence, self.box, self.box.verdict, buttons, margin=6, spacing=5))
        for keys, pressed in (("Ctrl+Return", self.save), ("Escape", self.revert)):
            key = QShortcut(QKeySequence(keys), self.widget, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
            key.activated.connect(lambda pressed=pressed: pressed.isVisible() and pressed.click())
        self.show(None)

    @property
    def is_edited(self) -> bool:
        return self._is_mistyped or self.draft != (self.original and self.original.rule)

    def show(self, original: LearnedRule | None, draft: Rule | None = None) -> None:
        self.original = original
        self._set_draft(draft or (original.rule if original else None))

    def toggle(self, constraint: Constraint | None) -> None:
        if constraint and self.draft:
            self._set_draft(self.draft.toggled(constraint))

    def _set_draft(self, draft: Rule | None, typed: bool = False) -> None:
        self.draft, self._is_mistyped = draft, False
        if not typed:
            self.box.set_text(rule_text(draft) if draft else "")
        self.box.say(tr("Click a constraint in the drawing to switch it off, or edit the text.") if draft else "")
        self.sentence.setText(wording().sentence(draft) if draft else "")
        self.canvas.show_drawing(self._draw if draft else None)
        self._show_buttons()
        self.drafted.emit()

    def _typed(self) -> None:
        try:
            self._set_draft(parse_rule(self.box.text), typed=True)
        except NotationError as error:
            self._is_mistyped = True
            self.box.point_at(error)
            self._show_buttons()

    def refuse(self, cause: str) -> None:
        self.box.say(cause, "bad")
        self.save.setEnabled(False)

    def show_preview(self, groups: dict[str, Group]) -> None:
        if not self._is_mistyped:
            self.box.say_preview(groups)

    def _show_buttons(self) -> None:
        edited, original = self.is_edited, self.original
        for each in (self.pin, self.disable):
            each.setVisible(not edited)
            each.setEnabled(self._writable and original is not None)
        self.pin.setChecked(bool(original and original.pinned))
        self.pin.setText(tr("Unpin") if self.pin.isChecked() else tr("Pin"))
        self.disable.setChecked(bool(original and original.disabled))
        self.disable.setText(tr("Enable") if self.disable.isChecked() else tr("Disable"))
        self.revert.setVisible(edited)
        self.save.setVisible(edited)
        self.save.setEnabled(self._writable and not self._is_mistyped)
        self.constraints.setEnabled(self.draft is not None)

    def _known(self, specific: bool) -> frozenset[Constraint]:
        """The constraints of the original, and of its seed, as long as the draft has the same tree."""
        original, draft = self.original, self.draft
        if not original or not draft:
            return frozenset()
        if [(n.role, n.parent) for n in draft.nodes] != [(n.role, n.parent) for n in original.rule.nodes]:
            return frozenset()
        of_seed = original.history.specific.constraints if specific and original.history else frozenset()
        return original.rule.constraints | of_seed

    def _draw(self, pen: Pen, room: QSize) -> Figure:
        assert self.draft
        self.drawing = draw_rule(self.draft, pen, self._known(specific=False))
        return self.drawing.figure

    def _constraint_at(self, point: QPointF) -> Constraint | None:
        return self.drawing.constraint_at(point.x(), point.y()) if self.drawing else None

    def _offer_constraints(self) -> None:
        """Those in use, and for each node all that is true of the seed."""
        if not (draft := self.draft):
            return
        say, menu = wording(), self._menu
        menu.clear()

        def offer(within: QMenu, constraint: Constraint, text: str) -> None:
            action = within.addAction(plain_caption(text))
            action.setCheckable(True)
            action.setChecked(constraint in draft.constraints)
            action.triggered.connect(lambda: self.toggle(constraint))

        main = draft.constraints | self._known(specific=False)
        for constraint in sorted(main):
            offer(menu, constraint, say.constraint(draft, constraint))
        menu.addSeparator()
        others = draft.constrained(self._known(specific=True) - main)
        for number in range(len(draft.nodes)):
            for required, title in ((True, tr("Require of “{node}”")), (False, tr("Forbid for “{node}”"))):
                if choices := [c for c in others.constraints_on(number) if c.required == required]:
                    submenu = menu.addMenu(plain_caption(title.format(node=say.node(draft, number))))
                    for constraint in choices:
                        offer(submenu, constraint, say.predicate(draft, constraint))
        menu.popup(self.constraints.mapToGlobal(self.constraints.rect().bottomLeft()))
