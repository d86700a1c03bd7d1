"""Reads the text files of the MOT Challenge: no header, and frames and pixels from 1."""

import re
from pathlib import Path

import numpy as np

from vidglean.data.boxes import as_box
from vidglean.data.detections import Sighting
from vidglean.errors import InputError
from vidglean.io.numerals import Numerals

NAMES = ("frame", "id", "x", "y", "w", "h", "confidence", "class")
TRUTH_COLUMNS = 9
"""Ground truth has a class and a visibility, where results have three world coordinates."""
LABELS = "labels.txt"


def is_mot(path: Path, lines: list[str]) -> bool:
    """A shorter row in a .csv is more likely a boxes table, from 0, that lost its header."""
    first = next(filter(str.strip, lines), "")
    least = 6 if path.suffix.lower() == ".txt" else TRUTH_COLUMNS
    return bool(re.fullmatch(r"[-+.,\deE\s]+", first)) and len(_cells(first)) >= least


def read_mot(path: Path, lines: list[str]) -> dict[int, Sighting]:
    """The sighting on each line that has one."""
    numerals = Numerals((), ",")
    rows = {}
    for line, text in enumerate(lines, 1):
        if text.strip():
            try:
                rows[line] = _row(_cells(text), numerals)
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
    table = np.array(list(rows.values()))
    ids, scores = table[:, 1], table[:, 6]
    ids = np.where(ids == -1, 1, ids + (ids == 0).any())  # Detections have no id.
    counted = np.ones(len(table), bool)
    if np.isin(scores, (-1, 0, 1)).all():  # Flags: 0 marks a true box that is to be ignored.
        counted, scores = (scores != 0) | (not scores.any()), np.ones(len(table))
    elif scores.min() < 0 or scores.max() > 1:
        scores = (1 + scores / (1 + np.abs(scores))) / 2  # Keeps the order of raw responses.
    listed = path.with_name(LABELS)
    names = dict(enumerate(listed.read_text("utf-8-sig").splitlines() if listed.is_file() else (), 1))
    return {
        line: Sighting(
            int(row[0]) - 1,
            int(id),
            as_box(row[2:6] - (1, 1, 0, 0)),
            score,
            names.get(int(row[7]), ""),
        )
        for line, row, id, score, counts in zip(rows, table, ids, scores, counted, strict=True)
        if counts
    }


def _cells(text: str) -> list[str]:
    return re.split(r"\s*,\s*|\s+", text.strip().rstrip(","))


def _row(cells: list[str], numerals: Numerals) -> list[float]:
    if len(cells) < 6:
        raise InputError(f"a MOT row has at least 6 values, not {len(cells)}")
    used = cells[: 8 if len(cells) == TRUTH_COLUMNS else 7]
    row = [numerals.read(name, cell) for name, cell in zip(NAMES, used, strict=False)]
    if not (row[0].is_integer() and 1 <= row[0] < 2**53):
        raise InputError(
            f"with no header this is read as MOT, whose frames are whole and start at 1, not "
            f"{cells[0]}. If it is not MOT, add the line frame,id,x,y,w,h"
        )
    if not (row[1].is_integer() and -1 <= row[1] < 2**53):
        raise InputError(f"id must be a whole number from -1, not {cells[1]}")
    if min(row[4:6]) <= 0:
        raise InputError("w and h must be above 0")
    return row + [1.0, 0.0][len(row) - 6 :]
