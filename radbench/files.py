"""Writing a file all or nothing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from radbench.errors import RadbenchError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block ends well."""
    # A pipe or a device, such as /dev/stdout, cannot be replaced.
    is_stream = path.exists() and not path.is_file()
    target = path if is_stream else path.resolve()
    draft = target if is_stream else target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    try:
        yield draft
        if not is_stream:
            draft.replace(target)
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        raise RadbenchError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        if not is_stream and draft.exists():
            draft.unlink()


def refuse_overwriting(out: Path, inputs: Iterable[Path]) -> None:
    """An output replaces an earlier output, but never an input, by whatever name or link it is reached."""
    if out.exists() and any(path.exists() and path.samefile(out) for path in inputs):
        raise RadbenchError(f"{out}: this is an input, and is never overwritten; choose another name for the output")
