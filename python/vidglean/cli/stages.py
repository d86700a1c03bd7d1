"""The commands that find objects without a model."""

from pathlib import Path
from typing import Any

from click import command

import vidglean as vg
from vidglean.cli import display, options
from vidglean.cli.display import progress_bar
from vidglean.cli.results import save_found
from vidglean.errors import InputError


@command(epilog=options.VIDEO_HELP)
@options.video
@options.table
@options.masks
@options.method
@options.frames
def discover(video: Path, output: Path, **settings: Any) -> None:
    """Find the objects that move, with no hint."""
    save_found(
        lambda: vg.discover(video, progress=progress_bar, **settings),
        output,
        [video],
        display.NOTHING_MOVES,
    )


@command(epilog=options.VIDEO_HELP)
@options.video
@options.table
@options.hints
@options.masks
@options.method
@options.frames
def track(
    video: Path, output: Path, box: tuple[str, ...], boxes: Path | None, **settings: Any
) -> None:
    """Follow objects from their boxes."""
    hint = options.hint(box, boxes)
    if hint is None:
        raise InputError("say what to follow with --box X,Y,W,H or --boxes CSV")
    save_found(
        lambda: vg.track(video, hint, progress=progress_bar, **settings),
        output,
        [video, boxes or video],
    )


COMMANDS = discover, track
