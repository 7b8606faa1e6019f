"""Builds the desktop bundle for this system: `build_bundle.py [FOLDER]`, by default into `dist`."""

import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RECIPE = ROOT / "packaging" / "bundle"
ICON = ROOT / "ui" / "icons" / "radbench.svg"
FOR_LINUX = [RECIPE / "install.sh", RECIPE / "radbench.desktop", RECIPE / "radbench.xml", ICON]
# Qt's wheels come without the text of their licence. Debian and Ubuntu have it.
QT_LICENCES = [Path("/usr/share/common-licenses", name) for name in ("LGPL-3", "GPL-3")]


def draw_icon(path: Path) -> None:
    """PyInstaller makes the icons of Windows and macOS from this picture."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(path)):
        sys.exit(f"{path}: the icon could not be drawn")


def build(dist: Path) -> Path:
    dist.mkdir(parents=True, exist_ok=True)
    draw_icon(dist / "radbench.png")
    with tempfile.TemporaryDirectory() as work:
        options = ["--noconfirm", "--log-level", "ERROR", "--distpath", str(dist), "--workpath", work]
        subprocess.run([sys.executable, "-m", "PyInstaller", *options, str(RECIPE / "radbench.spec")], check=True)
    folder = dist / "radbench"
    for path in [ROOT / "LICENSE", ROOT / "docs" / "credits.md", *(FOR_LINUX if sys.platform == "linux" else [])]:
        shutil.copy(path, folder)
    for path in filter(Path.exists, QT_LICENCES):
        shutil.copy(path, folder / f"LICENSE.Qt.{path.name}")
    return folder


def pack(folder: Path) -> Path:
    path = folder.with_name(f"radbench-{version('radbench')}-linux-{platform.machine()}.tar.gz")
    with tarfile.open(path, "w:gz", compresslevel=3) as archive:
        archive.add(folder, folder.name)
    return path


if __name__ == "__main__":
    built = build(Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT / "dist")
    print(pack(built) if sys.platform == "linux" else built)
