"""Boxes as CSV."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vidglean.data.detections import COLUMNS, Detections, Sighting
from vidglean.errors import DamagedVideoError, InputError
from vidglean.io.atomic import PathLike, refuse_to_overwrite, replacing
from vidglean.io.mot_text import is_mot, read_mot
from vidglean.io.numerals import Numerals

NUMERIC = (*COLUMNS, "score")
SYNONYMS = {"width": "w", "height": "h", "confidence": "score"}
SEPARATORS = ",;\t| "
MOST_TITLE_LINES = 100
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
"""A spreadsheet would run a label that starts so. An apostrophe in front keeps it text."""


def write_boxes(path: PathLike, detections: Detections) -> None:
    """Write ``frame,id,x,y,w,h,score``, and ``label`` if any row has one."""
    labelled = any(detections.label)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*NUMERIC, *["label"] * labelled])
        for frame, id, box, score, label, _ in detections:
            numbers = [f"{round(value, 4) + 0.0:.12g}" for value in (*box, score)]
            text = "'" + label if label.startswith(FORMULA_STARTS) else label
            writer.writerow([frame, id, *numbers, *[text] * labelled])


@contextmanager
def keeping_partial(path: PathLike, *inputs: PathLike) -> Iterator[None]:
    """If a video breaks off, the boxes so far go to PATH.partial, never to `path` itself."""
    refuse_to_overwrite(f"{path}.partial", *inputs)
    try:
        yield
    except DamagedVideoError as error:
        if error.found is not None:
            write_boxes(f"{path}.partial", error.found)
            error.args = (f"{error}. The boxes so far are in {path}.partial",)
        raise


def read_boxes(path: PathLike, *, repeated_ids: bool = True) -> Detections:
    """Read a table by its column names, as vidglean, a spreadsheet or a person wrote it; or MOT.

    Rows come in the order of frames, then ids. Without `repeated_ids`, an id may stand only once
    in a frame, which rules out some of what `detect` writes.
    """
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            lines = list(file)
        on_line = read_mot(Path(path), lines) if is_mot(Path(path), lines) else _read_table(lines)
        _refuse_repeats(on_line, repeated_ids)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as 'CSV UTF-8'") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Detections.from_sightings(sorted(on_line.values(), key=lambda sighting: sighting[:2]))


def _refuse_repeats(on_line: dict[int, Sighting], repeated_ids: bool) -> None:
    first_line: dict[tuple[object, ...], int] = {}
    for line, sighting in on_line.items():
        if (first := first_line.setdefault(sighting[: 3 if repeated_ids else 2], line)) != line:
            raise InputError(
                f"line {line}: object {sighting.id} already has {'this' if repeated_ids else 'a'} "
                f"box on frame {sighting.frame}, in line {first}"
            )


def _read_table(lines: list[str]) -> dict[int, Sighting]:
    header_line, separator, names = _find_header(lines)
    rows = dict(_rows(lines, header_line, separator, names))
    numerals = Numerals((row.get(name, "") for row in rows.values() for name in NUMERIC), separator)
    on_line = {}
    for line, row in rows.items():
        try:
            on_line[line] = _sighting(row, numerals)
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    return on_line


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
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
                return number, separator, names
    lacking = ", ".join(name for name in COLUMNS if name not in nearest)
    detail = f": the header lacks {lacking}" if nearest else ""
    raise InputError(f"no line names the columns {', '.join(COLUMNS)}{detail}")


def _names(cells: list[str]) -> list[str]:
    names = (cell.casefold().strip().removesuffix("(px)").strip("# ") for cell in cells)
    return [SYNONYMS.get(name, name) for name in names]


def _rows(
    lines: list[str], header_line: int, separator: str, names: list[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    # Strictness keeps a quotation mark that is never closed from swallowing the rows below.
    body = (line.rstrip(" \r\n") + "\n" for line in lines[header_line:])
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    line = header_line + 1
    frame_column = names.index("frame")
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            if any(cells[len(names) :]):
                raise csv.Error(f"there are {len(cells)} values for {len(names)} columns")
            is_header = _names(cells[frame_column : frame_column + 1]) == ["frame"]
            if any(cells) and not is_header and not lines[line - 1].startswith("# "):
                yield line, dict(zip(names, cells, strict=False))
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None


def _sighting(row: dict[str, str], numerals: Numerals) -> Sighting:
    frame, id, x, y, w, h = (numerals.read(name, row.get(name, "")) for name in COLUMNS)
    text = row.get("score") or "1"
    score = numerals.read("score", text.removesuffix("%").strip()) / (100 if "%" in text else 1)
    for name, value, least in (("frame", frame, 0), ("id", id, 1)):
        if not (value.is_integer() and least <= value < 2**53):
            raise InputError(f"{name} must be a whole number from {least}, not {row[name]}")
    if min(w, h) <= 0:
        raise InputError("w and h must be above 0")
    if not 0 <= score <= 1:
        raise InputError(f"score must be from 0 to 1, not {score:g}")
    label = row.get("label", "")
    if label.startswith("'") and label[1:].startswith(FORMULA_STARTS):
        label = label[1:]
    return Sighting(int(frame), int(id), (x, y, w, h), score, label)
