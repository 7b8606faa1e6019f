# PyInstaller's recipe for Linux, Windows and macOS. packaging/build_bundle.py runs it, after drawing the icon.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parents[1]
ICON = str(Path(DISTPATH) / "radbench.png") if sys.platform != "linux" else None

# Commands, formats and workspaces are imported by name when first used, where PyInstaller cannot see it.
OWN_MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "radbench").rglob("*.py")
    if path.stem != "__main__"
]
# spaCy's registries load these through entry points, and its compiled modules import the others.
FOR_SPACY = ["spacy_legacy", "spacy_loggers", "blis", "cymem", "murmurhash", "preshed", "srsly"]
LEFT_OUT = [
    *("dask", "distributed"),  # a cluster needs radbench installed with Python on every computer
    *("hypothesis", "matplotlib", "mypy", "nltk", "pandas", "pytest", "_pytest", "readline", "setuptools", "tkinter"),
    *("spacy.tests", "thinc.tests", "srsly.tests"),
]

analysis = Analysis(
    [str(Path(SPECPATH) / "start.py")],
    pathex=[str(ROOT)],
    hiddenimports=[
        *OWN_MODULES,
        *(name for package in FOR_SPACY for name in collect_submodules(package, lambda name: "tests" not in name)),
    ],
    datas=[
        (str(ROOT / "resources"), "radbench/resources"),
        (str(ROOT / "ui"), "radbench/ui"),
        # Versions and entry points, and with them every library's licence.
        *copy_metadata("radbench", recursive=True),
    ],
    excludes=LEFT_OUT,
)
# This hook imports pygraphviz at every start, and Graphviz's libraries crash Qt on X11 if they load first.
scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_pygraphviz"]
# Sources of compiled modules, and the record of where radbench was built.
datas = [
    entry
    for entry in analysis.datas
    if not entry[0].endswith((".cpp", ".pyx", ".pxd", "direct_url.json")) and "/tests/" not in Path(entry[0]).as_posix()
]
archive = PYZ(analysis.pure)


def program(name, **options):
    return EXE(archive, scripts, exclude_binaries=True, name=name, icon=ICON, upx=False, **options)


programs = [program("radbench")]
if sys.platform != "linux":
    # There a program either has a console or never has one. macOS hands a double-clicked file over as an event.
    programs.insert(0, program("radbench-window", console=False, argv_emulation=sys.platform == "darwin"))
folder = COLLECT(*programs, analysis.binaries, datas, name="radbench", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="radbench.app",
        icon=ICON,
        bundle_identifier="org.radbench.radbench",
        version=version("radbench"),
        info_plist={
            "CFBundleExecutable": "radbench-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "radbench project",
                    "CFBundleTypeExtensions": ["radbench"],
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                }
            ],
        },
    )
