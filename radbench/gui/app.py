"""Starting the window. Qt is imported only after the computer is known to have what it needs."""

import multiprocessing
import signal
import sys
from pathlib import Path

from radbench.errors import RadbenchError
from radbench.graphs.layout import layout_process
from radbench.gui.system import check_system


def run(project_path: Path | None) -> int:
    """Open the window on a project, else the last one, else the sample. Returns the exit code."""
    if project_path is not None and not project_path.is_file():
        raise RadbenchError(f"{project_path}: there is no such project")
    check_system()
    layout_process.warm_up()

    from radbench.gui.shell import Application, Shell

    app = Application(sys.argv[:1])
    # Every edit is already saved, so Ctrl+C may end the program on the spot.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    shell = Shell()
    sys.excepthook = shell.report_fault
    app.file_opened.connect(shell.open)
    shell.start(project_path)
    status = app.exec()
    for worker in multiprocessing.active_children():
        worker.kill()  # or a long layout would keep the program from ending
    return status
