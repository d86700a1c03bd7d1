"""The formats by name."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from vidglean.errors import InputError
from vidglean.io.export import coco, cvat, mot, voc, yolo
from vidglean.io.export.samples import DataSet

FormatName: TypeAlias = Literal["coco", "yolo", "voc", "mot", "cvat"]


class Format(NamedTuple):
    write: Callable[[Path, DataSet], None]
    sequences: bool = False
    """It holds whole videos with their tracks, not images that stand alone."""
    outlines: bool = False


FORMATS: dict[FormatName, Format] = {
    "coco": Format(coco.write, outlines=True),
    "yolo": Format(yolo.write, outlines=True),
    "voc": Format(voc.write),
    "mot": Format(mot.write, sequences=True),
    "cvat": Format(cvat.write, sequences=True),
}


def format_named(name: FormatName) -> Format:
    if name not in FORMATS:
        raise InputError(f"format must be one of {', '.join(FORMATS)}, not {name!r}")
    return FORMATS[name]
