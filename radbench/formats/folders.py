"""Which files the given paths stand for, what their reports are called, and what may not be written over."""

import os
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from radbench.errors import RadbenchError, RadbenchWarning
from radbench.files import refuse_overwriting
from radbench.formats.outputs import EarlierOutputs, exported_files
from radbench.formats.source import ReadOptions, Source

# In a folder these are no reports: hidden and lock files, notes for people, projects, and DICOM's index.
_PASSED_OVER = re.compile(r"\..*|~\$.*|thumbs\.db|desktop\.ini|dicomdir|__macosx|.*\.(md|radbench(-\w+)?)", re.I)


def sources(paths: Iterable[Path], options: ReadOptions) -> list[Source]:
    """The files to read, in order. A report is named after its file's path inside the folder that was given."""
    found: list[tuple[Path, Path]] = []
    paired: set[Path] = set()
    for given in paths:
        if not given.exists():
            raise RadbenchError(f"{given}: there is no such file")
        root = given if given.is_dir() else given.parent
        earlier: list[Path] = []
        files = list(_walk(given, earlier)) if given.is_dir() else [given]
        documents = [document for file in files for document in _documents_of(file, alone=file is given)]
        for path in earlier:
            warnings.warn(f"{path}: an earlier output, so it is not read as an input", RadbenchWarning, stacklevel=2)
        if not documents:
            raise RadbenchError(f"{given}: there are no reports in {'this' if given.is_dir() else 'its'} folder")
        for path in documents:
            if path not in paired:
                found.append((path, root))
            if path.suffix.lower() in (".ann", ".xmi"):
                paired.add(path)
    return [Source(path, name, options) for (path, _), name in zip(found, _names(found), strict=True)]


def _walk(folder: Path, earlier: list[Path]) -> Iterator[Path]:
    outputs, seen = EarlierOutputs(), set()

    def inside(parent: Path) -> Iterator[Path]:
        if parent.resolve() in seen:  # links may lead in a circle
            return
        seen.add(parent.resolve())
        try:
            children = sorted(parent.iterdir(), key=lambda path: _natural_order(path.name))
        except OSError:
            yield parent  # reading it gives the message
            return
        for path in children:
            if _PASSED_OVER.fullmatch(path.name):
                continue
            if path in outputs:
                earlier.append(path)
            elif path.is_dir():
                yield from inside(path)
            elif path.is_file() or path.is_symlink():
                yield path

    return inside(folder)


def _natural_order(name: str) -> list[str]:
    return [part.rjust(30, "0") if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _documents_of(file: Path, alone: bool) -> list[Path]:
    """A brat text is read with its annotations, and a configuration stands for the documents beside it."""
    if file.suffix == ".conf" or file.name.lower() == "typesystem.xml":
        return sorted(file.parent.glob("*.ann" if file.suffix == ".conf" else "*.xmi")) if alone else []
    return [partner(file)] if file.suffix.lower() == ".txt" and partner(file).is_file() else [file]


def partner(file: Path) -> Path:
    """The annotations of a brat text, or the text of the annotations."""
    suffix = ".txt" if file.suffix.lower() == ".ann" else ".ann"
    small, capital = file.with_suffix(suffix), file.with_suffix(suffix.upper())
    return capital if not small.exists() and capital.exists() else small


def _names(found: list[tuple[Path, Path]]) -> list[str]:
    """Files that would share a name take their ending, or else as many of their folders as tell them apart."""
    wholes = [Path(os.path.normpath(path.absolute())) for path, _ in found]
    stems = Counter(whole.with_suffix("") for whole in set(wholes))
    # The last number of a DICOM file's name is no ending.
    keeps_ending = [stems[whole.with_suffix("")] > 1 or whole.suffix[1:].isdigit() for whole in wholes]
    parts = [(whole if keep else whole.with_suffix("")).parts for whole, keep in zip(wholes, keeps_ending, strict=True)]
    names = [whole[-len(path.relative_to(root).parts) :] for whole, (path, root) in zip(parts, found, strict=True)]
    while True:
        owners = Counter(name for name, _ in set(zip(names, parts, strict=True)))
        longer = [whole[-len(name) - (owners[name] > 1) :] for name, whole in zip(names, parts, strict=True)]
        if longer == names:
            return [_printable("/".join(name)) for name in names]
        names = longer


def _printable(name: str) -> str:
    """The same on every system: macOS decomposes the letters of names, and old archives hold stray bytes."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def input_files(paths: Iterable[Path]) -> list[Path]:
    """Every file that reading the paths may open."""
    files = [file for path in paths for file in (_walk(path, []) if path.is_dir() else [path])]
    files += [document for file in files for document in _documents_of(file, alone=True)]
    return files + [partner(file) for file in files if file.suffix.lower() == ".ann"]


@contextmanager
def guarding(out: Path | None, inputs: Iterable[Path]) -> Iterator[None]:
    """Around the writing of `out`: refuses it if it is an input, or one of the files of an input folder."""
    if out is None:
        yield
        return
    inputs = list(inputs)
    if out.exists():
        refuse_overwriting(out, inputs)
        files = input_files(inputs)
        if not out.is_dir():
            refuse_overwriting(out, files)
        elif clashes := {path.resolve() for path in exported_files(out)} & {file.resolve() for file in files}:
            refuse_overwriting(min(clashes), clashes)
        if out.suffix == ".radbench":
            raise RadbenchError(f"{out}: this is a project, and is never overwritten; choose another name")
    yield
    if any(path.is_dir() and out.resolve().is_relative_to(path.resolve()) for path in inputs):
        EarlierOutputs().remember(out)
