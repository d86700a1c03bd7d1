"""The errors that bad input causes. The command line prints them without a traceback."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vidglean.data.detections import Detections


class InputError(ValueError):
    """A file, an array or an option cannot be used. The message names the cause."""


class DamagedVideoError(InputError):
    """A video broke off after some good frames."""

    found: "Detections | None" = None  # noqa: UP037
    """What `discover`, `track` or `detect` had found in those frames."""


def message_of(error: BaseException) -> str:
    """One line for a user."""
    if isinstance(error, OSError):
        return f"{error.filename}: " * bool(error.filename) + (error.strerror or str(error))
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
