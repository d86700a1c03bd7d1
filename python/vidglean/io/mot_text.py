"""Reads the text files of the MOT Challenge: no header, and frames and pixels from 1."""

import array
import re
from pathlib import Path

import numpy as np

from vidglean.errors import InputError
from vidglean.io.numerals import Numerals
from vidglean.io.rows import Rows, is_whole

NAMES = ("frame", "id", "x", "y", "w", "h", "confidence", "class")
TRUTH_COLUMNS = 9
"""Ground truth has a class and a visibility, where results have three world coordinates."""
LABELS = "labels.txt"


def is_mot(path: Path, lines: list[str]) -> bool:
    """A shorter row in a .csv is more likely a boxes table, from 0, that lost its header."""
    first = next(filter(str.strip, lines), "")
    least = 6 if path.suffix.lower() == ".txt" else TRUTH_COLUMNS
    return bool(re.fullmatch(r"[-+.,\deE\s]+", first)) and len(_cells(first)) >= least


def read_mot(path: Path, lines: list[str]) -> Rows:
    numerals, starts, values = Numerals((), ","), [], array.array("d")
    for line, text in enumerate(lines, 1):
        if cells := _cells(text):
            try:
                values.extend(_row(cells, numerals))
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
            starts.append(line)
    table = np.array(values).reshape(-1, len(NAMES))
    frames, ids, scores = table[:, 0], table[:, 1], table[:, 6]
    as_written = Rows(np.array(starts), table, [])
    as_written.require(
        is_whole(frames, 1),
        "with no header, such as frame,id,x,y,w,h, this is read as MOT, "
        "whose frames are whole and start at 1",
        0,
    )
    as_written.require(is_whole(ids, -1), "id must be a whole number from -1", 1)

    ids = np.where(ids == -1, 1, ids + (ids == 0).any())  # Detections have no id.
    counted = np.ones(len(table), bool)
    if np.isin(scores, (-1, 0, 1)).all():  # Flags: 0 marks a true box that is to be ignored.
        counted, scores = (scores != 0) | (not scores.any()), np.ones(len(table))
    elif scores.min() < 0 or scores.max() > 1:
        scores = (1 + scores / (1 + np.abs(scores))) / 2  # Keeps the order of raw responses.
    listed = path.with_name(LABELS)
    classes = listed.read_text("utf-8-sig").splitlines() if listed.is_file() else []
    names: dict[float, str] = dict(enumerate(classes, 1))
    from_zero = np.column_stack([frames - 1, ids, table[:, 2:6] - (1, 1, 0, 0), scores])
    labels = [names.get(number, "") for number in table[counted, 7].tolist()]
    return Rows(as_written.lines[counted], from_zero[counted], labels)


def _cells(text: str) -> list[str]:
    row = text.strip().rstrip(",")
    return [cell.strip() for cell in row.split(",")] if "," in row else row.split()


def _row(cells: list[str], numerals: Numerals) -> list[float]:
    if len(cells) < 6:
        raise InputError(f"a MOT row has at least 6 values, not {len(cells)}")
    used = cells[: 8 if len(cells) == TRUTH_COLUMNS else 7]
    row = [numerals.read(name, cell) for name, cell in zip(NAMES, used, strict=False)]
    return row + [1.0, 0.0][len(row) - 6 :]
