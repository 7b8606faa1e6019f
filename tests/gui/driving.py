"""Drives the real window with key and mouse events, as a user would, and counts them."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox, QPushButton, QToolButton

from radbench.gui.desk.key_button import KeyButton

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
NO_BUTTON, CONTROL = Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "what was waited for did not happen"
        QApplication.processEvents()
        time.sleep(0.003)
    QApplication.processEvents()


class Driver:
    def __init__(self, window):
        self.window, self.session, self.desk = window, window.session, window.desk
        self.project, self.state = window.session.project, window.session.current
        self.actions = 0  # key presses, clicks and drags
        self.activate()

    @property
    def report(self):
        return self.state.report

    def activate(self):
        """Give the keyboard to the topmost dialog or else the window, as a desktop would."""
        QApplication.processEvents()
        top = self.dialog() or self.window
        if not QApplication.activePopupWidget() and not top.isActiveWindow():
            top.activateWindow()
            wait_until(top.isActiveWindow, 10)

    def settle(self):
        """Wait for the learner, the jobs and the graph."""
        learner = self.session.learner
        wait_until(lambda: (learner.paused or learner.is_settled) and not self.session.jobs.running)
        self.wait_for_graph()

    def wait_for_graph(self):
        graph = self.desk.graph
        wait_until(lambda: graph.viewport().repaint() or graph.cards.settled)

    # The keyboard

    def press(self, *keys):
        """Keys as a menu writes them, such as `Ctrl+Return`."""
        for key in keys:
            self.activate()
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._focused(), combination.key(), combination.keyboardModifiers())
            self.actions += 1
        QApplication.processEvents()

    def type(self, text):
        """`QTest.keyClicks` aborts on Turkish letters."""
        self.activate()
        for letter in text:
            QApplication.sendEvent(self._focused(), QKeyEvent(QEvent.Type.KeyPress, 0, PLAIN, letter))
            self.actions += 1

    def _focused(self):
        return QApplication.activePopupWidget() or QApplication.focusWidget() or self.dialog() or self.window

    # The mouse

    def click(self, widget, point=None, modifier=PLAIN):
        self.activate()
        point = widget.rect().center() if point is None else QPointF(point).toPoint()
        self.hover(widget, point)
        QTest.mouseClick(widget, LEFT, modifier, point)
        self.actions += 1
        QApplication.processEvents()

    def hover(self, widget, point):
        where = (QPointF(point), QPointF(widget.mapToGlobal(QPointF(point))))
        QApplication.sendEvent(widget, QMouseEvent(QEvent.Type.MouseMove, *where, NO_BUTTON, NO_BUTTON, PLAIN))

    def drag(self, widget, start, end, modifier=PLAIN):
        self.activate()
        start, end = QPointF(start).toPoint(), QPointF(end).toPoint()
        QTest.mousePress(widget, LEFT, modifier, start)
        for point in ((start + end) / 2, end):
            # Only a hand-made event carries the modifier.
            where = (QPointF(point), QPointF(widget.mapToGlobal(point)))
            QApplication.sendEvent(widget, QMouseEvent(QEvent.Type.MouseMove, *where, NO_BUTTON, LEFT, modifier))
        QTest.mouseRelease(widget, LEFT, modifier, end)
        self.actions += 1
        QApplication.processEvents()

    def right_click(self, widget, point):
        point = QPointF(point).toPoint()
        QApplication.sendEvent(
            widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        )
        self.actions += 1

    def button(self, caption):
        """Click a button of the desk."""
        buttons = [each for each in self.window.findChildren(QToolButton) if each.isVisible()]
        (found,) = [b for b in buttons if (b.caption if isinstance(b, KeyButton) else b.text()) == caption]
        self.click(found)

    def choose(self, *titles):
        """Click through the open pop-up menu, or else through the menu bar, by the ends of the titles."""
        menu = QApplication.activePopupWidget() or self.window.menuBar()
        for title in titles:
            action = next(a for a in menu.actions() if a.text().replace("&", "").endswith(title))
            assert action.isEnabled(), title
            submenu = action.menu()
            self.click(menu, menu.actionGeometry(action).center())
            if menu := submenu:
                wait_until(menu.isVisible, 10)

    def click_row(self, table, row):
        table.scrollTo(table.model().index(row, 0))
        self.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())

    # The text and the graph

    def span(self, words):
        if not isinstance(words, str):
            return words
        start = self.report.text.index(words)
        return start, start + len(words)

    def boxes(self, words):
        return self.desk.text.rectangles(*self.span(words))

    def click_words(self, words, modifier=PLAIN):
        self.click(self.desk.text.viewport(), self.boxes(words)[0].center(), modifier)

    def drag_over(self, words, modifier=PLAIN, inset=2):
        first, *_, last = self.boxes(words) * 2
        start, end = QPointF(first.left() + inset, first.center().y()), QPointF(last.right() - inset, last.center().y())
        self.drag(self.desk.text.viewport(), start, end, modifier)

    def drag_letters(self, words):
        self.drag_over(words, CONTROL, inset=0)

    def drag_label(self, words, onto):
        """Link two phrases."""
        label = self.boxes(words)[0].bottomLeft() + QPoint(5, 6)
        self.drag(self.desk.text.viewport(), label, self.boxes(onto)[0].center())

    def node(self, tag):
        self.wait_for_graph()
        return self.desk.graph.rectangle(tag)

    # Dialogs

    def dialog(self, kind=QDialog):
        return next((each for each in reversed(self.window.findChildren(kind)) if each.isVisible()), None)

    def popup(self):
        return QApplication.activePopupWidget()

    def push(self, caption):
        """Click a button of the topmost dialog."""
        self.activate()
        buttons = self.dialog().findChildren(QPushButton)
        self.click(next(each for each in buttons if each.isVisible() and each.text().replace("&", "") == caption))

    def message(self):
        """Wait for a message, close it and return its text."""
        wait_until(lambda: self.dialog(QMessageBox))
        box = self.dialog(QMessageBox)
        text = box.text()
        box.reject()
        return text

    def pick_file(self, path):
        self.activate()
        self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.dialog(QFileDialog).accept()
        QApplication.processEvents()

    # What is there

    def phrases(self):
        """The open report's phrases as words, label and whether they are the user's own."""
        return {(p.words(self.report.text), p.label, not p.suggested) for p in self.state.phrases.values()}

    def relations(self):
        words = {name: phrase.words(self.report.text) for name, phrase in self.state.phrases.items()}
        return {
            (r.type, *(f"{role}={words[name]}" for role, name in sorted(r.args.items())), not r.suggested)
            for r in self.state.relations.values()
        }
