"""Reads a table of boxes by its column names, as a program, a spreadsheet or a person wrote it."""

import array
import csv
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vidglean.data.detections import COLUMNS
from vidglean.errors import InputError
from vidglean.io.numerals import Numerals
from vidglean.io.rows import Rows

NUMERIC = (*COLUMNS, "score")
SYNONYMS = {"width": "w", "height": "h", "confidence": "score"}
SEPARATORS = ",;\t| "
MOST_TITLE_LINES = 100
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
"""A spreadsheet would run a label that starts so. An apostrophe in front keeps it text."""


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def read_table(lines: list[str]) -> Rows:
    header = find_header(lines)
    return read_plain(lines, header) or read_any(lines, header)


def find_header(lines: list[str]) -> Header:
    nearest: set[str] = set()
    for number, line in enumerate(lines[:MOST_TITLE_LINES], 1):
        for separator in SEPARATORS:
            start = line[: csv.field_size_limit()]
            names = _names(next(csv.reader([start], delimiter=separator, skipinitialspace=True)))
            nearest = max(nearest, set(COLUMNS) & set(names), key=len)
            if len(nearest) == len(COLUMNS):
                for name in (*NUMERIC, "label"):
                    if names.count(name) > 1:
                        raise InputError(f"line {number}: the column '{name}' stands twice")
                return Header(number, separator, names)
    lacking = ", ".join(name for name in COLUMNS if name not in nearest)
    detail = f": the header lacks {lacking}" if nearest else ""
    raise InputError(f"no line names the columns {', '.join(COLUMNS)}{detail}")


def read_plain(lines: list[str], header: Header) -> Rows | None:
    """What programs write, at numpy's speed. None unless `read_any` would give the same."""
    body, names = lines[header.line :], header.names
    if header.separator != "," or not body or not body[0].strip():
        return None
    if any('"' in line or line.startswith("# ") for line in body):
        return None
    kinds = [("", float if name in NUMERIC else object) for name in names]
    try:
        table = np.loadtxt(body, kinds, comments=None, delimiter=",", ndmin=1)
    except ValueError:
        return None
    columns = {
        name: table[f"f{names.index(name)}"] for name in (*NUMERIC, "label") if name in names
    }
    values = np.column_stack([columns.get(name, np.ones(len(table))) for name in NUMERIC])
    if len(table) < len(body) or not np.isfinite(values).all():
        return None
    texts = columns["label"].tolist() if "label" in columns else [""] * len(table)
    label_of = {text: _label(text.strip()) for text in set(texts)}
    return Rows(header.line + 1 + np.arange(len(table)), values, [label_of[t] for t in texts])


def read_any(lines: list[str], header: Header) -> Rows:
    cells = (row.get(name, "") for _, row in _rows(lines, header) for name in NUMERIC)
    numerals = Numerals(cells, header.separator)
    starts, values, labels = [], array.array("d"), []
    for line, row in _rows(lines, header):
        score = row.get("score") or "1"
        try:
            values.extend([numerals.read(name, row.get(name, "")) for name in COLUMNS])
            share = numerals.read("score", score.removesuffix("%").strip())
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        values.append(share / 100 if score.endswith("%") else share)
        starts.append(line)
        labels.append(_label(row.get("label", "")))
    return Rows(np.array(starts, int), np.array(values).reshape(-1, len(NUMERIC)), labels)


def _names(cells: list[str]) -> list[str]:
    names = (cell.casefold().strip().removesuffix("(px)").strip("# ") for cell in cells)
    return [SYNONYMS.get(name, name) for name in names]


def _rows(lines: list[str], header: Header) -> Iterator[tuple[int, dict[str, str]]]:
    # Strictness keeps a quotation mark that is never closed from swallowing the rows below.
    body = (line.rstrip(" \r\n") + "\n" for line in itertools.islice(lines, header.line, None))
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True, strict=True)
    line, names = header.line + 1, header.names
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            if any(cells) and not lines[line - 1].startswith("# "):
                if any(cells[len(names) :]):
                    raise csv.Error(f"there are {len(cells)} values for {len(names)} columns")
                row = dict(zip(names, cells, strict=False))
                if row.get("frame", "").casefold() != "frame":  # Tables that were joined.
                    yield line, row
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None


def _label(text: str) -> str:
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_STARTS) else text
