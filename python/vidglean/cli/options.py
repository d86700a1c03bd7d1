"""The arguments that commands share. Most have the names of the Python calls' parameters."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from click import Choice, argument, option, types

import vidglean as vg
from vidglean.choices import FormatName, Method, words
from vidglean.errors import InputError

type Command = Callable[..., Any]
type Decorator = Callable[[Command], Command]

PATH = types.Path(readable=False, path_type=Path)
"""Unchecked, since the calls name the cause where a path will not do."""
METHODS = Choice(words(Method))
FORMATS = Choice(words(FormatName))
VIDEO_HELP = "VIDEO is a video file, an image, or a folder of images."


def path(flag: str, metavar: str, help: str, **settings: Any) -> Decorator:
    return option(*flag.split(), type=PATH, metavar=metavar, help=help, **settings)


def output(metavar: str, help: str, required: bool = True) -> Decorator:
    return path("-o --output", metavar, help, required=required)


def number(flag: str, help: str) -> Decorator:
    return option(flag, type=int, metavar="N", help=help)


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


video = argument("video", type=PATH)
videos = argument("videos", type=PATH, nargs=-1, required=True, metavar="VIDEO...")
table = output("CSV", "Where the boxes go.")
folder = output("DIR", "Where the results go.")
masks = path("--masks", "DIR", "Also write a mask for each frame here.")
method = option(
    "--method", type=METHODS, default="default", help="'paper' does exactly what the paper says."
)
frames = _together(
    number("--start", "The first frame to read, from 0."),
    number("--stop", "Stop before this frame."),
    number("--step", "Read every Nth frame."),
)
hints = _together(
    option("--box", multiple=True, metavar="X,Y,W,H", help="An object to follow. Repeat for more."),
    number("--at", "The frame that --box is on, if not the first one read."),
    path("--boxes", "CSV", "Key frames: a few boxes for each object to follow."),
)
workers = _together(
    number("--jobs", "Videos to work on at once.  [default: one for each core]"),
    option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
)


def hint(box: tuple[str, ...], keys: Path | None) -> list[tuple[float, ...]] | vg.Detections | None:
    if box and keys:
        raise InputError("give --box or --boxes, not both")
    if box:
        return [_parse_box(text) for text in box]
    return vg.read_boxes(keys, repeated_ids=False) if keys else None


def _parse_box(text: str) -> tuple[float, float, float, float]:
    try:
        x, y, w, h = map(float, text.strip("()[] ").replace(",", " ").split())
    except ValueError:
        raise InputError(f"--box takes four numbers, X,Y,W,H, not {text!r}") from None
    return x, y, w, h
