"""The two ways in which the product speaks up: an error that stops a job, and a warning that does not."""

from pathlib import Path


class RadbenchError(Exception):
    """A fault that the user can mend. The message names the file, the place and the cause, never report text."""


class Interrupted(RadbenchError):
    """A job was stopped from outside, such as by the loss of its cluster. What it had finished is kept."""


class RadbenchWarning(UserWarning):
    """Something that was skipped or lost while the job went on."""


class SkippedFile(RadbenchWarning):
    """A bad file or report among several was left out. A command that meets one ends with a failing status."""


def safe_message(error: BaseException) -> str:
    """What may be said of an error. Of an unforeseen one, only its type and place: its words could quote a report."""
    if isinstance(error, RadbenchError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(Path(__file__).parent)]
    # Where it was raised and, if that is in a library, the line that called the library.
    places = dict.fromkeys(f"{Path(frame.filename).name}, line {frame.lineno}" for frame in frames[-1:] + own[-1:])
    return f"an unexpected fault ({type(error).__name__} in {', from '.join(places)})"
