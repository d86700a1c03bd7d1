"""The formats by name."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from vidglean.choices import FormatName
from vidglean.errors import InputError
from vidglean.io.export import coco, cvat, mot, voc, yolo
from vidglean.io.export.samples import DataSet


class Format(NamedTuple):
    write: Callable[[Path, DataSet], None]
    sequences: bool = False
    """It holds whole videos with their tracks, not images that stand alone."""
    least_fit: float = 0
    """If it has polygons: how far a mask's extent must overlap a box, to stand for it."""

    @property
    def outlines(self) -> bool:
        return self.least_fit > 0


FORMATS: dict[FormatName, Format] = {
    "coco": Format(coco.write, least_fit=0.5),
    "yolo": Format(yolo.write, least_fit=0.8),  # Its polygon takes the place of the box.
    "voc": Format(voc.write),
    "mot": Format(mot.write, sequences=True),
    "cvat": Format(cvat.write, sequences=True),
}


def format_named(name: FormatName) -> Format:
    if name not in FORMATS:
        raise InputError(f"format must be one of {', '.join(FORMATS)}, not {name!r}")
    return FORMATS[name]
