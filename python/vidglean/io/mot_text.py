"""Reads the text files of the MOT Challenge: no header, and frames and pixels from 1."""

import array
import csv
import re
from pathlib import Path

import numpy as np

from vidglean.errors import InputError
from vidglean.io.csv_text import MOST_TITLE_LINES
from vidglean.io.numerals import Numerals
from vidglean.io.rows import Rows, is_whole

NAMES = ("frame", "id", "x", "y", "w", "h", "confidence", "class")
LEAST_COLUMNS = 6
TRUTH_COLUMNS = 9
"""Ground truth has a class and a visibility, where results have three world coordinates."""
LABELS = "labels.txt"


def first_row(path: Path, lines: list[str]) -> int | None:
    """The place of the first row, below any title; None unless this is MOT text.

    A shorter row in a .csv is more likely a boxes table, from 0, that lost its header.
    """
    least = LEAST_COLUMNS if path.suffix.lower() == ".txt" else TRUTH_COLUMNS
    for place, line in enumerate(lines[:MOST_TITLE_LINES]):
        if len(cells := _cells(line, _separator(line))) >= LEAST_COLUMNS:
            numbered = all(re.fullmatch(r"[-+]?\d[-+.,\deE]*", cell) for cell in cells[:2])
            return place if numbered and len(cells) >= least else None
    return None


def read_mot(path: Path, lines: list[str], first: int) -> Rows:
    separator, body = _separator(lines[first]), lines[first:]
    numerals = Numerals((cell for text in body for cell in _cells(text, separator)), separator)
    starts, values = [], array.array("d")
    for line, text in enumerate(body, first + 1):
        if cells := _cells(text, separator):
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


def _separator(line: str) -> str:
    return next((mark for mark in ";\t," if mark in line.strip()), " ")


def _cells(text: str, separator: str) -> list[str]:
    row = text.strip().rstrip(separator)
    if '"' in row:
        cells = next(csv.reader([row[: csv.field_size_limit()]], delimiter=separator))
    else:
        cells = row.split() if separator == " " or not row else row.split(separator)
    return [cell.strip() for cell in cells]


def _row(cells: list[str], numerals: Numerals) -> list[float]:
    if len(cells) < LEAST_COLUMNS:
        raise InputError(f"a MOT row has at least {LEAST_COLUMNS} values, not {len(cells)}")
    used = cells[: 8 if len(cells) == TRUTH_COLUMNS else 7]
    row = [numerals.read(name, cell) for name, cell in zip(NAMES, used, strict=False)]
    return row + [1.0, 0.0][len(row) - LEAST_COLUMNS :]
