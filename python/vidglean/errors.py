"""The errors that bad input causes. The command line prints them without a traceback."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vidglean.data.detections import Detections


class InputError(ValueError):
    """A file, an array or an option cannot be used. The message names the cause."""


class DamagedVideoError(InputError):
    """A video broke off after some good frames."""

    found: "Detections | None" = None
    """What `discover`, `track` or `detect` had found in those frames."""
