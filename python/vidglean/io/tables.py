"""Boxes as CSV."""

import csv
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vidglean.data.boxes import as_box
from vidglean.data.detections import Detections, Sighting
from vidglean.errors import DamagedVideoError, InputError
from vidglean.io.atomic import PathLike, replacing

REQUIRED = ("frame", "id", "x", "y", "w", "h")
SYNONYMS = {"width": "w", "height": "h"}
SEPARATORS = ",;\t|"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
"""A spreadsheet would run a label that starts so. An apostrophe in front keeps it text."""


def write_boxes(path: PathLike, detections: Detections) -> None:
    """Write ``frame,id,x,y,w,h,score``, and ``label`` if any row has one."""
    labelled = any(detections.label)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*REQUIRED, "score", *["label"] * labelled])
        for frame, id, box, score, label, _ in detections:
            numbers = [f"{round(value, 4) + 0:.12g}" for value in (*box, score)]
            text = "'" + label if label.startswith(FORMULA_STARTS) else label
            writer.writerow([frame, id, *numbers, *[text] * labelled])


@contextmanager
def keeping_partial(path: PathLike) -> Iterator[None]:
    """If a video breaks off, the boxes so far go to PATH.partial, never to `path` itself."""
    try:
        yield
    except DamagedVideoError as error:
        if error.found is not None:
            write_boxes(f"{path}.partial", error.found)
            error.args = (f"{error}. The boxes so far are in {path}.partial",)
        raise


def read_boxes(path: PathLike) -> Detections:
    """Read a table by its column names, as vidglean, a spreadsheet or a person wrote it."""
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            return Detections.from_sightings(_sightings(file))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as 'CSV UTF-8'") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


def _sightings(lines: Iterator[str]) -> Iterator[Sighting]:
    header_line, separator, names = _find_header(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line_of: dict[tuple[int, int], int] = {}
    for cells in reader:
        line = header_line + reader.line_num
        if not "".join(cells).strip() or _names(cells) == names:
            continue
        try:
            sighting = _sighting(names, cells)
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        if line_of.setdefault(sighting[:2], line) != line:
            raise InputError(
                f"line {line}: object {sighting.id} already has a box on frame {sighting.frame}, "
                f"in line {line_of[sighting[:2]]}"
            )
        yield sighting


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, 1):
        for separator in SEPARATORS:
            names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if set(REQUIRED) <= set(names):
                for name in (*REQUIRED, "score", "label"):
                    if names.count(name) > 1:
                        raise InputError(f"line {number}: the column '{name}' stands twice")
                return number, separator, names
    raise InputError(f"no line names the columns {', '.join(REQUIRED)}")


def _names(cells: list[str]) -> list[str]:
    names = (cell.strip().lstrip("# ").casefold() for cell in cells)
    return [SYNONYMS.get(name, name) for name in names]


def _sighting(names: list[str], cells: list[str]) -> Sighting:
    if "".join(cells[len(names) :]).strip():
        raise InputError(f"there are {len(cells)} values for {len(names)} columns")
    row = dict(zip(names, cells, strict=False))
    frame, id, *box = (_number(name, row.get(name, "")) for name in REQUIRED)
    score = _number("score", row.get("score", "").strip() or "1")
    for name, value, least in (("frame", frame, 0), ("id", id, 1)):
        if not (value.is_integer() and least <= value < 2**53):
            raise InputError(f"{name} must be a whole number from {least}, not {row[name].strip()}")
    if min(box[2:]) <= 0:
        raise InputError("w and h must be above 0")
    if not 0 <= score <= 1:
        raise InputError(f"score must be from 0 to 1, not {score:g}")
    label = row.get("label", "").strip()
    if label.startswith("'") and label[1:].startswith(FORMULA_STARTS):
        label = label[1:]
    return Sighting(int(frame), int(id), as_box(box), score, label)


def _number(name: str, text: str) -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{name} must be a number, not {text.strip()!r}")
    return value
