"""Numbers as spreadsheets of any country write them."""

import functools
import math
import re
import reprlib
from collections.abc import Iterable

from vidglean.errors import InputError

_CLEAR = re.compile(r"-?\d{1,15}(?:[.,](?:\d{1,2}|\d{4,}))?")
"""Most numbers, which can be read in only one way."""
_PLAIN = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'\u2019\s])\d{3}(?:\1\d{3})*(?!\1)([.,]\d*)?")


class Numerals:
    """Reads the numbers of one table. 1,234 may be two things: its other numbers tell which."""

    def __init__(self, cells: Iterable[str], separator: str) -> None:
        """`cells` are gone through only if a number needs it."""
        self._cells, self._separator = cells, separator

    @functools.cached_property
    def _meaning(self) -> dict[str, str]:
        """What a mark before the last three digits stands for, where that is known."""
        if self._separator == ",":
            return {".": "."}  # A quoted comma may have been typed in either sense.
        marks = {mark for mark in map(_decimal_mark, self._cells) if mark}
        if len(marks) == 1:
            return {mark: "." if mark in marks else "" for mark in ".,"}
        # Where points group digits, spreadsheets use semicolons.
        return {} if marks or self._separator == ";" else {".": "."}

    def read(self, name: str, text: str) -> float:
        if _CLEAR.fullmatch(text):
            return float(text.replace(",", "."))
        plain = text.replace("\N{MINUS SIGN}", "-")
        if either := _EITHER_WAY.fullmatch(plain):
            mark = either[1]
            if mark not in self._meaning:
                raise InputError(
                    f"{name} is {text}, which may be {text.replace(mark, '')} or about "
                    f"{text.split(mark)[0]}: write numbers with no thousands separator, "
                    "or with other than three decimals"
                )
            plain = plain.replace(mark, self._meaning[mark])
        elif grouped := _GROUPED.fullmatch(plain):
            plain = plain.replace(grouped[1], "")
        plain = plain.replace(",", ".")
        if not _PLAIN.fullmatch(plain) or not math.isfinite(value := float(plain)):
            raise InputError(f"{name} must be a number, not {reprlib.repr(text)}")
        return value


def _decimal_mark(text: str) -> str | None:
    """The mark that this number shows beyond doubt to be the decimal one."""
    marks = [mark for mark in ".," if text.count(mark) == 1]
    return max(marks, key=text.index) if marks and not _EITHER_WAY.fullmatch(text) else None
