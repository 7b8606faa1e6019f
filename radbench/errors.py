"""The two ways in which the product speaks up: an error that stops a job, and a warning that does not."""


class RadbenchError(Exception):
    """A fault that the user can mend. The message names the file, the place and the cause, never report text."""


class RadbenchWarning(UserWarning):
    """Something that was skipped or lost while the job went on."""


class SkippedFile(RadbenchWarning):
    """One of several input files was bad and was left out. A command that meets one ends with a failing status."""
