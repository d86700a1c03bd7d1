"""The errors that bad input causes. The command line prints them without a traceback."""


class InputError(ValueError):
    """A file, an array or an option cannot be used. The message names the cause."""


class DamagedVideoError(InputError):
    """A video broke off after some good frames."""
