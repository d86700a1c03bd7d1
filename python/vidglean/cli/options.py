"""The arguments that commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import vidglean as vg
from vidglean.errors import InputError


class MethodChoice(StrEnum):
    default = "default"
    paper = "paper"


class FormatChoice(StrEnum):
    coco = "coco"
    yolo = "yolo"
    voc = "voc"
    mot = "mot"
    cvat = "cvat"


class SplitChoice(StrEnum):
    auto = "auto"
    video = "video"
    time = "time"


class MeasureChoice(StrEnum):
    error = "error"
    distance = "distance"


Video = Annotated[Path, Argument(metavar="VIDEO", help="A video file, or a folder of images.")]
Videos = Annotated[
    list[Path],
    Argument(metavar="VIDEO...", help="Video files, folders of videos, or folders of images."),
]
Jobs = Annotated[
    int | None, Option(metavar="N", help="Videos to work on at once.  [default: one for each core]")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Table = Annotated[Path, Option("-o", "--output", metavar="CSV", help="Where the boxes go.")]
Folder = Annotated[Path, Option("-o", "--output", metavar="DIR", help="Where the results go.")]
Masks = Annotated[Path | None, Option(metavar="DIR", help="Also write a mask for each frame here.")]
Method = Annotated[MethodChoice, Option(help="'paper' does exactly what the paper describes.")]
START = Option(metavar="N", help="The first frame to read, from 0.")
STEP = Option(metavar="N", help="Read every Nth frame.")
Start = Annotated[int, START]
Stop = Annotated[int | None, Option(metavar="N", help="Stop before this frame.")]
Step = Annotated[int, STEP]
Box = Annotated[
    list[str] | None,
    Option(metavar="X,Y,W,H", help="An object to follow, in pixels. Repeat it for more."),
]
At = Annotated[
    int | None, Option(metavar="N", help="The frame that --box is on, if not the first one read.")
]
Keys = Annotated[
    Path | None, Option(metavar="CSV", help="Key frames: a few boxes for each object to follow.")
]


def _parse_box(text: str) -> tuple[float, float, float, float]:
    try:
        x, y, w, h = map(float, text.strip("()[] ").replace(",", " ").split())
    except ValueError:
        raise InputError(f"--box takes four numbers, X,Y,W,H, not {text!r}") from None
    return x, y, w, h


def hint(
    box: list[str] | None, keys: Path | None
) -> "list[tuple[float, ...]] | vg.Detections | None":
    if box and keys:
        raise InputError("give --box or --boxes, not both")
    if box:
        return [_parse_box(text) for text in box]
    return vg.read_boxes(keys, repeated_ids=False) if keys else None
