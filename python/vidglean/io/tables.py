"""Boxes as CSV."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from vidglean.data.detections import Detections
from vidglean.errors import DamagedVideoError, InputError
from vidglean.io import mot_text
from vidglean.io.atomic import PathLike, refuse_to_overwrite, replacing
from vidglean.io.csv_text import FORMULA_STARTS, NUMERIC, read_table

MOST_BYTES, MOST_LINES = 1_000_000_000, 20_000_000
"""A day of video at 30 frames a second, with seven objects in every frame."""
DECIMALS = 4
ROWS_AT_ONCE = 50_000


def write_boxes(path: PathLike, detections: Detections) -> None:
    """Write ``frame,id,x,y,w,h,score``, and ``label`` if any row has one."""
    labelled = any(detections.label)
    ending = {label: f",{_cell(str(label))}" * labelled + "\n" for label in set(detections.label)}
    row_format = "%d,%d" + ",%.13g" * 5 + "%s"
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join([*NUMERIC, *["label"] * labelled]) + "\n")
        for first in range(0, len(detections), ROWS_AT_ONCE):
            rows = detections[first : first + ROWS_AT_ONCE]
            numbers = np.column_stack([rows.xywh, rows.score]).round(DECIMALS) + 0.0  # Not -0.
            numbers[:, 2:4] = numbers[:, 2:4].clip(10.0**-DECIMALS)
            endings = [ending[label] for label in rows.label]
            columns = rows.frame.tolist(), rows.id.tolist(), *numbers.T.tolist(), endings
            file.writelines(row_format % row for row in zip(*columns, strict=True))


def _cell(label: str) -> str:
    text = "'" + label if label.startswith(FORMULA_STARTS) else label
    return '"' + text.replace('"', '""') + '"' if set(text) & set(',"\r\n') else text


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
        lines = _lines(Path(path))
        first = mot_text.first_row(Path(path), lines)
        rows = read_table(lines) if first is None else mot_text.read_mot(Path(path), lines, first)
        return rows.checked(repeated_ids)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as 'CSV UTF-8'") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _lines(path: Path) -> list[str]:
    with path.open("rb") as file:
        if (size := path.stat().st_size) <= MOST_BYTES:
            content = file.read(size if path.is_file() else MOST_BYTES + 1)  # A pipe tells no size.
            if len(content) <= MOST_BYTES and max(map(content.count, b"\r\n")) <= MOST_LINES:
                return list(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline=""))
    raise InputError(
        f"a table may have {MOST_LINES:,} lines and {MOST_BYTES:,} bytes, and this has more: "
        "split it by frames"
    )
