"""A model on disk: a zip archive of JSON and arrays. Loading one runs no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from radbench.errors import RadbenchError
from radbench.extraction.network.layers import Arrays

FORMAT_VERSION = 1
MAX_BYTES = 1 << 30  # unpacked
Files = dict[str, bytes]


def packed(manifest: Mapping[str, Any], files: Files) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as target:
        for name, data in {"model.json": json_bytes({"format": FORMAT_VERSION, **manifest}), **files}.items():
            # A fixed date, so that one seed gives one file. Weights hardly shrink, and load faster as they are.
            method = zipfile.ZIP_STORED if name.endswith(".npy") else zipfile.ZIP_DEFLATED
            target.writestr(zipfile.ZipInfo(name), data, method)
    return archive.getvalue()


def unpacked(data: bytes, name: str) -> tuple[dict[str, Any], Files]:
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        if sum(entry.file_size for entry in source.infolist()) > MAX_BYTES:
            raise RadbenchError(f"{name}: a model may hold at most {MAX_BYTES >> 20} MB")
        manifest = json.loads(source.read("model.json"))
        if manifest["format"] > FORMAT_VERSION:
            raise RadbenchError(f"{name}: this model was saved by a newer version of radbench; update to use it")
        return manifest, {entry: source.read(entry) for entry in source.namelist()}


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, AttributeError, EOFError, RuntimeError):
        raise RadbenchError(f"{name}: this is not a radbench model, or it is damaged") from None


def json_bytes(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def under(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def inside(folder: str, files: Mapping[str, bytes]) -> Files:
    return {name.removeprefix(f"{folder}/"): data for name, data in files.items() if name.startswith(f"{folder}/")}


def network_files(settings: Mapping[str, Any], arrays: Arrays) -> Files:
    files = {"settings.json": json_bytes(settings)}
    for name, array in arrays.items():
        np.save(written := io.BytesIO(), array, allow_pickle=False)
        files[f"{name}.npy"] = written.getvalue()
    return files


def network_parts(files: Files) -> tuple[dict[str, Any], Arrays]:
    arrays = {n[:-4]: np.load(io.BytesIO(data), allow_pickle=False) for n, data in files.items() if n.endswith(".npy")}
    return json.loads(files["settings.json"]), arrays
