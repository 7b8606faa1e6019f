"""Weights as files of plain arrays. They travel inside models that people exchange, so reading checks them."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radbench.errors import RadbenchError

_LARGEST = 200_000_000  # bytes, unpacked


def write_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """The same arrays give the same bytes, which `numpy.savez` with its time stamps would not promise."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, array in arrays.items():
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def read_arrays(source: Path | bytes, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, NDArray[Any]]:
    """The arrays named in `shapes`, where -1 stands for any length."""
    place = source if isinstance(source, Path) else "the model's language adaptation"
    try:
        with np.load(source if isinstance(source, Path) else io.BytesIO(source), allow_pickle=False) as archive:
            if sum(member.file_size for member in archive.zip.infolist()) > _LARGEST:
                raise RadbenchError(f"{place}: the weights are larger than {_LARGEST // 10**6} MB")
            arrays = {name: archive[name] for name in shapes}
    except (OSError, ValueError, KeyError, TypeError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error):
        raise RadbenchError(f"{place}: the weights are damaged") from None
    for name, shape in shapes.items():
        array = arrays[name]
        fits = array.ndim == len(shape) and all(
            want in (-1, size) for want, size in zip(shape, array.shape, strict=True)
        )
        if not fits or array.dtype.kind not in "fiu" or not np.isfinite(array).all():
            raise RadbenchError(f"{place}: the weights do not fit this language pack; train again")
    return arrays
