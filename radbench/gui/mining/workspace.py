"""The mining workspace, with a tab for each tool."""

from pkgutil import resolve_name

from PySide6.QtWidgets import QTabWidget, QWidget

from radbench.gui.session import Session
from radbench.gui.translation import later, tr
from radbench.gui.widgets import column

# A tool is imported and built, as `target(session)`, when its tab is first shown.
TOOLS = (
    ("terms", later("Terms"), "radbench.gui.mining.terms:TermsTool"),
    ("dictionary", later("Dictionary"), "radbench.gui.mining.dictionary:DictionaryTool"),
    ("anatomy", later("Anatomy"), "radbench.gui.mining.anatomy:AnatomyTool"),
    ("roles", later("Roles"), "radbench.gui.mining.roles:RolesTool"),
    ("sentences", later("Sentence types"), "radbench.gui.mining.sentence_types:SentenceTypesTool"),
    ("causal", later("Causal sentences"), "radbench.gui.mining.causal:CausalTool"),
)


class MiningWorkspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._built: dict[str, QWidget] = {}
        self.tabs = QTabWidget()
        for _, title, _ in TOOLS:
            self.tabs.addTab(QWidget(), tr(title))
        self.tabs.currentChanged.connect(lambda index: self.show_tool(TOOLS[index][0]))
        self.setLayout(column(self.tabs, margin=6))
        self.show_tool(TOOLS[0][0])

    def show_tool(self, name: str) -> QWidget:
        index = [tool[0] for tool in TOOLS].index(name)
        if name not in self._built and (page := self.tabs.widget(index)):
            self._built[name] = resolve_name(TOOLS[index][2])(self._session)
            page.setLayout(column(self._built[name]))
        self.tabs.setCurrentIndex(index)
        return self._built[name]
