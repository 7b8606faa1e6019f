"""Where the shipped data lies: inside the package once installed, beside it in a checkout."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
UI = _ROOT / "ui"


def home() -> Path:
    """The folder of the preferences, the sample project, backups and vocabularies. RADBENCH_HOME names another."""
    from platformdirs import user_data_dir

    return Path(os.environ.get("RADBENCH_HOME") or user_data_dir("radbench", appauthor=False))
